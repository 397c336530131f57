//! Finds where in its period the beat lies, and checks that it stays there.
//!
//! The folded onsets have a peak at the beat, but also at off-beats, and a hi-hat on the off-beat
//! often has the sharpest attack of all. So the beat is not the highest peak. It is the peak at
//! which the sound gains most loudness, above all in the bass.

use super::bands::{Band, BandEnergy};
use super::fold::{around, fold, index_of_max, mean};

/// A peak rises above the mean by at least this share of what the highest one does.
const MIN_PEAK_HEIGHT: f32 = 0.08;
/// A peak has no higher bin within this distance.
const PEAK_RADIUS_MS: usize = 20;

/// The loudness of this long after an attack is compared with as long before it.
const ACCENT_MS: usize = 50;
/// How much each band counts in an accent. Kick drums and bass notes mark the beat best.
const BASS_WEIGHT: f32 = 1.5;
const TREBLE_WEIGHT: f32 = 0.5;
/// Onset strength looks a few milliseconds ahead, so it peaks about this long before the attack.
pub const ONSET_LEAD_MS: f64 = 1.0;

/// The song is cut into this many parts to see whether the beat stays in its place.
const STEADINESS_PARTS: usize = 3;
/// A part's attack may lie this far from that of the whole song.
const STEADINESS_RADIUS_MS: usize = 4;
/// A clear attack is more than this many times the part's mean.
const CLEAR_OVER_MEAN: f32 = 4.0;
/// A clear attack is also more than this share of the part's own highest peak.
const CLEAR_OF_HIGHEST: f32 = 0.4;

/// How many milliseconds into its `period` the beat lies. `folded` is the onsets, folded at that
/// period.
pub fn find_beat(energy: &BandEnergy, folded: &[f32], period: f64) -> f64 {
    let peaks = peaks(folded);
    let accents: Vec<f32> = peaks
        .iter()
        .map(|&bin| total_accent(energy, bin, period))
        .collect();
    let beat_bin = peaks.get(index_of_max(&accents)).copied().unwrap_or(0);
    (beat_bin as f64 + ONSET_LEAD_MS) % period
}

/// The bins in which attacks gather.
fn peaks(folded: &[f32]) -> Vec<usize> {
    let mean = mean(folded);
    let highest = folded[index_of_max(folded)];
    let min_height = MIN_PEAK_HEIGHT * (highest - mean);

    let mut peaks = Vec::new();
    for (bin, &value) in folded.iter().enumerate() {
        let is_high = value - mean >= min_height;
        if is_high && around(folded, bin, PEAK_RADIUS_MS).all(|nearby| nearby <= value) {
            peaks.push(bin);
        }
    }
    peaks
}

/// The sum of the accents at millisecond `bin` of every period in the song.
fn total_accent(energy: &BandEnergy, bin: usize, period: f64) -> f32 {
    (0..)
        .map(|beat| (bin as f64 + f64::from(beat) * period) as usize)
        .take_while(|&ms| ms < energy.length_ms())
        .map(|ms| accent(energy, ms))
        .sum()
}

/// How much louder the sound gets at millisecond `ms`, as a weighted sum over the bands.
fn accent(energy: &BandEnergy, ms: usize) -> f32 {
    let bass = amplitude_rise(energy, Band::Bass, ms);
    let middle = amplitude_rise(energy, Band::Middle, ms);
    let treble = amplitude_rise(energy, Band::Treble, ms);
    BASS_WEIGHT * bass + middle + TREBLE_WEIGHT * treble
}

/// A band's amplitude after `ms`, minus that before. Amplitude is the square root of energy.
fn amplitude_rise(energy: &BandEnergy, band: Band, ms: usize) -> f32 {
    let after = energy.sum(band, ms..ms + ACCENT_MS);
    let before = energy.sum(band, ms.saturating_sub(ACCENT_MS)..ms);
    after.sqrt() - before.sqrt()
}

/// Whether each part of the song, folded on its own, has a clear attack where the whole song has
/// its strongest. `folded_song` is all of `onsets`, folded at `period`.
pub fn is_steady(onsets: &[f32], folded_song: &[f32], period: f64) -> bool {
    let strongest_bin = index_of_max(folded_song);
    let part_ms = onsets.len().div_ceil(STEADINESS_PARTS);
    onsets.chunks(part_ms).enumerate().all(|(index, part)| {
        let folded_part = fold(part, index * part_ms, period);
        has_clear_attack(&folded_part, strongest_bin)
    })
}

/// Whether `folded` has a clear attack at `bin` or close to it.
fn has_clear_attack(folded: &[f32], bin: usize) -> bool {
    let attack = around(folded, bin, STEADINESS_RADIUS_MS).fold(0.0, f32::max);
    let highest = folded[index_of_max(folded)];
    attack > CLEAR_OVER_MEAN * mean(folded) && attack > CLEAR_OF_HIGHEST * highest
}
