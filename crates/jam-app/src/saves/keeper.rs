//! The rules for reading and replacing stored files, so that nothing is ever lost.
//!
//! - A damaged file is renamed, never overwritten.
//! - A file from a later version of the game is left as it is.
//! - A best only ever goes up, even when two copies of the game run at once.

use super::formats::{Bests, Replay, Stored, Unusable};
use super::slug;
use crate::Outcome;
use std::io;

/// The bests are stored twice, so that one damaged file loses none.
const BESTS: &str = "bests.toml";
const BESTS_COPY: &str = "bests-copy.toml";
const LAST_RUN: &str = "last-run.json";

/// How many damaged files of one name can be set aside.
const MAX_DAMAGED: u32 = 999;

/// Storage for named files: a folder, or a browser's local storage.
pub(crate) trait Shelf: Send {
    /// Returns `None` if there is no such file.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces the file entirely or not at all.
    fn write(&self, name: &str, text: &str) -> io::Result<()>;

    fn rename(&self, name: &str, to: &str) -> io::Result<()>;

    /// Keeps other copies of the game out until the result is dropped.
    fn lock(&self) -> io::Result<Box<dyn std::any::Any>>;

    /// What to call the file in a message to the player, such as its full path.
    fn locate(&self, name: &str) -> String;
}

/// Reads and writes the files on a [`Shelf`], by the rules above.
pub(crate) struct Keeper {
    shelf: Box<dyn Shelf>,
    /// What the player should be told.
    pub notices: Vec<String>,
}

impl Keeper {
    pub fn new(shelf: Box<dyn Shelf>) -> Self {
        Self {
            shelf,
            notices: Vec::new(),
        }
    }

    /// Reads a file. If it is missing or cannot be used, returns the default.
    pub fn load<T: Stored + Default>(&mut self, name: &str) -> T {
        match self.read(name) {
            Ok(content) => content.unwrap_or_default(),
            Err(notice) => {
                self.notices.push(notice);
                T::default()
            }
        }
    }

    /// Writes a file, unless the one that is there must be left alone.
    pub fn replace<T: Stored>(&mut self, name: &str, content: &T) -> Outcome {
        // Reading sets a damaged file aside, and fails on one that must not be overwritten.
        self.read::<T>(name)?;
        let text = content.encode()?;
        self.shelf.write(name, &text).map_err(|error| {
            let location = self.shelf.locate(name);
            format!("{location} cannot be saved: {error}.")
        })
    }

    /// Does `work` with other copies of the game kept out, and turns its failure into a notice.
    pub fn locked(&mut self, work: impl FnOnce(&mut Self) -> Outcome) {
        let outcome = match self.shelf.lock() {
            Ok(_lock) => work(self),
            Err(error) => {
                let folder = self.shelf.locate("");
                Err(format!("Nothing can be saved in {folder}: {error}."))
            }
        };
        if let Err(notice) = outcome {
            self.notices.push(notice);
        }
    }

    /// Reads both files of bests, and takes the higher of each best.
    pub fn load_bests(&mut self) -> Bests {
        let mut bests: Bests = self.load(BESTS);
        let copy = self.load(BESTS_COPY);
        bests.merge(&copy);
        bests
    }

    /// Merges `ours` into the stored bests, which another copy of the game may have raised.
    /// Returns what is stored afterwards.
    pub fn raise_bests(&mut self, ours: &Bests) -> Outcome<Bests> {
        let mut bests = self.load_bests();
        bests.merge(ours);
        self.replace_each(&[BESTS, BESTS_COPY], &bests)?;
        Ok(bests)
    }

    /// Stores a run as the last run, and as the best run for each best that it has `improved`.
    pub fn keep_run(&mut self, replay: &Replay, improved: &Bests) -> Outcome {
        let mut files = Vec::new();
        if !improved.bests.is_empty() {
            let stored = self.raise_bests(improved)?;
            for (name, value) in &improved.bests {
                // Another copy of the game may have beaten it meanwhile.
                let is_still_best = stored.bests.get(name) == Some(value);
                if is_still_best {
                    files.push(format!("best-{}.json", slug(name)));
                }
            }
        }
        files.push(LAST_RUN.to_owned());
        self.replace_each(&files, replay)
    }

    /// Writes `content` to every file, even after one has failed. Returns the first failure.
    fn replace_each<T: Stored>(&mut self, names: &[impl AsRef<str>], content: &T) -> Outcome {
        let mut outcome = Ok(());
        for name in names {
            let replaced = self.replace(name.as_ref(), content);
            outcome = outcome.and(replaced);
        }
        outcome
    }

    /// Reads a file, or returns `None` if it is missing. A damaged file is set aside, and then
    /// counts as missing. An error means that the file must be left alone.
    fn read<T: Stored>(&mut self, name: &str) -> Outcome<Option<T>> {
        let location = self.shelf.locate(name);
        let bytes = match self.shelf.read(name) {
            Ok(Some(bytes)) => bytes,
            Ok(None) => return Ok(None),
            Err(error) => return Err(format!("{location} cannot be read: {error}.")),
        };
        match T::decode(&bytes) {
            Ok(content) => Ok(Some(content)),
            Err(Unusable::FromLaterVersion) => Err(format!(
                "{location} is from a later version of the game, and is left as it is."
            )),
            Err(Unusable::Damaged { cause }) => {
                let Some(new_name) = self.set_aside(name) else {
                    return Err(format!(
                        "{location} is damaged ({cause}), and is left as it is."
                    ));
                };
                self.notices.push(format!(
                    "{location} was damaged ({cause}), and has been set aside as {new_name}."
                ));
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
