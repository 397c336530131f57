//! Which lanes move on which beat. Each lane's rhythm is a subscription on the engine's event bus.

use super::lane::Lane;
use jam_engine::prelude::*;
use jam_engine::rhythm::Subscription;
use std::collections::VecDeque;

/// A lane's place on the bus.
#[derive(Clone)]
struct Entry {
    row: i32,
    subscription: Subscription,
}

/// The rhythms of the board's lanes.
#[derive(Clone)]
pub struct LaneMoves {
    /// Delivers a lane's row on each beat on which that lane moves.
    bus: Bus<i32>,
    /// Oldest first.
    entries: VecDeque<Entry>,
    /// The latest beat that the bus has gone on to, and the rows that moved on it.
    beat: i64,
    moving_rows: Vec<i32>,
}

impl LaneMoves {
    pub fn new() -> Self {
        Self {
            bus: Bus::new(),
            entries: VecDeque::new(),
            beat: -1,
            moving_rows: Vec::new(),
        }
    }

    pub fn add(&mut self, row: i32, lane: &Lane) {
        if let Some(rhythm) = lane.rhythm() {
            let subscription = self.bus.subscribe(rhythm, row);
            self.entries.push_back(Entry { row, subscription });
        }
    }

    /// Goes on to `beat`, and returns the rows that move on it. Each player of a duel asks in turn.
    pub fn advance_to(&mut self, beat: i64) -> Vec<i32> {
        if beat > self.beat {
            let events = self.bus.advance_to(Beats(beat as f64));
            self.moving_rows = events.map(|event| event.value).collect();
            self.beat = beat;
        }
        self.moving_rows.clone()
    }

    /// Ends the subscriptions of the lanes before `row`.
    pub fn forget_before(&mut self, row: i32) {
        while let Some(entry) = self.entries.pop_front_if(|entry| entry.row < row) {
            self.bus.unsubscribe(entry.subscription);
        }
    }

    /// Gives `row` the rhythm of another lane.
    #[cfg(test)]
    pub fn replace(&mut self, row: i32, lane: &Lane) {
        for entry in &self.entries {
            if entry.row == row {
                self.bus.unsubscribe(entry.subscription);
            }
        }
        self.add(row, lane);
    }
}
