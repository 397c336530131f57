//! Epoch folding: cutting the onsets into pieces one beat long, and adding the pieces up.
//!
//! The result has one *bin* for each millisecond of the beat. At the right tempo, every beat's
//! onset lands in the same bin and makes a sharp peak. At a wrong tempo, they are smeared out.

/// Adds up `onsets` by their place in a beat of `period` milliseconds. The first of them lies
/// `start_ms` into the song.
pub fn fold(onsets: &[f32], start_ms: usize, period: f64) -> Vec<f32> {
    let bins = period.ceil() as usize;
    let mut folded = vec![0.0; bins];
    let mut place = start_ms as f64 % period;
    for &onset in onsets {
        // The period is no whole number, so an onset lies between two bins. Each gets a share.
        let bin = place as usize;
        let next_bin = if bin + 1 == bins { 0 } else { bin + 1 };
        let fraction = place.fract() as f32;
        folded[bin] += onset * (1.0 - fraction);
        folded[next_bin] += onset * fraction;

        // Step on by one millisecond. This is faster than `%` for every onset.
        if place + 1.0 >= period {
            place += 1.0 - period;
        } else {
            place += 1.0;
        }
    }
    folded
}

/// The values of the bins within `radius` of `bin`, wrapping around the ends.
pub fn around(folded: &[f32], bin: usize, radius: usize) -> impl Iterator<Item = f32> {
    let bins = folded.len();
    let first = bin + bins - radius;
    (first..=first + 2 * radius).map(move |index| folded[index % bins])
}

/// The index of the largest value. Of equal values, the last wins.
pub fn index_of_max(values: &[f32]) -> usize {
    (0..values.len())
        .max_by(|&a, &b| values[a].total_cmp(&values[b]))
        .unwrap_or(0)
}

pub fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}
