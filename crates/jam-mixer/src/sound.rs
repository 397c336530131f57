//! Decoded audio.

use jam_clock::{Frames, Seconds};
use std::ops::Range;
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
pub struct Sound {
    pub(crate) frames: Arc<Vec<Frame>>,
    /// The frames that a looping effect repeats. It is empty only if the sound is.
    pub(crate) looped: Range<usize>,
}

impl Sound {
    /// The longest sound, or layer of a song, that can be decoded whole: 20 minutes.
    pub const MAX_LENGTH: Seconds = Seconds(1200.0);

    /// Takes frames that are at 48 kHz already. Samples that are not finite become silence.
    pub fn from_frames(mut frames: Vec<Frame>) -> Self {
        for sample in frames.as_flattened_mut() {
            *sample = finite_or_zero(*sample);
        }
        Self::of_finite_frames(frames)
    }

    pub(crate) fn of_finite_frames(frames: Vec<Frame>) -> Self {
        Self {
            looped: 0..frames.len(),
            frames: Arc::new(frames),
        }
    }

    /// The same audio, of which a looping effect plays all up to the end of `times`, and then repeats
    /// `times`. A range that has none of the audio in it stands for the whole.
    #[must_use]
    pub fn with_loop_points(mut self, times: Range<Seconds>) -> Self {
        let length = self.frames.len();
        let index = |time: Seconds| time.to_frames().0.clamp(0, length as i64) as usize;
        self.looped = index(times.start)..index(times.end);
        if self.looped.is_empty() {
            self.looped = 0..length;
        }
        self
    }

    /// The part that a looping effect repeats. It is the whole, unless the file has loop points.
    pub fn loop_points(&self) -> Range<Seconds> {
        let time = |index: usize| Frames(index as i64).to_seconds();
        time(self.looped.start)..time(self.looped.end)
    }

    /// The audio.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// How long it lasts.
    pub fn length(&self) -> Seconds {
        Frames(self.frames.len() as i64).to_seconds()
    }
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Sound({} frames)", self.frames.len())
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
