//! Decoded audio.

use jam_clock::{Frames, Seconds};
use std::sync::Arc;

/// One left and one right sample. Full scale is 1.
pub type Frame = [f32; 2];

/// The number of samples in a frame.
pub(crate) const CHANNELS: usize = 2;

pub(crate) const SILENCE: Frame = [0.0; CHANNELS];

/// A gain for the left channel and one for the right.
pub(crate) type StereoGain = [f32; CHANNELS];

/// Stereo audio at 48 kHz, in memory. Clones share it.
#[derive(Clone)]
pub struct Sound(pub(crate) Arc<Vec<Frame>>);

impl Sound {
    /// The longest sound, or layer of a song, that can be loaded: 20 minutes.
    pub const MAX_LENGTH: Seconds = Seconds(1200.0);

    /// Takes frames that are at 48 kHz already. Samples that are not finite become silence.
    pub fn from_frames(mut frames: Vec<Frame>) -> Self {
        for sample in frames.as_flattened_mut() {
            *sample = finite_or_zero(*sample);
        }
        Self(Arc::new(frames))
    }

    /// The audio.
    pub fn frames(&self) -> &[Frame] {
        &self.0
    }

    /// How long it lasts.
    pub fn length(&self) -> Seconds {
        Frames(self.0.len() as i64).to_seconds()
    }
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Sound({} frames)", self.0.len())
    }
}

/// Silences a NaN or an infinity, which would spread through the whole mix.
pub(crate) fn finite_or_zero(sample: f32) -> f32 {
    if sample.is_finite() { sample } else { 0.0 }
}

/// The largest absolute sample. It is NaN if any sample is.
#[inline]
pub(crate) fn peak(frames: &[Frame]) -> f32 {
    // Without their signs, floats are in the same order as their bits, and NaN comes last. Comparing
    // those as integers lets the compiler vectorise the loop.
    let bits = frames
        .as_flattened()
        .iter()
        .map(|sample| sample.abs().to_bits() as i32);
    f32::from_bits(bits.fold(0, i32::max) as u32)
}
