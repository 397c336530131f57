//! What is kept from one launch to the next, besides the bests.
//!
//! Players keep this, so **no field here may be renamed**.

use super::run::Run;
use super::tour::STAGES;
use jam_engine::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The game's save.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The rows of the day's board.
    pub daily: Daily,
    /// By the stage's name.
    stars: BTreeMap<String, Stars>,
}

impl SaveData for Progress {}

impl Progress {
    pub fn stars(&self, stage: usize) -> Stars {
        self.stars.get(STAGES[stage]).copied().unwrap_or_default()
    }

    pub fn total_stars(&self) -> usize {
        self.stars.values().map(|stars| stars.count()).sum()
    }

    /// A star opens the next stage.
    pub fn is_open(&self, stage: usize) -> bool {
        let has_star = |stage| self.stars(stage).count() > 0;
        stage == 0 || has_star(stage - 1) || has_star(stage)
    }

    /// The first stage that has no star, or else the last.
    pub fn next_stage(&self) -> usize {
        let stages = 0..STAGES.len();
        let unfinished = stages.clone().find(|&stage| self.stars(stage).count() == 0);
        unfinished.unwrap_or(stages.end - 1)
    }

    /// Keeps each star that has ever been won, so that they can be won in different runs.
    pub fn add_stars(&mut self, stage: usize, won: Stars) {
        let kept = self.stars.entry(STAGES[stage].to_owned()).or_default();
        for (kept, won) in kept.0.iter_mut().zip(won.0) {
            *kept |= won;
        }
    }
}

/// Which of a stage's three stars have been won, in the order of [`Stars::GOALS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stars(pub [bool; 3]);

impl Stars {
    pub const GOALS: [&str; 3] = ["Finish", "Every stray", "No miss"];

    /// Those that a run has won. It wins none unless it has finished a stage.
    pub fn of(run: &Run) -> Self {
        let Some(course) = run.world.course().filter(|_| run.is_finished()) else {
            return Self::default();
        };
        let player = run.player();
        let has_every_stray = player.followers() >= course.strays.len();
        Self([true, has_every_stray, player.flow.last_miss.is_none()])
    }

    pub fn count(self) -> usize {
        self.0.into_iter().filter(|&is_won| is_won).count()
    }
}
