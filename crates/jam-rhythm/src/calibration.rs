//! Measures the audio latency from a player's taps.
//!
//! People tap most exactly to a steady beat. But latency can be longer than a beat, and with clicks
//! 750 ms apart, a tap that is 800 ms late looks like one that is 50 ms late for the next click. So
//! a round has two parts:
//!
//! 1. A few *sparse* clicks, so far apart that a tap can belong to only one of them. These taps
//!    include the player's reaction time, so they give only a rough latency.
//! 2. A *steady* beat. The rough latency tells which click each tap belongs to. The result is the
//!    mean error of these taps, without the outliers.

use jam_clock::Seconds;
use std::f64::consts::TAU;

const SPARSE_CLICKS: usize = 4;
/// Seconds between sparse clicks: room for the largest offset either way, and for a reaction.
const SPARSE_GAP: f64 = 2.6;
const STEADY_CLICKS: usize = 20;
/// Seconds between steady clicks: 80 bpm.
const STEADY_GAP: f64 = 0.75;
/// The first steady clicks let the player find the beat. Their taps do not count.
const WARM_UP_CLICKS: usize = 4;

/// The reaction time that is assumed in a tap on a sparse click, in seconds. A real one may be
/// anything from nothing to twice this.
const REACTION_TIME: f64 = 0.15;
const MIN_SPARSE_TAPS: usize = SPARSE_CLICKS / 2;
const MIN_STEADY_TAPS: usize = 8;

/// For a normal distribution, the standard deviation is this many median absolute deviations.
const MAD_TO_STANDARD_DEVIATION: f64 = 1.48;
/// Taps whose standard deviation is more than this many seconds cannot be trusted.
const MAX_STANDARD_DEVIATION: f64 = 0.045;
/// A tap is an outlier if it is further from the median than this many standard deviations, plus
/// [`OUTLIER_MARGIN`].
const OUTLIER_DEVIATIONS: f64 = 3.0;
/// In seconds. It keeps good taps in when most are equal, and the deviation is therefore 0.
const OUTLIER_MARGIN: f64 = 0.001;
/// A result that exceeds [`Calibration::MAX_OFFSET`] by no more than this is clamped, not refused.
const OFFSET_TOLERANCE: Seconds = Seconds(0.05);

/// Why a calibration gave no offset.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CalibrationError {
    /// Too many clicks got no tap.
    #[error("Too few taps. Tap once for every click you hear.")]
    TooFewTaps,
    /// The taps do not agree.
    #[error("The taps were too uneven to trust. Try again, by ear alone.")]
    Scattered,
    /// The offset exceeds [`Calibration::MAX_OFFSET`].
    #[error("The sound is more than a second off, which is too much to correct.")]
    TooLarge,
}

/// Evenly spaced clicks: one of the two parts of a round.
#[derive(Clone, Copy)]
struct Clicks {
    start: Seconds,
    /// Seconds from one click to the next.
    gap: f64,
    count: usize,
}

impl Clicks {
    /// When click number `index` plays.
    fn time_of(self, index: usize) -> Seconds {
        self.start + Seconds(index as f64 * self.gap)
    }

    fn times(self) -> impl Iterator<Item = Seconds> {
        (0..self.count).map(move |index| self.time_of(index))
    }

    /// When the next click would play, if there were one more.
    fn end(self) -> Seconds {
        self.time_of(self.count)
    }

    /// Pairs each tap with the click that it is nearest to being `expected_error` seconds late for.
    /// Taps before the first click or after the last are left out.
    fn match_taps(self, taps: &[Seconds], expected_error: f64) -> Vec<MatchedTap> {
        let mut matched = Vec::new();
        for &time in taps {
            let since_start = (time - self.start).0;
            let click = ((since_start - expected_error) / self.gap).round();
            if (0.0..self.count as f64).contains(&click) {
                matched.push(MatchedTap {
                    time,
                    click: click as usize,
                    error: since_start - click * self.gap,
                });
            }
        }
        matched
    }
}

/// A tap, and the click that it belongs to.
struct MatchedTap {
    time: Seconds,
    /// The click's number within its part of the round.
    click: usize,
    /// How many seconds after the click the tap came.
    error: f64,
}

/// One round of tapping along to clicks, which measures the audio latency.
///
/// Play a click at each of the [`clicks`](Self::clicks), pass each press to [`tap`](Self::tap), and
/// ask for the [`offset`](Self::offset) after the [`end`](Self::end).
#[derive(Clone, Debug)]
pub struct Calibration {
    start: Seconds,
    taps: Vec<Seconds>,
}

impl Calibration {
    /// The largest offset, early or late.
    pub const MAX_OFFSET: Seconds = Seconds(1.0);

