//! All that reaches the rules. These types are stored in recordings, so their serialised form is fixed.

use crate::Action;
use glam::Vec2;
use jam_mixer::SongPlan;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The name under which the rules find a song that the player brought.
pub const OWN_SONG: &str = "own song";

/// A song, as the rules know it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SongInfo {
    /// What to call it on screen.
    pub title: String,
    /// Tells it from other songs, whatever its file is named: for keeping bests apart.
    pub identity: String,
    /// Its tempo, layers and arrangement.
    pub plan: SongPlan,
}

impl SongInfo {
    /// A song with the given fields.
    pub fn new(title: impl Into<String>, identity: impl Into<String>, plan: SongPlan) -> Self {
        Self {
            title: title.into(),
            identity: identity.into(),
            plan,
        }
    }
}

/// What the rules know before their first tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Start {
    /// Seeds the dice.
    pub seed: u64,
    /// Whether a run should start at once.
    pub skips_title: bool,
    /// The game's own flags and options, by name.
    pub options: BTreeMap<String, f64>,
    /// The text of the tuning file.
    pub tuning: String,
    /// The songs, by name.
    pub songs: BTreeMap<String, SongInfo>,
    /// The song that plays from time 0, if one does.
    pub first_song: Option<String>,
}

impl Start {
    /// A start with only a seed.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Press(usize),
    Release(usize),
    Stick([f32; 2]),
    Pointer([f32; 2]),
    Option(Box<(String, f64)>),
    Tuning(Box<str>),
    Song(Box<(String, SongInfo)>),
}

/// Something that happens to the rules from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input(pub(crate) Change);

impl Input {
    /// An action begins.
    pub fn press(action: impl Action) -> Self {
        Self(Change::Press(action.index()))
    }

    /// An action ends.
    pub fn release(action: impl Action) -> Self {
        Self(Change::Release(action.index()))
    }

    /// The analogue stick moves, within a radius of 1.
    pub fn stick(to: Vec2) -> Self {
        Self(Change::Stick(finite(to).clamp_length_max(1.0).into()))
    }

    /// The mouse or a finger moves, in screen space.
    pub fn pointer(to: Vec2) -> Self {
        Self(Change::Pointer(finite(to).into()))
    }

    /// One of the game's own options changes.
    pub fn option(name: &str, value: f64) -> Self {
        Self(Change::Option(Box::new((name.to_owned(), value))))
    }

    /// The tuning file changes. The text must have passed its [`TuningFile`](crate::TuningFile)'s check.
    pub fn tuning(text: &str) -> Self {
        Self(Change::Tuning(text.into()))
    }

    /// A song arrives or changes.
    pub fn song(name: &str, song: SongInfo) -> Self {
        Self(Change::Song(Box::new((name.to_owned(), song))))
    }
}

/// JSON has no other numbers.
fn finite(vector: Vec2) -> Vec2 {
    if vector.is_finite() {
        vector
    } else {
        Vec2::ZERO
    }
}
