//! Reloading the assets that change while the game runs. Other threads do the reading and decoding.
//!
//! If tuning, a manifest or a song is faulty, the error is shown and the game goes on with the
//! assets that it had. A faulty sprite or effect holds nothing else up, and stays as it was.

use super::Session;
use crate::Outcome;
use crate::load::{Catalogue, Change, Loaded, NewAssets, Rescan, Stamps, Task};
use jam_clock::Seconds;
use jam_sim::{Cue, Input};
use std::sync::Arc;

/// How often the folder of assets is checked for changes.
const CHECK_EVERY: Seconds = Seconds(0.15);

pub(super) struct AssetWatcher {
    /// The stream time of the last check.
    checked_at: Seconds,
    /// The files as they were at the last reload, even if it failed. So a faulty file is not read
    /// again until it changes.
    stamps: Arc<Stamps>,
    work: Option<Work>,
    /// The cue of the rules' latest mistake. New assets may mend it, or may not.
    pub faulty_cue: Option<Cue>,
}

/// The two steps of a reload.
enum Work {
    Checking(Task<Option<Change>>),
    /// New assets have been read and checked, and wait for their audio.
    Decoding(Box<NewAssets>, Task<Loaded>),
}

impl AssetWatcher {
    pub fn new(catalogue: &Catalogue) -> Self {
        Self {
            checked_at: Seconds(0.0),
            stamps: Arc::new(catalogue.stamps.clone()),
            work: None,
            faulty_cue: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.work.is_some()
    }
}

impl Session {
    /// Moves a reload on, and starts a check if one is due.
    pub(super) fn hot_reload(&mut self) {
        // The live game is put aside meanwhile, and would miss it.
        if self.is_watching() {
            return;
        }
        if let Err(mistake) = self.continue_reload() {
            self.shell.report(mistake);
        }
        if self.is_check_due() {
            self.watcher.checked_at = self.shell.now;
            let rescan = Rescan {
                info: self.shell.info.clone(),
                last_seen: self.watcher.stamps.clone(),
                catalogue: self.catalogue.clone(),
                art: self.art.clone(),
            };
            self.watcher.work = Some(Work::Checking(Task::start(Box::new(rescan))));
        }
    }

    fn is_check_due(&self) -> bool {
        let assets = self.shell.info.assets.as_ref();
        let can_change = assets.is_some_and(|assets| assets.can_change());
        let is_watched = can_change && !self.flags.headless && !self.is_loading();
        let is_time = self.shell.now > self.watcher.checked_at + CHECK_EVERY;
        is_watched && is_time && !self.watcher.is_busy()
    }

    fn continue_reload(&mut self) -> Outcome {
        match self.watcher.work.take() {
            None => {}
            Some(Work::Checking(mut task)) => match task.poll() {
                None => self.watcher.work = Some(Work::Checking(task)),
                Some(found) => {
                    if let Some(change) = found? {
                        self.watcher.stamps = Arc::new(change.stamps);
                        self.start_decoding(change.assets?);
                    }
                }
            },
            Some(Work::Decoding(assets, mut task)) => match task.poll() {
                None => self.watcher.work = Some(Work::Decoding(assets, task)),
                Some(audio) => self.finish_reload(*assets, audio?),
            },
        }
        Ok(())
    }

    fn start_decoding(&mut self, assets: NewAssets) {
        let rules = self.game.context();
        let job = assets.catalogue.decode(&self.catalogue, Some(rules));
        self.watcher.work = Some(Work::Decoding(Box::new(assets), Task::start(job)));
    }

    /// Puts the new assets in place of the old.
    fn finish_reload(&mut self, assets: NewAssets, audio: Loaded) {
        // A replay has its songs and tuning in its recording, and keeps to the data that it has
        // read. A bot's game does take the new ones, so they bypass `Session::send`.
        for (path, song) in &audio.songs {
            let info = assets.catalogue.song_info(path, song.plan());
            self.songs.entry(path.clone()).and_modify(|old| *old = info);
        }
        if self.playback.is_none() || self.is_rehearsing() {
            self.give_rules(&assets, &audio);
        }
        let has_new_song = !audio.songs.is_empty();
        let mut fault = audio.broken_effects.first().map(|(_, fault)| fault.clone());
        self.shell.add_audio(audio);
        if let Some(loaded) = assets.art {
            fault = fault.or(loaded.faults.into_iter().next());
            self.art = Arc::new(loaded.art);
            self.has_new_art = true;
        }
        let has_new_library = assets.catalogue.library != self.catalogue.library;
        self.catalogue = Arc::new(assets.catalogue);
        if has_new_library {
            self.list_game_songs();
        }
        for warning in &self.catalogue.warnings {
            self.shell.warn(warning);
        }

        self.shell.mistake = self.mistake_left_in_rules(has_new_song);
        self.shell.is_stale = true;
        // Whoever has just saved a file is looking at the screen.
        if let Some(fault) = fault {
            self.shell.report(fault);
        }
    }

    fn give_rules(&mut self, assets: &NewAssets, audio: &Loaded) {
        let catalogue = &assets.catalogue;
        for (path, song) in &audio.songs {
            let info = catalogue.song_info(path, song.plan());
            self.game.send(self.time, Input::song(path, info));
        }
        for tuning in &catalogue.tunings {
            if !self.catalogue.tunings.contains(tuning) {
                let input = Input::tuning_of(&tuning.file, &tuning.text);
                self.game.send(self.time, input);
            }
        }
        self.game.set_data(catalogue.data(), &assets.changed_paths);
    }

    /// The rules' latest mistake, unless the new assets have mended it.
    fn mistake_left_in_rules(&mut self, has_new_song: bool) -> Option<String> {
        let cue = self.watcher.faulty_cue.take()?;
        // Such a mistake names a part of a song, which the new one may have. If it has not, the
        // rules report it again.
        if has_new_song && matches!(cue, Cue::Mistake(_)) {
            return None;
        }
        let mistake = self.catalogue.check(&cue).err()?;
        self.watcher.faulty_cue = Some(cue);
        Some(mistake)
    }
}
