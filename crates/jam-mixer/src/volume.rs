//! The volumes that a player can set.

use serde::{Deserialize, Serialize};

/// One of the volumes that a player can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "Slider")]
pub enum Volume {
    /// Everything.
    Master,
    /// Songs.
    Music,
    /// Effects.
    Effects,
}

impl Volume {
    /// The gain of [`Music`](Self::Music) in a game whose sliders are at full, and in `jam-song`. It
    /// is -3 dB, which leaves room for the effects. A new [`Mixer`](crate::Mixer) has 1.
    pub const MUSIC_IN_GAMES: f32 = 0.7;
}
