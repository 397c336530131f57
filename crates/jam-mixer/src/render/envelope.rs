//! A gain over time, in closed form, so that it is the same at any block size and after a seek.

use crate::Frame;
use crate::command::RAMP;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp {
    pub start: i64,
    pub end: i64,
    pub from: f32,
    pub to: f32,
}

impl Ramp {
    pub fn level(gain: f32) -> Self {
        Self {
            start: i64::MIN,
            end: i64::MIN,
            from: gain,
            to: gain,
        }
    }

    pub fn at(&self, frame: i64) -> f32 {
        if frame >= self.end {
            self.to
        } else if frame <= self.start {
            self.from
        } else {
            self.from
                + (self.to - self.from)
                    * ((frame - self.start) as f32 / (self.end - self.start) as f32)
        }
    }
}

/// The latest few ramps, in order. Each takes over from the one before.
#[derive(Clone, Copy, Debug)]
pub(super) struct Envelope([Ramp; 6]);

impl Envelope {
    pub fn level(gain: f32) -> Self {
        Self([Ramp::level(gain); 6])
    }

    /// Ramps to `gain` over `start..start + length`, replacing any later ramp. If `now` is past the start, it
    /// catches up from there without a jump.
    pub fn ramp(&mut self, now: i64, start: i64, length: i64, gain: f32) {
        let (start, end) = if start < now {
            (now, (start + length).max(now + RAMP))
        } else {
            (start, start + length)
        };
        let ramp = Ramp {
            start,
            end,
            from: self.at(start),
            to: gain,
        };
        let earlier = self.0.iter().filter(|other| other.start < start).count();
        if earlier == self.0.len() {
            self.0.rotate_left(1);
        }
        let slot = earlier.min(self.0.len() - 1);
        self.0[slot..].fill(ramp);
    }

    fn current(&self, frame: i64) -> &Ramp {
        self.0
            .iter()
            .rfind(|ramp| ramp.start <= frame)
            .unwrap_or(&self.0[0])
    }

    pub fn at(&self, frame: i64) -> f32 {
        self.current(frame).at(frame)
    }

    /// The gain, if it does not change from `first` to `last`.
    pub fn steady(&self, first: i64, last: i64) -> Option<f32> {
        let ramp = self.current(last);
        (ramp.end <= first).then_some(ramp.to)
    }

    /// Scales `audio`, which starts at frame `first`.
    pub fn apply(&self, audio: &mut [Frame], first: i64) {
        match self.steady(first, first + audio.len() as i64) {
            Some(1.0) => {}
            Some(gain) => audio
                .as_flattened_mut()
                .iter_mut()
                .for_each(|sample| *sample *= gain),
            None => (first..)
                .zip(audio)
                .for_each(|(at, frame)| *frame = frame.map(|sample| sample * self.at(at))),
        }
    }
}
