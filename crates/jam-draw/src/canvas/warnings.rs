//! Faults that are noticed only once, such as when a sprite is rasterised.
//!
//! A frame reports one mistake. So these wait in a queue until a frame has no other.

use super::Canvas;
use crate::ArtError;
use std::collections::{HashSet, VecDeque};

#[derive(Default)]
pub(super) struct Warnings {
    /// The first is this frame's.
    waiting: VecDeque<ArtError>,
    /// All that have ever been added.
    known: HashSet<String>,
}

impl Warnings {
    /// Queues `warning`, unless it has been queued before.
    pub fn add(&mut self, warning: &str) {
        if self.known.insert(warning.to_owned()) {
            self.waiting.push_back(ArtError(warning.to_owned()));
        }
    }
}

impl Canvas {
    /// What this frame reports: the first unknown name, or else the oldest warning.
    pub(crate) fn mistake(&self) -> Option<&ArtError> {
        self.first_error.as_ref().or(self.warnings.waiting.front())
    }

    /// Forgets the mistake that the last frame reported.
    pub(super) fn forget_mistake(&mut self) {
        if self.first_error.take().is_none() {
            self.warnings.waiting.pop_front();
        }
    }
}
