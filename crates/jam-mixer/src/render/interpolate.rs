//! Reading audio between its frames, for pitched effects and tape-style speed.

use crate::Frame;
use std::f64::consts::PI;

/// Frames that one read looks at. The position lies between the middle two.
pub(super) const TAPS: usize = 16;
const PHASES: usize = 128;

/// A windowed sinc, tabled by the position's fraction.
pub(super) struct Interpolator(Vec<[f32; TAPS]>);

impl Interpolator {
    pub fn new() -> Self {
        let row = |phase: usize| {
            let weights: [f64; TAPS] = std::array::from_fn(|tap| {
                let x = PI * (tap as f64 - (TAPS / 2 - 1) as f64 - phase as f64 / PHASES as f64);
                let turn = x / (TAPS / 2) as f64;
                let blackman = 0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos();
                if x == 0.0 {
                    1.0
                } else {
                    blackman * x.sin() / x
                }
            });
            weights.map(|weight| (weight / weights.iter().sum::<f64>()) as f32)
        };
        Self((0..=PHASES).map(row).collect())
    }

    /// The audio at `position`, a frame index with a fraction. Beyond its ends it repeats or is silent.
    pub fn read(&self, audio: &[Frame], position: f64, repeats: bool) -> Frame {
        self.read_at(
            audio,
            position.floor() as i64,
            position - position.floor(),
            repeats,
        )
    }

    pub fn read_at(&self, audio: &[Frame], index: i64, fraction: f64, repeats: bool) -> Frame {
        let first = index - (TAPS / 2 - 1) as i64;
        let inside = usize::try_from(first)
            .ok()
            .and_then(|first| audio.get(first..)?.first_chunk::<TAPS>());
        let taps = inside.copied().unwrap_or_else(|| {
            std::array::from_fn(|tap| {
                let at = first + tap as i64;
                let at = if repeats {
                    at.rem_euclid(audio.len() as i64)
                } else {
                    at
                };
                usize::try_from(at)
                    .ok()
                    .and_then(|at| audio.get(at))
                    .copied()
                    .unwrap_or_default()
            })
        });
        let phase = fraction * PHASES as f64;
        let row = (phase as usize).min(PHASES - 1);
        let (below, above, part) = (&self.0[row], &self.0[row + 1], (phase - row as f64) as f32);
        let mut sums = [[0.0; 2]; 4];
        for (tap, frame) in taps.iter().enumerate() {
            let weight = below[tap] + (above[tap] - below[tap]) * part;
            sums[tap % 4] = [0, 1].map(|ear| sums[tap % 4][ear] + frame[ear] * weight);
        }
        [0, 1].map(|ear| sums.iter().map(|sum| sum[ear]).sum())
    }
}
