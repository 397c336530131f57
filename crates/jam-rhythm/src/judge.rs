//! Grading presses against the beat.

use jam_clock::{Beats, Seconds, TempoMap};

/// How close a press came to its beat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grade {
    /// Outside every window, or a second press for one beat.
    Miss,
    /// Within the widest window.
    Okay,
    /// Within the middle window.
    Great,
    /// Within the narrowest window.
    Perfect,
}

impl Grade {
    /// Anything but a miss.
    pub fn is_hit(self) -> bool {
        self != Self::Miss
    }

    /// The grade's name in lower case, as logs have it.
    pub fn name(self) -> &'static str {
        ["miss", "okay", "great", "perfect"][self as usize]
    }
}

/// Where a moment lies relative to a beat.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The beat that was aimed at.
    pub beat: Beats,
    /// When that beat is heard.
    pub target: Seconds,
    /// How far off the moment was, in real time. Late is positive.
    pub error: Seconds,
    /// How long that beat lasts, in real time.
    pub beat_length: Seconds,
}

impl Timing {
    /// Measures `time` against `beat`, which may be any note of a chart.
    pub fn new(map: &TempoMap, time: Seconds, beat: Beats) -> Self {
        let target = map.time_of(beat);
        Self {
            beat,
            target,
            error: time - target,
            beat_length: map.beat_length(beat),
        }
    }

    /// Measures `time` against the whole beat nearest to it.
    pub fn nearest_beat(map: &TempoMap, time: Seconds) -> Self {
        let before = map.beat_at(time).0.floor();
        let [early, late] = [before, before + 1.0].map(|beat| Self::new(map, time, Beats(beat)));
        if late.error.abs() < early.error.abs() {
            late
        } else {
            early
        }
    }
}

/// How far either side of a beat each grade reaches, in real time.
///
/// At fast tempos they narrow: Great is never wider than a quarter of a beat, nor Okay than a third.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Windows {
    perfect: Seconds,
    great: Seconds,
    okay: Seconds,
}

/// 45, 90 and 135 ms.
impl Default for Windows {
    fn default() -> Self {
        Self::new(Seconds(0.045), Seconds(0.090), Seconds(0.135))
    }
}

impl Windows {
    /// Windows of the given half-widths.
    pub fn new(perfect: Seconds, great: Seconds, okay: Seconds) -> Self {
        Self {
            perfect,
            great,
            okay,
        }
    }

    /// The grade that `timing` earns, whatever was pressed before.
    pub fn grade(&self, timing: Timing) -> Grade {
        match timing.error.abs() {
            error if error > self.reach(timing.beat_length) => Grade::Miss,
            error if error > self.great.min(timing.beat_length / 4.0) => Grade::Okay,
            error if error > self.perfect => Grade::Great,
            _ => Grade::Perfect,
        }
    }

    /// The last moment at which `beat` can be hit.
    pub fn closes(&self, map: &TempoMap, beat: Beats) -> Seconds {
        map.time_of(beat) + self.reach(map.beat_length(beat))
    }

    fn reach(&self, beat_length: Seconds) -> Seconds {
        self.okay.min(beat_length / 3.0)
    }
}

/// Grades presses, one for each beat, and notices the beats that get none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judge {
    windows: Windows,
    /// The times of beats that were pressed and that `unplayed` may yet ask about. Times, unlike beats, stay
    /// unique when a new song starts.
    pressed: Vec<Seconds>,
    /// When the last beat that `unplayed` looked at closed.
    closed: Option<Seconds>,
}

impl Judge {
    /// A judge with windows of your own.
    pub fn new(windows: Windows) -> Self {
        Self {
            windows,
            ..Self::default()
        }
    }

    /// The windows in use.
    pub fn windows(&self) -> Windows {
        self.windows
    }

    /// Grades a press. The first press for a beat takes it, hit or miss; any other is a miss.
    pub fn grade(&mut self, press: impl Into<Timing>) -> Grade {
        let timing = press.into();
        if self.pressed.contains(&timing.target) {
            return Grade::Miss;
        }
        self.pressed
            .retain(|&target| target > timing.target - Seconds(60.0));
        self.pressed.push(timing.target);
        self.windows.grade(timing)
    }

    /// The whole beats, from 0 on, whose windows have closed with no press since the last call. The first call
    /// starts the watch.
    pub fn unplayed(
        &mut self,
        map: &TempoMap,
        now: Seconds,
    ) -> impl Iterator<Item = Beats> + use<> {
        let since = self
            .closed
            .replace(self.closed.map_or(now, |closed| closed.max(now)))
            .unwrap_or(now);
        let beats = (map.beat_at(since).0.floor().max(0.0) as i64
            ..=map.beat_at(now).0.floor() as i64)
            .map(|n| Beats(n as f64));
        let closed = beats.filter(|&beat| (since..now).contains(&self.windows.closes(map, beat)));
        closed
            .filter(|&beat| !self.pressed.contains(&map.time_of(beat)))
            .collect::<Vec<_>>()
            .into_iter()
    }
}
