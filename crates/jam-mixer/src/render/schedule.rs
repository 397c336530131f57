//! Commands that wait for their frame, in a priority queue that never grows.

use super::stretch::WINDOW;
use crate::command::TimedCommand;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// A command that starts or adjusts an effect is dropped once this many commands are waiting.
const EFFECT_LIMIT: usize = 2048;
/// The room past that limit is kept for commands that must not be lost, such as the music's.
const CAPACITY: usize = EFFECT_LIMIT + 2048;

pub(super) struct Entry {
    pub command: TimedCommand,
    /// The frame on which the command takes effect.
    pub at: i64,
    /// The frame on which it must be run, which can be earlier.
    due: i64,
    /// Counts the entries, so that those that are due together run in the order they were sent.
    sequence: u64,
}

/// The entry that must run first is the greatest, because a `BinaryHeap` gives its greatest first.
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_due = self.due.cmp(&other.due);
        let by_sequence = self.sequence.cmp(&other.sequence);
        by_due.then(by_sequence).reverse()
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other) == Ordering::Equal
    }
}

impl Eq for Entry {}

pub(super) struct Schedule {
    entries: BinaryHeap<Entry>,
    /// The `sequence` of the latest entry.
    last_sequence: u64,
}

impl Schedule {
    pub fn new() -> Self {
        Self {
            entries: BinaryHeap::with_capacity(CAPACITY),
            last_sequence: 0,
        }
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() == CAPACITY
    }

    /// Adds a command for frame `at`. Returns false if it was an effect for which there is no room.
    /// The schedule must not be full, or this would allocate.
    pub fn insert(&mut self, at: i64, command: TimedCommand) -> bool {
        let may_drop = matches!(
            command,
            TimedCommand::StartVoice(_) | TimedCommand::AdjustEffect { .. }
        );
        if may_drop && self.entries.len() >= EFFECT_LIMIT {
            return false;
        }
        let due = match command {
            // The stretcher works up to a window ahead of the output, and needs the layers' gains
            // there. The fade still starts at `at`.
            TimedCommand::FadeLayer { .. } => at - WINDOW as i64,
            _ => at,
        };
        self.last_sequence += 1;
        self.entries.push(Entry {
            command,
            at,
            due,
            sequence: self.last_sequence,
        });
        true
    }

    /// The frame on which the next command must be run.
    pub fn next_due(&self) -> Option<i64> {
        self.entries.peek().map(|entry| entry.due)
    }

    /// Takes the next command, if it is due by frame `now`.
    pub fn pop_due(&mut self, now: i64) -> Option<Entry> {
        if self.next_due()? <= now {
            self.entries.pop()
        } else {
            None
        }
    }

    /// Forgets the voices that wait for an exact frame (`Play::at`). Those that were to play as
    /// soon as possible (`Play::now` and `Play::after`) stay.
    pub fn cancel_exact_voices(&mut self) {
        self.entries.retain(|entry| match &entry.command {
            TimedCommand::StartVoice(start) => start.plays_whole,
            _ => true,
        });
    }
}
