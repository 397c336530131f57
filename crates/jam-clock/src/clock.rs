//! The time that is being heard: it follows the audio device smoothly, and never runs backwards.
//!
//! Two times meet here, both in seconds. *Wall time* is the system's clock, counted from the
//! moment the [`Clock`] was made. *Stream time* is the position in the audio stream.
//!
//! [`DeviceLine`] estimates stream time from the device's reports, but each report can move that
//! estimate either way. So the clock does not return it directly. The clock is a chain of straight
//! [`Segment`]s. After each report it plans two new ones: a correction that leads from the present
//! reading to the estimate, and then the estimate itself.

use crate::device_line::DeviceLine;
use crate::{Frames, Instant, Seconds};
use std::collections::VecDeque;

/// An error of up to this many seconds is corrected by slewing: the clock runs slightly fast or
/// slow for a while. A larger error makes the clock stand still or skip forward.
const MAX_SLEW_ERROR: f64 = 0.002;
/// How long a slew takes.
const SLEW_SECONDS: f64 = 0.5;
/// How long old segments are kept, so that a past instant gives the same reading as it did then.
const HISTORY_SECONDS: f64 = 4.0;

/// What one audio callback knows about time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeviceReport {
    /// When the callback ran.
    pub at: Instant,
    /// How many frames were written before it.
    pub written: Frames,
    /// The output latency: how long the device says it will take until the callback's first frame
    /// is heard.
    #[doc(alias = "latency")]
    pub delay: Seconds,
}

impl DeviceReport {
    /// A report with the given fields.
    pub fn new(at: Instant, written: Frames, delay: Seconds) -> Self {
        Self { at, written, delay }
    }
}

/// One straight piece of the clock. It lasts until the next one starts.
#[derive(Clone, Copy, Debug)]
struct Segment {
    /// The wall time at which it starts.
    wall_start: f64,
    /// What the clock reads at that moment.
    stream_start: f64,
    /// Seconds of stream time for each second of wall time. Never negative.
    rate: f64,
}

/// How the clock gets from its present reading to the device's time.
struct Correction {
    /// The clock's rate during the correction.
    rate: f64,
    /// How long the correction takes, in wall time.
    duration: f64,
    /// How much the clock's reading grows in all.
    advance: f64,
}

impl Correction {
    /// Plans for a clock that is `error` seconds behind the device, or ahead if that is negative.
    fn plan(error: f64, device_rate: f64) -> Self {
        if error < -MAX_SLEW_ERROR {
            // Far ahead. Time must not run backwards, so stand still until the device catches up.
            Self {
                rate: 0.0,
                duration: -error / device_rate,
                advance: 0.0,
            }
        } else if error <= MAX_SLEW_ERROR {
            // Close. Spread the error out, so that nothing on the screen jerks.
            let rate = device_rate + error / SLEW_SECONDS;
            Self {
                rate,
                duration: SLEW_SECONDS,
                advance: rate * SLEW_SECONDS,
            }
        } else {
            // Far behind. Skip forward at once.
            Self {
                rate: device_rate,
                duration: 0.0,
                advance: error,
            }
        }
    }
}

/// Tells which moment of the audio stream is being heard.
///
/// Without reports it runs on the wall clock, so a game keeps going when it has no audio device or
/// loses one.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Wall time 0.
    epoch: Instant,
    device: DeviceLine,
    /// The recent past and the planned future, oldest first. Never empty.
    segments: VecDeque<Segment>,
    /// The latest wall time that `time_at` was asked about. No correction starts before it, so an
    /// answer that was given stays true.
    latest_read: f64,
    /// Seconds of latency that the device does not report.
    sound_offset: f64,
    underruns: u32,
}

impl Clock {
    /// A clock that reads 0 at `start`.
    pub fn new(start: Instant) -> Self {
        let wall_clock = Segment {
            wall_start: 0.0,
            stream_start: 0.0,
            rate: 1.0,
        };
        Self {
            epoch: start,
            device: DeviceLine::default(),
            segments: VecDeque::from([wall_clock]),
            latest_read: 0.0,
            sound_offset: 0.0,
            underruns: 0,
        }
    }

    /// Takes in one callback's report. Give them in order, from any thread but the audio thread.
    pub fn report(&mut self, report: DeviceReport) {
        let wall = self.wall_time(report.at);
        let playing = report.written.to_seconds() - report.delay;
        let offset = playing.0 - wall;
        if !offset.is_finite() {
            return;
        }
        let is_underrun = self.device.observe(wall, offset);
        if is_underrun {
            self.underruns += 1;
        }
        self.correct_from(wall.max(self.latest_read));
    }

    /// The stream time heard at `at`, which may lie up to four seconds in the past.
    ///
    /// Never decreases as `at` grows, even when the audio device changes.
    pub fn time_at(&mut self, at: Instant) -> Seconds {
        let wall = self.wall_time(at);
        self.latest_read = self.latest_read.max(wall);
        Seconds(self.reading_at(wall))
    }

    /// The stream time that the device reports to be playing at `at`: neither smoothed nor shifted
    /// by the sound offset.
    ///
    /// Start a new audio stream at this position, and the clock carries on without a jump.
    pub fn device_time_at(&self, at: Instant) -> Seconds {
        Seconds(self.device.stream_time_at(self.wall_time(at)))
    }

    /// Sets how much later the player hears sound than the device reports. Time stands still or
    /// skips forward to fit.
    #[doc(alias = "latency")]
    pub fn set_sound_offset(&mut self, offset: Seconds) {
        if offset.0.is_finite() && offset.0 != self.sound_offset {
            self.sound_offset = offset.0;
            self.correct_from(self.latest_read);
        }
    }

    /// How often the stream has suddenly fallen behind, as it does when the device's buffer runs
    /// empty.
    #[doc(alias = "xruns")]
    pub fn underruns(&self) -> u32 {
        self.underruns
    }

    fn wall_time(&self, at: Instant) -> f64 {
        at.saturating_duration_since(self.epoch).as_secs_f64()
    }

    /// What the clock reads at wall time `wall`. Before the oldest segment, that one is extended
    /// backwards.
    fn reading_at(&self, wall: f64) -> f64 {
        let started = self
            .segments
            .partition_point(|segment| segment.wall_start <= wall);
        let segment = self.segments[started.saturating_sub(1)];
        segment.stream_start + (wall - segment.wall_start) * segment.rate
    }

    /// Replaces the plan from wall time `wall` on with one that leads to the device's time.
    fn correct_from(&mut self, wall: f64) {
        let reading = self.reading_at(wall);
        let target = self.device.stream_time_at(wall) - self.sound_offset;
        let device_rate = 1.0 + self.device.drift();
        let correction = Correction::plan(target - reading, device_rate);

        self.drop_segments_from(wall);
        self.segments.push_back(Segment {
            wall_start: wall,
            stream_start: reading,
            rate: correction.rate,
        });
        self.segments.push_back(Segment {
            wall_start: wall + correction.duration,
            stream_start: reading + correction.advance,
            rate: device_rate,
        });

        // The oldest segment ends where the second one starts.
        while self.segments[1].wall_start < wall - HISTORY_SECONDS {
            self.segments.pop_front();
        }
    }

    /// Removes the segments that start at wall time `wall` or later.
    fn drop_segments_from(&mut self, wall: f64) {
        while let Some(last) = self.segments.back()
            && last.wall_start >= wall
        {
            self.segments.pop_back();
        }
    }
}
