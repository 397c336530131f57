//! Finding a short piece of sound in a long one, by normalised cross-correlation.
//!
//! For the piece `p`, and the part `r` of the reference that starts at some place:
//!
//! ```text
//! correlation = Σ p[i]·r[i] / √(Σ p[i]² · Σ r[i]²)
//! ```
//!
//! It is 1 for the same waveform at any volume, and near 0 for unrelated sounds. An FFT gives the
//! upper sum for all places at once: it is the inverse transform of `FFT(r) · conj(FFT(p))`.

use realfft::num_complex::Complex;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use std::sync::Arc;

/// The least correlation at which a piece counts as found. In our games, a piece of a song reaches
/// 0.96 or more in that song, and at most 0.88 in another song in the same key.
const MIN_CORRELATION: f64 = 0.93;
/// Only every fourth sample is compared, to save time. So a piece can be up to two samples off.
const DECIMATION: usize = 4;
/// The length of a moving average, which removes the high pitches (from about 2 kHz) that two
/// samples would put out of phase.
const SMOOTHING: usize = 16;
/// A part of the reference with less energy than this is silence, in which nothing is found.
const MIN_ENERGY: f64 = 1e-6;

/// A reference sound, prepared for looking up pieces of one length.
pub(super) struct Search {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    /// `FFT(r)`, of the whole reference.
    spectrum: Vec<Complex<f32>>,
    /// `Σ r[i]²`, for each place at which a piece can start.
    energies: Vec<f64>,
}

impl Search {
    pub fn new(reference: &[f32], piece_length: usize) -> Self {
        let reference = decimate(reference);
        let piece_length = (piece_length - SMOOTHING) / DECIMATION + 1;
        let fft_length = reference.len().max(piece_length).next_power_of_two();
        let mut planner = RealFftPlanner::new();
        let forward = planner.plan_fft_forward(fft_length);
        Self {
            spectrum: spectrum_of(&reference, &*forward),
            energies: sliding_energies(&reference, piece_length),
            inverse: planner.plan_fft_inverse(fft_length),
            forward,
        }
    }

    /// The samples of the reference at which `piece` starts, in rising order.
    pub fn places_of(&self, piece: &[f32]) -> Vec<usize> {
        let piece = decimate(piece);
        let piece_energy: f64 = piece.iter().map(|&sample| square(sample)).sum();
        let products = self.sums_of_products(&piece);

        let mut places = Vec::new();
        for (place, &energy) in self.energies.iter().enumerate() {
            let correlation = f64::from(products[place]) / (piece_energy * energy).sqrt();
            if energy > MIN_ENERGY && correlation >= MIN_CORRELATION {
                places.push(place * DECIMATION);
            }
        }
        places
    }

    /// `Σ p[i]·r[i]` for each place.
    fn sums_of_products(&self, piece: &[f32]) -> Vec<f32> {
        let mut spectrum = spectrum_of(piece, &*self.forward);
        // A transform and its inverse together multiply by the length.
        let scale = 1.0 / self.inverse.len() as f32;
        for (bin, reference_bin) in spectrum.iter_mut().zip(&self.spectrum) {
            *bin = reference_bin * bin.conj() * scale;
        }
        let mut sums = self.inverse.make_output_vec();
        self.inverse.process(&mut spectrum, &mut sums).unwrap();
        sums
    }
}

/// Smooths `samples`, and keeps one in every [`DECIMATION`].
fn decimate(samples: &[f32]) -> Vec<f32> {
    let mean = |window: &[f32]| window.iter().sum::<f32>() / SMOOTHING as f32;
    let windows = samples.windows(SMOOTHING).step_by(DECIMATION);
    windows.map(mean).collect()
}

/// The FFT of `samples`, which are padded with silence to its length.
fn spectrum_of(samples: &[f32], fft: &dyn RealToComplex<f32>) -> Vec<Complex<f32>> {
    let mut padded = fft.make_input_vec();
    padded[..samples.len()].copy_from_slice(samples);
    let mut spectrum = fft.make_output_vec();
    fft.process(&mut padded, &mut spectrum).unwrap();
    spectrum
}

/// The sum of squares of every run of `length` samples.
fn sliding_energies(samples: &[f32], length: usize) -> Vec<f64> {
    let mut energies = Vec::new();
    let mut energy = 0.0;
    for (index, &sample) in samples.iter().enumerate() {
        energy += square(sample);
        if let Some(first) = (index + 1).checked_sub(length) {
            energies.push(energy);
            energy -= square(samples[first]);
        }
    }
    energies
}

fn square(sample: f32) -> f64 {
    f64::from(sample).powi(2)
}
