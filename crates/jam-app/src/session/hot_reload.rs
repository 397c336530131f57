//! Reloading the assets that change while the game runs.
//!
//! A reload is all or nothing. If any file is faulty, the error is shown and the game goes on with
//! the assets that it had.

use super::Session;
use crate::Outcome;
use crate::load::{Catalogue, Loaded, Stamps, Task, read_art};
use jam_clock::Seconds;
use jam_draw::Art;
use jam_sim::{Cue, Input};

/// How often the folder of assets is checked for changes.
const CHECK_EVERY: Seconds = Seconds(0.15);

pub(super) struct AssetWatcher {
    /// The stream time of the last check.
    checked_at: Seconds,
    /// The files as they were at the last reload, even if it failed. So a faulty file is not read
    /// again until it changes.
    stamps: Stamps,
    reload: Option<Reload>,
    /// The cue of the rules' latest mistake. New assets may mend it, or may not.
    pub faulty_cue: Option<Cue>,
}

/// New assets that have been read and checked, and wait for their audio to be decoded.
struct Reload {
    catalogue: Catalogue,
    /// `None` if no sprite or font has changed.
    art: Option<Art>,
    audio: Task<Loaded>,
}

impl AssetWatcher {
    pub fn new(catalogue: &Catalogue) -> Self {
        Self {
            checked_at: Seconds(0.0),
            stamps: catalogue.stamps.clone(),
            reload: None,
            faulty_cue: None,
        }
    }

    pub fn is_reloading(&self) -> bool {
        self.reload.is_some()
    }
}

/// The stamps of the sprites and fonts alone.
fn art_stamps(catalogue: &Catalogue) -> Stamps {
    let mut stamps = catalogue.loose_files();
    stamps.retain(|path, _| Art::takes(path));
    stamps
}

impl Session {
    /// Finishes a reload whose audio is ready, and starts another if files have changed.
    pub(super) fn hot_reload(&mut self) {
        if let Err(mistake) = self.try_hot_reload() {
            self.shell.report(mistake);
        }
    }

    fn try_hot_reload(&mut self) -> Outcome {
        if let Some(mut reload) = self.watcher.reload.take() {
            match reload.audio.poll() {
                Some(audio) => self.finish_reload(reload, audio?),
                None => self.watcher.reload = Some(reload),
            }
        }
        if !self.watcher.is_reloading()
            && let Some(stamps) = self.check_for_changes()
        {
            self.watcher.stamps = stamps;
            self.watcher.reload = Some(self.start_reload()?);
        }
        Ok(())
    }

    /// Looks at the folder if a check is due, and returns its stamps if they have changed.
    fn check_for_changes(&mut self) -> Option<Stamps> {
        let assets = self.shell.info.assets.as_ref()?;
        let is_watched = assets.can_change() && !self.flags.headless && !self.is_loading();
        let is_due = self.shell.now > self.watcher.checked_at + CHECK_EVERY;
        if !is_watched || !is_due {
            return None;
        }
        self.watcher.checked_at = self.shell.now;
        // A folder that cannot be read just now is tried again at the next check.
        let stamps = assets.stamps().ok()?;
        (stamps != self.watcher.stamps).then_some(stamps)
    }

    /// Reads and checks the assets, and starts to decode the audio that has changed.
    fn start_reload(&self) -> Outcome<Reload> {
        let catalogue = Catalogue::read(&self.shell.info)?;
        let mut art = None;
        if art_stamps(&catalogue) != art_stamps(&self.catalogue) {
            art = Some(read_art(&self.shell.info, &catalogue.loose_files())?);
        }
        let audio = Task::start(catalogue.decode(&self.catalogue, Some(self.game.context())));
        Ok(Reload {
            catalogue,
            art,
            audio,
        })
    }

    /// Puts the new assets in place of the old.
    fn finish_reload(&mut self, reload: Reload, audio: Loaded) {
        // A replay has its songs and tuning in its recording. A bot's game does take the new ones,
        // so they bypass `Session::send`.
        if self.flags.replay.is_none() {
            for (path, song) in &audio.songs {
                let info = reload.catalogue.song_info(path, song.plan());
                self.game.send(self.time, Input::song(path, info));
            }
            let tuning = &reload.catalogue.tuning;
            if *tuning != self.catalogue.tuning {
                self.game.send(self.time, Input::tuning(tuning));
            }
        }
        let has_new_song = !audio.songs.is_empty();
        self.shell.add_audio(audio);
        if let Some(art) = reload.art {
            self.art = art;
            self.has_new_art = true;
        }
        let has_new_library = reload.catalogue.library != self.catalogue.library;
        self.catalogue = reload.catalogue;
        if has_new_library {
            self.list_game_songs();
        }
        self.shell.mistake = self.mistake_left_in_rules(has_new_song);
        self.shell.is_stale = true;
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
