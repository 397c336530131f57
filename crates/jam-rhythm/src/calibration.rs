//! Finding how late a player hears the sound, from their taps.
//!
//! An offset can exceed a beat, and on a steady beat a tap 650 ms late looks like one 50 ms late for the next click.
//! So a few clicks come far apart, where each tap can mean only one of them. Those taps hold reaction time and are
//! rough, but they tell which click each tap on the steady beat belongs to, and the steady taps give the figure.

use jam_clock::Seconds;

const SPARSE_CLICKS: usize = 4;
const SPARSE_GAP: f64 = 2.6;
const STEADY_CLICKS: usize = 20;
const STEADY_GAP: f64 = 0.75;
/// Steady clicks that let the player find the beat, and whose taps do not count.
const WARM_UP: usize = 4;
/// A tap on a lone click is a reaction, from nothing to twice this late.
const REACTION: f64 = 0.15;
const MAX_SCATTER: f64 = 0.045;
const MIN_TAPS: usize = 8;

/// Why a calibration gave no offset.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CalibrationError {
    /// Too many clicks went unanswered.
    #[error("Too few taps. Tap once for every click you hear.")]
    TooFewTaps,
    /// The taps do not agree.
    #[error("The taps were too uneven to trust. Try again, by ear alone.")]
    Scattered,
    /// The offset exceeds [`Calibration::MAX_OFFSET`].
    #[error("The sound is more than a second off, which is too much to correct.")]
    TooLarge,
}

/// One round of tapping along to clicks.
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
        let (start, steady) = (self.start, self.steady_start());
        let sparse = (0..SPARSE_CLICKS).map(move |n| start + Seconds(n as f64 * SPARSE_GAP));
        sparse.chain((0..STEADY_CLICKS).map(move |n| steady + Seconds(n as f64 * STEADY_GAP)))
    }

    /// When the steady beat starts.
    pub fn steady_start(&self) -> Seconds {
        self.start + Seconds(SPARSE_CLICKS as f64 * SPARSE_GAP)
    }

    /// When the last tap can be expected.
    pub fn end(&self) -> Seconds {
        self.steady_start() + Seconds(STEADY_CLICKS as f64 * STEADY_GAP) + Self::MAX_OFFSET
    }

    /// Notes a tap, on the clock that times the clicks and with no offset applied.
    pub fn tap(&mut self, time: Seconds) {
        self.taps.push(time);
    }

    /// Each tap so far, and how late it was for its click: for plotting.
    pub fn errors(&self) -> Vec<(Seconds, Seconds)> {
        self.sparse()
            .chain(self.steady(0))
            .map(|(tap, error)| (tap, Seconds(error)))
            .collect()
    }

    /// How much later than its stated time the player hears a sound.
    pub fn offset(&self) -> Result<Seconds, CalibrationError> {
        let errors: Vec<f64> = self.steady(WARM_UP).map(|(_, error)| error).collect();
        if errors.len() < MIN_TAPS || self.sparse().count() < SPARSE_CLICKS / 2 {
            return Err(CalibrationError::TooFewTaps);
        }
        let middle = median(errors.iter().copied());
        let spread = median(errors.iter().map(|error| (error - middle).abs()));
        // 1.48 median deviations are one standard deviation.
        let scatter = 1.48 * spread;
        if scatter > MAX_SCATTER {
            return Err(CalibrationError::Scattered);
        }
        let kept: Vec<f64> = errors
            .into_iter()
            .filter(|error| (error - middle).abs() <= 3.0 * scatter + 0.001)
            .collect();
        let offset = Seconds(kept.iter().sum::<f64>() / kept.len() as f64);
        if offset.abs() > Self::MAX_OFFSET + Seconds(0.05) {
            return Err(CalibrationError::TooLarge);
        }
        Ok(offset.min(Self::MAX_OFFSET).max(-Self::MAX_OFFSET))
    }

    fn sparse(&self) -> impl Iterator<Item = (Seconds, f64)> {
        self.matched(self.start, SPARSE_GAP, 0..SPARSE_CLICKS, REACTION)
    }

    fn steady(&self, skip: usize) -> impl Iterator<Item = (Seconds, f64)> {
        let rough = median(self.sparse().map(|(_, error)| error)) - REACTION;
        // The steady taps' own phase decides the cut between one click and the next, so that no tap falls on it.
        let turns = self.matched(self.steady_start(), STEADY_GAP, 0..STEADY_CLICKS, rough);
        let turns = turns
            .map(|(_, error)| ((error - rough) / STEADY_GAP * std::f64::consts::TAU).sin_cos());
        let (sin, cos) = turns.fold((0.0_f64, 0.0), |sum, turn| (sum.0 + turn.0, sum.1 + turn.1));
        let centre = rough + sin.atan2(cos) / std::f64::consts::TAU * STEADY_GAP;
        self.matched(self.steady_start(), STEADY_GAP, skip..STEADY_CLICKS, centre)
    }

    /// The taps that belong to `clicks`, taking each to be about `expected` late, and how late each really was.
    fn matched(
        &self,
        first: Seconds,
        gap: f64,
        clicks: std::ops::Range<usize>,
        expected: f64,
    ) -> impl Iterator<Item = (Seconds, f64)> {
        self.taps.iter().filter_map(move |&tap| {
            let click = (((tap - first).0 - expected) / gap).round();
            (click >= 0.0 && clicks.contains(&(click as usize)))
                .then(|| (tap, (tap - first).0 - click * gap))
        })
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
