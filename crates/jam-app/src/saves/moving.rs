//! Moving to storage of a game's own, from storage that it may share with another of its name.

use super::formats::{Bests, Stored};
use super::game_save::SAVE_FILES;
use super::keeper::{BESTS, BESTS_COPY, LAST_RUN, SETTINGS, Shelf, best_run_file};
use std::io;

/// An empty file, which says that the copying has been done.
const COPIED: &str = "copied-from-before-id";

/// Copies the files on the `old` shelf to the `new` one, the first time that it is called. The old
/// ones stay, since another game may use them.
///
/// Fails if the settings, the bests or the save cannot be copied.
pub(crate) fn copy_once(old: &dyn Shelf, new: &dyn Shelf) -> io::Result<()> {
    if new.read(COPIED)?.is_some() {
        return Ok(());
    }
    let _lock = new.lock()?;
    for name in [SETTINGS, BESTS, BESTS_COPY].into_iter().chain(SAVE_FILES) {
        copy_if_missing(old, new, name)?;
    }
    new.write(COPIED, "")?;

    let bests = old
        .read(BESTS)?
        .and_then(|bytes| Bests::decode(&bytes).ok());
    let best_runs = bests.unwrap_or_default().bests.into_keys();
    for name in best_runs
        .map(|best| best_run_file(&best))
        .chain([LAST_RUN.into()])
    {
        // A recording is large. One that finds no room stays where it is.
        let _ = copy_if_missing(old, new, &name);
    }
    Ok(())
}

fn copy_if_missing(old: &dyn Shelf, new: &dyn Shelf, name: &str) -> io::Result<()> {
    match old.read(name)? {
        Some(bytes) if new.read(name)?.is_none() => {
            new.write(name, &String::from_utf8_lossy(&bytes))
        }
        _ => Ok(()),
    }
}
