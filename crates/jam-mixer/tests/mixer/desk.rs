//! A mixer with buses, for the tests of processors, parameters and voices.

use crate::{SAMPLE_RATE, left_channel};
use assert_no_alloc::{assert_no_alloc, violation_count};
use jam_mixer::jam_clock::Seconds;
use jam_mixer::{Effect, Frame, Manifest, Mix, Mixer, Play, Playback, Renderer};
use jam_mixer::{Song, SongLoader, Sound, SoundLoader};

pub struct Desk {
    pub mixer: Mixer,
    pub renderer: Renderer,
    pub block_size: usize,
}

impl Desk {
    /// `mix` is the text of a `mix.toml`.
    pub fn new(mix: &str) -> Self {
        let (mut mixer, renderer) = Mixer::new();
        mixer.set_mix(Mix::parse("mix.toml", mix).unwrap()).unwrap();
        Self {
            mixer,
            renderer,
            block_size: 512,
        }
    }

    /// A desk whose bus `sounds` has one processor, given as the inside of an inline table.
    pub fn with_processor(keys: &str) -> Self {
        Self::new(&format!("bus.sounds.processor = [{{ {keys} }}]"))
    }

    /// Adds `sound` as an effect that is named after its bus.
    pub fn add(&mut self, bus: &str, sound: Sound, looping: bool) {
        let mut effect = Effect::new(sound);
        effect.bus = Some(bus.to_owned());
        effect.settings.looping = looping;
        self.mixer.add_effect(bus, effect);
    }

    pub fn play(&mut self, bus: &str, sound: Sound) {
        self.add(bus, sound, false);
        self.mixer.play(bus, Play::now()).unwrap();
    }

    pub fn play_loop(&mut self, bus: &str, sound: Sound) {
        self.add(bus, sound, true);
        self.mixer.play(bus, Play::now()).unwrap();
    }

    /// Plays `song` from time 0.
    pub fn play_song(&mut self, song: &Song, speed: f64) {
        let map = song.plan().map().clone().starting_at(Seconds(0.0), speed);
        self.mixer.play_song(song, Playback::new(map));
    }

    /// Every test that renders also shows that the renderer neither allocates nor frees.
    pub fn stereo(&mut self, seconds: f64) -> Vec<Frame> {
        let mut out = vec![[0.0; 2]; frames(seconds)];
        for block in out.chunks_mut(self.block_size) {
            assert_no_alloc(|| self.renderer.render(block));
        }
        assert_eq!(violation_count(), 0);
        out
    }

    pub fn render(&mut self, seconds: f64) -> Vec<f32> {
        left_channel(&self.stereo(seconds))
    }
}

pub fn frames(seconds: f64) -> usize {
    (seconds * SAMPLE_RATE).round() as usize
}

/// The song of a manifest, whose files are named by their index in `sounds`.
pub fn song_of(manifest: &str, sounds: &[Sound]) -> Song {
    let open = |file: &str| {
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: 48_000,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let mut bytes = std::io::Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
        for &sample in sounds[file.parse::<usize>().unwrap()]
            .frames()
            .as_flattened()
        {
            writer.write_sample(sample).unwrap();
        }
        writer.finalize().unwrap();
        SoundLoader::from_bytes(file, bytes.into_inner())
    };
    let manifest = Manifest::parse("song.toml", manifest).unwrap();
    SongLoader::new(manifest, open).unwrap().finish().unwrap()
}

pub fn rms(samples: &[f32]) -> f64 {
    let squares = samples.iter().map(|&sample| f64::from(sample).powi(2));
    (squares.sum::<f64>() / samples.len() as f64).sqrt()
}

pub fn decibels(gain: f64) -> f64 {
    20.0 * gain.log10()
}

#[track_caller]
pub fn assert_near(value: impl Into<f64>, expected: f64, tolerance: f64) {
    let value = value.into();
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

/// Each sample above `threshold`, with its index.
pub fn clicks(samples: &[f32], threshold: f32) -> Vec<(usize, f32)> {
    let indexed = samples.iter().copied().enumerate();
    indexed.filter(|(_, sample)| *sample > threshold).collect()
}
