//! Faults that are noticed only once, such as when a sprite is rasterised.
//!
//! A frame reports one mistake. So these wait in a queue until a frame has no other.

use super::Canvas;
use crate::ArtError;
use crate::art::missing_glyphs_warning;
use std::collections::{HashSet, VecDeque};

#[derive(Default)]
pub(super) struct Warnings {
    /// The first is this frame's.
    waiting: VecDeque<ArtError>,
    /// All that have ever been added.
    known: HashSet<String>,
    /// The characters that a warning has been about.
    known_missing: HashSet<char>,
}

impl Warnings {
    /// Queues `warning`, unless it has been queued before.
    pub fn add(&mut self, warning: &str) {
        if !self.known.contains(warning) {
            self.known.insert(warning.to_owned());
            self.waiting.push_back(ArtError(warning.to_owned()));
        }
    }

    /// Queues one warning for those of the `missing` characters that have had none.
    pub fn add_missing_glyphs(&mut self, missing: &[char]) {
        let mut new = Vec::new();
        for &letter in missing {
            if self.known_missing.insert(letter) {
                new.push(letter);
            }
        }
        if !new.is_empty() {
            self.add(&missing_glyphs_warning(&new));
        }
    }
}

impl Canvas {
    /// What this frame reports: the first unknown name, or else the oldest warning.
    pub(crate) fn mistake(&self) -> Option<&ArtError> {
        self.first_error.as_ref().or(self.warnings.waiting.front())
    }

    /// Whether this frame's mistake is only a warning, about something that was drawn in part.
    #[doc(hidden)]
    pub fn has_only_warning(&self) -> bool {
        self.first_error.is_none() && self.mistake().is_some()
    }

    /// Forgets the mistake that the last frame reported.
    pub(super) fn forget_mistake(&mut self) {
        if self.first_error.take().is_none() {
            self.warnings.waiting.pop_front();
        }
    }
}
