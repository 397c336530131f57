//! The system's sound device. One thread opens it, watches it and opens it again.

mod stream;
mod watcher;

use crate::Renderer;
use jam_clock::{Clock, Instant, Seconds};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How a [`Speaker`] is doing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SpeakerStatus {
    /// False until the first device is sounding, or has been found to be missing. Hold the music until then.
    pub ready: bool,
    /// The name of the device that is sounding, if one is.
    pub device: Option<String>,
    /// Why there is no sound, if there is none.
    pub problem: Option<String>,
    /// The device's sample rate.
    pub rate: u32,
    /// The length of the device's latest block.
    pub buffer: Seconds,
    /// How long the device says that sound takes to reach the ear.
    pub latency: Seconds,
    /// How often a device has run dry.
    pub underruns: u32,
}

#[derive(Debug)]
struct Shared {
    clock: Clock,
    status: SpeakerStatus,
    /// The block to ask the device for.
    buffer: Seconds,
    closing: bool,
}

/// The game's thread and the watcher share this. The audio thread never touches it.
fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Plays a [`Renderer`] through the default output device, and tells which moment is being heard.
///
/// It follows the default device as that changes. While there is none, time goes on by the wall clock, and when
/// one appears the sound comes back at the right place. Dropping it ends the sound.
#[derive(Debug)]
pub struct Speaker(Arc<Mutex<Shared>>);

impl Speaker {
    /// Starts stream time at 0 and returns at once. The device is opened on another thread.
    pub fn open(renderer: Renderer) -> Self {
        let shared = Shared {
            clock: Clock::new(Instant::now()),
            status: SpeakerStatus::default(),
            buffer: watcher::BUFFER[0],
            closing: false,
        };
        let shared = Arc::new(Mutex::new(shared));
        let watched = shared.clone();
        std::thread::spawn(move || watcher::watch(&watched, renderer));
        Self(shared)
    }

    /// Waits until the [status](SpeakerStatus::ready) is ready, which usually takes a quarter of a second.
    pub fn wait_until_ready(&self) {
        while !lock(&self.0).status.ready {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    }

    /// The stream time being heard now.
    pub fn now(&self) -> Seconds {
        self.time_at(Instant::now())
    }

    /// The stream time heard at `at`, which may lie a few seconds in the past. Never decreases as `at` grows.
    pub fn time_at(&self, at: Instant) -> Seconds {
        lock(&self.0).clock.time_at(at)
    }

    /// Sets how much later the player hears sound than the device reports.
    pub fn set_sound_offset(&self, offset: Seconds) {
        lock(&self.0).clock.set_sound_offset(offset);
    }

    /// Asks for blocks of at least `buffer`, up to 86 ms, for a machine that is known to be busy. They start at 10.7 ms
    /// and grow by themselves, but only after underruns. A change interrupts the sound for a moment.
    pub fn grow_buffer(&self, buffer: Seconds) {
        let mut shared = lock(&self.0);
        shared.buffer = shared.buffer.max(buffer).min(watcher::BUFFER[1]);
    }

    /// How it is doing.
    pub fn status(&self) -> SpeakerStatus {
        lock(&self.0).status.clone()
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        lock(&self.0).closing = true;
    }
}
