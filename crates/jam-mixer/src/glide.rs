//! A change of a parameter, or of a layer's volume.

use crate::bounds::Bounds;
use crate::timeline::Moment;
use jam_clock::{Beats, Seconds};
use serde::{Deserialize, Serialize};

/// A move to a new value: `Glide::to(0.8).on_beat(Beats(16.0)).over(Seconds(2.0))`.
///
/// It replaces the glides of the same value that were to start later.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
#[doc(alias = "Tween")]
pub struct Glide {
    pub(crate) value: f32,
    pub(crate) start: GlideStart,
    pub(crate) length: Option<Seconds>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum GlideStart {
    /// A beat of whichever song is current when the mixer gets it.
    Beat(Beats),
    Moment(Moment),
}

impl Glide {
    /// Moves to `value`, starting as soon as possible.
    pub fn to(value: f32) -> Self {
        Self {
            value: Bounds::COORDINATE.clamp(value),
            start: GlideStart::Moment(Moment::at(Seconds(0.0))),
            length: None,
        }
    }

    /// Starts at `time`, or at once if that has passed.
    pub fn at(self, time: Seconds) -> Self {
        self.on(Moment::at(time))
    }

    /// Starts on a beat of the current song, even if the speed or the section changes before then.
    pub fn on_beat(self, beat: Beats) -> Self {
        Self {
            start: GlideStart::Beat(beat),
            ..self
        }
    }

    #[doc(hidden)]
    pub fn on(self, moment: Moment) -> Self {
        Self {
            start: GlideStart::Moment(moment),
            ..self
        }
    }

    /// Sets how long it takes, from 5 ms to an hour. By default that is the parameter's `glide_ms`,
    /// or 50 ms for a layer.
    pub fn over(self, length: Seconds) -> Self {
        Self {
            length: Some(Bounds::clamp_glide(length)),
            ..self
        }
    }

    pub(crate) fn hasten(&mut self, rate: f64) {
        if let GlideStart::Moment(moment) = &mut self.start {
            moment.time = moment.time / rate;
        }
        self.length = self.length.map(|length| length / rate);
    }

    /// Whether it is known to start by `time`.
    #[doc(hidden)]
    pub fn starts_by(self, time: Seconds) -> bool {
        matches!(self.start, GlideStart::Moment(moment) if moment.time <= time)
    }
}
