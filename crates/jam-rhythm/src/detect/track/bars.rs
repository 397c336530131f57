//! Finding the *downbeats*, on which bars begin. Chords change there, and the bass is strong.

use super::evidence::{Evidence, peak_near};
use super::mean;

/// Music is more often in four than in three, and often starts with a downbeat.
const COST_OF_THREE: f32 = 0.6;
const BONUS_OF_START: f32 = 1.2;
/// The first beat with this much flux is where the music starts.
const AUDIBLE: f32 = 1.0;
/// Brings a change of harmony to about the size of an onset.
const HARMONY_SCALE: f32 = 30.0;
/// Keeps a cue that hardly varies from being scaled up.
const MIN_DEVIATION: f32 = 0.25;

pub struct Bars {
    pub beats_per_bar: usize,
    /// The index of the first downbeat.
    pub first: usize,
}

/// `beats` are hops.
pub fn find(evidence: &Evidence, beats: &[usize], period: f32) -> Bars {
    let cues: [(f32, &dyn Fn(usize) -> f32); 5] = [
        (1.2, &|hop| {
            HARMONY_SCALE * evidence.harmony_change(hop, period)
        }),
        (0.7, &|hop| peak_near(&evidence.middle_flux, hop)),
        (0.5, &|hop| peak_near(&evidence.bass_rise, hop)),
        // A snare drum is sudden in both of these, and marks the beats between.
        (-0.7, &|hop| peak_near(&evidence.treble_flux, hop)),
        (-0.8, &|hop| peak_near(&evidence.bass_flux, hop)),
    ];
    let mut accents = vec![0.0; beats.len()];
    for (weight, cue) in cues {
        let values: Vec<f32> = beats.iter().map(|&hop| cue(hop)).collect();
        for (accent, value) in accents.iter_mut().zip(standardised(&values)) {
            *accent += weight * value;
        }
    }
    let is_audible = |&hop: &usize| peak_near(&evidence.flux, hop) > AUDIBLE;
    let start = beats.iter().position(is_audible).unwrap_or(0);

    let score = |bars: &Bars| {
        let downbeats = accents.iter().skip(bars.first).step_by(bars.beats_per_bar);
        let mut score = mean(&downbeats.copied().collect::<Vec<_>>());
        if bars.beats_per_bar == 3 {
            score -= COST_OF_THREE;
        }
        if start % bars.beats_per_bar == bars.first {
            score += BONUS_OF_START;
        }
        score
    };
    let mut best = Bars {
        beats_per_bar: 4,
        first: 0,
    };
    for beats_per_bar in [4, 3] {
        for first in 0..beats_per_bar.min(beats.len() - 1) {
            let bars = Bars {
                beats_per_bar,
                first,
            };
            if score(&bars) > score(&best) {
                best = bars;
            }
        }
    }
    best
}

/// Each value's distance from the mean, in standard deviations.
fn standardised(values: &[f32]) -> Vec<f32> {
    let centre = mean(values);
    let squares: Vec<f32> = values
        .iter()
        .map(|value| (value - centre).powi(2))
        .collect();
    let deviation = mean(&squares).sqrt().max(MIN_DEVIATION);
    values
        .iter()
        .map(|value| (value - centre) / deviation)
        .collect()
}
