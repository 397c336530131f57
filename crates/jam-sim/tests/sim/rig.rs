//! A host for tests: rules, and a mixer that runs ahead of them as it does on a device.

use crate::heap::Heap;
use jam_sim::jam_clock::{Frames, Seconds};
use jam_sim::jam_mixer::{Effect, Frame, Mixer, Renderer, Song, Sound};
use jam_sim::{AudioCue, Cue, Input, Jukebox, LogEvent, Pad, Runner, SongInfo, Start, Tick};

pub struct Rig {
    pub runner: Runner<Pad>,
    pub jukebox: Jukebox,
    pub renderer: Renderer,
    /// How far the mixing is ahead of the rules.
    latency: Seconds,
    /// The most frames that are mixed in one call.
    pub block_size: usize,
    /// How many ticks run before the mixer catches up.
    pub ticks_per_step: u64,
    /// All that has been mixed.
    pub audio: Vec<Frame>,
    pub log: Vec<LogEvent>,
    pub mistakes: Vec<String>,
    /// The latest timeline that the mixer was given.
    pub timeline: Option<AudioCue>,
}

impl Rig {
    /// A game that has `songs`, and plays the first from time 0.
    pub fn new(songs: &[(&str, &Song)]) -> Self {
        Self::with_seed(songs, 1)
    }

    pub fn with_seed(songs: &[(&str, &Song)], seed: u64) -> Self {
        let mut start = Start::new(seed);
        start.first_song = songs.first().map(|(name, _)| name.to_string());
        for &(name, song) in songs {
            let info = SongInfo::new(name, name, song.plan().clone());
            start.songs.insert(name.to_owned(), info);
        }
        Self::starting(start, songs)
    }

    pub fn starting(start: Start, songs: &[(&str, &Song)]) -> Self {
        let (mixer, renderer) = Mixer::new();
        let mut jukebox = Jukebox::new(mixer);
        for &(name, song) in songs {
            jukebox.add_song(name, song.clone());
        }
        Self {
            runner: Runner::new(start),
            jukebox,
            renderer,
            latency: Seconds(0.0),
            block_size: 512,
            ticks_per_step: 1,
            audio: Vec::new(),
            log: Vec::new(),
            mistakes: Vec::new(),
            timeline: None,
        }
    }

    /// Plays through a device that needs its audio `latency` before it is heard. The rules are told
    /// that, and the margin that a real host adds.
    pub fn with_latency(mut self, latency: Seconds) -> Self {
        self.latency = latency;
        let lead = latency + Seconds(0.02);
        self.runner.send(Seconds(0.0), Input::lead(lead));
        self
    }

    /// Adds the effect `"tick"`, which is `level` for ten frames.
    pub fn with_tick(mut self, level: f32) -> Self {
        let sound = Sound::from_frames(vec![[level; 2]; 10]);
        self.jukebox.mixer().add_effect("tick", Effect::new(sound));
        self
    }

    /// Runs `rules` and the mixer until `seconds` of game time.
    pub fn run_to(&mut self, seconds: f64, mut rules: impl FnMut(&mut Tick<Pad>)) {
        while self.runner.time() < Seconds(seconds - 1e-9) {
            self.tick(&mut rules);
            if self.runner.ticks().is_multiple_of(self.ticks_per_step) {
                self.mix_to((self.runner.time() + self.latency).to_frames());
            }
        }
    }

    /// Runs up to `seconds`, and makes one request in the tick that ends there.
    pub fn ask<T>(&mut self, seconds: f64, request: impl FnOnce(&mut Tick<Pad>) -> T) -> T {
        self.wait_to(seconds - 1.0 / 120.0);
        let mut request = Some(request);
        let mut answer = None;
        self.run_to(seconds, |tick| {
            answer = request.take().map(|request| request(tick));
        });
        answer.expect("that time has passed")
    }

    pub fn wait_to(&mut self, seconds: f64) {
        self.run_to(seconds, |_| ());
    }

    /// Runs one tick, and mixes nothing.
    pub fn tick(&mut self, rules: impl FnOnce(&mut Tick<Pad>)) {
        self.runner.tick(rules);
        for cue in self.runner.drain_cues() {
            match cue {
                Cue::Audio(cue) => {
                    if let AudioCue::SetTimeline(_) = cue {
                        self.timeline = Some(cue.clone());
                    }
                    self.jukebox.apply(cue).unwrap();
                }
                Cue::Log(event) => self.log.push(event),
                Cue::Mistake(mistake) => self.mistakes.push(mistake),
                _ => {}
            }
        }
        self.jukebox.mixer().maintain();
    }

    /// Every test that mixes also shows that the renderer neither allocates nor frees.
    fn mix_to(&mut self, end: Frames) {
        let start = self.audio.len();
        self.audio.resize(end.0 as usize, [0.0; 2]);
        let heap = Heap::now();
        for block in self.audio[start..].chunks_mut(self.block_size) {
            self.renderer.render(block);
        }
        assert_eq!(Heap::now(), heap, "the renderer used the heap");
    }

    /// The left channel's sample at `seconds`.
    pub fn level_at(&self, seconds: f64) -> f32 {
        self.audio[Seconds(seconds).to_frames().0 as usize][0]
    }

    /// Each level that lasts a while, with the time at which it is reached. Fades lie in between.
    pub fn levels(&self) -> Vec<(f64, f32)> {
        /// In frames.
        const A_WHILE: usize = 10;
        let mut levels = Vec::new();
        let mut frame = 0;
        for run in self.audio.chunk_by(|a, b| (a[0] - b[0]).abs() < 1e-7) {
            if run.len() >= A_WHILE {
                let level = (run[0][0] * 1e4).round() / 1e4;
                levels.push((Frames(frame).to_seconds().0, level));
            }
            frame += run.len() as i64;
        }
        levels
    }

    /// The times of the ticks that have been heard whole, at `level`.
    pub fn ticks_heard(&self, level: f32) -> Vec<f64> {
        let ticks = self.levels().into_iter().filter(|&(_, at)| at == level);
        ticks.map(|(time, _)| time).collect()
    }

    /// The logged events of one kind, as lines of JSON.
    pub fn logged(&self, kind: &str) -> Vec<String> {
        let events = self.log.iter().filter(|event| event.name() == kind);
        events.map(LogEvent::to_string).collect()
    }
}
