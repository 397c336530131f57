//! The rules for reading and replacing stored files, so that nothing is ever lost.
//!
//! - A damaged file is renamed, never overwritten.
//! - A file from a later version of the game is left as it is.
//! - A best only ever goes up, even when two copies of the game run at once.
//! - A copy of the game writes only the settings that its own player has changed.

use super::formats::{Bests, Settings, Stored, Unusable};
use super::merge::merge;
use super::trouble::Trouble;
use super::{Replay, slug};
use std::io;

pub(super) const SETTINGS: &str = "settings.toml";
/// The bests are stored twice, so that one damaged file loses none.
pub(super) const BESTS: &str = "bests.toml";
pub(super) const BESTS_COPY: &str = "bests-copy.toml";
pub(crate) const LAST_RUN: &str = "last-run.json";

/// How many damaged files of one name can be set aside.
const MAX_DAMAGED: u32 = 999;

/// The file of the run that set the best of this name.
pub(crate) fn best_run_file(best: &str) -> String {
    format!("best-{}.json", slug(best))
}

/// Whether the file of this name is the last run, a best one or a ghost.
pub(crate) fn is_recording(name: &str) -> bool {
    let is_kept_run = name.starts_with("best-") || name.starts_with("ghost-");
    name == LAST_RUN || (is_kept_run && name.ends_with(".json"))
}

/// Storage for named files: a folder, or a browser's local storage.
pub(crate) trait Shelf: Send {
    /// Returns `None` if there is no such file.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces the file entirely or not at all.
    fn write(&self, name: &str, text: &str) -> io::Result<()>;

    fn rename(&self, name: &str, to: &str) -> io::Result<()>;

    /// Removes one of the game's recordings, to make room for something that matters more. Returns
    /// its name. Only a browser does that, where a player has no other way to make room.
    fn drop_a_recording(&self) -> Option<String> {
        None
    }

    /// Keeps other copies of the game out until the result is dropped.
    fn lock(&self) -> io::Result<Box<dyn std::any::Any>>;

    /// What to call the file on the terminal, such as its full path.
    fn locate(&self, name: &str) -> String;
}

/// Reads and writes the files on a [`Shelf`], by the rules above.
pub(crate) struct Keeper {
    shelf: Box<dyn Shelf>,
    /// What has gone wrong, apart from what a method has returned as its error.
    pub troubles: Vec<Trouble>,
}

impl Keeper {
    pub fn new(shelf: Box<dyn Shelf>) -> Self {
        Self {
            shelf,
            troubles: Vec::new(),
        }
    }

    pub fn load_settings(&mut self) -> Settings {
        self.load(SETTINGS)
    }

    /// Reads both files of bests, and takes the higher of each best.
    pub fn load_bests(&mut self) -> Bests {
        let mut bests: Bests = self.load(BESTS);
        let copy = self.load(BESTS_COPY);
        bests.merge(&copy);
        bests
    }

    /// Whether both files hold `bests`. One may be missing, or may have been set aside.
    pub fn has_two_copies_of(&self, bests: &Bests) -> bool {
        let holds_them = |name| self.peek::<Bests>(name).unwrap_or_default() == *bests;
        holds_them(BESTS) && holds_them(BESTS_COPY)
    }

    /// Makes the changes from `base` to `ours` in the stored settings, which another copy of the
    /// game may have changed too. Returns what is stored afterwards.
    pub fn sync_settings(&mut self, base: &Settings, ours: &Settings) -> Result<Settings, Trouble> {
        if ours == base {
            return Ok(self.peek(SETTINGS).unwrap_or_else(|| base.clone()));
        }
        let _lock = self.lock::<Settings>()?;
        let merged = match self.read(SETTINGS)? {
            Some(theirs) => merge(base, ours, &theirs),
            None => ours.clone(),
        };
        self.write(SETTINGS, &merged)?;
        Ok(merged)
    }

    /// Returns the higher of `ours` and the stored value of each best. It writes them only if this
    /// copy of the game `has_new_best`.
    pub fn sync_bests(&mut self, mut ours: Bests, has_new_best: bool) -> Result<Bests, Trouble> {
        if has_new_best {
            let _lock = self.lock::<Bests>()?;
            return self.raise_bests(&ours);
        }
        if let Some(theirs) = self.peek(BESTS) {
            ours.merge(&theirs);
        }
        Ok(ours)
    }

    /// Stores a run as the last run, and as the best run for each best that it has `improved`.
    pub fn keep_run(&mut self, replay: &Replay, improved: &Bests) {
        if let Err(trouble) = self.try_keep_run(replay, improved) {
            self.troubles.push(trouble);
        }
    }

    /// A file's bytes, or why there are none.
    pub fn read_bytes(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.shelf.read(name)
    }

    /// Writes a file, unless the one that is there must be left alone.
    pub fn replace<T: Stored>(&mut self, name: &str, content: &T) -> Result<(), Trouble> {
        // Reading sets a damaged file aside, and fails on one that must not be overwritten.
        self.read::<T>(name)?;
        self.write(name, content)
    }

