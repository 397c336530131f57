//! Notes in order, searched at a cost that does not grow with their number.
//!
//! Those that *start* in a range are found by bisection. For those that *sound* in it, the list is
//! also an interval tree: the middle of any part that bisection visits knows the latest end in that
//! part, so a part in which all notes are over is passed by.

use crate::Note;
use jam_clock::Beats;
use std::ops::Range;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct NoteList {
    pub notes: Vec<Note>,
    latest_ends: Vec<Beats>,
}

impl NoteList {
    pub fn new(mut notes: Vec<Note>) -> Self {
        notes.sort_by(|a, b| a.beat.0.total_cmp(&b.beat.0).then(a.lane.cmp(&b.lane)));
        let mut list = Self {
            latest_ends: vec![Beats(0.0); notes.len()],
            notes,
        };
        list.index(0..list.notes.len());
        list
    }

    /// The notes that start in `beats`.
    pub fn starting_in(&self, beats: Range<Beats>) -> &[Note] {
        let later = &self.notes[self.notes.partition_point(|note| note.beat < beats.start)..];
        &later[..later.partition_point(|note| note.beat < beats.end)]
    }

    /// The notes that start before `beat` and end after it, in order.
    pub fn sounding_at(&self, beat: Beats) -> Vec<Note> {
        let mut found = Vec::new();
        self.search(0..self.notes.len(), beat, &mut found);
        found
    }

    /// Fills in the latest ends of a part, and returns its own.
    fn index(&mut self, part: Range<usize>) -> Beats {
        if part.is_empty() {
            return Beats(f64::MIN);
        }
        let middle = part.start.midpoint(part.end);
        let of_halves = self
            .index(part.start..middle)
            .max(self.index(middle + 1..part.end));
        self.latest_ends[middle] = self.notes[middle].end().max(of_halves);
        self.latest_ends[middle]
    }

    fn search(&self, part: Range<usize>, beat: Beats, found: &mut Vec<Note>) {
        let middle = part.start.midpoint(part.end);
        if part.is_empty() || self.latest_ends[middle] <= beat {
            return;
        }
        self.search(part.start..middle, beat, found);
        let note = self.notes[middle];
        if note.beat < beat {
            found.extend((note.end() > beat).then_some(note));
            self.search(middle + 1..part.end, beat, found);
        }
    }
}
