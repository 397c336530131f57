//! An audio device that plays nothing, and has no latency.

use crate::audio::{Audio, AudioStatus};
use jam_clock::Seconds;
use jam_mixer::{AudioCue, Effect, Song};
use std::cell::Cell;
use std::rc::Rc;

pub(super) struct SilentAudio {
    /// The stream time.
    pub now: Rc<Cell<Seconds>>,
}

impl Audio for SilentAudio {
    fn send(&mut self, _: AudioCue) {}

    fn add_effect(&mut self, _: &str, _: Effect) {}

    fn add_song(&mut self, _: &str, _: Song) {}

    fn soonest(&mut self) -> Seconds {
        self.now.get()
    }

    fn poll(&mut self) -> AudioStatus {
        AudioStatus {
            ready: true,
            device: Some("Silent speakers".to_owned()),
            ..AudioStatus::default()
        }
    }

    fn set_sound_offset(&mut self, _: Seconds) {}
}
