//! Finding the tempo and first beat of a steady song.
//!
//! Each millisecond gets an onset strength: the squared rise in log energy, in the middle band and in the treble.
//! One long transform of that picks the tempo whose harmonics sum highest. Folding the onsets at that tempo gives
//! the beat's place, and the bass and the loudness of the attacks tell the beat from the off-beat.

use jam_clock::{SAMPLE_RATE, Seconds};
use rustfft::{Fft, FftDirection, algorithm::Radix4, num_complex::Complex32};
use std::f32::consts::TAU;

const FRAMES_PER_MS: usize = SAMPLE_RATE as usize / 1000;
const HARMONICS: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 6.0, 8.0];
/// One octave and a little more, in bpm. Any tempo doubles or halves into it.
const SLOWEST: f64 = 90.0;
const FASTEST: f64 = 200.0;
const MIN_SECONDS: usize = 4;
/// An onset compares this many milliseconds after it with this many before.
const AFTER: usize = 4;
const BEFORE: usize = 10;

/// Why no tempo was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DetectError {
    /// There is too little audio.
    #[error("it is too short to find a tempo in: at least {MIN_SECONDS} seconds are needed")]
    TooShort,
    /// There is no onset at all.
    #[error("it is silent, or has no attack to find a tempo in")]
    Silent,
}

/// What a [`TempoDetector`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DetectedTempo {
    /// From 90 to 200. The song may be felt at half or double this.
    pub bpm: f64,
    /// Where the first beat lies: less than a beat from the start.
    pub offset: Seconds,
    /// False if the beat is faint, or is not in the same place all through the song.
    pub sure: bool,
}

/// Finds the tempo of audio that is fed to it in pieces, so that the work can be spread over frames.
#[derive(Clone, Debug, Default)]
pub struct TempoDetector {
    /// Two one-pole low-pass filters in a row at each of the bands' edges.
    filters: [[f32; 2]; 3],
    sums: [f32; 3],
    summed: usize,
    /// For each millisecond, the energy of the bass, the middle and the treble.
    energy: Vec<[f32; 3]>,
}

impl TempoDetector {
    /// A detector that has heard nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next stereo frames, at [`SAMPLE_RATE`].
    pub fn feed(&mut self, frames: &[[f32; 2]]) {
        let rates =
            [200.0, 1500.0, 4000.0].map(|hz: f32| 1.0 - (-TAU * hz / SAMPLE_RATE as f32).exp());
        for &[left, right] in frames {
            // The constant keeps the filters out of slow denormal numbers in silence.
            let sample = left + right + 1e-9;
            for (filter, rate) in self.filters.iter_mut().zip(rates) {
                filter[0] += rate * (sample - filter[0]);
                filter[1] += rate * (filter[0] - filter[1]);
            }
            let [low, middle, high] = self.filters;
            let bands = [
                low[1],
                middle[1] - 2.0 * low[0] + low[1],
                sample - 2.0 * high[0] + high[1],
            ];
            self.sums
                .iter_mut()
                .zip(bands)
                .for_each(|(sum, band)| *sum += band * band);
            self.summed += 1;
            if self.summed == FRAMES_PER_MS {
                self.energy.push(std::mem::take(&mut self.sums));
                self.summed = 0;
            }
        }
    }

    /// The tempo of all that was fed.
    pub fn finish(&self) -> Result<DetectedTempo, DetectError> {
        if self.energy.len() < MIN_SECONDS * 1000 {
            return Err(DetectError::TooShort);
        }
        let onsets = self.onsets();
        if onsets.iter().sum::<f32>() < 1.0 {
            return Err(DetectError::Silent);
        }
        let bpm = sharpened(&onsets, strongest_tempo(&onsets));
        let period = 60_000.0 / bpm;
        let folded = fold(&onsets, 0, period);
        let place = self.beat_among(&folded, period);
        // A beat found just before the end of the period is the one at the very start, measured a little early.
        let offset = if place > period - 8.0 { 0.0 } else { place };
        Ok(DetectedTempo {
            bpm,
            offset: Seconds::from_millis(offset),
            sure: is_steady(&onsets, &folded, period),
        })
    }

    fn sum(&self, band: usize, range: std::ops::Range<usize>) -> f32 {
        let end = range.end.min(self.energy.len());
        self.energy[range.start.min(end)..end]
            .iter()
            .map(|energy| energy[band])
            .sum()
    }

    fn onsets(&self) -> Vec<f32> {
        let length = self.energy.len();
        let means = [0, 1, 2].map(|band| self.sum(band, 0..length) / length as f32);
        let floors = means.map(|mean| 0.01 * mean + 1e-5 * means.iter().sum::<f32>() + 1e-9);
        let rise = |band: usize, at: usize| {
            let after = self.sum(band, at..at + AFTER) / AFTER as f32 + floors[band];
            let before =
                self.sum(band, at.saturating_sub(BEFORE)..at) / BEFORE as f32 + floors[band];
            (after / before).ln().max(0.0).powi(2)
        };
        (0..length).map(|at| rise(1, at) + rise(2, at)).collect()
    }

