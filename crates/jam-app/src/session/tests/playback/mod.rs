//! Rehearsals, replays and ghosts, with a small game that has runs.

mod ghosts;
mod rehearsing;
mod strangers;
mod watching;

use super::probe::write_assets;
use super::rig::{Rig, test_assets};
use crate::flags::Flags;
use crate::saves::Replay;
use crate::session::{Handover, HostRequest};
use crate::{Flag, Game, Setup};
use jam_clock::{Beats, Seconds};
use jam_sim::{Control, Pad, Scenes, StateHash, Tick};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

// What a game's setup lets the engine do.
const NOTHING: u8 = 0;
const MAKE: u8 = 1;
const CLONE: u8 = 2;

const A: Control = Control::Space;
const B: Control = Control::KeyX;
/// The ticks in a bar of the probe's song.
const BAR: u64 = 240;

/// A starts a run, and in a run scores `POINTS`. B ends it. The song plays on from launch.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Tally<const CAN: u8, const POINTS: u32 = 1> {
    /// Whether it is in a run.
    scenes: Scenes<bool>,
    score: u32,
    runs: u32,
    /// The latest of the random numbers that each beat draws.
    luck: u32,
}

impl<const CAN: u8, const POINTS: u32> Game for Tally<CAN, POINTS> {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        let setup = Setup::new("Tally").assets(test_assets()).song("song.toml");
        let setup = setup.flag(Flag::number("lives", "", 1.0..=9.0, 3.0));
        match CAN {
            NOTHING => setup,
            MAKE => setup.made_by(Self::default),
            _ => setup.cloneable().run_start(Self::clone, |game, _| Ok(game)),
        }
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.scenes.launch(false, true, tick);
        for _ in tick.every(Beats(1.0)) {
            self.luck = tick.rng().random();
        }
        if !self.scenes.current() {
            if tick.pressed(Pad::A) {
                self.scenes.play(true, tick);
                self.score = 0;
                self.runs += 1;
            }
            return;
        }
        if tick.pressed(Pad::A) {
            self.score += POINTS;
            tick.record_best("score", self.score);
        }
        tick.race("course", self.score);
        assert!(self.runs < 1000, "the rules cannot count so far");
        if tick.pressed(Pad::B) || self.score >= 100 {
            self.scenes.show(false, tick);
        }
    }

    fn hash_state(&self, hash: &mut StateHash) {
        hash.add_debug(self);
    }
}

fn launch(game: impl Game) -> Rig {
    let folder = TempDir::new().unwrap();
    write_assets(&folder.path().join("assets"));
    Rig::of(game, folder, Flags::default(), None, None)
}

impl Rig {
    fn ticks(&self) -> u64 {
        self.session.game.ticks()
    }

    fn state(&self) -> String {
        self.session.game.state()
    }

    /// After a run, the hands have to rest in front of the new screen.
    fn rest(&mut self) {
        self.session.shell.note_shown();
        self.wait(3.2);
    }

    /// Starts a run, and scores once in each of so many bars.
    fn play_bars(&mut self, bars: u32) {
        self.rest();
        self.tap(&[A]);
        for _ in 0..bars {
            self.wait(1.94);
            self.tap(&[A]);
        }
    }

    fn stored(&mut self, file: &str) -> Replay {
        self.sync_saves();
        let bytes = std::fs::read(self.path("data").join(file)).unwrap();
        Replay::open(file, &bytes, "tally").unwrap()
    }

    /// Opens the page of replays from a game that runs, and watches one.
    fn watch(&mut self, row: &str) {
        self.rest();
        self.tap(&[Control::Escape]);
        self.choose(&["Replays", row]);
        self.sync_saves();
    }

    /// Starts the program again, as it has asked.
    fn obey_relaunch(mut self, game: impl Game) -> Self {
        let handover: Option<Box<Handover>> = match self.session.take_host_requests().pop() {
            Some(HostRequest::Relaunch(handover)) => handover,
            other => panic!("it has asked for {other:?}"),
        };
        self.hand_over(game, handover.map(|handover| *handover))
    }

    fn seconds_between_clicks_since(&self, from: Seconds) -> Vec<f64> {
        let clicks = self.clicks_since(from);
        let gaps = clicks.windows(2).map(|pair| (pair[1].at - pair[0].at).0);
        gaps.map(|gap| (gap * 1e3).round() / 1e3).collect()
    }
}
