//! A playhead's markers and sections.

use super::{Changes, Event, Followed, Kind, Playhead, Question, SAME_BEAT};
use jam_clock::Beats;
use std::ops::Range;

/// A marker, or the start of a section, that has fallen due.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// The marker's or the section's name.
    pub name: String,
    /// Where it lies, even if it was delivered early. [`time_of`](jam_clock::TempoMap::time_of) gives its
    /// exact time.
    pub beat: Beats,
}

impl Event for Mark {
    fn convert(&mut self, convert: impl Fn(Beats) -> Beats) {
        self.beat = convert(self.beat);
    }

    fn beat(&self) -> Beats {
        self.beat
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.name == other.name && (self.beat - other.beat).abs() < SAME_BEAT
    }
}

impl Playhead {
    /// The markers called `name` that have fallen due.
    pub fn markers(&self, name: &str) -> Marks {
        self.marks(MarkKind::Marker(Some(name.to_owned())))
    }

    /// The markers of any name that have fallen due.
    pub fn all_markers(&self) -> Marks {
        self.marks(MarkKind::Marker(None))
    }

    /// The sections whose start has fallen due. One that merely repeats does not start again.
    pub fn sections(&self) -> Marks {
        self.marks(MarkKind::Section)
    }

    fn marks(&self, kind: MarkKind) -> Marks {
        Marks {
            playhead: self.clone(),
            kind,
            lead: Beats(0.0),
            remaining: None,
        }
    }
}

#[derive(Clone, Debug)]
enum MarkKind {
    /// Markers of this name, or of any.
    Marker(Option<String>),
    Section,
}

/// The markers or the sections that have fallen due, as an iterator. It borrows nothing.
#[derive(Clone, Debug)]
#[must_use]
pub struct Marks {
    playhead: Playhead,
    kind: MarkKind,
    lead: Beats,
    /// Worked out at the first call of `next`, when the lead is known.
    remaining: Option<std::vec::IntoIter<Mark>>,
}

impl Marks {
    /// Delivers each `lead` ahead of its place. Ask with the same lead in every tick.
    pub fn early(self, lead: Beats) -> Self {
        Self { lead, ..self }
    }

    /// Those that were delivered [early](Self::early), and that a jump has just taken away.
    pub fn cancelled(self) -> impl Iterator<Item = Mark> {
        self.changes().cancelled.into_iter()
    }

    fn changes(&self) -> Changes<Mark> {
        let marks = |Followed { map, .. }: &Followed, beats: Range<Beats>| {
            let owned = |landmark: jam_clock::Landmark| Mark {
                name: landmark.name.to_owned(),
                beat: landmark.beat,
            };
            match &self.kind {
                MarkKind::Section => map.sections_in(beats).map(owned).collect(),
                MarkKind::Marker(None) => map.markers_in(beats).map(owned).collect(),
                MarkKind::Marker(Some(name)) => {
                    let named = map.markers_in(beats).filter(|marker| marker.name == name);
                    named.map(owned).collect()
                }
            }
        };
        self.playhead.changes(&Question {
            kind: Kind::Mark,
            list: &marks,
            lead: self.lead,
            lead_before: self.lead,
        })
    }
}

impl Iterator for Marks {
    type Item = Mark;

    fn next(&mut self) -> Option<Mark> {
        if self.remaining.is_none() {
            self.remaining = Some(self.changes().delivered.into_iter());
        }
        self.remaining.as_mut()?.next()
    }
}
