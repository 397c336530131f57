//! A song as it is written: its sections, and the ways from one to another.
//!
//! This module is how jam-mixer builds a [`TempoMap`](crate::TempoMap) from a manifest and plays
//! it. **It is not part of the stable API.**

mod bar_lines;
mod section;
mod tempo_curve;
mod transition;

pub use crate::route::{AbandonedPickup, Pass};
pub(crate) use bar_lines::BarLines;
pub use section::{Marker, Next, Section};
pub(crate) use tempo_curve::TempoCurve;
pub use transition::{SyncPoint, Transition};

use crate::{Beats, JumpError, Seconds, TempoError};
use jam_names::UnknownName;

/// The longest that a section can be heard after its end, as a tail or in a cross-fade.
pub const MAX_OVERHANG: Seconds = Seconds(30.0);
/// The longest that a section can be heard before its start.
pub const MAX_PICKUP: Beats = Beats(16.0);

/// A song's sections and transitions. They refer to each other by index.
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    /// Never empty. A song that does not branch has one, with no name.
    pub sections: Vec<Section>,
    pub transitions: Vec<Transition>,
    /// The section that plays first.
    pub start: usize,
    /// How much audio plays before that section's beat 0.
    pub lead_in: Seconds,
}

impl Form {
    /// The form of a song that does not branch.
    pub fn of_one(section: Section) -> Self {
        Self {
            lead_in: section.offset,
            sections: vec![section],
            transitions: Vec::new(),
            start: 0,
        }
    }

    /// The index of the section called `name`.
    pub fn find(&self, name: &str) -> Result<usize, JumpError> {
        let is_it = |section: &Section| section.name.as_deref() == Some(name);
        let index = self.sections.iter().position(is_it);
        index.ok_or_else(|| UnknownName::new("section", name, self.section_names()).into())
    }

    /// The sections' names, in order.
    pub fn section_names(&self) -> impl Iterator<Item = &str> {
        let names = self.sections.iter().map(|section| section.name.as_deref());
        names.flatten()
    }

    /// The most specific transition that leads from one section to another.
    pub fn transition(&self, from: usize, to: usize) -> Option<&Transition> {
        let fitting = self.transitions.iter().filter(|rule| rule.fits(from, to));
        fitting.max_by_key(|rule| rule.specificity())
    }

    /// Makes sure of what playing relies on: that every index exists, and that a section which is
    /// left has an end.
    pub(crate) fn check(&self) -> Result<(), TempoError> {
        let mut indices = vec![self.start];
        for section in &self.sections {
            indices.extend(section.then.iter().filter_map(|next| next.section()));
        }
        for rule in &self.transitions {
            indices.extend(rule.from.iter().chain(&rule.to).chain(&rule.via));
        }
        if indices.iter().any(|&index| index >= self.sections.len()) {
            return Err(TempoError::Form(
                "the song leads to a section that it lacks".into(),
            ));
        }
        let has_no_end = |section: &Section| section.length().is_none();
        if self.sections.len() > 1 && self.sections.iter().any(has_no_end) {
            return Err(TempoError::Form("a section has no length".into()));
        }
        Ok(())
    }
}

/// The last of `spans` that has started, or else the first.
pub(crate) fn current<T: Copy>(spans: &[T], has_started: impl Fn(&T) -> bool) -> T {
    spans[spans.partition_point(has_started).saturating_sub(1)]
}
