//! A mixer in this process, heard through a speaker or not at all.

use crate::audio::{Audio, AudioStatus};
use jam_clock::Seconds;
use jam_mixer::{Effect, Mixer, Renderer, Song, Speaker};
use jam_sim::{AudioCue, Jukebox};
use std::rc::Rc;

pub(crate) struct Sound {
    jukebox: Jukebox,
    speaker: Option<Rc<Speaker>>,
}

impl Sound {
    pub fn live() -> (Self, Rc<Speaker>) {
        let (mixer, renderer) = Mixer::new();
        let speaker = Rc::new(Speaker::open(renderer));
        (
            Self {
                jukebox: Jukebox::new(mixer),
                speaker: Some(speaker.clone()),
            },
            speaker,
        )
    }

    /// The caller renders, and stream time starts when the game does.
    pub fn offline() -> (Self, Renderer) {
        let (mixer, renderer) = Mixer::new();
        (
            Self {
                jukebox: Jukebox::new(mixer),
                speaker: None,
            },
            renderer,
        )
    }
}

impl Audio for Sound {
    fn send(&mut self, cue: AudioCue) {
        // What is left to fail is a layer of a song that a replay lacks.
        let _ = self.jukebox.apply(cue);
    }

    fn add_effect(&mut self, name: &str, effect: Effect) {
        self.jukebox.mixer().add_effect(name, effect);
    }

    fn add_song(&mut self, name: &str, song: Song) {
        self.jukebox.add_song(name, song);
    }

    fn soonest(&mut self) -> Seconds {
        // A negative sound offset puts the clock ahead of the mixer.
        self.speaker.as_ref().map_or(Seconds(0.0), |speaker| {
            self.jukebox.mixer().soonest().max(speaker.now())
        })
    }

    fn poll(&mut self) -> AudioStatus {
        self.jukebox.mixer().maintain();
        let Some(status) = self.speaker.as_ref().map(|speaker| speaker.status()) else {
            return AudioStatus {
                ready: true,
                ..AudioStatus::default()
            };
        };
        AudioStatus {
            ready: status.ready,
            device: status.device,
            problem: status.problem,
            latency: status.latency,
            underruns: status.underruns,
        }
    }

    fn set_sound_offset(&mut self, offset: Seconds) {
        self.speaker
            .iter()
            .for_each(|speaker| speaker.set_sound_offset(offset));
    }
}
