//! Looking for assets that have changed, and reading those again. It is a job, so that the game
//! goes on however many files there are.

use super::art::{LoadedArt, update_art};
use super::catalogue::Catalogue;
use super::stamps::Stamps;
use super::task::{Job, Step};
use crate::Outcome;
use crate::setup::Info;
use jam_draw::Art;
use std::sync::Arc;

/// The job of comparing the assets with those that the game has.
pub(crate) struct Rescan {
    pub info: Info,
    /// The files as they were at the last change, even if that could not be used.
    pub last_seen: Arc<Stamps>,
    pub catalogue: Arc<Catalogue>,
    pub art: Arc<Art>,
}

/// What a [`Rescan`] has found, if any file has changed.
pub(crate) struct Change {
    pub stamps: Stamps,
    pub assets: Outcome<NewAssets>,
}

pub(crate) struct NewAssets {
    pub catalogue: Catalogue,
    /// The files that have been added, saved or removed.
    pub changed_paths: Vec<String>,
    /// `None` if no sprite or font is among those.
    pub art: Option<LoadedArt>,
}

impl Job<Option<Change>> for Rescan {
    fn step(&mut self) -> Outcome<Step> {
        Ok(Step::Done)
    }

    fn finish(self: Box<Self>) -> Outcome<Option<Change>> {
        // A folder that cannot be read just now is tried again at the next check.
        let stamps = self
            .info
            .assets
            .as_ref()
            .and_then(|assets| assets.stamps().ok());
        let changed = stamps.filter(|stamps| *stamps != *self.last_seen);
        Ok(changed.map(|stamps| Change {
            stamps,
            assets: self.read_assets(),
        }))
    }
}

impl Rescan {
    fn read_assets(&self) -> Outcome<NewAssets> {
        let catalogue = Catalogue::read(&self.info)?;
        let before = &self.catalogue;
        Ok(NewAssets {
            changed_paths: changed_paths(&before.stamps, &catalogue.stamps),
            art: update_art(&self.art, before, &catalogue),
            catalogue,
        })
    }
}

/// The paths that only one of the two has, or that they have with different stamps.
pub(super) fn changed_paths(before: &Stamps, now: &Stamps) -> Vec<String> {
    let new_or_saved = now.keys().filter(|&path| before.get(path) != now.get(path));
    let removed = before.keys().filter(|&path| !now.contains_key(path));
    new_or_saved.chain(removed).cloned().collect()
}
