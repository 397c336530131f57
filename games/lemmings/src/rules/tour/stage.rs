//! A stage's file, as it is written. `docs/lemmings.md` explains the format.

use serde::Deserialize;

/// The whole file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    pub title: String,
    /// Its one new idea, in a line.
    pub idea: String,
    pub country: Country,
    /// Whether a mishap only sends the leader back to the last meadow.
    #[serde(default)]
    pub forgives: bool,
    /// What to say while there is no hop to make.
    pub in_rests: Option<String>,
    /// That is said only between two hops that are at least this many beats apart.
    #[serde(default)]
    pub shortest_rest: f64,
    /// The bars from one speed-up to the next, if it has any.
    pub speeds_up_every: Option<std::num::NonZeroU8>,
    /// From the finish down to the start, as they lie on the screen.
    pub lanes: Vec<LanePlan>,
}

/// In the order in which a parade comes to them.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Country {
    Tundra,
    Farm,
    Town,
    Snow,
}

/// One row.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanePlan {
    pub kind: PlanKind,
    /// A character for each cell. What they mean depends on the kind.
    #[serde(default)]
    pub cells: String,
    /// The track of the score that it follows.
    #[serde(default)]
    pub notes: String,
    #[serde(default)]
    pub going: Side,
    /// A hint that shows around this row.
    pub say: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlanKind {
    Meadow,
    Cars,
    Lorries,
    Scooters,
    Logs,
    Railway,
    Pads,
    Planks,
    /// Three lily pads that move with the pitch of the notes.
    Raft,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Left = -1,
    #[default]
    Right = 1,
}
