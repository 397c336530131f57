//! Running the best earlier run on a course beside the live one.

use super::Session;
use crate::Outcome;
use crate::ghost::GhostRun;
use crate::saves::{Fetch, Replay, slug};

/// The most ticks that a ghost runs for each of the live game's, to catch up.
const MAX_CATCH_UP: u64 = 240;

/// What is being read from the player's files.
#[derive(Default)]
pub(super) struct Fetches {
    /// With the name of its course.
    ghost: Option<(String, Fetch<Option<Replay>>)>,
    pub replay: Option<Fetch<Outcome<Replay>>>,
}

impl Session {
    /// Follows [`Cue::Race`](jam_sim::Cue::Race).
    pub(super) fn race(&mut self, course: String, score: f64) {
        let before = self.run.race.replace((course.clone(), score));
        let is_new_course = before.is_none_or(|before| before.0 != course);
        if !is_new_course || self.playback.is_some() {
            return;
        }
        self.drop_ghost();
        let rules_version = self.shell.info.rules_version;
        let name = course.clone();
        let saves = &mut self.shell.saves;
        match saves.fetch(move |keeper| keeper.load_ghost(&name, rules_version)) {
            Some(fetch) => self.fetches.ghost = Some((course, fetch)),
            None => self.start_ghost(&course, None),
        }
    }

    pub(super) fn drop_ghost(&mut self) {
        self.shell.ghost = None;
        self.fetches.ghost = None;
    }

    /// Brings the ghost level with the tick that the live game has just run.
    pub(super) fn update_ghost(&mut self) {
        // A headless run does not depend on how long anything takes.
        let waits = self.flags.headless;
        let stored = self
            .fetches
            .ghost
            .as_ref()
            .and_then(|(_, it)| it.poll(waits));
        if let Some(stored) = stored
            && let Some((course, _)) = self.fetches.ghost.take()
        {
            self.start_ghost(&course, stored);
        }
        let Some(ghost) = &mut self.shell.ghost else {
            return;
        };
        let since_start = self.game.ticks().saturating_sub(ghost.live_began);
        let goal = (ghost.began + since_start).min(ghost.end);
        for _ in 0..goal.saturating_sub(ghost.game.ticks()).min(MAX_CATCH_UP) {
            ghost.game.tick();
        }
        ghost.is_level = ghost.game.ticks() >= goal;
    }

    /// Starts the player's `stored` ghost of a course, or else the one among the game's assets.
    fn start_ghost(&mut self, course: &str, stored: Option<Replay>) {
        let replay = stored.map(Ok).or_else(|| self.shipped_ghost(course));
        match replay.map(|replay| self.make_ghost(&replay?)) {
            Some(Ok(ghost)) => self.shell.ghost = Some(ghost),
            Some(Err(cause)) => self.shell.warn(&format!("there is no ghost. {cause}")),
            None => {}
        }
    }

    fn shipped_ghost(&self, course: &str) -> Option<Outcome<Replay>> {
        let path = format!("ghosts/{}.json", slug(course));
        let info = &self.shell.info;
        let assets = info.assets.as_ref();
        let assets = assets.filter(|_| self.catalogue.stamps.contains_key(&path))?;
        Some((assets.read(&path)).and_then(|bytes| Replay::open(&path, &bytes, &info.name)))
    }

    fn make_ghost(&self, replay: &Replay) -> Outcome<GhostRun> {
        let recording = self.fitted(replay).recording;
        let game = (self.game).remake(&self.shell.info, &self.catalogue, &recording)?;
        Ok(GhostRun {
            game: game.ok_or("Add `.cloneable()` or `.made_by(…)` to the game's setup.")?,
            began: replay.shown_from.min(recording.ticks()),
            live_began: self.run.latest_began,
            end: recording.ticks(),
            score: replay.race.as_ref().map_or(0.0, |race| race.1),
            is_level: false,
        })
    }
}
