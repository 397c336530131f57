//! The leader, and the followers who retrace its path.

use super::cells::Cells;
use crate::actions::Act;
use crate::tuning::ParadeNumbers;
use jam_engine::prelude::*;

/// A member of the band.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Follower {
    /// How many cells back along the leader's path it is. At 0 it shares the leader's cell.
    pub lag: usize,
    pub cell: IVec2,
    /// Where it was before the latest move.
    pub from: IVec2,
}

/// The leader and all the followers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parade {
    /// The leader's cell, and those before it, latest first.
    path: Vec<IVec2>,
    /// In the order in which they joined, which decides their instruments.
    pub followers: Vec<Follower>,
}

impl Parade {
    /// A leader alone in `cell`.
    pub fn new(cell: IVec2) -> Self {
        Self {
            path: vec![cell],
            followers: Vec::new(),
        }
    }

    /// The leader's cell.
    pub fn leader(&self) -> IVec2 {
        self.path[0]
    }

    /// Takes the leader to `cell`, and the tail after it. If `act` is a flourish, it also pulls
    /// the tail in.
    pub fn advance(&mut self, cell: IVec2, act: Option<Act>, numbers: &ParadeNumbers) {
        let longest_tail = usize::from(numbers.longest_tail);
        let has_moved = cell != self.leader();
        if has_moved {
            self.path.insert(0, cell);
            self.path.truncate(longest_tail + 1);
        }

        let places = self.followers.len().max(longest_tail);
        for (index, follower) in self.followers.iter_mut().enumerate() {
            // At full stretch each follower has a cell to itself. If there are more followers than
            // cells, they share the cells evenly.
            let full_lag = 1 + index * longest_tail / places;
            let mut lag = follower.lag;
            if has_moved {
                lag += 1;
            }
            lag = lag.min(full_lag);
            if act == Some(Act::Flourish) {
                lag = lag.saturating_sub(numbers.gather.into());
            }

            follower.lag = lag.min(self.path.len() - 1);
            follower.from = follower.cell;
            follower.cell = self.path[follower.lag];
        }
    }

    /// Adds a follower, in the leader's cell.
    pub fn join(&mut self) {
        self.followers.push(Follower {
            lag: 0,
            cell: self.leader(),
            from: self.leader(),
        });
    }

    /// The followers outside the leader's cell. Those inside it share the leader's fate.
    pub fn tail(&self) -> impl Iterator<Item = &Follower> {
        self.followers
            .iter()
            .filter(|follower| follower.cell != self.leader())
    }

    /// The cells of `row` that the tail stands on.
    pub fn tail_cells(&self, row: i32) -> Cells {
        let mut cells = 0;
        for follower in self.tail() {
            if follower.cell.y == row {
                cells |= 1 << follower.cell.x;
            }
        }
        cells
    }

    /// Removes the followers that are `lag` or more cells back. Returns the cell of each.
    pub fn cut(&mut self, lag: usize) -> Vec<IVec2> {
        self.followers
            .extract_if(.., |follower| follower.lag >= lag)
            .map(|follower| follower.cell)
            .collect()
    }
}
