//! An audio device whose clock and name are in the hands of a test.

use crate::audio::{Audio, AudioStatus};
use jam_clock::Seconds;
use jam_mixer::{AudioCue, Effect, Jukebox, Mixer, Reading, Song};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How far the mixing is ahead of what is heard.
pub const LATENCY: Seconds = Seconds(0.03);
/// The time that is allowed for a cue to reach the renderer.
const CUE_MARGIN: Seconds = Seconds(0.02);

thread_local! {
    /// Whether this test's device is like a browser's.
    pub static STARTS_LOCKED: Cell<bool> = const { Cell::new(false) };
}

pub struct FakeDevice {
    jukebox: Jukebox,
    /// `None` while it is unplugged.
    pub name: Option<String>,
    /// The stream time that is being heard.
    pub now: Seconds,
    /// What the session has set last.
    pub sound_offset: Seconds,
    /// As in a browser before the first click.
    pub is_locked: bool,
}

impl FakeDevice {
    pub fn new(mixer: Mixer) -> Self {
        Self {
            jukebox: Jukebox::new(mixer),
            name: Some("Speaker".into()),
            now: Seconds(0.0),
            sound_offset: Seconds(0.0),
            is_locked: STARTS_LOCKED.get(),
        }
    }
}

/// The session and the test share the device.
impl Audio for Rc<RefCell<FakeDevice>> {
    fn comes_late(&self) -> bool {
        self.borrow().is_locked
    }

    fn send(&mut self, cue: AudioCue) {
        self.borrow_mut().jukebox.apply(cue).unwrap();
    }

    fn add_effect(&mut self, name: &str, effect: Effect) {
        self.borrow_mut().jukebox.mixer().add_effect(name, effect);
    }

    fn add_song(&mut self, name: &str, song: Song) {
        self.borrow_mut().jukebox.add_song(name, song);
    }

    fn remove_song(&mut self, name: &str) {
        self.borrow_mut().jukebox.remove_song(name);
    }

    fn measure(&mut self, _: Seconds, is_wanted: bool) -> Vec<Reading> {
        if !is_wanted {
            return Vec::new();
        }
        self.borrow_mut().jukebox.mixer().take_readings()
    }

    fn soonest(&mut self) -> Seconds {
        self.borrow().now + LATENCY + CUE_MARGIN
    }

    fn poll(&mut self) -> AudioStatus {
        self.borrow_mut().jukebox.mixer().maintain();
        let mut status = AudioStatus {
            ready: !self.borrow().is_locked,
            device: self.borrow().name.clone(),
            ..AudioStatus::default()
        };
        if status.device.is_none() {
            status.problem = Some("unplugged".into());
        }
        status
    }

    fn set_sound_offset(&mut self, offset: Seconds) {
        self.borrow_mut().sound_offset = offset;
    }
}
