//! One playing copy of an effect, as a game sees it: its handle, and the changes that it can be
//! given.

use crate::bounds::Bounds;
use crate::effect::Start;
use crate::timeline::Moment;
use jam_clock::Seconds;
use serde::{Deserialize, Serialize};

/// The handle of one playing copy of an effect.
///
/// It is only a number, so it can be copied, hashed and kept for ever. Using it after the sound has
/// ended does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[doc(alias("Handle", "Instance"))]
pub struct Voice {
    pub(crate) number: u64,
    /// Whether it plays in stream time.
    pub(crate) on_stream: bool,
}

impl Voice {
    /// The handles that a mixer gives out count from here, apart from those of a game's rules.
    pub(crate) const FIRST_OF_MIXER: u64 = 1 << 52;

    #[doc(hidden)]
    pub fn new(number: u64) -> Self {
        Self {
            number,
            on_stream: false,
        }
    }
}

/// A change to one [`Voice`]. What it does not name stays as it is.
///
/// If the voice has not started yet, it will start with the change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Adjustment {
    pub(crate) start: Start,
    pub(crate) change: Change,
}

/// An adjustment without its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Change {
    pub volume: Option<f32>,
    pub pan: Option<f32>,
    pub pitch: Option<f32>,
    pub place: Option<Place>,
    pub stops: bool,
    pub glide: Option<Seconds>,
}

impl Adjustment {
    /// As soon as possible.
    pub fn now() -> Self {
        Self::at(Seconds(0.0))
    }

    /// At `time`, or at once if that has passed.
    pub fn at(time: Seconds) -> Self {
        Self {
            start: Start::Whole(time),
            change: Change::default(),
        }
    }

    /// The same, but at `moment`.
    #[doc(hidden)]
    pub fn on(self, moment: Moment) -> Self {
        Self {
            start: Start::on(moment),
            ..self
        }
    }

    /// When it takes effect.
    pub fn time(self) -> Seconds {
        self.start.time()
    }

    /// Replaces the volume that the voice was played with. The effect's own still applies.
    pub fn volume(mut self, volume: f32) -> Self {
        self.change.volume = Some(Bounds::GAIN.clamp(volume));
        self
    }

    /// From -1 for left to 1 for right.
    pub fn pan(mut self, pan: f32) -> Self {
        self.change.pan = Some(Bounds::PAN.clamp(pan));
        self
    }

    /// Replaces the pitch that the voice was played with. It changes at once, with no glide.
    pub fn pitch(mut self, ratio: f32) -> Self {
        self.change.pitch = Some(Bounds::PITCH.clamp(ratio));
        self
    }

    /// Moves it to a [place](crate::Play::place) in the world.
    pub fn place(mut self, place: impl Into<[f32; 2]>) -> Self {
        self.change.place = Some(Place::new(place.into()));
        self
    }

    /// Fades it out and ends it. If it has not started, it never will.
    pub fn stop(mut self) -> Self {
        self.change.stops = true;
        self
    }

    /// Sets how long the change takes, up to an hour. That is 50 ms by default, and 5 ms for a stop.
    pub fn over(mut self, length: Seconds) -> Self {
        self.change.glide = Some(Bounds::clamp_glide(length));
        self
    }

    pub(crate) fn hasten(&mut self, rate: f64) {
        self.start.hasten(rate);
        self.change.glide = self.change.glide.map(|length| length / rate);
    }

    /// Whether it is a stop, and has been completed by `time`.
    #[doc(hidden)]
    pub fn has_stopped_by(self, time: Seconds) -> bool {
        self.change.stops && self.time() + self.change.glide.unwrap_or_default() <= time
    }

    /// Whether nothing is left of `earlier` once this has been made.
    #[doc(hidden)]
    pub fn replaces(self, earlier: Self) -> bool {
        let named = |change: Change| {
            [
                change.volume.is_some(),
                change.pan.is_some(),
                change.pitch.is_some(),
                change.place.is_some(),
                change.stops,
            ]
        };
        let mut pairs = named(self.change).into_iter().zip(named(earlier.change));
        pairs.all(|(now, before)| now || !before)
    }
}

/// A point in the game's world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub x: f32,
    pub y: f32,
}

impl Place {
    pub fn new([x, y]: [f32; 2]) -> Self {
        Self {
            x: Bounds::COORDINATE.clamp(x),
            y: Bounds::COORDINATE.clamp(y),
        }
    }
}
