//! Onset detection: finding the *attacks* in a layer, such as drum hits and plucked notes.
//!
//! An attack is a sudden rise in the energy of the treble.
//!
//! 1. A pre-emphasis filter, `y[n] = x[n] - 0.95 x[n - 1]`, turns the bass down. Attacks are
//!    sharpest in the treble, and held notes are loudest in the bass.
//! 2. The energy, `y²` of both channels, is summed over short *cells* of frames.
//! 3. Each cell gets a strength, `after - 2.5 × before`. Here `after` is the mean energy of the
//!    4 ms from that cell on, and `before` is that of the 32 ms up to it.
//! 4. Each local maximum of the strength that is above zero is an attack.

use crate::{Frame, Layer};
use std::ops::Range;

/// The share of the previous sample that the filter takes off. Nearer to 1 removes more bass.
const PRE_EMPHASIS: f32 = 0.95;
/// The frames in a cell: 0.67 ms. This is how exactly an attack is placed.
const CELL_LENGTH: usize = 32;
/// The cells that make up `after`: few, so that a short hit fills them.
const CELLS_AFTER: usize = 6;
/// The cells that make up `before`: many, so that the cycles of a low note average out.
const CELLS_BEFORE: usize = 48;
/// The factor by which the energy must rise.
const MIN_RISE: f32 = 2.5;
/// A rise of less energy than this is noise in a silence.
const NOISE_FLOOR: f32 = 1e-7;
/// The cells that are measured on each side of the range that is searched. They give the cells at
/// its edges neighbours to compare with, so the result does not depend on how a layer is split.
const MARGIN: usize = 2 * CELLS_BEFORE;

#[derive(Clone, Copy, Debug)]
pub(super) struct Attack {
    /// Where it starts.
    pub frame: i64,
    /// An energy, so it grows with the square of the volume.
    pub strength: f32,
}

impl Attack {
    /// Places and weighs it as it is heard in a song. It was found in audio that begins at frame
    /// `start` of `stem`'s file.
    pub fn as_heard(self, stem: &Layer, start: i64) -> Self {
        Self {
            frame: start + self.frame - stem.shift,
            strength: self.strength * stem.volume.powi(2),
        }
    }
}

/// The part of a file of `length` frames in which [`find`] gives the same for `range` as in the whole.
pub(super) fn audio_for(range: &Range<usize>, length: usize) -> Range<usize> {
    let first_cell = (range.start / CELL_LENGTH).saturating_sub(MARGIN + 1);
    first_cell * CELL_LENGTH..length.min(range.end + MARGIN * CELL_LENGTH)
}

/// The attacks that start in `range` of `audio`, in order.
pub(super) fn find(audio: &[Frame], range: Range<usize>) -> Vec<Attack> {
    let first_cell = (range.start / CELL_LENGTH) as i64 - MARGIN as i64;
    let end_cell = (range.end / CELL_LENGTH + MARGIN) as i64;
    // In both lists, index 0 is `first_cell`.
    let energies: Vec<f32> = (first_cell..end_cell)
        .map(|cell| cell_energy(audio, cell))
        .collect();
    let strengths = strengths(&energies);

    let wanted_frames = range.start as i64..range.end as i64;
    let mut attacks = Vec::new();
    // An attack can start a few cells after its peak.
    for index in MARGIN - CELLS_AFTER..energies.len() - 2 * CELLS_AFTER {
        if !is_peak(&strengths, index) {
            continue;
        }
        let start = index + first_loud_cell(&energies[index..index + CELLS_AFTER]);
        let frame = (first_cell + start as i64) * CELL_LENGTH as i64;
        if wanted_frames.contains(&frame) {
            let strength = strengths[index];
            attacks.push(Attack { frame, strength });
        }
    }
    attacks
}

/// The energy of one cell after the filter. Cells outside the audio are silent, so that an attack
/// on its very first frame is found.
fn cell_energy(audio: &[Frame], cell: i64) -> f32 {
    if cell < 0 {
        return 0.0;
    }
    let start = (cell as usize * CELL_LENGTH).min(audio.len());
    let end = (start + CELL_LENGTH).min(audio.len());
    let mut energy = 0.0;
    // The filter needs the frame before the cell too.
    for [previous, current] in audio[start.saturating_sub(1)..end].array_windows() {
        let left = current[0] - PRE_EMPHASIS * previous[0];
        let right = current[1] - PRE_EMPHASIS * previous[1];
        energy += left.powi(2) + right.powi(2);
    }
    energy
}

/// The strength of each cell. It is 0 where the energy does not rise enough, and at the two ends,
/// where there are too few cells to compare.
fn strengths(energies: &[f32]) -> Vec<f32> {
    let mut strengths = vec![0.0; energies.len()];
    for index in CELLS_BEFORE..energies.len() - CELLS_AFTER {
        let after = mean(&energies[index..index + CELLS_AFTER]);
        let before = mean(&energies[index - CELLS_BEFORE..index]);
        if after > MIN_RISE * before + NOISE_FLOOR {
            strengths[index] = after - MIN_RISE * before;
        }
    }
    strengths
}

/// Whether the energy rises at `index`, and nowhere nearby more strongly.
fn is_peak(strengths: &[f32], index: usize) -> bool {
    let strength = strengths[index];
    let nearby = &strengths[index - CELLS_AFTER..index + CELLS_AFTER];
    strength > 0.0 && nearby.iter().all(|&other| other <= strength)
}

/// The first of these cells that has at least half of their mean energy.
///
/// A click that is shorter than `after` gives the same strength to several cells in front of it.
/// This finds where it really starts.
fn first_loud_cell(energies: &[f32]) -> usize {
    let threshold = 0.5 * mean(energies);
    energies
        .iter()
        .position(|&energy| energy >= threshold)
        .unwrap_or(0)
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}
