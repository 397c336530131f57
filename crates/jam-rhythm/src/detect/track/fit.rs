//! From beats that drift to the fewest changes of tempo that fit them. All times are in ms.

use super::super::fold::index_of_max;
use super::super::phase::ONSET_LEAD_MS;
use super::MS_PER_HOP;

/// A beat's time is smoothed with those of this many to each side.
const SMOOTHING: usize = 3;
/// That moves it by this many hops at most.
const MAX_SMOOTHING: f64 = 1.2;
/// The tracker's beats all lie within this of their attacks.
const MAX_BIAS: i32 = 20;
/// A beat of the fitted map lies within this of the smoothed one.
const TOLERANCE: f64 = 9.0;

/// The times of `beats`, which are hops, to the ms. `onsets` has a value for each ms.
pub fn exact_times(beats: &[usize], onsets: &[f32]) -> Vec<f64> {
    // Weights that fall off evenly to both sides leave a steady tempo as it is.
    let smoothed = |index: usize| {
        let radius = SMOOTHING.min(index).min(beats.len() - 1 - index);
        let weight = |other: usize| (radius + 1 - other.abs_diff(index)) as f64;
        let around = index - radius..=index + radius;
        let sum: f64 = around
            .map(|other| weight(other) * beats[other] as f64)
            .sum();
        // A sudden change of tempo must not be rounded off.
        let hop = beats[index] as f64;
        (sum / weight(index).powi(2)).clamp(hop - MAX_SMOOTHING, hop + MAX_SMOOTHING) * MS_PER_HOP
    };
    let times: Vec<f64> = (0..beats.len()).map(smoothed).collect();

    let strength = |bias: i32| {
        let centres = times.iter().map(|&time| time as i32 + bias);
        let moments = centres.flat_map(|ms| ms - 4..=ms + 4);
        moments
            .filter_map(|ms| onsets.get(usize::try_from(ms).ok()?))
            .sum()
    };
    let strengths: Vec<f32> = (-MAX_BIAS..=MAX_BIAS).map(strength).collect();
    let bias = index_of_max(&strengths) as f64 - f64::from(MAX_BIAS) + ONSET_LEAD_MS;
    times.iter().map(|time| (time + bias).max(0.0)).collect()
}

/// The fewest beats at which to bend a line, so that it passes near all `times`. They include the
/// first and the last.
///
/// From each beat, the slopes that stay near all beats so far make a cone that narrows. A later beat
/// can be the next bend if it lies inside. That makes a graph, whose shortest path is wanted.
pub fn bends(times: &[f64]) -> Vec<usize> {
    // For each beat, the fewest lines that lead to it, and the bend before it.
    let mut fewest = vec![usize::MAX; times.len()];
    let mut previous = vec![0; times.len()];
    fewest[0] = 0;
    for from in 0..times.len() {
        let mut cone = f64::MIN..=f64::MAX;
        for to in from + 1..times.len() {
            let beats = (to - from) as f64;
            let slope = (times[to] - times[from]) / beats;
            if cone.contains(&slope) && fewest[from] + 1 < fewest[to] {
                fewest[to] = fewest[from] + 1;
                previous[to] = from;
            }
            let slack = TOLERANCE / beats;
            cone = cone.start().max(slope - slack)..=cone.end().min(slope + slack);
            if cone.is_empty() {
                break;
            }
        }
    }
    let back = |&beat: &usize| (beat > 0).then(|| previous[beat]);
    let mut bends: Vec<usize> = std::iter::successors(Some(times.len() - 1), back).collect();
    bends.reverse();
    bends
}
