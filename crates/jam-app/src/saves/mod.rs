//! Settings, bests, recordings and the game's own save. They are read at launch and written off the game's thread. No
//! fault of the disk stops a game: it becomes a notice for the player.
//!
//! Several copies of a game may run at once, such as two tabs. Each *syncs* now and then: it merges
//! its own changes into the stored files, and takes in what the others have stored.

mod formats;
mod game_save;
mod ghosts;
mod keeper;
mod merge;
#[cfg(any(test, target_arch = "wasm32"))]
mod moving;
mod replay;
#[cfg(test)]
mod tests;
mod trouble;
mod writer;

pub(crate) use formats::{BeatCorrection, Bests, Settings, Stored};
#[cfg(target_arch = "wasm32")]
pub(crate) use keeper::is_recording;
pub(crate) use keeper::{Keeper, LAST_RUN, Shelf, best_run_file};
#[cfg(any(test, target_arch = "wasm32"))]
pub(crate) use moving::copy_once;
pub(crate) use replay::{MAX_FILE_BYTES, Replay};
pub(crate) use trouble::Trouble;

use game_save::GameSave;
use jam_sim::{SaveType, StoredSave};
use merge::merge;
use std::collections::BTreeSet;
use std::sync::mpsc::Receiver;
use writer::{Done, Writer};

/// Makes `text` safe as a file's name: "Star Dance!" becomes "star-dance".
pub(crate) fn slug(text: &str) -> String {
    let lowercase = text.to_lowercase();
    let words: Vec<&str> = lowercase
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        "game".to_owned()
    } else {
        words.join("-")
    }
}

/// What the files hold after a sync, or why they could not be brought up to date.
struct Synced {
    settings: Result<Settings, Trouble>,
    bests: Result<Bests, Trouble>,
    /// The game's save as it was when the sync began, and what has come of it.
    game_save: Option<(StoredSave, Result<StoredSave, Trouble>)>,
}

/// Something that is being read from the player's files.
pub(crate) struct Fetch<T>(Receiver<Done<T>>);

impl<T> Fetch<T> {
    /// It, once it has been read. With `waits`, that is now.
    pub fn poll(&self, waits: bool) -> Option<T> {
        let done = match waits {
            true => self.0.recv().ok(),
            false => self.0.try_recv().ok(),
        };
        Some(done?.result)
    }
}

/// The player's settings and bests, in memory, and the means to store them. The default stores
/// nothing.
#[derive(Default)]
pub(crate) struct Saves {
    /// Change them freely: `store` notices, and writes them.
    pub settings: Settings,
    bests: Bests,
    /// What the files are known to hold. Whatever differs from these two has yet to be written, so
    /// a write that fails is tried again.
    stored_settings: Settings,
    stored_bests: Bests,
    /// The settings as they were when the latest sync began.
    sent_settings: Settings,
    /// Whether the player has changed a setting that is not yet stored, and has not been warned.
    has_fresh_change: bool,
    /// Whether another copy of the game has changed `settings` since the shell last asked.
    has_outside_change: bool,

    /// `None` if the game has none, or if a bot or a replay plays.
    game_save: Option<GameSave>,
    /// Whether another copy of the game has changed it since the shell last asked.
    has_outside_save: bool,

    /// The bests that the run in progress has set.
    improved: Bests,

    /// `None` if there is nowhere to write, and after `close`.
    writer: Option<Writer>,
    /// The sync that is under way. There is at most one.
    sync: Option<Receiver<Done<Synced>>>,
    /// The recordings that are being written.
    kept_runs: Vec<Receiver<Done<()>>>,
    /// What the player has yet to be told.
    troubles: Vec<Trouble>,
    /// The details of every trouble so far, so that none is told at each try.
    known_troubles: BTreeSet<String>,
}

impl Saves {
    /// Reads the settings, the bests and any save. With no shelf, nothing is read or written.
    pub fn open(shelf: Option<Box<dyn Shelf>>, save_type: Option<SaveType>) -> Self {
        Self::open_with(shelf, save_type, Writer::start)
    }

    fn open_with(
        shelf: Option<Box<dyn Shelf>>,
        save_type: Option<SaveType>,
        start_writer: fn(Keeper) -> Writer,
    ) -> Self {
        let Some(shelf) = shelf else {
            return Self::default();
        };
        let mut keeper = Keeper::new(shelf);
        let settings = keeper.load_settings();
        let bests = keeper.load_bests();
        // Bests that are not known to be stored get written, which makes up for a lost copy.
        let is_safe = keeper.has_two_copies_of(&bests);
        let stored_bests = if is_safe {
            bests.clone()
        } else {
            Bests::default()
        };
        let game_save = save_type.and_then(|save_type| GameSave::load(&mut keeper, save_type));
        let troubles = std::mem::take(&mut keeper.troubles);
        let mut saves = Self {
            stored_settings: settings.clone(),
            sent_settings: settings.clone(),
            stored_bests,
            settings,
            bests,
            game_save,
            writer: Some(start_writer(keeper)),
            ..Self::default()
        };
        saves.note_troubles(troubles);
        saves
    }

    /// The highest value under `name`, or 0.
    pub fn best(&self, name: &str) -> f64 {
        self.bests.bests.get(name).copied().unwrap_or(0.0)
    }

    /// Keeps `value` if it is a new best.
    pub fn offer_best(&mut self, name: &str, value: f64) {
        let is_new_best = self.bests.offer(name, value);
        if is_new_best {
            self.improved.offer(name, value);
        }
    }

    /// Whether the run in progress has set a best that still stands. A score of 0 is none.
    pub fn has_improved(&self) -> bool {
        let mut improved = self.improved.bests.iter();
        improved.any(|(name, &value)| value > 0.0 && value >= self.best(name))
    }

