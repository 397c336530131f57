//! A game that changes section whenever Space is pressed, and logs how long that will take.
//! `branching.rs` runs it natively, and builds it for the browser.

use jam_engine::prelude::*;

struct Branching {
    is_in_b: bool,
}

impl Game for Branching {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Branching")
            .assets(super::assets())
            .song("song.toml")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        if tick.is_first() {
            // Outside a run, a busy machine does not pause the game.
            tick.end_run();
        }
        for press in tick.presses(Pad::A) {
            self.is_in_b = !self.is_in_b;
            let beat = tick.music().go_to(if self.is_in_b { "b" } else { "a" });
            let time = tick.tempo().time_of(beat);
            tick.log("promise")
                .field("time", time.0)
                .field("wait", (time - press.time).0);
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        canvas.ring(Vec2::ZERO, 100.0 + 200.0 * view.beat().pulse());
        canvas.text(Vec2::ZERO, view.music().section().unwrap_or(""));
    }
}

pub fn main() -> ExitCode {
    run(Branching { is_in_b: false })
}