    /// A round whose first click plays at `start`.
    pub fn new(start: Seconds) -> Self {
        Self {
            start,
            taps: Vec::new(),
        }
    }

    /// When to play each click: a few far apart, then a steady beat.
    pub fn clicks(&self) -> impl Iterator<Item = Seconds> + use<> {
        let sparse = self.sparse_clicks().times();
        let steady = self.steady_clicks().times();
        sparse.chain(steady)
    }

    /// When the steady beat starts.
    pub fn steady_start(&self) -> Seconds {
        self.sparse_clicks().end()
    }

    /// When the last tap can be expected.
    pub fn end(&self) -> Seconds {
        self.steady_clicks().end() + Self::MAX_OFFSET
    }

    /// Notes a tap. Give its time on the clock that times the clicks, with no offset applied.
    pub fn tap(&mut self, time: Seconds) {
        self.taps.push(time);
    }

    /// For plotting: the time of each tap so far, and how late it was for its click.
    pub fn errors(&self) -> Vec<(Seconds, Seconds)> {
        let taps = self.sparse_taps().into_iter().chain(self.steady_taps());
        taps.map(|tap| (tap.time, Seconds(tap.error))).collect()
    }

    /// How much later than its stated time the player hears a sound.
    #[doc(alias = "latency")]
    pub fn offset(&self) -> Result<Seconds, CalibrationError> {
        let mut errors = Vec::new();
        for tap in self.steady_taps() {
            if tap.click >= WARM_UP_CLICKS {
                errors.push(tap.error);
            }
        }
        if errors.len() < MIN_STEADY_TAPS || self.sparse_taps().len() < MIN_SPARSE_TAPS {
            return Err(CalibrationError::TooFewTaps);
        }

        // The spread comes from the median absolute deviation, which a few stray taps hardly move.
        let median_error = median(errors.iter().copied());
        let median_deviation = median(errors.iter().map(|error| (error - median_error).abs()));
        let standard_deviation = MAD_TO_STANDARD_DEVIATION * median_deviation;
        if standard_deviation > MAX_STANDARD_DEVIATION {
            return Err(CalibrationError::Scattered);
        }

        let outlier_distance = OUTLIER_DEVIATIONS * standard_deviation + OUTLIER_MARGIN;
        errors.retain(|error| (error - median_error).abs() <= outlier_distance);
        let offset = Seconds(errors.iter().sum::<f64>() / errors.len() as f64);
        if offset.abs() > Self::MAX_OFFSET + OFFSET_TOLERANCE {
            return Err(CalibrationError::TooLarge);
        }
        Ok(offset.min(Self::MAX_OFFSET).max(-Self::MAX_OFFSET))
    }

    fn sparse_clicks(&self) -> Clicks {
        Clicks {
            start: self.start,
            gap: SPARSE_GAP,
            count: SPARSE_CLICKS,
        }
    }

    fn steady_clicks(&self) -> Clicks {
        Clicks {
            start: self.steady_start(),
            gap: STEADY_GAP,
            count: STEADY_CLICKS,
        }
    }

    fn sparse_taps(&self) -> Vec<MatchedTap> {
        self.sparse_clicks().match_taps(&self.taps, REACTION_TIME)
    }

    fn steady_taps(&self) -> Vec<MatchedTap> {
        let sparse_error = median(self.sparse_taps().iter().map(|tap| tap.error));
        let rough_latency = sparse_error - REACTION_TIME;

        // The rough latency can be nearly half a gap off. The taps then lie on the border between
        // two clicks, and some go to each. So match once to find the middle of the taps, and then
        // match again around that middle, which puts the border as far from them as possible.
        let clicks = self.steady_clicks();
        let first_match = clicks.match_taps(&self.taps, rough_latency);
        let distances = first_match.iter().map(|tap| tap.error - rough_latency);
        let latency = rough_latency + circular_mean(distances, STEADY_GAP);
        clicks.match_taps(&self.taps, latency)
    }
}

/// The mean of values that wrap around every `period`. It lies within half a period of 0.
///
/// Each value is an angle, with one period as a full turn. The mean is `atan2(Σ sin, Σ cos)`.
fn circular_mean(values: impl Iterator<Item = f64>, period: f64) -> f64 {
    let mut sin_sum = 0.0;
    let mut cos_sum = 0.0;
    for value in values {
        let (sin, cos) = (value / period * TAU).sin_cos();
        sin_sum += sin;
        cos_sum += cos;
    }
    f64::atan2(sin_sum, cos_sum) / TAU * period
}

/// The middle value, or the higher of the two middle ones. 0 if there is no value.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
