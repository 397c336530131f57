//! Choosing one of a group's sounds.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

/// How an effect that has several sounds chooses the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[doc(alias = "RoundRobin")]
pub enum Pick {
    /// At random, but never the same twice running.
    #[default]
    Random,
    /// In order, and then from the first again.
    InTurn,
}

impl Pick {
    /// Which of `count` sounds is played on turn number `turn`.
    ///
    /// It does not depend on the turns before, so a replay that skips some still agrees. The even
    /// turns are drawn freely, and each odd one from what its two neighbours leave.
    pub(crate) fn choose(self, turn: u64, count: usize) -> usize {
        if self == Self::InTurn || count <= 2 {
            return (turn % count as u64) as usize;
        }
        let draw = |turn, count: usize| {
            Xoshiro256PlusPlus::seed_from_u64(turn).random_range(0..count as u32) as usize
        };
        if turn.is_multiple_of(2) {
            return draw(turn, count);
        }
        let neighbours = [draw(turn - 1, count), draw(turn + 1, count)];
        let free = || (0..count).filter(|sound| !neighbours.contains(sound));
        free().nth(draw(turn, free().count())).unwrap_or(0)
    }
}
