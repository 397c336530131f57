//! The dusk that creeps up behind the parade, and the owl that takes a leader who falls behind it.

use super::flow::Flow;
use crate::tuning::OwlNumbers;

/// The dusk stops this many rows past the leader, who then stays in view for the owl's warning.
const MOST_ROWS_PAST_LEADER: f32 = 1.0;

/// How near the owl is to taking the leader.
#[derive(Clone, Copy, Debug)]
pub struct Owl {
    /// The edge of the dusk. The owl hunts in the rows below it.
    pub dusk_row: f32,
    /// The beat on which its shadow fell on the leader, for as long as it hunts.
    pub hunting_since: Option<i64>,
}

/// What the owl does on a beat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwlMove {
    Waits,
    StartsHunting,
    Swoops,
}

impl Owl {
    pub fn new(numbers: &OwlNumbers) -> Self {
        Self {
            dusk_row: -f32::from(numbers.slack),
            hunting_since: None,
        }
    }

    /// Moves the dusk on by one beat, and hunts the leader if it is behind.
    pub fn advance(
        &mut self,
        beat: i64,
        leader_row: i32,
        flow: &Flow,
        numbers: &OwlNumbers,
    ) -> OwlMove {
        let row = leader_row as f32;
        let creep = if flow.is_out_of_step {
            numbers.creep_out_of_step
        } else {
            numbers.creep
        };
        let crept = (self.dusk_row + creep).min(row + MOST_ROWS_PAST_LEADER);
        // The dusk never goes back, and a fast leader pulls it along.
        let pulled = row - f32::from(numbers.slack);
        self.dusk_row = self.dusk_row.max(crept).max(pulled);
        self.hunt(beat, leader_row, numbers)
    }

    /// Hunts the leader on `beat` if it is behind the dusk, which stays where it is.
    pub fn hunt(&mut self, beat: i64, leader_row: i32, numbers: &OwlNumbers) -> OwlMove {
        if leader_row as f32 >= self.dusk_row {
            self.hunting_since = None;
            return OwlMove::Waits;
        }
        let Some(since) = self.hunting_since else {
            self.hunting_since = Some(beat);
            return OwlMove::StartsHunting;
        };
        if beat - since >= numbers.warning.into() {
            OwlMove::Swoops
        } else {
            OwlMove::Waits
        }
    }
}
