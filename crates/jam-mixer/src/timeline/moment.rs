//! Moments and lengths that are given in seconds or in beats.

use super::PerformanceId;
use jam_clock::{Beats, Seconds, TempoMap};
use serde::{Deserialize, Serialize};

/// One beat of one performance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SongBeat {
    pub performance: PerformanceId,
    pub beat: Beats,
}

impl SongBeat {
    /// When it is heard by its performance's `map`, unless that has forgotten it.
    pub(crate) fn time_in(self, map: &TempoMap) -> Option<Seconds> {
        map.remembers(self.beat).then(|| map.time_of(self.beat))
    }
}

/// A moment of game time. If it is a beat, it moves with that beat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// When it is, as far as is known.
    pub time: Seconds,
    pub beat: Option<SongBeat>,
}

impl Moment {
    pub fn at(time: Seconds) -> Self {
        Self { time, beat: None }
    }

    pub fn on_beat(performance: PerformanceId, beat: Beats, map: &TempoMap) -> Self {
        Self {
            time: map.time_of(beat),
            beat: Some(SongBeat { performance, beat }),
        }
    }
}

/// How long a fade takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Length {
    Seconds(Seconds),
    Beats(Beats),
}
