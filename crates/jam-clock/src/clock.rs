//! Heard time: a smooth, monotonic follower of the sound device.

use crate::device_line::DeviceLine;
use crate::{Frames, Instant, Seconds};
use std::collections::VecDeque;

/// Errors up to this many seconds are slewed away. Larger ones make time hold or skip.
const SNAP: f64 = 0.002;
/// How many seconds a slew takes.
const SLEW: f64 = 0.5;
/// How many seconds back the clock can answer exactly as it read then.
const MEMORY: f64 = 4.0;

/// What one audio callback knows about time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeviceReport {
    /// When the callback ran.
    pub at: Instant,
    /// How many frames were written before it.
    pub written: Frames,
    /// How long the device says it will take until the callback's first frame is heard.
    pub delay: Seconds,
}

impl DeviceReport {
    /// A report with the given fields.
    pub fn new(at: Instant, written: Frames, delay: Seconds) -> Self {
        Self { at, written, delay }
    }
}

/// From wall time `at` on, the clock reads `time` and gains `rate` each second.
#[derive(Clone, Copy, Debug)]
struct Knot {
    at: f64,
    time: f64,
    rate: f64,
}

/// Tells which moment of the audio stream is being heard.
///
/// Without reports it runs on the wall clock, so a game keeps going when it has no device or loses one.
#[derive(Clone, Debug)]
pub struct Clock {
    epoch: Instant,
    line: DeviceLine,
    knots: VecDeque<Knot>,
    /// The latest wall time that was asked about. Corrections apply from there on, so no answer is taken back.
    read: f64,
    sound_offset: f64,
    underruns: u32,
}

impl Clock {
    /// A clock that reads 0 at `start`.
    pub fn new(start: Instant) -> Self {
        let knots = VecDeque::from([Knot {
            at: 0.0,
            time: 0.0,
            rate: 1.0,
        }]);
        Self {
            epoch: start,
            line: DeviceLine::default(),
            knots,
            read: 0.0,
            sound_offset: 0.0,
            underruns: 0,
        }
    }

    /// Takes in one callback's report. Give them in order, from any thread but the audio thread.
    pub fn report(&mut self, report: DeviceReport) {
        let at = self.wall(report.at);
        let offset = (report.written.to_seconds() - report.delay).0 - at;
        if offset.is_finite() {
            self.underruns += u32::from(self.line.observe(at, offset));
            self.steer(at.max(self.read));
        }
    }

    /// The stream time heard at `at`, which may lie a few seconds in the past.
    ///
    /// Never decreases as `at` grows, even when the device changes.
    pub fn time_at(&mut self, at: Instant) -> Seconds {
        let at = self.wall(at);
        self.read = self.read.max(at);
        Seconds(self.evaluate(at))
    }

    /// The stream time that the device reports to be playing at `at`: neither smoothed nor shifted by the sound
    /// offset. A new stream that starts there carries on without disturbing the clock.
    pub fn device_time_at(&self, at: Instant) -> Seconds {
        let at = self.wall(at);
        Seconds(at + self.line.offset_at(at))
    }

    /// Sets how much later the player hears sound than the device reports. Time holds or skips forward to fit.
    pub fn set_sound_offset(&mut self, offset: Seconds) {
        if offset.0.is_finite() && offset.0 != self.sound_offset {
            self.sound_offset = offset.0;
            self.steer(self.read);
        }
    }

    /// How often the stream has fallen behind by a jump, as it does when the device runs dry.
    pub fn underruns(&self) -> u32 {
        self.underruns
    }

    fn wall(&self, at: Instant) -> f64 {
        at.saturating_duration_since(self.epoch).as_secs_f64()
    }

    fn evaluate(&self, at: f64) -> f64 {
        let knot = self.knots[self
            .knots
            .partition_point(|knot| knot.at <= at)
            .saturating_sub(1)];
        knot.time + (at - knot.at) * knot.rate
    }

    /// Plans the way from where the clock is at wall time `at` onto the device's line.
    fn steer(&mut self, at: f64) {
        let time = self.evaluate(at);
        let rate = 1.0 + self.line.drift();
        let error = at + self.line.offset_at(at) - self.sound_offset - time;
        while self.knots.back().is_some_and(|knot| knot.at >= at) {
            self.knots.pop_back();
        }
        let (first_rate, takes) = match error {
            _ if error < -SNAP => (0.0, -error / rate),
            ..=SNAP => (rate + error / SLEW, SLEW),
            _ => (rate, 0.0),
        };
        self.knots.push_back(Knot {
            at,
            time,
            rate: first_rate,
        });
        let joined = if takes > 0.0 {
            time + first_rate * takes
        } else {
            time + error
        };
        self.knots.push_back(Knot {
            at: at + takes,
            time: joined,
            rate,
        });
        while self.knots[1].at < at - MEMORY {
            self.knots.pop_front();
        }
    }
}
