//! Finding the usual length of a beat, by autocorrelation: how like itself a curve is after a lag.
//!
//! Music repeats after half a beat, a beat and a bar, so there are several candidates. Each is scored
//! by how the curves repeat at its multiples, and by how usual its tempo is.

use super::evidence::{Evidence, blurred};
use super::{HOPS_PER_MINUTE, mean};

const SLOWEST_BPM: f32 = 60.0;
const FASTEST_BPM: f32 = 215.0;
/// How many tempos are tried. They are spaced by a constant ratio.
const TEMPOS_TRIED: usize = 400;
/// In hops: four beats of the slowest tempo.
const MAX_LAG: usize = 402;
/// Shorter lags than this only show how wide an onset is.
const MIN_LAG: usize = 20;

/// Each is a multiple of the period, and how much the likeness at that lag counts.
const OF_FLUX: [(f32, f32); 4] = [(0.5, 1.1), (1.0, 3.3), (2.0, -0.8), (4.0, 1.0)];
const OF_BASS: [(f32, f32); 4] = [(0.5, -0.4), (1.0, 1.9), (2.0, -0.3), (4.0, 3.4)];
/// A tempo loses this much for the square of its distance, in octaves, from the favoured one. That is
/// a fast one, to make up for slow tempos having more multiples that fit.
const FAVOURED_BPM: f32 = 180.0;
const COST_OF_OCTAVE: f32 = 1.5;
/// A tempo that is within this share of the hint gains this much.
const HINT_TOLERANCE: f32 = 0.04;
const HINT_BONUS: f32 = 5.0;

pub struct Period {
    pub hops: f32,
    /// How like itself the flux is after one beat or two, from 0 to 1.
    pub regularity: f32,
}

pub fn find(evidence: &Evidence, hinted_bpm: Option<f64>) -> Period {
    let flux = Likeness::of(&evidence.flux);
    let bass = Likeness::of(&evidence.bass_rise);
    let ratio = FASTEST_BPM / SLOWEST_BPM;
    let period_at = |index: usize| {
        let bpm = SLOWEST_BPM * ratio.powf(index as f32 / (TEMPOS_TRIED - 1) as f32);
        HOPS_PER_MINUTE / bpm
    };
    let periods: Vec<f32> = (0..TEMPOS_TRIED).map(period_at).collect();

    let repeats =
        |period: f32| flux.at(period) + flux.at(2.0 * period) + 0.5 * flux.at(0.5 * period);
    let is_peak =
        |[before, at, after]: &&[f32; 3]| repeats(*at) >= repeats(*before).max(repeats(*after));
    let candidates = periods
        .array_windows()
        .filter(is_peak)
        .map(|three| three[1]);

    let score = |period: f32| {
        let bpm = HOPS_PER_MINUTE / period;
        let is_hinted =
            hinted_bpm.is_some_and(|hint| (bpm / hint as f32 - 1.0).abs() < HINT_TOLERANCE);
        let bonus = if is_hinted { HINT_BONUS } else { 0.0 };
        let cost = COST_OF_OCTAVE * (bpm / FAVOURED_BPM).log2().powi(2);
        flux.weighted(period, &OF_FLUX) + bass.weighted(period, &OF_BASS) + bonus - cost
    };
    let best = candidates.max_by(|&a, &b| score(a).total_cmp(&score(b)));
    let hops = best.unwrap_or(periods[TEMPOS_TRIED / 2]);
    Period {
        hops,
        regularity: flux.at(hops).max(flux.at(2.0 * hops)),
    }
}

/// A curve's autocorrelation, for each lag in hops. It is 1 at lag 0.
struct Likeness(Vec<f32>);

impl Likeness {
    fn of(curve: &[f32]) -> Self {
        let mut curve = blurred(&blurred(curve));
        let mean = mean(&curve);
        for value in &mut curve {
            *value -= mean;
        }
        let at_lag = |lag: usize| {
            let pairs = curve.iter().zip(&curve[lag.min(curve.len())..]);
            pairs.map(|(a, b)| a * b).sum::<f32>()
        };
        let power = at_lag(0) + 1e-9;
        Self((0..=MAX_LAG).map(|lag| at_lag(lag) / power).collect())
    }

    fn at(&self, lag: f32) -> f32 {
        let below = self.0[lag as usize];
        below + (self.0[lag as usize + 1] - below) * lag.fract()
    }

    /// The weighted sum over multiples of `period`, in units of its highest value at any lag.
    fn weighted(&self, period: f32, weights: &[(f32, f32)]) -> f32 {
        let highest = self.0[MIN_LAG..].iter().copied().fold(1e-3, f32::max);
        let terms = weights.iter();
        terms
            .map(|(multiple, weight)| weight * self.at(multiple * period))
            .sum::<f32>()
            / highest
    }
}
