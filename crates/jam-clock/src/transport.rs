//! Pausing: how game time lies on the stream of audio, which never stops.

use crate::{Frames, Seconds};
use serde::{Deserialize, Serialize};

/// Maps *stream time*, which counts all the audio ever played, to *game time*, which stands still in a pause.
///
/// The game and the mixer each hold a copy, so both work the position out from the same two whole numbers, and no
/// number of pauses can move one against the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transport {
    from: Frames,
    /// The stream frame on which game frame `from` plays; `None` in a pause.
    at: Option<Frames>,
}

/// Running, with game time equal to stream time.
impl Default for Transport {
    fn default() -> Self {
        Self {
            from: Frames(0),
            at: Some(Frames(0)),
        }
    }
}

impl Transport {
    /// Frozen at game time `time`.
    pub fn paused(time: Seconds) -> Self {
        // Rounding up keeps game time from stepping back.
        let frame = time.to_frames();
        Self {
            from: frame + Frames((frame.to_seconds() < time).into()),
            at: None,
        }
    }

    /// Goes on from where it was frozen, once `stream_time` is heard. Has no effect while running.
    #[must_use]
    pub fn resumed(self, stream_time: Seconds) -> Self {
        Self {
            at: self.at.or(Some(stream_time.to_frames())),
            ..self
        }
    }

    /// The stream frame from which game time runs, or `None` in a pause.
    pub fn runs_from(self) -> Option<Frames> {
        self.at
    }

    /// The game time at `stream_time`.
    pub fn time_at(self, stream_time: Seconds) -> Seconds {
        let run = self.at.map_or(Seconds(0.0), |at| {
            (stream_time - at.to_seconds()).max(Seconds(0.0))
        });
        self.from.to_seconds() + run
    }

    /// The game frame that plays on `stream_frame`, or `None` if game time stands still there.
    pub fn frame_at(self, stream_frame: Frames) -> Option<Frames> {
        self.at
            .filter(|&at| at <= stream_frame)
            .map(|at| self.from + (stream_frame - at))
    }
}
