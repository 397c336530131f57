//! When and how to play a song.

use jam_clock::{Seconds, TempoMap};
use serde::{Deserialize, Serialize};

/// What happens to a song's pitch when its speed changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "TimeStretch")]
pub enum Stretch {
    /// The pitch stays the same. Attacks, such as drum hits, stay sharp and on time.
    #[default]
    HoldPitch,
    /// The pitch rises with the speed, as on a tape.
    #[doc(alias = "Varispeed")]
    Tape,
}

/// When and how to play a song.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Playback {
    /// The song's own tempo map, placed on the timeline. It says when the song starts and how fast
    /// it goes.
    pub map: TempoMap,
    /// For each layer, whether it plays at first. `None` leaves that to the song's arrangement.
    pub sounding: Option<Vec<bool>>,
    /// How long the song fades in and the one before it fades out.
    pub cross_fade: Seconds,
    /// What happens to its pitch when its speed changes.
    pub stretch: Stretch,
}

impl Playback {
    /// Follows `map`, with no cross-fade and the pitch held.
    pub fn new(map: TempoMap) -> Self {
        Self {
            map,
            sounding: None,
            cross_fade: Seconds(0.0),
            stretch: Stretch::default(),
        }
    }
}
