//! Finds the tempo at which the onsets repeat: roughly by an FFT, then exactly by folding.

use super::fold::{fold, index_of_max, mean};
use rustfft::{Fft, FftDirection, algorithm::Radix4, num_complex::Complex32};
use std::ops::Range;

const MS_PER_MINUTE: f64 = 60_000.0;

/// The tempos that are searched: a little more than an octave, so any tempo doubles or halves into
/// the range.
const SLOWEST_BPM: f64 = 90.0;
const FASTEST_BPM: f64 = 200.0;
/// The search goes this far past both ends, so that a song of exactly 90 or 200 peaks inside it.
const MARGIN_BPM: f64 = 0.5;

/// The multiples of a tempo that count for it: the beat, and its usual subdivisions.
const HARMONICS: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 6.0, 8.0];
/// The FFT is at least this many times as long as the onsets. Padding with zeros puts its bins
/// closer together.
const ZERO_PADDING: usize = 4;
/// Tempos tried for each bin of the FFT. From one to the next, the highest harmonic moves one bin.
const CANDIDATES_PER_BIN: f64 = 8.0;

/// The exact search tries this many tempos to either side of the rough one.
const REFINE_STEPS: usize = 40;
/// From one of those tempos to the next, the song's last beat moves by this much.
const REFINE_STEP_MS: f64 = 0.25;

/// The tempo at which a beat lasts `period_ms`.
pub fn bpm_of(period_ms: f64) -> f64 {
    MS_PER_MINUTE / period_ms
}

/// How many milliseconds a beat lasts.
pub fn period_ms(bpm: f64) -> f64 {
    MS_PER_MINUTE / bpm
}

/// The tempo of a song that has these onset strengths, one for each millisecond.
pub fn find_bpm(onsets: &[f32]) -> f64 {
    let tempos = SLOWEST_BPM - MARGIN_BPM..FASTEST_BPM + MARGIN_BPM;
    refine(onsets, rough_bpm(onsets, 1, tempos))
}

/// The same within a range. It takes an eighth of the memory, and so can do an hour's audio.
pub fn find_bpm_within(onsets: &[f32], tempos: Range<f64>) -> f64 {
    const STEP_MS: usize = 8;
    let coarse: Vec<f32> = onsets.chunks(STEP_MS).map(mean).collect();
    refine(onsets, rough_bpm(&coarse, STEP_MS, tempos))
}

/// Harmonic summation: the tempo whose [`HARMONICS`] are strongest in the onsets' spectrum. These
/// onsets are `step_ms` apart.
fn rough_bpm(onsets: &[f32], step_ms: usize, tempos: Range<f64>) -> f64 {
    let spectrum = spectrum(onsets);
    let bpm_per_bin = MS_PER_MINUTE / (spectrum.len() * step_ms) as f64;

    let step = bpm_per_bin / CANDIDATES_PER_BIN;
    let count = ((tempos.end - tempos.start) / step) as usize;
    let candidate = |index: usize| tempos.start + index as f64 * step;

    let mut scores = vec![0.0; count];
    for (index, score) in scores.iter_mut().enumerate() {
        for harmonic in HARMONICS {
            let bin = (candidate(index) * harmonic / bpm_per_bin).round() as usize;
            *score += spectrum[bin].norm();
        }
    }
    candidate(index_of_max(&scores))
}

/// One Fourier transform of the whole song's onsets.
fn spectrum(onsets: &[f32]) -> Vec<Complex32> {
    // The mean would make a large peak at 0 bpm, which leaks into the other bins.
    let mean = mean(onsets);
    let mut buffer: Vec<Complex32> = onsets.iter().map(|onset| (onset - mean).into()).collect();
    let size = (onsets.len() * ZERO_PADDING).next_power_of_two();
    buffer.resize(size, Complex32::ZERO);
    // rustfft's planner would add all its other algorithms to each game's build.
    Radix4::new(size, FftDirection::Forward).process(&mut buffer);
    buffer
}

/// The tempo near `bpm` at which the folded onsets are sharpest.
fn refine(onsets: &[f32], bpm: f64) -> f64 {
    let candidate = |index: usize| {
        let shift_ms = (index as f64 - REFINE_STEPS as f64) * REFINE_STEP_MS;
        bpm * (1.0 + shift_ms / onsets.len() as f64)
    };
    let scores: Vec<f32> = (0..=2 * REFINE_STEPS)
        .map(|index| sharpness(onsets, candidate(index)))
        .collect();
    candidate(index_of_max(&scores))
}

/// How much the onsets gather in a few bins when folded at `bpm`: `Σ (bin - mean)²`.
fn sharpness(onsets: &[f32], bpm: f64) -> f32 {
    let folded = fold(onsets, 0, period_ms(bpm));
    let mean = mean(&folded);
    folded.iter().map(|bin| (bin - mean).powi(2)).sum()
}
