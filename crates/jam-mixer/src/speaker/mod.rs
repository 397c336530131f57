//! Output to the system's audio device, through cpal. Three threads take part:
//!
//! | Thread | File | Job |
//! |---|---|---|
//! | The game's | this one | Holds the [`Speaker`], and asks it for the time. |
//! | The watcher | `watcher.rs` | Opens a stream, and opens another when that one fails. |
//! | cpal's audio thread | `callback.rs` | Fills the device's buffers from the renderer. |
//!
//! For each buffer, the callback reports which frame it wrote and when that will be heard. It must
//! never wait, so its reports go through a lock-free queue. The watcher passes them on to the
//! clock, which it shares with the game's thread behind a mutex.

mod callback;
mod output;
mod shared;
mod status;
mod stream;
mod watcher;

pub use status::SpeakerStatus;

use crate::Renderer;
use jam_clock::{Instant, Seconds};
use shared::{Shared, lock};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Plays a [`Renderer`] through the default audio device, and tells which moment is being heard.
///
/// It follows the default device as that changes. While there is none, time goes on by the wall
/// clock, and when one appears the sound comes back at the right place. Dropping it ends the sound.
#[derive(Debug)]
#[doc(alias = "AudioDevice", alias = "AudioOutput")]
pub struct Speaker(Arc<Mutex<Shared>>);

impl Speaker {
    /// Starts stream time at 0 and returns at once. The device is opened on another thread.
    pub fn open(renderer: Renderer) -> Self {
        let shared = Arc::new(Mutex::new(Shared::new()));
        let for_watcher = shared.clone();
        std::thread::spawn(move || watcher::watch(&for_watcher, renderer, output::System::connect));
        Self(shared)
    }

    /// Waits until the [status](SpeakerStatus::ready) is ready, which usually takes a quarter of a
    /// second.
    pub fn wait_until_ready(&self) {
        while !lock(&self.0).status.ready {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// The stream time being heard now.
    pub fn now(&self) -> Seconds {
        self.time_at(Instant::now())
    }

    /// The stream time heard at `at`, which may lie a few seconds in the past. It never decreases
    /// as `at` grows.
    pub fn time_at(&self, at: Instant) -> Seconds {
        lock(&self.0).clock.time_at(at)
    }

    /// Sets how much later the player hears sound than the device reports.
    #[doc(alias = "set_latency")]
    pub fn set_sound_offset(&self, offset: Seconds) {
        lock(&self.0).clock.set_sound_offset(offset);
    }

    /// Asks for a buffer of at least `buffer`, up to 86 ms, for a machine that is known to be busy.
    ///
    /// The buffer starts at 10.7 ms and grows by itself, but only after underruns. A change
    /// interrupts the sound for a moment.
    pub fn grow_buffer(&self, buffer: Seconds) {
        lock(&self.0).grow_buffer(buffer);
    }

    /// The device, its latency, and any problem with it.
    pub fn status(&self) -> SpeakerStatus {
        lock(&self.0).status.clone()
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        lock(&self.0).is_closing = true;
    }
}
