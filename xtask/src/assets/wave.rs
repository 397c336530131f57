//! The raw sounds that an effect is shaped from.

use std::f64::consts::TAU;

use serde::Deserialize;

use super::SAMPLE_RATE;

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
    /// The voices of `effects.abc` that are named after the effect. An [`Oscillator`] plays this as
    /// silence.
    Score,
}

/// Plays a [`Wave`] one sample at a time.
pub struct Oscillator {
    wave: Wave,
    /// How far through its cycle the wave is, from 0 to 1.
    phase: f64,
    rng: Xorshift,
}

impl Oscillator {
    /// The same `seed` gives the same noise.
    pub fn new(wave: Wave, seed: u64) -> Self {
        Self {
            wave,
            phase: 0.0,
            rng: Xorshift::new(seed),
        }
    }

    /// The next sample, within ±1.
    pub fn step(&mut self, hz: f64) -> f64 {
        let phase_step = hz / f64::from(SAMPLE_RATE);
        let sample = match self.wave {
            Wave::Sine => (TAU * self.phase).sin(),
            Wave::Saw => saw(self.phase, phase_step),
            Wave::Square => square(self.phase, phase_step),
            Wave::Noise => self.rng.sample(),
            Wave::Crackle => self.crackle(phase_step),
            Wave::Score => 0.0,
        };
        self.phase = (self.phase + phase_step).fract();
        sample
    }

    /// A click, with the probability `chance`, or else silence.
    fn crackle(&mut self, chance: f64) -> f64 {
        if self.rng.sample().abs() < chance {
            // Cubing makes most clicks small and a few large, as in soil or dry leaves.
            self.rng.sample().powi(3)
        } else {
            0.0
        }
    }
}

/// A sawtooth that rises from -1 to 1. `phase_step` is how far the phase moves in one sample.
///
/// The plain wave, `2 * phase - 1`, jumps at the end of each cycle, and that causes aliasing. So
/// the jump is rounded with a parabola over the sample on either side. The method is called
/// polyBLEP.
fn saw(phase: f64, phase_step: f64) -> f64 {
    // Each is 1 at the jump, and 0 from one sample away.
    let after_jump = (1.0 - phase / phase_step).max(0.0);
    let before_jump = (1.0 - (1.0 - phase) / phase_step).max(0.0);
    2.0 * phase - 1.0 + after_jump.powi(2) - before_jump.powi(2)
}

/// A square wave is the difference of two sawtooths that are half a cycle apart.
fn square(phase: f64, phase_step: f64) -> f64 {
    saw(phase, phase_step) - saw((phase + 0.5).fract(), phase_step)
}

/// The xorshift64 RNG. It is written out here so that no upgrade of a crate can change a sound.
struct Xorshift {
    state: u64,
}

impl Xorshift {
    fn new(seed: u64) -> Self {
        /// 2⁶⁴ divided by the golden ratio. Multiplying by it spreads a small seed over all bits.
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        // A state of 0 would stay 0 for ever, so seed 0 must not lead to it.
        Self {
            state: seed.wrapping_add(1).wrapping_mul(GOLDEN_RATIO),
        }
    }

    /// A random number from -1 to 1.
    fn sample(&mut self) -> f64 {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        self.state as i64 as f64 / i64::MAX as f64
    }
}
