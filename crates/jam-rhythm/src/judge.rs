//! Grading presses against the beat.

use jam_clock::{Beats, Seconds, TempoMap};

/// How long a [`Judge`] remembers that a beat was pressed.
const PRESS_MEMORY: Seconds = Seconds(60.0);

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
        match self {
            Self::Miss => "miss",
            Self::Okay => "okay",
            Self::Great => "great",
            Self::Perfect => "perfect",
        }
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

    /// Measures `time` against the nearest beat of the song's [grid](jam_clock::Grid).
    pub fn nearest_beat(map: &TempoMap, time: Seconds) -> Self {
        // The errors are compared in real time, since the speed may change between the two beats.
        let previous_beat = map.previous_on_grid(map.beat_at(time), Beats(1.0));
        let previous = Self::new(map, time, previous_beat);
        let next = Self::new(map, time, beat_after(map, previous_beat));
        if next.error.abs() < previous.error.abs() {
            next
        } else {
            previous
        }
    }
}

/// The beat of the grid that follows `beat`, which lies on it. That is one beat on, unless the grid
/// restarts sooner.
fn beat_after(map: &TempoMap, beat: Beats) -> Beats {
    map.next_on_grid(beat + Beats(1e-6), Beats(1.0))
}

/// The timing windows: how early or late a press may be for each grade, in real time.
///
/// At fast tempos they narrow. Great reaches at most a quarter of a beat to either side, and Okay
/// at most a third.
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
    /// Windows that reach this far to either side of the beat.
    pub fn new(perfect: Seconds, great: Seconds, okay: Seconds) -> Self {
        Self {
            perfect,
            great,
            okay,
        }
    }

    /// The grade that `timing` earns, whatever was pressed before.
    pub fn grade(&self, timing: Timing) -> Grade {
        let error = timing.error.abs();
        if error > self.okay_limit(timing.beat_length) {
            Grade::Miss
        } else if error > self.great_limit(timing.beat_length) {
            Grade::Okay
        } else if error > self.perfect {
            Grade::Great
        } else {
            Grade::Perfect
        }
    }

    /// The grade of an `error`, with windows that do not narrow at any tempo.
    pub(crate) fn grade_error(&self, error: Seconds) -> Grade {
        self.grade(Timing {
            beat: Beats(0.0),
            target: Seconds(0.0),
            error,
            beat_length: Seconds(f64::INFINITY),
        })
    }

    /// The largest error that is a hit at a slow tempo.
    pub(crate) fn widest(&self) -> Seconds {
        self.okay
    }

    /// The last moment at which `beat` can be hit.
    pub fn closes(&self, map: &TempoMap, beat: Beats) -> Seconds {
        map.time_of(beat) + self.okay_limit(map.beat_length(beat))
    }

    /// The largest error that is still Great.
    fn great_limit(&self, beat_length: Seconds) -> Seconds {
        self.great.min(beat_length / 4.0)
    }

    /// The largest error that is still a hit.
    fn okay_limit(&self, beat_length: Seconds) -> Seconds {
        self.okay.min(beat_length / 3.0)
    }
}

/// Grades presses, one for each beat, and notices the beats that get none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judge {
    windows: Windows,
    /// The times of the recent beats that got a press. Times, unlike beat numbers, stay unique when
    /// a new song starts.
    pressed: Vec<Seconds>,
    /// The latest time that `unplayed` has looked at. `None` before its first call.
    checked_until: Option<Seconds>,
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

    /// Grades a press. The first press for a beat uses that beat up, even if it misses. Any later
    /// press for the same beat is a miss.
    pub fn grade(&mut self, press: impl Into<Timing>) -> Grade {
        let timing = press.into();
        if self.pressed.contains(&timing.target) {
            return Grade::Miss;
        }
        let forget_until = timing.target - PRESS_MEMORY;
        self.pressed.retain(|&target| target > forget_until);
        self.pressed.push(timing.target);
        self.windows.grade(timing)
    }

    /// The grid's beats, from the song's first on, that got no press and whose windows have closed since the last
    /// call. The first call returns nothing: it only sets the starting point.
    pub fn unplayed(
        &mut self,
        map: &TempoMap,
        now: Seconds,
    ) -> impl Iterator<Item = Beats> + use<> {
        let since = self.checked_until.unwrap_or(now);
        self.checked_until = Some(since.max(now));

        // A window is shorter than a beat, so none before this can still have been open.
        let open_since = (map.beat_at(since) - Beats(1.0)).max(map.first_beat());
        let reached = map.beat_at(now);
        let mut unplayed = Vec::new();
        let mut beat = map.next_on_grid(open_since, Beats(1.0));
        while beat <= reached && beat.0.is_finite() {
            let has_just_closed = (since..now).contains(&self.windows.closes(map, beat));
            if has_just_closed && !self.pressed.contains(&map.time_of(beat)) {
                unplayed.push(beat);
            }
            beat = beat_after(map, beat);
        }
        unplayed.into_iter()
    }
}
