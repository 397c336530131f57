//! The combo, being in step, and how the presses fell.

use crate::tuning::TimingNumbers;
use jam_engine::prelude::*;

/// The histogram's bars are this wide, and the middle one is on the beat.
pub const BAR_MS: f64 = 15.0;
pub const BARS: usize = 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Warned,
    FellOutOfStep,
    Recovered,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Flow {
    pub combo: u32,
    pub longest_combo: u32,
    pub is_out_of_step: bool,
    pub last_miss: Option<i64>,
    pub histogram: [u32; BARS],
    /// The latest presses' errors, in ms.
    recent: Vec<i32>,
}

impl Flow {
    pub fn hit(&mut self, numbers: &TimingNumbers) -> Option<Change> {
        self.combo += 1;
        self.longest_combo = self.longest_combo.max(self.combo);
        let recovers = self.is_out_of_step && self.combo >= numbers.hits_to_recover.into();
        self.is_out_of_step &= !recovers;
        recovers.then_some(Change::Recovered)
    }

    /// A beat counts at most one miss.
    pub fn miss(&mut self, beat: i64, numbers: &TimingNumbers) -> Option<Change> {
        self.combo = 0;
        let since = self.last_miss.replace(beat).map(|last| beat - last);
        if since == Some(0) || self.is_out_of_step {
            return None;
        }
        self.is_out_of_step = since.is_some_and(|since| since <= numbers.miss_memory.into());
        Some(if self.is_out_of_step {
            Change::FellOutOfStep
        } else {
            Change::Warned
        })
    }

    /// Whether one more miss on `beat` would put the parade out of step.
    pub fn is_warned(&self, beat: i64, numbers: &TimingNumbers) -> bool {
        !self.is_out_of_step
            && self
                .last_miss
                .is_some_and(|last| beat - last <= numbers.miss_memory.into())
    }

    pub fn note(&mut self, error: Seconds) {
        let bar = (error.to_millis() / BAR_MS).round() + (BARS / 2) as f64;
        self.histogram[(bar as usize).min(BARS - 1)] += 1;
        self.recent.drain(..self.recent.len().saturating_sub(39));
        self.recent.push(error.to_millis().round() as i32);
    }

    /// How late the player steadily is, in ms, if that is by enough to be the equipment's doing.
    pub fn steady_error_ms(&self) -> Option<i32> {
        let mut errors = self.recent.clone();
        errors.sort_unstable();
        let quartile = |quarter: usize| {
            errors
                .get(errors.len() * quarter / 4)
                .copied()
                .filter(|_| errors.len() >= 12)
        };
        let (low, median, high) = (quartile(1)?, quartile(2)?, quartile(3)?);
        (median.abs() >= 35 && low.signum() == high.signum() && high - low <= 90).then_some(median)
    }
}
