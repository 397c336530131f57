//! Onset strength: how sharply the sound gets louder at each millisecond.
//!
//! In one band it is the squared rise in log energy, with falls counted as 0:
//!
//! ```text
//! max(0, ln((energy after + floor) / (energy before + floor)))²
//! ```
//!
//! The strengths of the middle band and the treble are added. The bass is left out, because one of
//! its waves is longer than the few milliseconds that are compared.

use super::bands::{Band, BandEnergy};

/// The mean energy of this many milliseconds after a moment is compared with that of
/// [`BEFORE_MS`] before it.
const AFTER_MS: usize = 4;
const BEFORE_MS: usize = 10;

/// The floor's share of the band's own mean energy. It keeps a faint sound in a quiet passage from
/// looking like a huge rise.
const FLOOR_OF_BAND: f32 = 0.01;
/// The floor's share of all bands' mean energy, for a band that is nearly empty.
const FLOOR_OF_TOTAL: f32 = 1e-5;
/// Keeps silence from dividing by zero.
const MIN_FLOOR: f32 = 1e-9;

/// The onset strength of every millisecond.
pub fn strengths(energy: &BandEnergy) -> Vec<f32> {
    let bass_mean = energy.mean(Band::Bass);
    let middle_mean = energy.mean(Band::Middle);
    let treble_mean = energy.mean(Band::Treble);
    let total_mean = bass_mean + middle_mean + treble_mean;
    let middle_floor = floor(middle_mean, total_mean);
    let treble_floor = floor(treble_mean, total_mean);

    let mut strengths = Vec::with_capacity(energy.length_ms());
    for ms in 0..energy.length_ms() {
        let middle = strength(energy, Band::Middle, middle_floor, ms);
        let treble = strength(energy, Band::Treble, treble_floor, ms);
        strengths.push(middle + treble);
    }
    strengths
}

/// The energy below which a band's changes hardly count.
fn floor(band_mean: f32, total_mean: f32) -> f32 {
    FLOOR_OF_BAND * band_mean + FLOOR_OF_TOTAL * total_mean + MIN_FLOOR
}

/// One band's onset strength at millisecond `ms`.
fn strength(energy: &BandEnergy, band: Band, floor: f32, ms: usize) -> f32 {
    let after = energy.sum(band, ms..ms + AFTER_MS) / AFTER_MS as f32;
    let before = energy.sum(band, ms.saturating_sub(BEFORE_MS)..ms) / BEFORE_MS as f32;
    let rise = ((after + floor) / (before + floor)).ln();
    rise.max(0.0).powi(2)
}
