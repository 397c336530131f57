//! The rules' tests. Most set a scene on an open meadow, and play it through the real tick.

mod board;
mod daily;
mod duel;
mod fairness;
mod music;
mod parade;
mod session;
mod solver;
mod tour;

use super::Lemmings;
use super::cells::COLUMNS;
use super::event::Cause;
use super::lane::{Footholds, Lane, Railway, Vehicle};
use super::pattern::Pattern;
use super::run::{Player, Run};
use super::strays::Strays;
use super::stream::{Slot, Stream};
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use std::sync::Arc;

/// A run under test. Cells are written as `[column, row]`.
struct Scene {
    sim: Sim<Lemmings>,
}

impl Scene {
    /// The leader stands at `[5, 0]` on an open meadow, with no strays and the owl far away.
    fn new(speed: f64) -> Self {
        let mut sim = Sim::new(Lemmings::default(), 1)
            .skipping_title()
            .with_option("speed", speed)
            .with_tuning(|text| text.replace("slack = 6", "slack = 200"));
        // The first tick starts the run.
        sim.step();
        Self::cleared(sim)
    }

    /// Makes the board of a run that has just begun an open meadow with no strays.
    fn cleared(sim: Sim<Lemmings>) -> Self {
        let mut scene = Self { sim };
        scene.run().world.strays = Strays::default();
        for row in -2..20 {
            scene.run().world.set_lane(row, Lane::OPEN_MEADOW);
        }
        scene
    }

    fn with(mut self, row: i32, lane: Lane) -> Self {
        self.run().world.set_lane(row, lane);
        self
    }

    fn followed_by(mut self, followers: usize) -> Self {
        for _ in 0..followers {
            self.player().parade.join();
        }
        self
    }

    fn run(&mut self) -> &mut Run {
        &mut self.sim.game_mut().playing.as_mut().unwrap().run
    }

    fn player(&mut self) -> &mut Player {
        &mut self.run().players[0]
    }

    /// The time that is `late_ms` after `beat`.
    fn time(&self, beat: i64, late_ms: f64) -> Seconds {
        let tempo = self.sim.context().tempo();
        tempo.time_of(Beats(beat as f64)) + Seconds::from_millis(late_ms)
    }

    /// Queues a press for `late_ms` after `beat`. No time passes.
    fn press(&mut self, act: Act, beat: i64, late_ms: f64) {
        self.sim.tap(act, self.time(beat, late_ms));
    }

    /// Plays one character a beat from beat 0, in perfect time, and stops just under half a beat
    /// after the last. `^`, `v`, `<` and `>` hop, `*` is a flourish, and `.` is no press.
    fn play(&mut self, moves: &str) -> &mut Self {
        for (beat, character) in (0..).zip(moves.chars()) {
            let act = match character {
                '^' => Act::Up,
                'v' => Act::Down,
                '<' => Act::Left,
                '>' => Act::Right,
                '*' => Act::Flourish,
                '.' => continue,
                _ => panic!("{character} is not a move"),
            };
            self.press(act, beat, 0.0);
        }
        self.sim.run_to(Beats(moves.len() as f64 - 0.55));
        self
    }

    /// Runs until `late_ms` after `beat`.
    fn run_to(&mut self, beat: i64, late_ms: f64) {
        self.sim.run_to(self.time(beat, late_ms));
    }

    /// The leader's cell, or what ended the run.
    fn fate(&mut self) -> Result<[i32; 2], Cause> {
        let run = self.run();
        match run.player().end {
            Some(end) => Err(end.cause),
            None => Ok(run.player().parade.leader().into()),
        }
    }

    /// The cell of each follower.
    fn followers(&mut self) -> Vec<[i32; 2]> {
        let followers = self.player().parade.followers.iter();
        followers.map(|follower| follower.cell.into()).collect()
    }

    fn follower_rows(&mut self) -> Vec<i32> {
        self.followers().iter().map(|&[_, row]| row).collect()
    }

    fn has_played(&self, sound: &str) -> bool {
        self.sim.sounds().iter().any(|played| played == sound)
    }
}

/// The tuning that the game ships with.
fn numbers() -> Arc<Numbers> {
    Sim::new(Lemmings::default(), 0).context().tuning()
}

/// A stream that goes right by `stride` on every beat. The front of its pattern is in `column`
/// after `beat`, and the pattern does not come round again within a test.
fn stream(stride: i32, pattern: &[Slot], column: i32, beat: i64) -> Stream {
    // The cells that the stream has travelled by `beat`. Every stride divides this.
    const TRAVELLED: i32 = 48;
    let mut pattern = pattern.to_vec();
    for slot in &mut pattern {
        slot.behind += TRAVELLED - column;
    }
    Stream {
        direction: 1,
        stride,
        period: 1,
        phase: beat - i64::from(TRAVELLED / stride),
        pattern,
        pattern_length: 2 * TRAVELLED,
        brakes: Vec::new(),
        notes: None,
    }
}

/// A pattern of one item.
fn single(length: i32) -> [Slot; 1] {
    [Slot { behind: 0, length }]
}

/// A road with one car, which drives into `column` on `beat`.
fn car(column: i32, beat: i64) -> Lane {
    Lane::Road {
        vehicle: Vehicle::Car,
        stream: stream(1, &single(1), column, beat),
    }
}

/// A railway whose train comes on `beat`.
fn train(beat: i64) -> Lane {
    Lane::Railway(Railway {
        direction: 1,
        period: 16,
        phase: beat,
    })
}

/// The same foothold in every column. Its lowest bit is beat 0.
fn footholds(pattern: u8) -> Footholds {
    Box::new([Pattern::of_four(pattern); COLUMNS as usize])
}

fn run_of(sim: &Sim<Lemmings>) -> &Run {
    &sim.game().playing.as_ref().unwrap().run
}

/// Taps each of `acts`, one a tick.
fn tap_each(sim: &mut Sim<Lemmings>, acts: &[Act]) {
    for &act in acts {
        sim.tap(act, sim.time());
        sim.step();
    }
}

fn is_over(game: &Lemmings) -> bool {
    game.playing
        .as_ref()
        .is_some_and(|playing| playing.run.is_over())
}
