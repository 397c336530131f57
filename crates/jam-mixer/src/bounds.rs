//! The values that a gain, a pitch or another setting may have.
//!
//! A value in a file is refused if it is out of bounds. A value from code is clamped, because one
//! NaN or infinity would spread through the whole mix.

use jam_clock::Seconds;

/// The range of one kind of setting.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: f32,
    pub high: f32,
    /// What replaces NaN.
    fallback: f32,
}

impl Bounds {
    /// A volume, as a factor.
    pub const GAIN: Self = Self {
        low: 0.0,
        high: 16.0,
        fallback: 0.0,
    };
    /// A ratio of frequencies: three octaves either way.
    pub const PITCH: Self = Self {
        low: 0.125,
        high: 8.0,
        fallback: 1.0,
    };
    /// From fully left to fully right.
    pub const PAN: Self = Self {
        low: -1.0,
        high: 1.0,
        fallback: 0.0,
    };
    /// The music's gain while an effect ducks it.
    pub const DUCK: Self = Self {
        low: 0.0,
        high: 1.0,
        fallback: 1.0,
    };
    /// The random change of an effect's pitch, in semitones.
    pub const VARIATION: Self = Self {
        low: 0.0,
        high: 24.0,
        fallback: 0.0,
    };
    /// The voice limit of one effect.
    pub const VOICES: Self = Self {
        low: 1.0,
        high: 256.0,
        fallback: 1.0,
    };
    /// A place in the world, or a parameter.
    pub const COORDINATE: Self = Self {
        low: -1e9,
        high: 1e9,
        fallback: 0.0,
    };
    /// How far a sound is heard.
    pub const DISTANCE: Self = Self {
        low: 0.0,
        ..Self::COORDINATE
    };

    /// The length of a glide, from nothing to an hour.
    pub fn clamp_glide(length: Seconds) -> Seconds {
        length.max(Seconds(0.0)).min(Seconds(3600.0))
    }

    pub fn contains(self, value: f32) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The allowed value that is nearest to `value`.
    pub fn clamp(self, value: f32) -> f32 {
        if value.is_nan() {
            self.fallback
        } else {
            value.clamp(self.low, self.high)
        }
    }
}
