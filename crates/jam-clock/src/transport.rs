//! Pausing: how game time lies on the stream of audio, which never stops.

use crate::{Frames, Seconds};
use serde::{Deserialize, Serialize};

/// Maps *stream time*, which counts all the audio ever played, to *game time*, which stands still
/// in a pause.
///
/// The game and the mixer each hold a copy. Both work the position out from the same two whole
/// numbers, so they stay together however often the player pauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transport {
    /// The game frame at which the latest pause began.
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
    /// Paused at game time `time`.
    pub fn paused(time: Seconds) -> Self {
        // Rounding up keeps game time from stepping back.
        let mut from = time.to_frames();
        if from.to_seconds() < time {
            from.0 = from.0.saturating_add(1);
        }
        Self { from, at: None }
    }

    /// Goes on from where it was paused, once `stream_time` is heard. Has no effect while running.
    #[must_use]
    pub fn resumed(self, stream_time: Seconds) -> Self {
        if self.at.is_some() {
            return self;
        }
        Self {
            from: self.from,
            at: Some(stream_time.to_frames()),
        }
    }

    /// The stream frame from which game time runs, or `None` in a pause.
    pub fn runs_from(self) -> Option<Frames> {
        self.at
    }

    /// The game time at `stream_time`.
    pub fn time_at(self, stream_time: Seconds) -> Seconds {
        let since_resuming = match self.at {
            Some(at) => (stream_time - at.to_seconds()).max(Seconds(0.0)),
            None => Seconds(0.0),
        };
        self.from.to_seconds() + since_resuming
    }

    /// The game frame that plays on `stream_frame`, or `None` if game time stands still there.
    pub fn frame_at(self, stream_frame: Frames) -> Option<Frames> {
        let at = self.at?;
        if stream_frame < at {
            return None;
        }
        Some(self.from + (stream_frame - at))
    }
}