    /// The game's own save, if one is stored.
    pub fn game_save(&self) -> Option<&StoredSave> {
        Some(&self.game_save.as_ref()?.current)
    }

    /// Takes the save as the rules have changed it. The next sync writes it.
    pub fn change_game_save(&mut self, save: StoredSave) {
        if let Some(game_save) = &mut self.game_save {
            game_save.current = save;
        }
    }

    /// The game's save, if another copy of the game has changed it since the last call.
    pub fn take_outside_save(&mut self) -> Option<StoredSave> {
        let has_changed = std::mem::take(&mut self.has_outside_save);
        self.game_save().filter(|_| has_changed).cloned()
    }

    /// Starts a sync, unless one is under way. It does not wait for the disk.
    pub fn store(&mut self) {
        self.poll();
        let Some(writer) = &mut self.writer else {
            return;
        };
        if self.sync.is_some() {
            return;
        }
        self.has_fresh_change |= self.settings != self.sent_settings;
        self.sent_settings = self.settings.clone();

        let base = self.stored_settings.clone();
        let settings = self.settings.clone();
        let bests = self.bests.clone();
        let has_new_best = self.bests != self.stored_bests;
        let game_save = self.game_save.clone();
        self.sync = Some(writer.run(move |keeper| Synced {
            settings: keeper.sync_settings(&base, &settings),
            bests: keeper.sync_bests(bests, has_new_best),
            game_save: game_save.map(|save| (save.current.clone(), save.sync(keeper))),
        }));
    }

    /// Each best's name and value.
    pub fn bests(&self) -> impl Iterator<Item = (&str, f64)> {
        let bests = self.bests.bests.iter();
        bests.map(|(name, &value)| (name.as_str(), value))
    }

    /// Reads something without holding up a frame. `None` if there is nowhere to read from.
    pub fn fetch<T: Send + 'static>(
        &mut self,
        read: impl FnOnce(&Keeper) -> T + Send + 'static,
    ) -> Option<Fetch<T>> {
        Some(Fetch(self.writer.as_mut()?.run(|keeper| read(keeper))))
    }

    /// Whether there is anywhere to write.
    pub fn can_store(&self) -> bool {
        self.writer.is_some()
    }

    /// Notes that the run in progress is over, whether it has been kept or not.
    pub fn end_run(&mut self) {
        self.improved = Bests::default();
    }

    /// Stores the run so far as the last run, and as the best run for each best that it has set.
    pub fn keep_run(&mut self, replay: Replay) {
        let improved = self.improved.clone();
        if let Some(writer) = &mut self.writer {
            let job = writer.run(move |keeper| keeper.keep_run(&replay, &improved));
            self.kept_runs.push(job);
        }
    }

    /// Takes in the results of the jobs that are done.
    pub fn poll(&mut self) {
        if let Some(done) = self.sync.as_ref().and_then(|sync| sync.try_recv().ok()) {
            self.finish_sync(done);
        }
        for job in std::mem::take(&mut self.kept_runs) {
            match job.try_recv() {
                Ok(done) => self.note_troubles(done.troubles),
                Err(_) => self.kept_runs.push(job),
            }
        }
    }

    /// What the player should be told since the last call.
    pub fn take_troubles(&mut self) -> Vec<Trouble> {
        std::mem::take(&mut self.troubles)
    }

    /// Whether another copy of the game has changed the settings since the last call.
    pub fn take_outside_change(&mut self) -> bool {
        std::mem::take(&mut self.has_outside_change)
    }

    /// Writes what is left, and waits for the disk.
    pub fn close(&mut self) {
        self.wait_for_sync();
        self.store();
        if let Some(writer) = self.writer.take() {
            writer.finish();
        }
        self.poll();
    }

    /// Waits for the sync that is under way, if there is one. In a browser it is done already.
    pub fn wait_for_sync(&mut self) {
        if let Some(done) = self.sync.take().and_then(|sync| sync.recv().ok()) {
            self.finish_sync(done);
        }
    }

    fn finish_sync(&mut self, done: Done<Synced>) {
        self.sync = None;
        self.note_troubles(done.troubles);

        let is_fresh = std::mem::take(&mut self.has_fresh_change);
        match done.result.settings {
            Ok(stored) => self.take_stored_settings(stored),
            // The player is told of each change that is not kept, but not of each new try.
            Err(trouble) if is_fresh => self.troubles.push(trouble),
            Err(_) => {}
        }
        match done.result.bests {
            Ok(stored) => {
                self.bests.merge(&stored);
                self.stored_bests = stored;
            }
            Err(trouble) => self.note_troubles([trouble]),
        }
        match (done.result.game_save, &mut self.game_save) {
            (Some((sent, Ok(stored))), Some(save)) => {
                self.has_outside_save |= save.finish_sync(&sent, stored);
            }
            (Some((_, Err(trouble))), _) => self.note_troubles([trouble]),
            _ => {}
        }
    }

    /// Takes the settings that are stored, but keeps what the player has changed during the sync.
    fn take_stored_settings(&mut self, mut stored: Settings) {
        // Each window fills the screen or not by itself.
        stored.full_screen = self.sent_settings.full_screen;
        if stored != self.sent_settings {
            self.settings = merge(&self.sent_settings, &self.settings, &stored);
            self.sent_settings = stored.clone();
            self.has_outside_change = true;
        }
        self.stored_settings = stored;
    }

    /// Keeps those of `troubles` that are new, for the player to be told.
    fn note_troubles(&mut self, troubles: impl IntoIterator<Item = Trouble>) {
        for trouble in troubles {
            let is_new = self.known_troubles.insert(trouble.detail.clone());
            if is_new {
                self.troubles.push(trouble);
            }
        }
    }
}
