//! A playhead's notes.

use super::{Changes, Event, Followed, Kind, Playhead, Question, SAME_BEAT};
use jam_chart::{Note, Track};
use jam_clock::Beats;
use std::ops::Range;

impl Event for Note {
    fn convert(&mut self, convert: impl Fn(Beats) -> Beats) {
        let end = convert(self.end());
        self.beat = convert(self.beat);
        self.length = end - self.beat;
    }

    fn beat(&self) -> Beats {
        self.beat
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.lane == other.lane && (self.beat - other.beat).abs() < SAME_BEAT
    }
}

impl Playhead {
    /// The notes of `track` that have fallen due. It must be one of the song that is followed.
    pub fn notes(&self, track: &Track) -> Notes {
        self.notes_from(Source::Given(track.clone()))
    }

    /// The same for the track of that name in each song that is followed.
    #[doc(hidden)]
    pub fn notes_named(&self, track: &str) -> Notes {
        self.notes_from(Source::Named(track.to_owned()))
    }

    fn notes_from(&self, source: Source) -> Notes {
        Notes {
            playhead: self.clone(),
            source,
            lead: Beats(0.0),
            lane: None,
            remaining: None,
        }
    }
}

#[derive(Clone, Debug)]
enum Source {
    Given(Track),
    Named(String),
}

/// The notes that have fallen due, as an iterator. It borrows nothing.
#[derive(Clone, Debug)]
#[must_use]
pub struct Notes {
    playhead: Playhead,
    source: Source,
    lead: Beats,
    lane: Option<u8>,
    /// Worked out at the first call of `next`, when the lead is known.
    remaining: Option<std::vec::IntoIter<Note>>,
}

impl Notes {
    /// Delivers each `lead` ahead of its beat. Ask with the same lead in every tick.
    pub fn early(self, lead: Beats) -> Self {
        Self { lead, ..self }
    }

    /// Keeps only those of one lane or MIDI key. In General MIDI, 36 is the bass drum.
    #[doc(alias = "key")]
    pub fn lane(self, lane: u8) -> Self {
        let lane = Some(lane);
        Self { lane, ..self }
    }

    /// Those that were delivered [early](Self::early), and that a jump, a stop or a reload has just
    /// taken away.
    pub fn cancelled(self) -> impl Iterator<Item = Note> {
        self.changes().cancelled.into_iter()
    }

    fn changes(&self) -> Changes<Note> {
        let notes = |song: &Followed, beats: Range<Beats>| {
            let track = match &self.source {
                Source::Given(track) => Some(track),
                Source::Named(name) => Track::named(&song.tracks, name),
            };
            let mut notes = track.map_or(Vec::new(), |track| track.starting_in(&song.map, beats));
            notes.retain(|note| self.lane.is_none_or(|lane| lane == note.lane));
            notes
        };
        self.playhead.changes(&Question {
            kind: Kind::Mark,
            list: &notes,
            lead: self.lead,
            lead_before: self.lead,
        })
    }
}

impl Iterator for Notes {
    type Item = Note;

    fn next(&mut self) -> Option<Note> {
        if self.remaining.is_none() {
            self.remaining = Some(self.changes().delivered.into_iter());
        }
        self.remaining.as_mut()?.next()
    }
}
