//! The state that the game's thread shares with the watcher. The audio thread never touches it.

use super::SpeakerStatus;
use jam_clock::{Clock, Instant, Seconds};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The buffer that is asked for at first: about 512 frames at 48 kHz.
const MIN_BUFFER: Seconds = Seconds(0.0107);
/// The most that the buffer grows to, which is three doublings.
const MAX_BUFFER: Seconds = Seconds(0.0856);

#[derive(Debug)]
pub(super) struct Shared {
    /// Works out from the device's reports which moment is being heard.
    pub clock: Clock,
    pub status: SpeakerStatus,
    /// The buffer to ask the device for. When it changes, the watcher opens a new stream.
    pub wanted_buffer: Seconds,
    /// Tells the watcher to stop.
    pub is_closing: bool,
}

impl Shared {
    /// Starts stream time at 0.
    pub fn new() -> Self {
        Self {
            clock: Clock::new(Instant::now()),
            status: SpeakerStatus::default(),
            wanted_buffer: MIN_BUFFER,
            is_closing: false,
        }
    }

    /// Raises the wanted buffer to `buffer`, within the limit. It never shrinks.
    pub fn grow_buffer(&mut self, buffer: Seconds) {
        self.wanted_buffer = self.wanted_buffer.max(buffer).min(MAX_BUFFER);
    }
}

/// Locks the state, even after a panic on the other thread: losing the sound must not end the game.
pub(super) fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
