//! How game time lies on stream time, at any speed of a replay or a rehearsal.

use jam_clock::{Frames, Seconds, Transport};

/// The mixer's transport, and how many times as fast as that the game runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    pub transport: Transport,
    pub speed: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            transport: Transport::default(),
            speed: 1.0,
        }
    }
}

impl Pace {
    /// Paused at game time `time`.
    pub fn paused(self, time: Seconds) -> Self {
        let transport = Transport::paused(time / self.speed);
        Self { transport, ..self }
    }

    /// See [`Transport::resumed`].
    pub fn resumed(self, at: Seconds) -> Self {
        let transport = self.transport.resumed(at);
        Self { transport, ..self }
    }

    /// The game time at stream time `at`.
    pub fn time_at(self, at: Seconds) -> Seconds {
        self.transport.time_at(at) * self.speed
    }

    /// See [`Transport::runs_from`].
    pub fn runs_from(self) -> Option<Frames> {
        self.transport.runs_from()
    }
}
