//! The leader and the tail.

use super::lane::Cells;
use crate::tuning::ParadeNumbers;
use jam_engine::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Follower {
    /// How many cells back along the leader's path it is. At 0 it shares the leader's cell.
    pub lag: usize,
    pub cell: IVec2,
    /// Where it was before the latest move.
    pub from: IVec2,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parade {
    /// The leader's cell, and those before it, latest first.
    path: Vec<IVec2>,
    /// In the order in which they joined, which decides their instruments.
    pub followers: Vec<Follower>,
}

impl Parade {
    pub fn new(cell: IVec2) -> Self {
        Self {
            path: vec![cell],
            followers: Vec::new(),
        }
    }

    pub fn leader(&self) -> IVec2 {
        self.path[0]
    }

    /// Takes the leader to `cell`, and the tail after it. A flourish also `gathers` it.
    pub fn advance(&mut self, cell: IVec2, gathers: bool, numbers: &ParadeNumbers) {
        let (moves, longest) = (cell != self.leader(), usize::from(numbers.longest_tail));
        if moves {
            self.path.insert(0, cell);
            self.path.truncate(longest + 1);
        }
        let count = self.followers.len().max(longest);
        for (index, follower) in self.followers.iter_mut().enumerate() {
            let lag = (follower.lag + usize::from(moves)).min(1 + index * longest / count);
            let lag = lag
                .saturating_sub(if gathers { numbers.gather.into() } else { 0 })
                .min(self.path.len() - 1);
            *follower = Follower {
                lag,
                cell: self.path[lag],
                from: follower.cell,
            };
        }
    }

    pub fn join(&mut self) {
        self.followers.push(Follower {
            lag: 0,
            cell: self.leader(),
            from: self.leader(),
        });
    }

    /// The followers that are not in the leader's cell, where they share the leader's fate.
    pub fn tail(&self) -> impl Iterator<Item = &Follower> {
        self.followers
            .iter()
            .filter(|follower| follower.cell != self.leader())
    }

    /// The cells of `row` that the tail stands on.
    pub fn tail_cells(&self, row: i32) -> Cells {
        self.tail()
            .filter(|follower| follower.cell.y == row)
            .fold(0, |cells, follower| cells | 1 << follower.cell.x)
    }

    /// Removes the followers from `lag` back. Returns each one's place in the order, and its cell.
    pub fn cut(&mut self, lag: usize) -> Vec<(usize, IVec2)> {
        let lost = self
            .followers
            .iter()
            .enumerate()
            .filter(|(_, follower)| follower.lag >= lag)
            .map(|(index, follower)| (index, follower.cell));
        let lost = lost.collect();
        self.followers.retain(|follower| follower.lag < lag);
        lost
    }
}
