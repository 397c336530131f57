//! Storing a game's own save, as safely as its bests.
//!
//! It is kept twice, so that one damaged file loses nothing. Each write has a higher revision, by
//! which the newer of the two files is known. A save of an earlier version is kept beside the one
//! that is migrated from it.

use super::formats::{SaveFile, Stored, Unusable};
use super::keeper::Keeper;
use super::merge::merge;
use super::trouble::Trouble;
use jam_sim::{SaveType, StoredSave};

pub(super) const SAVE_FILES: [&str; 2] = ["save.json", "save-copy.json"];

/// The save in memory, and what is known of its files.
#[derive(Clone)]
pub(super) struct GameSave {
    save_type: SaveType,
    /// As the rules have it.
    pub current: StoredSave,
    /// What the files are known to hold, as the game would write it today.
    stored: StoredSave,
    /// Whether one of the two files is missing or behind, though the other is there.
    needs_second_copy: bool,
}

impl GameSave {
    /// Reads the save. With no files it is a new player's.
    ///
    /// `None` if not even that can be stored, which starting the rules then reports.
    pub fn load(keeper: &mut Keeper, save_type: SaveType) -> Option<Self> {
        let mut files = Vec::new();
        for name in SAVE_FILES {
            match read_file(keeper, name, save_type) {
                Ok(file) => files.push(file),
                Err(trouble) => keeper.troubles.push(trouble),
            }
        }
        let needs_second_copy = files.first() != files.last();
        let newest = newest(files.into_iter().flatten()).map(|file| file.save);
        let save = save_type.open(newest.as_ref()).ok()?;
        Some(Self {
            save_type,
            stored: save.clone(),
            current: save,
            needs_second_copy,
        })
    }

    /// Makes this copy's changes in the files, which another copy of the game may have changed too.
    /// Returns what is stored afterwards.
    pub fn sync(&self, keeper: &mut Keeper) -> Result<StoredSave, Trouble> {
        if self.current == self.stored && !self.needs_second_copy {
            let files = SAVE_FILES.into_iter().filter_map(|name| keeper.peek(name));
            let theirs = newest(files).and_then(|file| self.open(&file.save));
            return Ok(theirs.unwrap_or_else(|| self.stored.clone()));
        }

        let _lock = keeper.lock::<SaveFile>()?;
        let mut files = Vec::new();
        for name in SAVE_FILES {
            files.extend(read_file(keeper, name, self.save_type)?);
        }
        let mut next = SaveFile {
            revision: 1,
            save: self.current.clone(),
        };
        if let Some(theirs) = newest(files) {
            next.revision = theirs.revision.saturating_add(1);
            next.save = self.with_our_changes(keeper, theirs)?;
        }
        for name in SAVE_FILES {
            keeper.write(name, &next)?;
        }
        Ok(self.open(&next.save).unwrap_or(next.save))
    }

    /// The save of the file `theirs`, with the changes that the rules have made. Fields that this
    /// version of the game does not know stay as they are.
    fn with_our_changes(
        &self,
        keeper: &mut Keeper,
        theirs: SaveFile,
    ) -> Result<StoredSave, Trouble> {
        let version = theirs.save.version();
        if version == self.save_type.version() {
            return Ok(self.merged(&self.stored, &theirs.save));
        }
        // A migration may prove to be wrong.
        keeper.write(&format!("save-version-{version}.json"), &theirs)?;
        let migrated = self.open(&theirs.save);
        Ok(self.merged(&self.stored, migrated.as_ref().unwrap_or(&self.stored)))
    }

    /// Takes the result of a sync that began with the save `sent`. Returns whether it has brought
    /// a change by another copy of the game.
    pub fn finish_sync(&mut self, sent: &StoredSave, stored: StoredSave) -> bool {
        let before = self.current.clone();
        if stored != *sent {
            let merged = self.merged(sent, &stored);
            self.current = self.open(&merged).unwrap_or(merged);
        }
        self.stored = stored;
        self.needs_second_copy = false;
        self.current != before
    }

    /// `theirs`, with each change that leads from `base` to the current save. If the two do not go
    /// together, it is the current save.
    fn merged(&self, base: &StoredSave, theirs: &StoredSave) -> StoredSave {
        let merged = merge(base, &self.current, theirs);
        match self.open(&merged) {
            Some(_) => merged,
            None => self.current.clone(),
        }
    }

    fn open(&self, save: &StoredSave) -> Option<StoredSave> {
        self.save_type.open(Some(save)).ok()
    }
}

/// Reads one of the files. One that does not fit the game's type is damaged, and is set aside.
fn read_file(
    keeper: &mut Keeper,
    name: &str,
    save_type: SaveType,
) -> Result<Option<SaveFile>, Trouble> {
    keeper.read_with(name, |bytes| {
        let file = SaveFile::decode(bytes)?;
        if file.save.version() > save_type.version() {
            return Err(Unusable::FromLaterVersion);
        }
        match save_type.open(Some(&file.save)) {
            Ok(_) => Ok(file),
            Err(cause) => Err(Unusable::Damaged { cause }),
        }
    })
}

/// Of two with the same revision it is the first, which is the one that a person would edit.
fn newest(files: impl IntoIterator<Item = SaveFile>) -> Option<SaveFile> {
    let files = files.into_iter();
    files.min_by_key(|file| std::cmp::Reverse(file.revision))
}
