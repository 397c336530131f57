//! The raw sounds that an effect is shaped from.

use std::f64::consts::TAU;

use serde::Deserialize;

use super::RATE;

/// What a part of an effect plays.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Wave {
    Sine,
    Saw,
    Square,
    /// White noise, whatever the frequency.
    Noise,
    /// Clicks of random size at random times. The frequency is how many come in a second.
    Crackle,
    /// The voices of `effects.abc` that are named after the effect. An oscillator plays this as silence.
    Score,
}

/// Plays a [`Wave`] one sample at a time.
pub struct Oscillator {
    wave: Wave,
    /// How far through its cycle the wave is, from 0 to 1.
    phase: f64,
    dice: u64,
}

impl Oscillator {
    /// The same `seed` gives the same noise.
    pub fn new(wave: Wave, seed: u64) -> Self {
        Self {
            wave,
            phase: 0.0,
            dice: seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15),
        }
    }

    /// The next sample, within ±1.
    pub fn step(&mut self, hz: f64) -> f64 {
        let step = hz / f64::from(RATE);
        let wave = self.wave;
        let sample = match wave {
            Wave::Sine => (TAU * self.phase).sin(),
            Wave::Saw => saw(self.phase, step),
            Wave::Square => saw(self.phase, step) - saw((self.phase + 0.5).fract(), step),
            Wave::Noise => self.roll(),
            // Cubing makes most grains small and a few large, as in soil or dry leaves.
            Wave::Crackle if self.roll().abs() < step => self.roll().powi(3),
            Wave::Crackle | Wave::Score => 0.0,
        };
        self.phase = (self.phase + step).fract();
        sample
    }

    /// A random number from -1 to 1, by xorshift.
    fn roll(&mut self) -> f64 {
        self.dice ^= self.dice << 13;
        self.dice ^= self.dice >> 7;
        self.dice ^= self.dice << 17;
        self.dice as i64 as f64 / i64::MAX as f64
    }
}

/// A sawtooth whose jump is rounded over the sample on either side (polyBLEP), which keeps aliases down.
fn saw(phase: f64, step: f64) -> f64 {
    let after_jump = (1.0 - phase / step).max(0.0);
    let before_jump = (1.0 - (1.0 - phase) / step).max(0.0);
    2.0 * phase - 1.0 + after_jump.powi(2) - before_jump.powi(2)
}
