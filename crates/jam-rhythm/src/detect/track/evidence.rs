//! Curves that say where a beat may be. Each has one value for each hop of 10 ms.

use super::spectra::{Change, Chroma, HOPS_PER_CHROMA, Spectra};

/// An onset must stand out from the mean of this many hops to each side.
const NEARBY: usize = 10;
/// It is measured against the loudness of this many to each side, so that a quiet passage counts too.
const PASSAGE: usize = 150;
/// How much of the whole song's loudness is added to a passage's, so that a silence stays faint.
const FLOOR_OF_SONG: f32 = 0.2;
/// A change of harmony is measured against those of this many hops to each side, and is capped.
const HARMONY_PASSAGE: usize = 200;
const MAX_HARMONY_CHANGE: f32 = 3.0;

/// Each kind of onset, scaled so that a typical one is about 2 or 3.
pub struct Evidence<'a> {
    /// Of all bands together.
    pub flux: Vec<f32>,
    pub bass_flux: Vec<f32>,
    pub middle_flux: Vec<f32>,
    pub treble_flux: Vec<f32>,
    pub bass_rise: Vec<f32>,
    pub middle_rise: Vec<f32>,
    chromas: &'a [Chroma],
}

/// The two things that make a hop like a beat. Their sum is its score.
pub struct Beatness {
    pub accents: Vec<f32>,
    pub harmony: Vec<f32>,
}

impl<'a> Evidence<'a> {
    pub fn new(spectra: &'a Spectra) -> Self {
        let curve = |part: fn(&Change) -> f32| {
            let values: Vec<f32> = spectra.changes.iter().map(part).collect();
            onsets(&values)
        };
        Self {
            flux: curve(|change| change.bass_flux + change.middle_flux + change.treble_flux),
            bass_flux: curve(|change| change.bass_flux),
            middle_flux: curve(|change| change.middle_flux),
            treble_flux: curve(|change| change.treble_flux),
            bass_rise: curve(|change| change.bass_rise),
            middle_rise: curve(|change| change.middle_rise),
            chromas: &spectra.chromas,
        }
    }

    /// How much each hop is like a beat, and not merely like a note.
    ///
    /// A hi-hat on the off-beat is often the sharpest onset of all. But beats have the loud bass, and
    /// the changes of chord. The square root keeps one strong accent from outweighing many plain beats.
    pub fn beatness(&self, period: f32) -> Beatness {
        let hops = 0..self.flux.len();
        let changes: Vec<f32> = hops.map(|hop| self.harmony_change(hop, period)).collect();
        let usual_changes = moving_mean(&changes, HARMONY_PASSAGE);

        let mut accents = Vec::new();
        let mut harmony = Vec::new();
        for (hop, change) in changes.iter().enumerate() {
            let onset = self.middle_flux[hop] + self.treble_flux[hop] + 1.2 * self.bass_rise[hop]
                - 0.3 * (self.middle_rise[hop] + self.bass_flux[hop]);
            let change = (change / (usual_changes[hop] + 1e-4)).min(MAX_HARMONY_CHANGE);
            accents.push(onset.max(0.0).sqrt() * (1.0 + 0.3 * change));
            harmony.push(0.5 * change);
        }
        let accents = blurred(&accents);
        Beatness { accents, harmony }
    }

    /// How far the notes of the `length` hops after `hop` differ from those before: 1 less the cosine
    /// of the angle between the two sums.
    pub fn harmony_change(&self, hop: usize, length: f32) -> f32 {
        let index =
            |hop: f32| ((hop / HOPS_PER_CHROMA as f32) as usize + 1).min(self.chromas.len());
        let at = hop as f32;
        let before = sum_of(&self.chromas[index(at - length).min(index(at))..index(at)]);
        let after = sum_of(&self.chromas[index(at)..index(at + length)]);
        let dot = |a: &Chroma, b: &Chroma| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let lengths = dot(&before, &before).sqrt() * dot(&after, &after).sqrt();
        if lengths > 0.0 {
            1.0 - dot(&before, &after) / lengths
        } else {
            0.0
        }
    }
}

fn sum_of(chromas: &[Chroma]) -> Chroma {
    std::array::from_fn(|note| chromas.iter().map(|chroma| chroma[note]).sum())
}

/// What stands out in `values`, in units of its root mean square in that passage.
fn onsets(values: &[f32]) -> Vec<f32> {
    let means = moving_mean(values, NEARBY);
    let peaks = values.iter().zip(means);
    let peaks: Vec<f32> = peaks.map(|(value, mean)| (value - mean).max(0.0)).collect();
    let squares: Vec<f32> = peaks.iter().map(|peak| peak * peak).collect();
    let floor = FLOOR_OF_SONG * super::mean(&squares).sqrt() + 1e-9;
    let scaled = peaks.iter().zip(moving_mean(&squares, PASSAGE));
    scaled
        .map(|(peak, power)| peak / (power.sqrt() + floor))
        .collect()
}

/// The mean of the values within `radius` of each, by running sums.
fn moving_mean(values: &[f32], radius: usize) -> Vec<f32> {
    let mut sums = vec![0.0];
    for &value in values {
        sums.push(sums[sums.len() - 1] + f64::from(value));
    }
    let mean_around = |index: usize| {
        let start = index.saturating_sub(radius);
        let end = (index + radius + 1).min(values.len());
        ((sums[end] - sums[start]) / (end - start) as f64).max(0.0) as f32
    };
    (0..values.len()).map(mean_around).collect()
}

/// Spreads each value onto its neighbours, since a beat rarely falls on a hop.
pub fn blurred(values: &[f32]) -> Vec<f32> {
    let at = |index: usize| values.get(index).copied().unwrap_or(0.0);
    let blend =
        |index: usize| 0.56 * at(index) + 0.22 * (at(index.wrapping_sub(1)) + at(index + 1));
    (0..values.len()).map(blend).collect()
}

/// The highest value within two hops of `hop`.
pub fn peak_near(values: &[f32], hop: usize) -> f32 {
    let near = values.iter().skip(hop.saturating_sub(2)).take(5);
    near.copied().fold(0.0, f32::max)
}
