//! Measuring how the spectrum changes: what rises in each 10 ms, and which notes sound.

use rustfft::{Fft, FftDirection, algorithm::Radix4, num_complex::Complex32};
use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

/// The samples in a window, for both kinds of spectrum.
const WINDOW: usize = 1024;
/// The samples from one window to the next: 10 ms.
const HOP: usize = 480;
/// Where each band starts, in bins of 47 Hz. From 330 Hz on, each is about a fifth wider than the last.
const BAND_EDGES: [usize; 28] = [
    1, 2, 3, 4, 5, 6, 7, 9, 11, 13, 15, 18, 22, 27, 32, 38, 46, 55, 66, 79, 95, 114, 137, 164, 197,
    236, 283, 340,
];
const BANDS: usize = BAND_EDGES.len() - 1;
/// The bands below 210 Hz, and those from there to 2.6 kHz.
const BASS: Range<usize> = 0..4;
const MIDDLE: Range<usize> = 4..17;
/// The level follows the music over this many hops.
const LEVEL_HOPS: usize = 300;
/// A band that is quieter than this share of the level hardly counts in the flux.
const FLOOR_OF_LEVEL: f32 = 0.1;
const SILENT: f32 = 1e-4;

/// Notes are measured at an eighth of the sample rate, which makes a window 170 ms long.
const DECIMATION: usize = 8;
const NOTES_HZ_PER_BIN: f32 = 6000.0 / WINDOW as f32;
/// The bins from 60 to 1,750 Hz.
const NOTE_BINS: Range<usize> = 10..300;
pub const HOPS_PER_CHROMA: usize = 5;

/// What has got louder since the hop before.
///
/// *Flux* adds up each band's rise in log amplitude, so it notices a quiet sound too. A *rise* adds
/// up plain amplitudes, so it is large only for a loud one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Change {
    pub bass_flux: f32,
    pub middle_flux: f32,
    pub treble_flux: f32,
    pub bass_rise: f32,
    pub middle_rise: f32,
}

/// How strong each of the twelve notes is, whatever its octave.
pub type Chroma = [f32; 12];

#[derive(Clone, Debug)]
pub struct Spectra {
    pub changes: Vec<Change>,
    pub chromas: Vec<Chroma>,
    full_rate: Windows,
    low_rate: Windows,
    /// The samples that wait to become one at the low rate.
    undecimated: Vec<f32>,
    previous_bands: [f32; BANDS],
    level: f32,
}

impl Default for Spectra {
    fn default() -> Self {
        Self {
            changes: Vec::new(),
            chromas: Vec::new(),
            full_rate: Windows::new(HOP),
            low_rate: Windows::new(HOPS_PER_CHROMA * HOP / DECIMATION),
            undecimated: Vec::new(),
            previous_bands: [0.0; BANDS],
            level: 0.0,
        }
    }
}

impl Spectra {
    /// Takes the next stereo frames.
    pub fn feed(&mut self, frames: &[[f32; 2]]) {
        for &[left, right] in frames {
            let sample = 0.5 * (left + right);
            if let Some(bands) = self.full_rate.push(sample).map(bands_of) {
                self.add_change(bands);
            }
            self.undecimated.push(sample);
            if self.undecimated.len() == DECIMATION {
                let mean = self.undecimated.drain(..).sum::<f32>() / DECIMATION as f32;
                self.chromas.extend(self.low_rate.push(mean).map(chroma_of));
            }
        }
    }

    fn add_change(&mut self, bands: [f32; BANDS]) {
        let mean = bands.iter().sum::<f32>() / BANDS as f32;
        self.level += (mean - self.level) / (self.changes.len() + 1).min(LEVEL_HOPS) as f32;
        let floor = FLOOR_OF_LEVEL * self.level + SILENT;

        let mut change = Change::default();
        for (band, (&now, &before)) in bands.iter().zip(&self.previous_bands).enumerate() {
            if now <= before {
                continue;
            }
            let flux = ((now + floor) / (before + floor)).ln();
            let rise = (now - before) / (self.level + SILENT);
            if BASS.contains(&band) {
                change.bass_flux += flux;
                change.bass_rise += rise;
            } else if MIDDLE.contains(&band) {
                change.middle_flux += flux;
                change.middle_rise += rise;
            } else {
                change.treble_flux += flux;
            }
        }
        self.changes.push(change);
        self.previous_bands = bands;
    }
}

/// The amplitude in each band.
fn bands_of(spectrum: &[Complex32]) -> [f32; BANDS] {
    std::array::from_fn(|band| {
        let bins = &spectrum[BAND_EDGES[band]..BAND_EDGES[band + 1]];
        bins.iter().map(Complex32::norm_sqr).sum::<f32>().sqrt()
    })
}

fn chroma_of(spectrum: &[Complex32]) -> Chroma {
    let mut chroma = [0.0; 12];
    for bin in NOTE_BINS {
        let semitones = 12.0 * (bin as f32 * NOTES_HZ_PER_BIN / 440.0).log2();
        chroma[(semitones.round() as i32).rem_euclid(12) as usize] +=
            spectrum[bin].norm_sqr().sqrt();
    }
    chroma
}

/// Cuts a signal into overlapping windows, and transforms each. The first is centred on its start.
#[derive(Clone)]
struct Windows {
    hop: usize,
    samples: Vec<f32>,
    hann: Vec<f32>,
    fft: Arc<Radix4<f32>>,
    spectrum: Vec<Complex32>,
}

impl Windows {
    fn new(hop: usize) -> Self {
        let hann = |index: usize| 0.5 - 0.5 * (TAU * index as f32 / WINDOW as f32).cos();
        Self {
            hop,
            samples: vec![0.0; WINDOW / 2],
            hann: (0..WINDOW).map(hann).collect(),
            fft: Arc::new(Radix4::new(WINDOW, FftDirection::Forward)),
            spectrum: Vec::new(),
        }
    }

    /// Takes a sample. If that completes a window, returns its spectrum.
    fn push(&mut self, sample: f32) -> Option<&[Complex32]> {
        self.samples.push(sample);
        if self.samples.len() < WINDOW {
            return None;
        }
        let weighted = self.samples.iter().zip(&self.hann);
        self.spectrum.clear();
        self.spectrum
            .extend(weighted.map(|(sample, weight)| Complex32::from(sample * weight)));
        self.fft.process(&mut self.spectrum);
        self.samples.drain(..self.hop);
        Some(&self.spectrum)
    }
}

impl std::fmt::Debug for Windows {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Windows(every {})", self.hop)
    }
}
