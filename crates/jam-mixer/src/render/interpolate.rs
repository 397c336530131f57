//! Reading audio between its frames, for pitched effects and for tape-style speed.
//!
//! The method is windowed-sinc interpolation. The value at a position is a weighted sum of the 16
//! frames around it, the *taps*. A tap that is `d` frames from the position has the weight
//!
//! ```text
//! sinc(d)     = sin(π d) / (π d)
//! blackman(d) = 0.42 + 0.5 cos(π d / 8) + 0.08 cos(2 π d / 8)
//! weight(d)   = sinc(d) × blackman(d)
//! ```
//!
//! The sinc alone would be exact, but it never ends. The Blackman window fades it to zero at 8
//! frames on each side.
//!
//! The weights depend only on the fraction of the position. So they are worked out in advance for
//! evenly spaced fractions, the *phases*, and a read blends the two nearest (a polyphase table).

use crate::Frame;
use crate::sound::{CHANNELS, SILENCE};
use std::f64::consts::PI;

/// The frames that one read looks at. The position lies between the middle two.
pub(super) const TAPS: usize = 16;
/// The index of the tap that is at the position or just before it.
const CENTRE_TAP: usize = TAPS / 2 - 1;
/// The steps into which the table divides the distance between two frames.
const PHASES: usize = 128;
/// The taps are added up in this many separate sums, which the processor can work on at once.
const PARTIAL_SUMS: usize = 4;

/// What lies before the first frame of the audio, and after its last.
#[derive(Clone, Copy)]
pub(super) enum Outside {
    Silence,
    /// The audio again, from this index on, as in a loop.
    RepeatFrom(usize),
}

pub(super) struct Interpolator {
    /// The weights for each fraction `row / PHASES`, from 0 up to and including 1.
    table: Vec<[f32; TAPS]>,
}

impl Interpolator {
    pub fn new() -> Self {
        let fractions = (0..=PHASES).map(|row| row as f64 / PHASES as f64);
        Self {
            table: fractions.map(weights_at).collect(),
        }
    }

    /// The audio at `position`, which is a frame's index with a fraction.
    pub fn read(&self, audio: &[Frame], position: f64, outside: Outside) -> Frame {
        let index = position.floor();
        self.read_at(audio, index as i64, position - index, outside)
    }

    /// The audio `fraction` of the way from frame `index` to the next.
    pub fn read_at(&self, audio: &[Frame], index: i64, fraction: f64, outside: Outside) -> Frame {
        let taps = taps_from(audio, index - CENTRE_TAP as i64, outside);

        let phase = fraction * PHASES as f64;
        let row = (phase as usize).min(PHASES - 1);
        let blend = (phase - row as f64) as f32;
        let below = &self.table[row];
        let above = &self.table[row + 1];

        let mut sums = [SILENCE; PARTIAL_SUMS];
        for (tap, frame) in taps.iter().enumerate() {
            let weight = below[tap] + (above[tap] - below[tap]) * blend;
            let sum = &mut sums[tap % PARTIAL_SUMS];
            for channel in 0..CHANNELS {
                sum[channel] += frame[channel] * weight;
            }
        }
        std::array::from_fn(|channel| sums.iter().map(|sum| sum[channel]).sum())
    }
}

/// The weight of each tap, for a position that is `fraction` of a frame after the centre tap.
fn weights_at(fraction: f64) -> [f32; TAPS] {
    let weights: [f64; TAPS] =
        std::array::from_fn(|tap| windowed_sinc(tap as f64 - CENTRE_TAP as f64 - fraction));
    // They are scaled to add up to 1, so that the loudness does not vary with the fraction.
    let total: f64 = weights.iter().sum();
    weights.map(|weight| (weight / total) as f32)
}

/// The weight of a tap that is `distance` frames from the position.
fn windowed_sinc(distance: f64) -> f64 {
    let x = PI * distance;
    if x == 0.0 {
        return 1.0;
    }
    let angle = x / (TAPS / 2) as f64;
    let blackman = 0.42 + 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos();
    blackman * x.sin() / x
}

/// The `TAPS` frames from index `first` on.
fn taps_from(audio: &[Frame], first: i64, outside: Outside) -> [Frame; TAPS] {
    // Nearly always, all of them lie inside the audio.
    if let Ok(first) = usize::try_from(first)
        && let Some(rest) = audio.get(first..)
        && let Some(taps) = rest.first_chunk::<TAPS>()
    {
        return *taps;
    }
    std::array::from_fn(|tap| frame_at(audio, first + tap as i64, outside))
}

/// The frame at `index`, which may lie outside the audio.
fn frame_at(audio: &[Frame], index: i64, outside: Outside) -> Frame {
    let length = audio.len() as i64;
    match outside {
        _ if (0..length).contains(&index) => audio[index as usize],
        Outside::RepeatFrom(start) if start == 0 || index > 0 => {
            let start = start as i64;
            audio[(start + (index - start).rem_euclid(length - start)) as usize]
        }
        _ => SILENCE,
    }
}
