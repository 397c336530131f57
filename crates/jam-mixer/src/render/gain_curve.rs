//! A gain or a parameter with any number of ramps. Unlike an envelope it is built off the audio thread, which
//! only reads it.

use super::envelope::Ramp;
use std::ops::{Range, RangeInclusive};

#[derive(Debug)]
pub(crate) struct GainCurve {
    /// In order of their starts. Each takes over from the one before. The first is level.
    ramps: Vec<Ramp>,
}

impl GainCurve {
    pub fn level(gain: f32) -> Self {
        Self {
            ramps: vec![Ramp::level(gain)],
        }
    }

    /// Moves to `gain` over `frames`, in place of any ramp that starts later.
    pub fn push(&mut self, frames: Range<i64>, gain: f32) {
        let from = self.at(frames.start);
        self.ramps.truncate(self.started_by(frames.start));
        self.ramps.push(Ramp {
            start: frames.start,
            end: frames.end,
            from,
            to: gain,
        });
    }

    pub fn at(&self, frame: i64) -> f32 {
        self.ramp_at(frame).at(frame)
    }

    /// The gain, if it is sure not to change from frame `first` to frame `last`.
    pub fn steady(&self, first: i64, last: i64) -> Option<f32> {
        let ramp = self.ramp_at(last);
        (ramp.end <= first).then_some(ramp.to)
    }

    /// The values that it passes through from frame `first` to frame `last`.
    pub fn extent(&self, first: i64, last: i64) -> RangeInclusive<f32> {
        let begun = self.started_by(first)..self.started_by(last.max(first));
        let mut low = self.at(first).min(self.at(last));
        let mut high = self.at(first).max(self.at(last));
        for ramp in &self.ramps[begun] {
            low = low.min(ramp.from);
            high = high.max(ramp.from);
        }
        low..=high
    }

    /// The value from which the ramp that holds `frame` sets out.
    pub fn start_of_ramp_at(&self, frame: i64) -> f32 {
        self.ramp_at(frame).from
    }

    fn ramp_at(&self, frame: i64) -> &Ramp {
        &self.ramps[self.started_by(frame).saturating_sub(1)]
    }

    /// How many ramps have started by `frame`.
    fn started_by(&self, frame: i64) -> usize {
        self.ramps.partition_point(|ramp| ramp.start <= frame)
    }
}
