//! Splits audio into three frequency bands, and keeps each band's energy for every millisecond.

use jam_clock::SAMPLE_RATE;
use std::f32::consts::TAU;
use std::ops::Range;

const FRAMES_PER_MS: usize = SAMPLE_RATE as usize / 1000;
/// Where the bass ends and the middle starts.
const BASS_TOP_HZ: f32 = 200.0;
const MIDDLE_TOP_HZ: f32 = 1500.0;
const TREBLE_BOTTOM_HZ: f32 = 4000.0;
/// Added to every sample. In silence the filters would otherwise decay into denormal numbers, on
/// which a processor is very slow.
const DENORMAL_GUARD: f32 = 1e-9;

/// A range of frequencies. As a number, it is an index into a `[f32; 3]` of energies.
#[derive(Clone, Copy)]
pub enum Band {
    Bass,
    Middle,
    Treble,
}

/// Two one-pole low-pass filters in a row. Each does `output += coefficient * (input - output)`.
#[derive(Clone, Copy, Debug, Default)]
struct TwoPoleFilter {
    /// The output of the first filter.
    once: f32,
    /// The output of the second: the input, low-passed at 12 dB an octave.
    twice: f32,
}

impl TwoPoleFilter {
    /// The coefficient for a cutoff frequency: `1 - exp(-2π * cutoff / sample rate)`.
    fn coefficient(cutoff_hz: f32) -> f32 {
        1.0 - (-TAU * cutoff_hz / SAMPLE_RATE as f32).exp()
    }

    fn process(&mut self, sample: f32, coefficient: f32) {
        self.once += coefficient * (sample - self.once);
        self.twice += coefficient * (self.once - self.twice);
    }

    /// Takes what lies below this filter's cutoff out of `signal`.
    ///
    /// If `L` is one low-pass filter, two high-pass filters in a row are `(1 - L)² = 1 - 2L + L²`.
    /// That is exact when `signal` is the filter's input, and close when it is that input
    /// low-passed at a much higher cutoff.
    fn high_pass(&self, signal: f32) -> f32 {
        signal - 2.0 * self.once + self.twice
    }
}

/// The energy of each band over time. Energy is the sum of the squared samples.
#[derive(Clone, Debug, Default)]
pub struct BandEnergy {
    bass_top: TwoPoleFilter,
    middle_top: TwoPoleFilter,
    treble_bottom: TwoPoleFilter,
    /// Each band's energy in the millisecond that is not yet complete.
    partial: [f32; 3],
    /// How many frames of that millisecond have come.
    partial_frames: usize,
    /// Each band's energy in every complete millisecond.
    per_ms: Vec<[f32; 3]>,
}

impl BandEnergy {
    /// Takes the next stereo frames.
    pub fn feed(&mut self, frames: &[[f32; 2]]) {
        let bass_coefficient = TwoPoleFilter::coefficient(BASS_TOP_HZ);
        let middle_coefficient = TwoPoleFilter::coefficient(MIDDLE_TOP_HZ);
        let treble_coefficient = TwoPoleFilter::coefficient(TREBLE_BOTTOM_HZ);
        for &[left, right] in frames {
            let sample = left + right + DENORMAL_GUARD;
            self.bass_top.process(sample, bass_coefficient);
            self.middle_top.process(sample, middle_coefficient);
            self.treble_bottom.process(sample, treble_coefficient);

            let bass = self.bass_top.twice;
            let middle = self.bass_top.high_pass(self.middle_top.twice);
            let treble = self.treble_bottom.high_pass(sample);
            self.partial[Band::Bass as usize] += bass * bass;
            self.partial[Band::Middle as usize] += middle * middle;
            self.partial[Band::Treble as usize] += treble * treble;

            self.partial_frames += 1;
            if self.partial_frames == FRAMES_PER_MS {
                self.per_ms.push(self.partial);
                self.partial = [0.0; 3];
                self.partial_frames = 0;
            }
        }
    }

    /// How many complete milliseconds were fed.
    pub fn length_ms(&self) -> usize {
        self.per_ms.len()
    }

    /// A band's energy in a range of milliseconds. What lies past the end counts as silence.
    pub fn sum(&self, band: Band, range: Range<usize>) -> f32 {
        let end = range.end.min(self.length_ms());
        let start = range.start.min(end);
        self.per_ms[start..end]
            .iter()
            .map(|energies| energies[band as usize])
            .sum()
    }

    /// A band's mean energy for each millisecond, over all the audio.
    pub fn mean(&self, band: Band) -> f32 {
        self.sum(band, 0..self.length_ms()) / self.length_ms() as f32
    }
}
