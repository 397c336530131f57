//! What is kept from one launch to the next, besides the bests.
//!
//! Players keep this, so **no field here may be renamed**.

use super::run::Run;
use super::species::Species;
use jam_engine::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The grove has room for this many trees. Each recording holds the save, so that must stay small.
pub const GROVE_SIZE: usize = 200;

/// The game's save.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The height of the tree from the day's world.
    pub daily: Daily,
    /// Oldest first.
    pub grove: Vec<GrownTree>,
    unlocked: BTreeSet<Species>,
}

impl SaveData for Progress {}

impl Progress {
    pub fn has_unlocked(&self, species: Species) -> bool {
        species == Species::Wild || self.unlocked.contains(&species)
    }

    pub fn unlock(&mut self, species: impl IntoIterator<Item = Species>) {
        self.unlocked.extend(species);
    }

    /// Adds a tree to the grove. If that is full, the shortest of the others makes room.
    pub fn plant(&mut self, tree: GrownTree) {
        let indices = 0..self.grove.len();
        let shortest = indices.min_by_key(|&index| self.grove[index].decimetres);
        if let Some(shortest) = shortest.filter(|_| self.grove.len() >= GROVE_SIZE) {
            self.grove.remove(shortest);
        }
        self.grove.push(tree);
    }
}

/// All that is needed to grow a run's tree again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GrownTree {
    pub seed: u64,
    pub species: Species,
    pub day: Day,
    /// Its height.
    pub decimetres: u32,
    pub splits: u32,
    pub depth: u32,
    pub has_won: bool,
    pub is_zen: bool,
}

impl GrownTree {
    pub fn of(run: &Run, day: Day) -> Self {
        let harvest = run.harvest;
        Self {
            seed: run.seed,
            species: run.species,
            day,
            decimetres: (harvest.height() * 10.0).round() as u32,
            splits: harvest.splits,
            depth: harvest.depth as u32,
            has_won: harvest.has_won,
            is_zen: run.is_zen,
        }
    }

    pub fn metres(self) -> f32 {
        self.decimetres as f32 / 10.0
    }
}
