//! A game with a library. Space loads and plays its first song, Down seeks to that song's quiet part,
//! and Up to its loud part. `library.rs` runs it natively, and builds it for the browser.

use jam_engine::prelude::*;

/// The seconds of the long song to which seek number `number` goes.
pub fn quiet_place(number: u32) -> f64 {
    110.0 + f64::from(number * 37 % 80)
}

pub fn loud_place(number: u32) -> f64 {
    10.0 + f64::from(number * 53 % 80) + 200.0 * f64::from(number % 2)
}

struct Streaming {
    seeks: u32,
}

impl Game for Streaming {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Streaming")
            .assets(super::assets())
            .library("songs")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        let songs = tick.library();
        if tick.is_first() {
            // Outside a run, a stall does not pause the game.
            tick.end_run();
            tick.log("listed").field("songs", songs.len());
        }
        if tick.pressed(Pad::A) {
            tick.load_song(&songs[0].name);
        }
        if tick.song_arrived(&songs[0].name) {
            tick.music().play(&songs[0].name);
        }
        for (action, place) in [
            (Pad::Down, quiet_place(self.seeks)),
            (Pad::Up, loud_place(self.seeks)),
        ] {
            if tick.pressed(action) {
                tick.music().on_next(Beats(0.001)).seek(Beats(place));
                self.seeks += u32::from(action == Pad::Up);
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        canvas.ring(Vec2::ZERO, 100.0 + 200.0 * view.beat().pulse());
    }
}

pub fn main() -> ExitCode {
    run(Streaming { seeks: 0 })
}
