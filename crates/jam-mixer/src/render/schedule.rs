//! Commands that wait for their frame, in a priority queue that never grows.

use crate::Voice;
use crate::command::{EffectId, Scheduled, TimedCommand};
use crate::score::Score;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// The room past a schedule's limit, which only commands that stop an effect may take.
const ROOM_FOR_STOPS: usize = 1024;

struct Entry {
    scheduled: Scheduled,
    /// Counts the entries, so that those that are due together run in the order they were sent.
    sequence: u64,
}

impl Entry {
    fn starts(&self, voice: Voice) -> bool {
        let command = &self.scheduled.command;
        matches!(command, TimedCommand::StartVoice(start) if start.handle == Some(voice))
    }
}

/// The entry that must run first is the greatest, because a `BinaryHeap` gives its greatest first.
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_frame = self.scheduled.at.cmp(&other.scheduled.at);
        let by_sequence = self.sequence.cmp(&other.sequence);
        by_frame.then(by_sequence).reverse()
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
    /// How many commands may wait, stops aside.
    limit: usize,
    /// The `sequence` of the latest entry.
    last_sequence: u64,
}

impl Schedule {
    pub fn new(limit: usize) -> Self {
        Self {
            entries: BinaryHeap::with_capacity(limit + ROOM_FOR_STOPS),
            limit,
            last_sequence: 0,
        }
    }

    /// Adds a command, or gives it back if there is no room.
    #[allow(
        clippy::result_large_err,
        reason = "the audio thread cannot make a box"
    )]
    pub fn insert(&mut self, scheduled: Scheduled) -> Result<(), Scheduled> {
        if let TimedCommand::StopEffect { effect } = scheduled.command {
            // Such a loop would start after its stop, and play for ever.
            self.cancel_loops(effect, scheduled.at);
        }
        let mut room = self.limit;
        if scheduled.command.is_stop() {
            room += ROOM_FOR_STOPS;
        }
        if self.entries.len() >= room {
            return Err(scheduled);
        }
        self.last_sequence += 1;
        self.entries.push(Entry {
            scheduled,
            sequence: self.last_sequence,
        });
        Ok(())
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// The frame on which the next command must be run.
    pub fn next_due(&self) -> Option<i64> {
        self.entries.peek().map(|entry| entry.scheduled.at)
    }

    /// Takes the next command, if it is due by frame `now`.
    pub fn pop_due(&mut self, now: i64) -> Option<Scheduled> {
        if self.next_due()? <= now {
            self.entries.pop().map(|entry| entry.scheduled)
        } else {
            None
        }
    }

    /// Moves the commands that are tied to a beat to where `score` has that beat.
    pub fn follow(&mut self, score: &Score) {
        self.edit(|scheduled| scheduled.follow(score));
    }

    /// Whether `command` adjusts a voice that still waits here.
    pub fn holds_voice_of(&self, command: &TimedCommand) -> bool {
        let TimedCommand::AdjustVoice { voice, .. } = command else {
            return false;
        };
        self.entries.iter().any(|entry| entry.starts(*voice))
    }

    /// Carries out such a command: the voice will start with the change, or not at all.
    pub fn amend(&mut self, command: &TimedCommand) {
        let TimedCommand::AdjustVoice { voice, change } = command else {
            return;
        };
        if change.stops {
            return self.entries.retain(|entry| !entry.starts(*voice));
        }
        self.edit(|scheduled| {
            if let TimedCommand::StartVoice(start) = &mut scheduled.command
                && start.handle == Some(*voice)
            {
                start.panning.apply(change);
                start.pitch = change.pitch.unwrap_or(start.pitch);
            }
        });
    }

    fn edit(&mut self, mut change: impl FnMut(&mut Scheduled)) {
        // A heap turns into its vector and back with no allocation.
        let mut entries = std::mem::take(&mut self.entries).into_vec();
        for entry in &mut entries {
            change(&mut entry.scheduled);
        }
        self.entries = BinaryHeap::from(entries);
    }

    /// Forgets the voices that wait for an exact frame or a beat. Those that were to play as soon
    /// as possible (`Play::now` and `Play::after`) stay.
    pub fn cancel_scheduled_voices(&mut self) {
        self.entries.retain(|entry| match &entry.scheduled.command {
            TimedCommand::StartVoice(start) => start.plays_whole && entry.scheduled.beat.is_none(),
            _ => true,
        });
    }

    /// Forgets the looping voices of `effect` that were to start after frame `at`.
    fn cancel_loops(&mut self, effect: EffectId, at: i64) {
        self.entries.retain(|entry| match &entry.scheduled.command {
            TimedCommand::StartVoice(start) if start.looping && start.effect == effect => {
                entry.scheduled.at <= at
            }
            _ => true,
        });
    }
}
