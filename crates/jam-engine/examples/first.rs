//! The smallest game: a ring that throbs on the beat. It needs no assets, because with no song the
//! beat runs at 120 bpm.

use jam_engine::prelude::*;

struct First;

impl Game for First {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("First")
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        // `pulse` is 1 on each beat, and falls to 0 before the next.
        let radius = 120.0 + 60.0 * view.beat().pulse();
        // The origin is the middle of the screen.
        canvas
            .ring(Vec2::ZERO, radius)
            .width(16.0)
            .color(Color::GOLD);
    }
}

fn main() -> ExitCode {
    run(First)
}
