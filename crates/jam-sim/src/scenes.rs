//! Going from screen to screen: a title, a run, its results.

use crate::{Action, Tick};
use jam_clock::Seconds;
use serde::{Deserialize, Serialize};

/// Which of a game's scenes it is in, and since when. `S` is an enum of your own.
///
/// Keep one in the game's state. It tells the engine of each change, so the engine marks the runs
/// for their recordings, fades each screen in, and holds back the presses that were meant for the
/// scene before.
#[doc(alias("state machine", "screens", "states"))]
// A game may put one in its recordings, so no field may be renamed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenes<S> {
    current: S,
    previous: Option<S>,
    /// `None` until the first scene has been entered.
    began: Option<Seconds>,
    is_run: bool,
}

impl<S: Copy> Scenes<S> {
    /// In the first tick, shows `title`, or plays `run` if the title is to be
    /// [skipped](Tick::skips_title). In any other tick it does nothing.
    pub fn launch<A: Action>(&mut self, title: S, run: S, tick: &mut Tick<A>) {
        if !tick.is_first() {
            return;
        }
        if tick.skips_title() {
            self.play(run, tick);
        } else {
            self.show(title, tick);
        }
    }

    /// Enters a scene that is played, and [begins a run](Tick::begin_run). A run in progress ends.
    pub fn play<A: Action>(&mut self, scene: S, tick: &mut Tick<A>) {
        if self.is_run {
            tick.end_run();
        }
        tick.begin_run();
        self.is_run = true;
        self.enter(scene, tick);
    }

    /// Enters a scene that is looked at, such as a title or results, and
    /// [ends the run](Tick::end_run) if there is one.
    pub fn show<A: Action>(&mut self, scene: S, tick: &mut Tick<A>) {
        tick.end_run();
        self.is_run = false;
        self.enter(scene, tick);
    }

    /// Enters another scene of the same run, such as its next level. The run and its bests go on.
    pub fn switch<A: Action>(&mut self, scene: S, tick: &mut Tick<A>) {
        self.enter(scene, tick);
    }

    /// The scene that the game is in.
    pub fn current(&self) -> S {
        self.current
    }

    /// The scene before it, if there was one: for choosing a transition.
    pub fn previous(&self) -> Option<S> {
        self.previous
    }

    /// The game time at which the current scene began.
    pub fn began(&self) -> Seconds {
        self.began.unwrap_or_default()
    }

    /// How long the current scene has lasted at the end of this tick.
    pub fn age<A: Action>(&self, tick: &Tick<A>) -> Seconds {
        tick.time() - self.began()
    }

    /// Whether this is the one tick in which the current scene becomes `age` old.
    pub fn reaches<A: Action>(&self, age: Seconds, tick: &Tick<A>) -> bool {
        let age_now = self.age(tick);
        let age_before = age_now - Seconds(tick.dt().into());
        age_before < age && age <= age_now
    }

    fn enter<A: Action>(&mut self, scene: S, tick: &mut Tick<A>) {
        self.previous = self.began.map(|_| self.current);
        self.current = scene;
        self.began = Some(tick.time());
        tick.context.cues.push(crate::Cue::SceneBegan);
    }
}
