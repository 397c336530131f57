//! The seeds that can be planted. Each but the wild one has a twist to the rules, and is unlocked
//! by a feat.

use super::harvest::Harvest;
use crate::tuning::Numbers;
use serde::{Deserialize, Serialize};

/// What has been planted. Saves and recordings hold these by name.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Species {
    /// The main game, with no twist.
    #[default]
    Wild,
    Willow,
    Maple,
    Pine,
    Baobab,
    Fig,
    Poplar,
}

/// What one run must reach, to unlock a seed.
#[derive(Clone, Copy)]
pub enum Feat {
    None,
    Depth(u32),
    Splits(u32),
    Metres(u32),
}

impl Species {
    /// In the order in which a player is likely to unlock them.
    pub const ALL: [Self; 7] = [
        Self::Wild,
        Self::Willow,
        Self::Maple,
        Self::Pine,
        Self::Baobab,
        Self::Fig,
        Self::Poplar,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Wild => "Wild",
            Self::Willow => "Willow",
            Self::Maple => "Maple",
            Self::Pine => "Pine",
            Self::Baobab => "Baobab",
            Self::Fig => "Fig",
            Self::Poplar => "Poplar",
        }
    }

    /// Its twist, as the player is told it.
    pub fn twist(self) -> &'static str {
        match self {
            Self::Wild => "Find water. Each drink splits a root, and all turn together.",
            Self::Willow => "Let go, and its tips bend towards water. They dry out sooner.",
            Self::Maple => "Each new tip turns the other way, like a mirror of its parent.",
            Self::Pine => "Its tips glance off rocks. Each knock spills some water.",
            Self::Baobab => "All its tips share one store of water. More tips drain it faster.",
            Self::Fig => "It hunts: a bug fills a tip, and a pool fills only part of one.",
            Self::Poplar => "It races down and turns sharply. Hold “speed up” to brake.",
        }
    }

    pub fn feat(self) -> Feat {
        match self {
            Self::Wild => Feat::None,
            Self::Willow => Feat::Depth(120),
            Self::Maple => Feat::Splits(15),
            Self::Pine => Feat::Depth(320),
            Self::Baobab => Feat::Splits(35),
            Self::Fig => Feat::Depth(600),
            Self::Poplar => Feat::Metres(30),
        }
    }

    /// How many times as fast as a wild seed it uses its water.
    pub fn thirst(self, numbers: &Numbers) -> f32 {
        match self {
            Self::Wild => 1.0,
            _ => numbers.species.thirst[self as usize - 1],
        }
    }
}

impl Feat {
    pub fn is_done_by(self, harvest: Harvest) -> bool {
        match self {
            Self::None => true,
            Self::Depth(depth) => harvest.depth >= depth as f32,
            Self::Splits(splits) => harvest.splits >= splits,
            Self::Metres(metres) => harvest.height() >= metres.into(),
        }
    }
}