    /// Of the places in the period where attacks gather, the one that adds most weight to the sound.
    fn beat_among(&self, folded: &[f32], period: f64) -> f64 {
        let bins = folded.len();
        let (top, mean) = (
            folded[peak(folded)],
            folded.iter().sum::<f32>() / bins as f32,
        );
        let is_peak = |&bin: &usize| {
            folded[bin] - mean >= 0.08 * (top - mean)
                && (0..41).all(|n| folded[(bin + bins + n - 20) % bins] <= folded[bin])
        };
        let weight = |bin: usize| {
            let beats = (0..)
                .map(|n| (bin as f64 + f64::from(n) * period) as usize)
                .take_while(|&at| at < self.energy.len());
            let gain = |band, at: usize| {
                self.sum(band, at..at + 50).sqrt()
                    - self.sum(band, at.saturating_sub(50)..at).sqrt()
            };
            beats
                .map(|at| 1.5 * gain(0, at) + gain(1, at) + 0.5 * gain(2, at))
                .sum::<f32>()
        };
        let best = (0..bins)
            .filter(is_peak)
            .map(|bin| (bin, weight(bin)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        // The rise is as steep for the last few milliseconds before an attack as at it.
        (best.map_or(0.0, |(bin, _)| bin as f64) + 1.0) % period
    }
}

fn peak(values: &[f32]) -> usize {
    (0..values.len())
        .max_by(|&a, &b| values[a].total_cmp(&values[b]))
        .unwrap_or(0)
}

fn strongest_tempo(onsets: &[f32]) -> f64 {
    let size = (onsets.len() * 4).next_power_of_two();
    let mean = onsets.iter().sum::<f32>() / onsets.len() as f32;
    let mut spectrum: Vec<Complex32> = onsets.iter().map(|onset| (onset - mean).into()).collect();
    spectrum.resize(size, Complex32::ZERO);
    // A planner would add every other algorithm to each game's build.
    Radix4::new(size, FftDirection::Forward).process(&mut spectrum);

    let bpm_per_bin = 60_000.0 / size as f64;
    let score = |bpm: f64| {
        HARMONICS
            .iter()
            .map(|n| spectrum[(bpm * n / bpm_per_bin).round() as usize].norm())
            .sum::<f32>()
    };
    let step = bpm_per_bin / 8.0;
    // The margin lets a song of exactly 90 or 200 peak inside the range.
    let tempo = |n: usize| SLOWEST - 0.5 + n as f64 * step;
    let scores: Vec<f32> = (0..((FASTEST - SLOWEST + 1.0) / step) as usize)
        .map(|n| score(tempo(n)))
        .collect();
    tempo(peak(&scores))
}

/// The tempo near `bpm` at which the folded onsets are sharpest.
fn sharpened(onsets: &[f32], bpm: f64) -> f64 {
    // Each step slides the song's end by a quarter of a millisecond.
    let tempo = |n: usize| bpm * (1.0 + (n as f64 - 40.0) * 0.25 / onsets.len() as f64);
    let sharpness = |n| {
        let folded = fold(onsets, 0, 60_000.0 / tempo(n));
        let mean = folded.iter().sum::<f32>() / folded.len() as f32;
        folded
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f32>()
    };
    tempo(peak(&(0..=80).map(sharpness).collect::<Vec<_>>()))
}

/// Sums `onsets`, which start at millisecond `start`, by their place in `period`.
fn fold(onsets: &[f32], start: usize, period: f64) -> Vec<f32> {
    let mut folded = vec![0.0; period.ceil() as usize];
    let bins = folded.len();
    let mut place = start as f64 % period;
    for &onset in onsets {
        let (bin, part) = (place as usize, place.fract() as f32);
        folded[bin] += onset * (1.0 - part);
        folded[if bin + 1 == bins { 0 } else { bin + 1 }] += onset * part;
        place += if place + 1.0 >= period {
            1.0 - period
        } else {
            1.0
        };
    }
    folded
}

/// Whether each third of the song, on its own, has a clear attack where the whole has its strongest.
fn is_steady(onsets: &[f32], whole: &[f32], period: f64) -> bool {
    let (bins, place, third) = (whole.len(), peak(whole), onsets.len().div_ceil(3));
    onsets.chunks(third).enumerate().all(|(index, part)| {
        let folded = fold(part, index * third, period);
        let mean = folded.iter().sum::<f32>() / bins as f32;
        let there = (0..9)
            .map(|n| folded[(place + bins + n - 4) % bins])
            .fold(0.0, f32::max);
        there > 4.0 * mean && there > 0.4 * folded[peak(&folded)]
    })
}
