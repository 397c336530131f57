//! Scenes set by hand on an open meadow, and played through the real tick.

mod fairness;
mod parade;
mod session;
mod solver;

use super::lane::{Lane, Stream, Vehicle};
use super::run::Run;
use super::{Cause, Lemmings};
use crate::actions::Act;
use jam_engine::prelude::*;

/// The leader stands at (5, 0). There is no stray and no owl.
struct Scene(Sim<Lemmings>);

impl Scene {
    fn new(speed: f64) -> Self {
        let sim = Sim::new(Lemmings::default(), 1)
            .skipping_title()
            .with_option("speed", speed);
        let mut scene = Self(sim.with_tuning(|text| text.replace("slack = 6", "slack = 200")));
        scene.0.step();
        scene.run().strays.clear();
        (-2..20).for_each(|row| scene.run().set_lane(row, Lane::Meadow { blocked: 0 }));
        scene
    }

    fn with(mut self, row: i32, lane: Lane) -> Self {
        self.run().set_lane(row, lane);
        self
    }

    fn followed_by(mut self, followers: usize) -> Self {
        (0..followers).for_each(|_| self.run().parade.join());
        self
    }

    fn run(&mut self) -> &mut Run {
        &mut self.0.game_mut().playing.as_mut().unwrap().run
    }

    fn time(&self, beat: i64, millis: f64) -> Seconds {
        self.0.context().tempo().time_of(Beats(beat as f64)) + Seconds::from_millis(millis)
    }

    fn press(&mut self, act: Act, beat: i64, millis: f64) -> &mut Self {
        self.0.tap(act, self.time(beat, millis));
        self
    }

    /// Plays one sign a beat from beat 0, perfectly: `^v<>` hop, `*` is a flourish and `.` no press.
    fn play(&mut self, moves: &str) -> &mut Self {
        for (beat, sign) in (0..).zip(moves.chars()) {
            "^*<>v"
                .find(sign)
                .map(|index| self.press(Act::MOVES[index], beat, 0.0));
        }
        self.0.run_to(Beats(moves.len() as f64 - 0.55));
        self
    }

    fn until(&mut self, beat: i64, millis: f64) -> &mut Self {
        self.0.run_to(self.time(beat, millis));
        self
    }

    fn fate(&mut self) -> Result<[i32; 2], Cause> {
        self.run()
            .end
            .map_or(Ok(self.run().parade.leader().into()), |end| Err(end.0))
    }

    fn tail(&mut self) -> Vec<[i32; 2]> {
        self.run()
            .parade
            .followers
            .iter()
            .map(|follower| follower.cell.into())
            .collect()
    }
}

/// Items that go right and step on every beat. The first has its front in `column` after beat `beat`.
fn stream(stride: i32, items: &[(i32, i32)], column: i32, beat: i64) -> Stream {
    let items = items
        .iter()
        .map(|&(behind, length)| (behind + 48 - column, length))
        .collect();
    Stream {
        direction: 1,
        stride,
        period: 1,
        phase: beat - i64::from(48 / stride),
        items,
        ring: 96,
        brakes: Vec::new(),
    }
}

fn car(column: i32, beat: i64) -> Lane {
    Lane::Road(Vehicle::Car, stream(1, &[(0, 1)], column, beat))
}
