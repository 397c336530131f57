//! Frames, seconds and beats, as types that cannot be mixed up.

use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// Audio frames in one second of the timeline, whatever the audio device's own sample rate is.
pub const SAMPLE_RATE: u32 = 48_000;

/// A position or a length in audio frames, at [`SAMPLE_RATE`]. A frame is one sample for each
/// channel.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Frames(pub i64);

/// A position or a length in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Seconds(pub f64);

/// A position or a length in beats. A song's first beat is 0, and the count goes on across loops.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Beats(pub f64);

impl Frames {
    /// The same position or length in seconds.
    pub fn to_seconds(self) -> Seconds {
        Seconds(self.0 as f64 / f64::from(SAMPLE_RATE))
    }
}

impl Seconds {
    /// Converts from milliseconds.
    pub fn from_millis(millis: f64) -> Self {
        Self(millis / 1000.0)
    }

    /// Converts to milliseconds.
    pub fn to_millis(self) -> f64 {
        self.0 * 1000.0
    }

    /// The nearest frame.
    pub fn to_frames(self) -> Frames {
        Frames((self.0 * f64::from(SAMPLE_RATE)).round() as i64)
    }
}

impl Beats {
    /// How far through the current beat this is, from 0 up to 1.
    pub fn phase(self) -> f32 {
        self.0.rem_euclid(1.0) as f32
    }

    /// For things that throb with the music: 1 on each beat, falling to 0 before the next.
    ///
    /// The curve is `(1 - phase)³`.
    pub fn pulse(self) -> f32 {
        let remaining = 1.0 - self.phase();
        remaining * remaining * remaining
    }

    /// The first multiple of `step` that is not before this beat.
    pub fn next_multiple_of(self, step: Beats) -> Beats {
        // A beat that was converted to seconds and back can be a tiny bit too large. Without this
        // margin, 4.000000000001 would go on to 5.
        const ROUNDING_MARGIN: f64 = 1e-9;
        let steps = (self.0 / step.0 - ROUNDING_MARGIN).ceil();
        // Adding zero turns -0.0 into 0.0.
        Beats(steps * step.0 + 0.0)
    }
}

/// Gives each unit `+`, `-`, `+=` and `-=`, with values of the same unit only.
macro_rules! arithmetic {
    ($($unit:ident),*) => {$(
        impl Add for $unit {
            type Output = Self;
            fn add(self, other: Self) -> Self { Self(self.0 + other.0) }
        }
        impl Sub for $unit {
            type Output = Self;
            fn sub(self, other: Self) -> Self { Self(self.0 - other.0) }
        }
        impl Neg for $unit {
            type Output = Self;
            fn neg(self) -> Self { Self(-self.0) }
        }
        impl AddAssign for $unit {
            fn add_assign(&mut self, other: Self) { self.0 += other.0 }
        }
        impl SubAssign for $unit {
            fn sub_assign(&mut self, other: Self) { self.0 -= other.0 }
        }
    )*};
}
arithmetic!(Frames, Seconds, Beats);

/// Gives each floating-point unit `min`, `max`, `abs`, scaling, and conversion to a bare number.
macro_rules! continuous {
    ($($unit:ident),*) => {$(
        impl $unit {
            /// The earlier, or shorter, of the two.
            pub fn min(self, other: Self) -> Self { Self(self.0.min(other.0)) }
            /// The later, or longer, of the two.
            pub fn max(self, other: Self) -> Self { Self(self.0.max(other.0)) }
            /// The length without its sign.
            pub fn abs(self) -> Self { Self(self.0.abs()) }
            /// The bare number, for drawing. Subtract positions first and convert the difference:
            /// `f32` is too coarse for a position late in a song.
            pub fn to_f32(self) -> f32 { self.0 as f32 }
        }
        impl Mul<f64> for $unit {
            type Output = Self;
            fn mul(self, factor: f64) -> Self { Self(self.0 * factor) }
        }
        impl Div<f64> for $unit {
            type Output = Self;
            fn div(self, divisor: f64) -> Self { Self(self.0 / divisor) }
        }
        impl From<$unit> for f64 {
            fn from(value: $unit) -> f64 { value.0 }
        }
    )*};
}
continuous!(Seconds, Beats);
