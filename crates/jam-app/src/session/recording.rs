//! Keeping the recordings of runs.

use super::Session;
use crate::saves::Replay;
use jam_mixer::{AudioCue, Play};
use jam_sim::{Input, StoredSave};

impl Session {
    /// Gives the rules the save as another copy of the game has changed it.
    pub(super) fn give_save(&mut self, save: StoredSave) {
        // Rules that have yet to start will start with it.
        if !self.is_loading() {
            // It enters the very next tick, before the rules can change the save themselves.
            let next_tick = self.game.context().time();
            self.game.send(next_tick, Input::save(save));
        }
    }

    /// Schedules the game's sound for a best, if the run that is ending has set one.
    pub(super) fn play_best_sound(&mut self) {
        if let Some(sound) = &self.shell.info.best_sound
            && self.shell.saves.has_improved()
        {
            let play = Play::at(self.game.context().time() + sound.delay);
            if let Some(cue) = self.for_mixer(AudioCue::Play(sound.name.clone(), play)) {
                self.send_audio(cue);
            }
        }
    }

    pub(super) fn end_run(&mut self) {
        self.keep_run();
        self.run_began = None;
    }

    /// Stores the recording of the run in progress, as far as it has come.
    pub fn keep_run(&mut self) {
        let Some(run_began) = self.run_began else {
            return;
        };
        // Every game is assumed to start in a run. If that ends in the first tick, it was none.
        let is_first_tick = self.game.ticks() <= 1;
        if is_first_tick || !self.flags.is_players_own() {
            return;
        }
        let make_replay = self.replay_maker();
        self.shell.saves.keep_run(|| Replay {
            shown_from: run_began,
            ..make_replay()
        });
    }

    /// Returns a function that makes the recording from launch up to the moment when it is called.
    ///
    /// The function does not borrow the session, so a panic hook can call it.
    pub fn replay_maker(&self) -> impl Fn() -> Replay + Send + Sync + use<> {
        let game_name = self.shell.info.name.clone();
        let rules_version = self.shell.info.rules_version;
        let song_path = self.song_path.clone();
        let recorder = self.game.recorder().clone();
        move || Replay {
            game: game_name.clone(),
            rules_version,
            shown_from: 0,
            song_path: song_path.clone(),
            recording: recorder.snapshot(),
        }
    }
}