    fn try_keep_run(&mut self, replay: &Replay, improved: &Bests) -> Result<(), Trouble> {
        let _lock = self.lock::<Replay>()?;
        let mut files = Vec::new();
        if !improved.bests.is_empty() {
            let stored = self.raise_bests(improved)?;
            for (name, value) in &improved.bests {
                // Another copy of the game may have beaten it meanwhile.
                let is_still_best = stored.bests.get(name) == Some(value);
                if is_still_best {
                    files.push(best_run_file(name));
                }
            }
        }
        files.push(LAST_RUN.to_owned());
        let kept = self.replace_each(&files, replay);
        kept.and(self.offer_ghost(replay))
    }

    /// Merges `ours` into the stored bests, which another copy of the game may have raised.
    /// Returns what is stored afterwards.
    fn raise_bests(&mut self, ours: &Bests) -> Result<Bests, Trouble> {
        let mut bests = self.load_bests();
        bests.merge(ours);
        self.replace_each(&[BESTS, BESTS_COPY], &bests)?;
        Ok(bests)
    }

    /// Keeps other copies of the game out while a `T` is written, until the result is dropped.
    pub(super) fn lock<T: Stored>(&self) -> Result<Box<dyn std::any::Any>, Trouble> {
        let lock = self.shelf.lock();
        lock.map_err(|error| Trouble::locked_out(T::THINGS, &self.shelf.locate(""), &error))
    }

    /// Writes `content` to every file, even after one has failed. Returns the first failure.
    fn replace_each<T: Stored>(
        &mut self,
        names: &[impl AsRef<str>],
        content: &T,
    ) -> Result<(), Trouble> {
        let mut outcome = Ok(());
        for name in names {
            let replaced = self.replace(name.as_ref(), content);
            outcome = outcome.and(replaced);
        }
        outcome
    }

    pub(super) fn write<T: Stored>(&mut self, name: &str, content: &T) -> Result<(), Trouble> {
        let text = content.encode().map_err(io::Error::other);
        let written = text.and_then(|text| self.write_making_room(name, &text));
        written.map_err(|error| Trouble::unsaved(T::THINGS, &self.shelf.locate(name), &error))
    }

    /// If the shelf is full, recordings give way to settings, bests and the save.
    fn write_making_room(&mut self, name: &str, text: &str) -> io::Result<()> {
        loop {
            match self.shelf.write(name, text) {
                Err(error) if error.kind() == io::ErrorKind::StorageFull && !is_recording(name) => {
                    let dropped = self.shelf.drop_a_recording().ok_or(error)?;
                    let trouble = Trouble::dropped_recording(&self.shelf.locate(&dropped));
                    self.troubles.push(trouble);
                }
                written => return written,
            }
        }
    }

    /// Reads a file. If it is missing or cannot be used, returns the default.
    fn load<T: Stored + Default>(&mut self, name: &str) -> T {
        match self.read(name) {
            Ok(content) => content.unwrap_or_default(),
            Err(trouble) => {
                self.troubles.push(trouble);
                T::default()
            }
        }
    }

    /// Reads a file if it can be used. This changes and reports nothing, so it needs no lock.
    pub(super) fn peek<T: Stored>(&self, name: &str) -> Option<T> {
        let bytes = self.shelf.read(name).ok()??;
        T::decode(&bytes).ok()
    }

    /// Reads a file, or returns `None` if it is missing. A damaged file is set aside, and then
    /// counts as missing. An error means that the file must be left alone.
    fn read<T: Stored>(&mut self, name: &str) -> Result<Option<T>, Trouble> {
        self.read_with(name, T::decode)
    }

    /// The same for a file that has to pass more checks, which `decode` makes.
    pub(super) fn read_with<T: Stored>(
        &mut self,
        name: &str,
        decode: impl FnOnce(&[u8]) -> Result<T, Unusable>,
    ) -> Result<Option<T>, Trouble> {
        let location = self.shelf.locate(name);
        let unreadable = |cause: &str| Trouble::unreadable(T::THINGS, &location, cause);
        let bytes = match self.shelf.read(name) {
            Ok(Some(bytes)) => bytes,
            Ok(None) => return Ok(None),
            Err(error) => return Err(unreadable(&error.to_string())),
        };
        match decode(&bytes) {
            Ok(content) => Ok(Some(content)),
            Err(Unusable::FromLaterVersion) => {
                Err(Trouble::from_later_version(T::THINGS, &location))
            }
            Err(Unusable::Damaged { cause }) => {
                let new_name = self.set_aside(name).ok_or_else(|| unreadable(&cause))?;
                let trouble = Trouble::set_aside(T::THINGS, &location, &cause, &new_name);
                self.troubles.push(trouble);
                Ok(None)
            }
        }
    }

    /// Renames a damaged file to the first free name. Returns that name, or `None` on failure.
    fn set_aside(&self, name: &str) -> Option<String> {
        let new_name = (1..=MAX_DAMAGED)
            .map(|number| format!("{name}.damaged-{number}"))
            .find(|new_name| matches!(self.shelf.read(new_name), Ok(None)))?;
        self.shelf.rename(name, &new_name).ok()?;
        Some(new_name)
    }
}
