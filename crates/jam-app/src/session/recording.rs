//! Keeping the recordings of runs.

use super::Session;
use crate::Outcome;
use crate::saves::Replay;
use jam_mixer::{AudioCue, Play, SongPlan};
use jam_sim::{Input, Recording, RunStart, SongInfo, StateHash, StoredSave};
use std::collections::BTreeMap;
use std::hash::Hasher;
use std::sync::Arc;

/// What is known of the latest run.
#[derive(Clone)]
pub(super) struct Run {
    /// The tick at which it began, or `None` once it has ended.
    pub began: Option<u64>,
    /// The same, even then.
    pub latest_began: u64,
    /// `None` if its recording has to begin at launch.
    pub start: Option<Arc<RunStart>>,
    /// Its course and its score, if it races.
    pub race: Option<(String, f64)>,
}

/// A game that marks no runs is one run from launch.
impl Default for Run {
    fn default() -> Self {
        Self::from_tick(0)
    }
}

impl Run {
    pub fn from_tick(began: u64) -> Self {
        Self {
            began: Some(began),
            latest_began: began,
            start: None,
            race: None,
        }
    }
}

/// Tells a song's notes and lyrics from any others. `None` if it has none.
pub(super) fn chart_fingerprint(plan: &SongPlan) -> Option<u64> {
    let json = serde_json::to_vec(plan.stored_chart()?).ok()?;
    let mut hash = StateHash::default();
    hash.write(&json);
    Some(hash.finish())
}

/// Takes the notes out of those songs of `replay` that are among the game's `songs` as they are now.
/// They would be most of its size, and whoever plays it has them.
fn leave_charts_out(replay: &mut Replay, songs: &BTreeMap<String, SongInfo>) {
    for (name, song) in &mut replay.recording.start_mut().songs {
        if songs.get(name) == Some(song)
            && let Some(fingerprint) = chart_fingerprint(&song.plan)
        {
            song.plan.set_chart(None);
            replay.charts.insert(name.clone(), fingerprint);
        }
    }
}

impl Session {
    /// Gives the rules the save as another copy of the game has changed it.
    pub(super) fn give_save(&mut self, save: StoredSave) {
        // Rules that have yet to start will start with it.
        if !self.is_loading() {
            // It enters the very next tick, before the rules can change the save themselves.
            let game = self.live_game();
            game.send(game.context().time(), Input::save(save));
        }
    }

    /// Stores the save as the rules have changed it, unless a rehearsal may have had a hand in it.
    pub(super) fn store_save(&mut self, save: StoredSave) {
        if self.rehearsal.has_spoilt_save {
            let warning = "the game's save is not stored once a run has been rehearsed.";
            return self.shell.warn(warning);
        }
        self.shell.saves.change_game_save(save);
    }

    /// Schedules the game's sound for a best, if the run that is ending has set one.
    pub(super) fn play_best_sound(&mut self) {
        if let Some(sound) = &self.shell.info.best_sound
            && self.is_players_own()
            && self.shell.saves.has_improved()
        {
            let play = Play::at(self.game.context().time() + sound.delay);
            self.send_audio(AudioCue::Play(sound.name.clone(), play));
        }
    }

    pub(super) fn begin_run(&mut self) {
        // A race that is started again with no end may still have made a ghost.
        if self.run.race.is_some() {
            self.keep_run();
        }
        // The tick that gave this cue has been counted already.
        self.run = Run::from_tick(self.game.ticks() - 1);
        if self.playback.is_none() {
            self.rehearsal.begin_run(self.transport.speed);
            self.drop_ghost();
        }
    }

    /// Notes where the recording of the run begins. Call it after the tick that has begun the run.
    pub(super) fn note_run_start(&mut self) -> Outcome {
        match self.game.run_start(self.sounds_under_way()) {
            Some(Ok(start)) => self.run.start = Some(Arc::new(start)),
            Some(Err(fault)) if self.flags.verify => return Err(fault),
            Some(Err(fault)) => {
                let warning = format!("{fault} So this run's recording begins at launch.");
                self.shell.warn(&warning);
            }
            None => {}
        }
        self.verify_run_start()
    }

    pub(super) fn end_run(&mut self) {
        self.keep_run();
        if self.playback.is_none() {
            self.shell.saves.end_run();
        }
        self.run.began = None;
    }

    /// Stores the recording of the run in progress, as far as it has come.
    pub fn keep_run(&mut self) {
        // Every game is assumed to start in a run. If that ends in the first tick, it was none.
        let is_in_run = self.run.began.is_some() && self.game.ticks() > 1;
        if is_in_run && self.is_players_own() && self.shell.saves.can_store() {
            let replay = self.replay_of_run();
            self.shell.saves.keep_run(replay);
        }
    }

    /// The recording of the latest run, up to now.
    pub(super) fn replay_of_run(&self) -> Replay {
        let recording = (self.game.recorder()).lean_snapshot(self.run.start.as_deref());
        let mut replay = self.replay_of(recording);
        replay.shown_from = self.run.latest_began;
        replay.race = self.run.race.clone().filter(|race| race.1.is_finite());
        leave_charts_out(&mut replay, &self.songs);
        replay
    }

    /// `recording` with what a file says of it.
    pub(super) fn replay_of(&self, recording: Recording) -> Replay {
        Replay {
            game: self.shell.info.name.clone(),
            rules_version: self.shell.info.rules_version,
            song_path: self.song_path.clone(),
            recording,
            ..Replay::default()
        }
    }

    /// Returns a function that makes the recording from launch up to the moment when it is called.
    ///
    /// The function does not borrow the session, so a panic hook can call it.
    pub fn replay_maker(&self) -> impl Fn() -> Replay + Send + Sync + use<> {
        let blank = self.replay_of(Recording::default());
        let recorder = self.game.recorder().clone();
        let songs = self.songs.clone();
        move || {
            let mut replay = Replay {
                recording: recorder.lean_snapshot(None),
                ..blank.clone()
            };
            leave_charts_out(&mut replay, &songs);
            replay
        }
    }
}
