//! What the UI remembers, and what it learns of the game's scenes and runs.

use super::gate::Gate;
use super::metrics::{Display, Metrics};
use super::pointers::{DOUBLE_PRESS, Pointers};
use super::target::FrameTargets;
use glam::Vec2;
use jam_clock::Seconds;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// A game with no [`Scenes`](jam_sim::Scenes) may go on being played after it has ended a run. So
/// its input is never held back for longer than this.
const LONGEST_WAIT_WITHOUT_SCENES: Seconds = Seconds(3.0);

/// What the latest run has done to one best.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunBest {
    /// The best as it stood before.
    pub before: f64,
    /// The highest value that the run has offered.
    pub reached: f64,
}

/// The scene that a game's [`Scenes`](jam_sim::Scenes) are in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SceneInfo {
    /// In game time.
    pub began: Seconds,
    pub is_run: bool,
    pub follows_run: bool,
}

#[derive(Debug, Default)]
pub(crate) struct UiState {
    pub display: Display,
    pub metrics: Metrics,
    /// Where the mouse is, in screen space, once it has moved.
    pub mouse: Option<Vec2>,
    /// A game adds to these while it draws, when it has only a shared reference.
    pub frame: RefCell<FrameTargets>,
    pub pointers: Pointers,
    /// Guards the game. The menu has a gate of its own.
    pub gate: Gate,
    /// `None` in a game that has no scenes.
    pub scene: Option<SceneInfo>,
    /// By name.
    pub run_bests: BTreeMap<String, RunBest>,
    /// The game time at which the latest run ended.
    run_ended: Option<Seconds>,
}

/// What the UI has learnt of a game at one moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Story {
    scene: Option<SceneInfo>,
    run_bests: BTreeMap<String, RunBest>,
    run_ended: Option<Seconds>,
}

impl UiState {
    pub fn story(&self) -> Story {
        Story {
            scene: self.scene,
            run_bests: self.run_bests.clone(),
            run_ended: self.run_ended,
        }
    }

    /// Goes to another moment of the game, or to another game.
    pub fn set_story(&mut self, story: Story) {
        self.scene = story.scene;
        self.run_bests = story.run_bests;
        self.run_ended = story.run_ended;
        self.gate.open();
    }

    pub fn begin_run(&mut self) {
        self.gate.open();
        self.run_bests.clear();
    }

    /// Notes that a run has ended at game time `time` and stream time `now`.
    pub fn end_run(&mut self, time: Seconds, now: Seconds, beat_length: Seconds) {
        self.run_ended = Some(time);
        self.pointers.turn_page();
        let deadline = now + LONGEST_WAIT_WITHOUT_SCENES;
        let rest = Gate::rest_after_play(beat_length);
        self.gate.close(rest, Some(deadline));
    }

    /// Notes that a scene has begun at game time `time`.
    pub fn begin_scene(&mut self, time: Seconds, is_run: bool) {
        let follows_run = self.run_ended == Some(time);
        let is_first = self.scene.is_none();
        if follows_run {
            self.gate.remove_deadline();
        } else if !is_run && !is_first {
            self.gate.close(DOUBLE_PRESS, None);
        }
        self.scene = Some(SceneInfo {
            began: time,
            is_run,
            follows_run,
        });
        self.pointers.turn_page();
        self.frame.get_mut().hide_widgets();
    }

    /// Notes that the run has offered `value` for a best that stands at `best`.
    pub fn note_best(&mut self, name: &str, value: f64, best: f64) {
        let first_offer = RunBest {
            before: best,
            reached: value,
        };
        let run_best = self.run_bests.entry(name.to_owned()).or_insert(first_offer);
        run_best.reached = run_best.reached.max(value);
    }
}
