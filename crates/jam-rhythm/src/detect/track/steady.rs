//! Telling whether a song keeps one tempo, and finding that exactly.
//!
//! The one tempo that fits best is laid over the tracked beats. The song is steady unless those that
//! are off that grid have clearly more onsets than the grid has there.

use super::super::fold::{fold, index_of_max};
use super::super::{phase::ONSET_LEAD_MS, tempo};
use super::MS_PER_HOP;
use super::evidence::peak_near;

/// The exact tempo lies within this share of the tracked one.
const TEMPO_REACH: f64 = 0.03;
/// A tracked beat that is this near the grid, or its off-beats, is on it. In ms.
const ON_GRID: f64 = 25.0;
/// The share of the onsets that a steady grid may miss.
const MAX_MISSED: f32 = 0.06;

/// The time of each beat in ms, if the song is steady. `onsets` has a value for each ms, `flux` one
/// for each hop, and `beats` are hops.
pub fn grid(onsets: &[f32], flux: &[f32], beats: &[usize]) -> Option<Vec<f64>> {
    let times: Vec<f64> = beats.iter().map(|&hop| hop as f64 * MS_PER_HOP).collect();
    let tracked_bpm = tempo::bpm_of(usual_period(&times));
    let reach = tracked_bpm * TEMPO_REACH;
    let period = tempo::period_ms(tempo::find_bpm_within(
        onsets,
        tracked_bpm - reach..tracked_bpm + reach,
    ));
    let phase = commonest_phase(&times, period);

    let strength = |time: f64| {
        let at = |time: f64| peak_near(flux, (time / MS_PER_HOP).round() as usize);
        at(time) + at(time + period / 2.0)
    };
    let mut total = 0.0;
    let mut missed = 0.0;
    for &time in &times {
        let error = distance(time, phase, period / 2.0);
        total += strength(time);
        if error.abs() > ON_GRID {
            missed += strength(time) - strength(time - error);
        }
    }
    if missed > MAX_MISSED * total {
        return None;
    }

    let folded = fold(onsets, 0, period);
    let bins = (phase - ON_GRID) as i64..(phase + ON_GRID) as i64;
    let near = bins
        .clone()
        .map(|ms| folded[(ms as f64).rem_euclid(period) as usize]);
    let attack = bins.start as f64 + index_of_max(&near.collect::<Vec<_>>()) as f64 + ONSET_LEAD_MS;
    let first = super::super::first_beat(attack.rem_euclid(period), period);
    let all = (0..).map(|beat| first + f64::from(beat) * period);
    Some(all.take_while(|&time| time < onsets.len() as f64).collect())
}

/// The median length of a beat, measured over eight.
fn usual_period(times: &[f64]) -> f64 {
    let count = (times.len() - 1).min(8);
    let runs = times.windows(count + 1);
    let mut lengths: Vec<f64> = runs.map(|run| run[count] - run[0]).collect();
    lengths.sort_by(f64::total_cmp);
    lengths[lengths.len() / 2] / count as f64
}

/// The ms of the period around which most of the `times` gather.
fn commonest_phase(times: &[f64], period: f64) -> f64 {
    let votes_for = |phase: usize| {
        let errors = times
            .iter()
            .map(|&time| distance(time, phase as f64, period));
        errors
            .map(|error| (ON_GRID - error.abs()).max(0.0) as f32)
            .sum()
    };
    index_of_max(&(0..period as usize).map(votes_for).collect::<Vec<f32>>()) as f64
}

/// How far `time` lies after the nearest point of a grid.
fn distance(time: f64, phase: f64, step: f64) -> f64 {
    let after = time - phase;
    after - (after / step).round() * step
}
