//! A gain that changes over time, in straight lines.
//!
//! The gain is a formula of the frame's number, and is never stepped. So it is the same at any
//! block size, and after a seek.

use crate::Frame;
use crate::command::MIN_RAMP;

/// How many ramps an envelope holds. It needs those that are planned, and also the latest past
/// ones, because a pause steps back to the frame that was being heard.
const RAMPS: usize = 6;

/// A gain that moves in a straight line from one value to another, and is level before and after.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp {
    /// The frame on which the gain is still `from`.
    pub start: i64,
    /// The frame on which it has reached `to`.
    pub end: i64,
    pub from: f32,
    pub to: f32,
}

impl Ramp {
    /// A gain that never changes.
    pub fn level(gain: f32) -> Self {
        Self {
            start: i64::MIN,
            end: i64::MIN,
            from: gain,
            to: gain,
        }
    }

    /// The gain at `frame`.
    pub fn at(&self, frame: i64) -> f32 {
        if frame >= self.end {
            return self.to;
        }
        if frame <= self.start {
            return self.from;
        }
        let share = (frame - self.start) as f32 / (self.end - self.start) as f32;
        self.from + (self.to - self.from) * share
    }
}

/// A series of ramps. Each takes over from the one before it when it starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Envelope {
    /// In order of their starts. If there are fewer than fit, copies of the last fill the rest.
    ramps: [Ramp; RAMPS],
}

impl Envelope {
    /// A gain that does not change until a ramp is added.
    pub fn level(gain: f32) -> Self {
        Self {
            ramps: [Ramp::level(gain); RAMPS],
        }
    }

    /// Moves to `gain` over the frames `start..start + length`, in place of any later ramp.
    ///
    /// `now` is the frame that is mixed next. If `start` has passed, the ramp starts now and is
    /// steeper, so that it ends on time if it can do so without a click.
    pub fn ramp(&mut self, now: i64, mut start: i64, length: i64, gain: f32) {
        let mut end = start + length;
        if start < now {
            start = now;
            end = end.max(now + MIN_RAMP);
        }
        let ramp = Ramp {
            start,
            end,
            from: self.at(start),
            to: gain,
        };

        // It goes after the ramps that start earlier. If those fill the array, the oldest is lost.
        let mut slot = self.ramps.iter().filter(|old| old.start < start).count();
        if slot == RAMPS {
            self.ramps.rotate_left(1);
            slot -= 1;
        }
        self.ramps[slot..].fill(ramp);
    }

    /// The gain at `frame`.
    pub fn at(&self, frame: i64) -> f32 {
        self.ramp_at(frame).at(frame)
    }

    /// The gain, if it is sure not to change from frame `first` to frame `last`.
    pub fn steady(&self, first: i64, last: i64) -> Option<f32> {
        let ramp = self.ramp_at(last);
        if ramp.end <= first {
            Some(ramp.to)
        } else {
            None
        }
    }

    /// Multiplies `audio`, which begins at frame `start`, by the gain.
    pub fn apply(&self, audio: &mut [Frame], start: i64) {
        match self.steady(start, start + audio.len() as i64) {
            Some(1.0) => {}
            Some(gain) => {
                for sample in audio.as_flattened_mut() {
                    *sample *= gain;
                }
            }
            None => {
                for (at, frame) in (start..).zip(audio) {
                    let gain = self.at(at);
                    *frame = frame.map(|sample| sample * gain);
                }
            }
        }
    }

    /// The latest ramp that has started by `frame`, or else the oldest that is known.
    fn ramp_at(&self, frame: i64) -> &Ramp {
        let started = self.ramps.iter().rfind(|ramp| ramp.start <= frame);
        started.unwrap_or(&self.ramps[0])
    }
}
