//! The rules for reading and replacing stored files, so that nothing is ever lost.

use super::formats::{Bests, Replay, Stored, Unusable};
use std::io;

/// The bests are kept twice, so that one damaged file loses none.
const BESTS: [&str; 2] = ["bests.toml", "bests-copy.toml"];

/// Somewhere to keep named files.
pub(crate) trait Shelf: Send {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;
    /// Replaces the file entirely or not at all.
    fn write(&self, name: &str, text: &str) -> io::Result<()>;
    fn rename(&self, name: &str, to: &str) -> io::Result<()>;
    /// Keeps other copies of the game out until the result is dropped.
    fn lock(&self) -> io::Result<Box<dyn std::any::Any>>;
    /// What to call the file to the player.
    fn locate(&self, name: &str) -> String;
}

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

    /// Reads a file. A damaged one is set aside, and is then missing. An error means that it must be left alone.
    fn inspect<T: Stored>(&mut self, name: &str) -> crate::Outcome<Option<T>> {
        let place = self.shelf.locate(name);
        let Some(bytes) = self
            .shelf
            .read(name)
            .map_err(|error| format!("{place} cannot be read: {error}."))?
        else {
            return Ok(None);
        };
        match T::decode(&bytes) {
            Ok(content) => Ok(Some(content)),
            Err(Unusable::FromLaterVersion) => Err(format!(
                "{place} is from a later version of the game, and is left as it is."
            )),
            Err(Unusable::Damaged(cause)) => {
                let mut names = (1..1000).map(|number| format!("{name}.damaged-{number}"));
                let aside = names.find(|aside| matches!(self.shelf.read(aside), Ok(None)));
                let aside = aside.filter(|aside| self.shelf.rename(name, aside).is_ok());
                let aside = aside.ok_or(format!(
                    "{place} is damaged ({cause}), and is left as it is."
                ))?;
                self.notices.push(format!(
                    "{place} was damaged ({cause}), and has been set aside as {aside}."
                ));
                Ok(None)
            }
        }
    }

    pub fn load<T: Stored + Default>(&mut self, name: &str) -> T {
        self.inspect(name)
            .map_err(|notice| self.notices.push(notice))
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    pub fn replace<T: Stored>(&mut self, name: &str, content: &T) -> crate::Outcome {
        self.inspect::<T>(name)?;
        let place = self.shelf.locate(name);
        self.shelf
            .write(name, &content.encode()?)
            .map_err(|error| format!("{place} cannot be saved: {error}."))
    }

    /// Does `work` with other copies of the game kept out, and turns its failure into a notice.
    pub fn locked(&mut self, work: impl FnOnce(&mut Self) -> crate::Outcome) {
        let lock = self.shelf.lock().map_err(|error| {
            format!(
                "Nothing can be saved in {}: {error}.",
                self.shelf.locate("")
            )
        });
        if let Err(notice) = lock.and_then(|_held| work(self)) {
            self.notices.push(notice);
        }
    }

    pub fn load_bests(&mut self) -> Bests {
        let [mut bests, copy] = BESTS.map(|name| self.load::<Bests>(name));
        bests.merge(&copy);
        bests
    }

    /// Adds `ours` to what is stored, which another copy of the game may have raised. Returns the two together.
    pub fn raise_bests(&mut self, ours: &Bests) -> crate::Outcome<Bests> {
        let mut bests = self.load_bests();
        bests.merge(ours);
        let [first, second] = BESTS.map(|name| self.replace(name, &bests));
        first.and(second).map(|()| bests)
    }

    /// Stores a run as the last, and as the best for each of `improved` that is still the best.
    pub fn keep_run(&mut self, replay: &Replay, improved: &Bests) -> crate::Outcome {
        let stored = if improved.bests.is_empty() {
            Bests::default()
        } else {
            self.raise_bests(improved)?
        };
        let held = improved
            .bests
            .iter()
            .filter(|&(name, value)| stored.bests.get(name) == Some(value));
        let names = held
            .map(|(name, _)| format!("best-{}.json", super::slug(name)))
            .chain(["last-run.json".to_owned()]);
        names
            .map(|name| self.replace(&name, replay))
            .fold(Ok(()), Result::and)
    }
}
