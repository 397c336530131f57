//! Cues that wait for their frame.

use super::stretch::WINDOW;
use crate::command::Cue;
use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

const EFFECTS: usize = 2048;
/// Room that only cues for the music may take.
const RESERVE: usize = 2048;

struct Entry {
    /// When to act on it, and its place among those due together.
    key: Reverse<(i64, u64)>,
    at: i64,
    cue: Cue,
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Entry {}

pub(super) struct Schedule {
    entries: BinaryHeap<Entry>,
    received: u64,
}

impl Schedule {
    pub fn new() -> Self {
        Self {
            entries: BinaryHeap::with_capacity(EFFECTS + RESERVE),
            received: 0,
        }
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() == EFFECTS + RESERVE
    }

    /// Returns false if the cue was an effect for which there is no room. The schedule must not be full.
    pub fn insert(&mut self, at: i64, cue: Cue) -> bool {
        if matches!(cue, Cue::Voice(_) | Cue::Adjust { .. }) && self.entries.len() >= EFFECTS {
            return false;
        }
        // The stretcher asks for the layers' gains ahead of the output.
        let due = if matches!(cue, Cue::Layer { .. }) {
            at - WINDOW as i64
        } else {
            at
        };
        self.received += 1;
        self.entries.push(Entry {
            key: Reverse((due, self.received)),
            at,
            cue,
        });
        true
    }

    pub fn next_due(&self) -> Option<i64> {
        self.entries.peek().map(|entry| entry.key.0.0)
    }

    /// The next cue that is due by `now`, and its frame.
    pub fn pop(&mut self, now: i64) -> Option<(i64, Cue)> {
        self.next_due().filter(|&due| due <= now)?;
        self.entries.pop().map(|entry| (entry.at, entry.cue))
    }

    pub fn cancel_voices(&mut self) {
        self.entries
            .retain(|entry| !matches!(&entry.cue, Cue::Voice(start) if !start.whole));
    }
}
