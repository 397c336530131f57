//! A ring that throbs on the beat. It needs no asset.
use jam_engine::prelude::*;
struct First;
impl Game for First {
    type Action = Pad;
    fn setup() -> Setup<Self> {
        Setup::new("First")
    }
    fn draw(&self, canvas: &mut Canvas, view: &View) {
        canvas
            .ring(Vec2::ZERO, 120.0 + 60.0 * view.beat().pulse())
            .width(16.0)
            .color(Color::GOLD);
    }
}
fn main() -> ExitCode {
    run(First)
}
