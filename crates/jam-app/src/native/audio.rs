//! A mixer in this process, which plays on an audio device or is rendered offline.

use crate::audio::{Audio, AudioStatus};
use jam_clock::Seconds;
use jam_mixer::{AudioCue, Effect, Jukebox, Mixer, Renderer, Song, Speaker};
use std::rc::Rc;

pub(super) struct NativeAudio {
    jukebox: Jukebox,
    /// The audio device. `None` in a headless run.
    speaker: Option<Rc<Speaker>>,
}

impl NativeAudio {
    /// Plays on the default audio device. The caller gets that too, to read stream time from it.
    pub fn live() -> (Self, Rc<Speaker>) {
        let (mixer, renderer) = Mixer::new();
        let speaker = Rc::new(Speaker::open(renderer));
        let audio = Self {
            jukebox: Jukebox::new(mixer),
            speaker: Some(speaker.clone()),
        };
        (audio, speaker)
    }

    /// Leaves the rendering to the caller. Stream time starts when the game does.
    pub fn offline() -> (Self, Renderer) {
        let (mixer, renderer) = Mixer::new();
        let audio = Self {
            jukebox: Jukebox::new(mixer),
            speaker: None,
        };
        (audio, renderer)
    }
}

impl Audio for NativeAudio {
    fn send(&mut self, cue: AudioCue) {
        // Names have been checked, so this only fails in a replay whose song is missing. The player
        // has been told about that.
        let _ = self.jukebox.apply(cue);
    }

    fn add_effect(&mut self, name: &str, effect: Effect) {
        self.jukebox.mixer().add_effect(name, effect);
    }

    fn add_song(&mut self, name: &str, song: Song) {
        self.jukebox.add_song(name, song);
    }

    fn soonest(&mut self) -> Seconds {
        let Some(speaker) = &self.speaker else {
            return Seconds(0.0);
        };
        // A negative sound offset can put the clock ahead of the mixer.
        self.jukebox.mixer().soonest().max(speaker.now())
    }

    fn poll(&mut self) -> AudioStatus {
        self.jukebox.mixer().maintain();
        let Some(speaker) = &self.speaker else {
            return AudioStatus {
                ready: true,
                ..AudioStatus::default()
            };
        };
        let status = speaker.status();
        AudioStatus {
            ready: status.ready,
            device: status.device,
            problem: status.problem,
            latency: status.latency,
            underruns: status.underruns,
        }
    }

    fn set_sound_offset(&mut self, offset: Seconds) {
        if let Some(speaker) = &self.speaker {
            speaker.set_sound_offset(offset);
        }
    }
}
