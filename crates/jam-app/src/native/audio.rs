//! A mixer in this process, which plays on an audio device or is rendered offline.

use crate::audio::{Audio, AudioStatus};
use jam_clock::Seconds;
use jam_mixer::{AudioCue, Effect, Jukebox, Mixer, Reading, Renderer, Song, Speaker};
use std::rc::Rc;

pub(super) struct NativeAudio {
    jukebox: Jukebox,
    /// The audio device. `None` in a headless run.
    speaker: Option<Rc<Speaker>>,
    monitor: Option<Monitor>,
}

/// A second mixer, which feeds the meters of a headless run. The first is rendered some way behind
/// the rules, and so has not got to the moment that a frame shows.
struct Monitor {
    jukebox: Jukebox,
    renderer: Renderer,
}

impl Monitor {
    fn measure(&mut self, now: Seconds, is_wanted: bool) -> Vec<Reading> {
        /// Few enough frames that the readings cannot pile up.
        const BLOCK_LENGTH: i64 = 1024;
        let mixer = self.jukebox.mixer();
        mixer.maintain();
        if !is_wanted {
            self.renderer.seek(now.to_frames());
            return Vec::new();
        }
        let mut readings = mixer.take_readings();
        let mut block = [[0.0; 2]; BLOCK_LENGTH as usize];
        while self.renderer.position() < now.to_frames() {
            let length = (now.to_frames() - self.renderer.position()).0;
            self.renderer
                .render(&mut block[..length.min(BLOCK_LENGTH) as usize]);
            readings.extend(mixer.take_readings());
        }
        readings
    }
}

impl NativeAudio {
    /// Plays on the default audio device. The caller gets that too, to read stream time from it.
    pub fn live() -> (Self, Rc<Speaker>) {
        let (mixer, renderer) = Mixer::new();
        let speaker = Rc::new(Speaker::open(renderer));
        let audio = Self {
            jukebox: Jukebox::new(mixer),
            speaker: Some(speaker.clone()),
            monitor: None,
        };
        (audio, speaker)
    }

    /// Leaves the rendering to the caller. Stream time starts when the game does.
    ///
    /// The meters work only if the run `is_drawn`.
    pub fn offline(is_drawn: bool) -> (Self, Renderer) {
        let (mixer, renderer) = Mixer::offline();
        let monitor = is_drawn
            .then(Mixer::offline)
            .map(|(mixer, renderer)| Monitor {
                jukebox: Jukebox::new(mixer),
                renderer,
            });
        let audio = Self {
            jukebox: Jukebox::new(mixer),
            speaker: None,
            monitor,
        };
        (audio, renderer)
    }

    fn jukeboxes(&mut self) -> impl Iterator<Item = &mut Jukebox> {
        let monitor = self.monitor.as_mut().map(|monitor| &mut monitor.jukebox);
        std::iter::once(&mut self.jukebox).chain(monitor)
    }
}

impl Audio for NativeAudio {
    fn send(&mut self, cue: AudioCue) {
        if let Some(monitor) = &mut self.monitor {
            let _ = monitor.jukebox.apply(cue.clone());
        }
        // Names have been checked, so this only fails in a replay whose song is missing. The player
        // has been told about that.
        let _ = self.jukebox.apply(cue);
    }

    fn add_effect(&mut self, name: &str, effect: Effect) {
        for jukebox in self.jukeboxes() {
            jukebox.mixer().add_effect(name, effect.clone());
        }
    }

    fn add_song(&mut self, name: &str, song: Song) {
        for jukebox in self.jukeboxes() {
            jukebox.add_song(name, song.clone());
        }
    }

    fn remove_song(&mut self, name: &str) {
        for jukebox in self.jukeboxes() {
            jukebox.remove_song(name);
        }
    }

    fn measure(&mut self, now: Seconds, is_wanted: bool) -> Vec<Reading> {
        match &mut self.monitor {
            Some(monitor) => monitor.measure(now, is_wanted),
            None if is_wanted => self.jukebox.mixer().take_readings(),
            None => Vec::new(),
        }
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
            dropouts: self.jukebox.mixer().dropouts(),
        }
    }

    fn set_sound_offset(&mut self, offset: Seconds) {
        if let Some(speaker) = &self.speaker {
            speaker.set_sound_offset(offset);
        }
    }
}
