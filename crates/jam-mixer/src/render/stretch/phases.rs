//! Rotating the phases of a window, so that its waves continue those of the window before.
//!
//! Each bin has a *rotation*: a complex number of length 1. The output is the song's spectrum times
//! these rotations. That moves each wave in time, and leaves its loudness alone.
//!
//! # Lining up
//!
//! The window that would continue the previous one perfectly is the one that lies exactly one hop
//! later in the song. Call its spectrum `S`, for seamless. With the rotation `R` so far, the output
//! would be `S × R`. But the window that has to be played is another one, `C`. It gets the same
//! phase from the new rotation
//!
//! ```text
//! R' = R × S × conj(C), scaled to length 1
//! ```
//!
//! A textbook vocoder estimates each bin's frequency to predict that phase. This one has the whole
//! song in memory, so it measures the phase, at the cost of one more FFT.
//!
//! # Phase locking
//!
//! One partial covers several bins, which form a peak in the spectrum. If each of them had a
//! rotation of its own, they would drift apart and the sound would become hollow ("phasiness"). So
//! `R'` is worked out only at the top of each peak, and is used from the valley on one side to the
//! valley on the other. This is known as *identity phase locking*.
//!
//! Both channels share the rotations. That keeps the differences of phase between them, and with
//! those the stereo image.

use super::stft::{BINS, Spectrum};
use realfft::num_complex::Complex32;

const NO_ROTATION: Complex32 = Complex32::ONE;
const LAST_BIN: usize = BINS - 1;
/// A bin belongs to an attack if the attack multiplies its power by at least this: 3 dB.
const ATTACK_RISE: f32 = 2.0;

/// How far each bin of the output is rotated from its phase in the song.
pub(super) struct Rotations {
    by_bin: Vec<Complex32>,
    /// The power of each bin of the current window.
    power: Vec<f32>,
    /// The power around each bin just before the latest attack.
    power_before_attack: Vec<f32>,
}

impl Rotations {
    pub fn new() -> Self {
        Self {
            by_bin: vec![NO_ROTATION; BINS],
            power: vec![0.0; BINS],
            power_before_attack: vec![0.0; BINS],
        }
    }

    /// Gives every bin its original phase.
    pub fn reset(&mut self) {
        self.by_bin.fill(NO_ROTATION);
    }

    /// Changes the rotations so that each peak of `current` comes out with the phase that
    /// `seamless` would have had.
    pub fn line_up(&mut self, current: &Spectrum, seamless: &Spectrum) {
        for (bin, power) in self.power.iter_mut().enumerate() {
            *power = current.power(bin);
        }
        let mut start = 0;
        while start < BINS {
            let peak = climb_to_peak(&self.power, start);
            let valley = descend_to_valley(&self.power, peak);
            let rotation = self.by_bin[peak] * phase_difference(seamless, current, peak);
            self.by_bin[start..=valley].fill(with_length_one(rotation));
            start = valley + 1;
        }
    }

    /// Remembers how loud each bin is in `before`, the window that ends where an attack starts.
    pub fn measure_before_attack(&mut self, before: &Spectrum) {
        for bin in 1..LAST_BIN {
            self.power_before_attack[bin] = power_around(before, bin);
        }
    }

    /// Gives their original phases to the bins that are much louder in `attack` than they were in
    /// [`measure_before_attack`](Self::measure_before_attack). With those phases, they add up to
    /// the attack's original waveform.
    pub fn reset_where_louder(&mut self, attack: &Spectrum) {
        for bin in 1..LAST_BIN {
            if power_around(attack, bin) >= ATTACK_RISE * self.power_before_attack[bin] {
                self.by_bin[bin] = NO_ROTATION;
            }
        }
    }

    /// Rotates each bin of `spectrum`.
    pub fn apply(&mut self, spectrum: &mut Spectrum) {
        // In the spectrum of real samples, the first and the last bin must stay real numbers.
        self.by_bin[0] = NO_ROTATION;
        self.by_bin[LAST_BIN] = NO_ROTATION;
        for bins in &mut spectrum.channels {
            for (value, rotation) in bins.iter_mut().zip(&self.by_bin) {
                *value *= rotation;
            }
        }
    }
}

/// The first bin from `bin` on after which the power does not rise.
fn climb_to_peak(power: &[f32], mut bin: usize) -> usize {
    while bin < LAST_BIN && rises_after(power, bin) {
        bin += 1;
    }
    bin
}

/// The first bin from `bin` on after which the power rises, or else the last bin.
fn descend_to_valley(power: &[f32], mut bin: usize) -> usize {
    while bin < LAST_BIN && !rises_after(power, bin) {
        bin += 1;
    }
    bin
}

fn rises_after(power: &[f32], bin: usize) -> bool {
    power[bin + 1] > power[bin]
}

/// `a × conj(b)` at one bin. Its angle is the phase of `a` less that of `b`. It is summed over the
/// channels, so the louder channel counts for more.
fn phase_difference(a: &Spectrum, b: &Spectrum, bin: usize) -> Complex32 {
    let mut sum = Complex32::ZERO;
    for (a, b) in a.channels.iter().zip(&b.channels) {
        sum += a[bin] * b[bin].conj();
    }
    sum
}

/// The rotation by the angle of `value`. Silence has no angle, and gets no rotation.
fn with_length_one(value: Complex32) -> Complex32 {
    let length_squared = value.norm_sqr();
    if length_squared.is_normal() {
        value / length_squared.sqrt()
    } else {
        NO_ROTATION
    }
}

/// The power of a bin and its two neighbours, which varies less by chance than that of one bin.
fn power_around(spectrum: &Spectrum, bin: usize) -> f32 {
    spectrum.power(bin - 1) + spectrum.power(bin) + spectrum.power(bin + 1)
}
