//! Test sounds, and finding them again in a recording.
//!
//! A *pip* is a very short, high tone. It marks a moment, and can be found even under music.

use super::processes::workspace_root;
use jam_engine::clock::TempoMap;
use jam_engine::mixer::{Frame, Mixer, Playback, Renderer, Song, SongLoader, SongPlan, Sound};
use std::f64::consts::TAU;
use std::path::Path;

/// The sample rate of the mixer, and of recordings.
pub const RATE: u32 = 48_000;
pub const FRAMES_PER_MS: f64 = RATE as f64 / 1000.0;
/// Frames rendered at a time.
pub const BLOCK: usize = 512;
/// The tempo of [`music`].
pub const MUSIC_BPM: f64 = 113.0;

/// A pip's frequency, which is above most of any music.
const PIP_HZ: f64 = 9000.0;
const PIP_MS: u32 = 5;

pub fn sine(rate: u32, hz: f64, gain: f64, seconds: u32) -> Vec<Frame> {
    (0..rate * seconds)
        .map(|index| gain * (TAU * hz * f64::from(index) / f64::from(rate)).sin())
        .map(|sample| [sample as f32; 2])
        .collect()
}

/// One sample of a pip, in two phases that are a quarter of a cycle apart.
struct PipSample {
    cosine: f32,
    sine: f32,
}

/// A tone under a Hann window, which fades it in and out.
fn pip(rate: u32) -> Vec<PipSample> {
    let length = rate * PIP_MS / 1000;
    let mut samples = Vec::new();
    for index in (0..length).map(f64::from) {
        let window = 0.5 - 0.5 * (TAU * index / f64::from(length)).cos();
        let angle = TAU * PIP_HZ * index / f64::from(rate);
        samples.push(PipSample {
            cosine: (window * angle.cos()) as f32,
            sine: (window * angle.sin()) as f32,
        });
    }
    samples
}

/// Adds a pip of `gain` every `period` seconds, from the start.
pub fn add_pips(frames: &mut [Frame], rate: u32, period: f64, gain: f32) {
    let pip = pip(rate);
    for number in 0.. {
        let start = (f64::from(number) * period * f64::from(rate)).round() as usize;
        if start + pip.len() >= frames.len() {
            break;
        }
        for (frame, added) in frames[start..].iter_mut().zip(&pip) {
            *frame = frame.map(|sample| sample + gain * added.cosine);
        }
    }
}

/// The index at which each pip starts, by a matched filter.
///
/// A pip counts if it is more than a third as strong as the strongest. Pips 10 ms apart count as
/// two.
pub fn find_pips(samples: &[f32]) -> Vec<usize> {
    let pip = pip(RATE);
    let strengths: Vec<f32> = samples
        .windows(pip.len())
        .map(|window| pip_strength(window, &pip))
        .collect();
    let threshold = strengths.iter().copied().fold(0.0, f32::max) / 3.0;
    let strong: Vec<usize> = (0..strengths.len())
        .filter(|&index| strengths[index] > threshold)
        .collect();

    // Each pip makes a group of strong places. It starts at the strongest of them.
    let mut starts = Vec::new();
    for group in strong.chunk_by(|a, b| b - a < pip.len()) {
        let strongest = group
            .iter()
            .max_by(|&&a, &&b| strengths[a].total_cmp(&strengths[b]));
        starts.extend(strongest);
    }
    starts
}

/// How much of a pip `window` holds. It is correlated with both phases, so its own does not matter.
fn pip_strength(window: &[f32], pip: &[PipSample]) -> f32 {
    let mut with_cosine = 0.0;
    let mut with_sine = 0.0;
    for (sample, expected) in window.iter().zip(pip) {
        with_cosine += sample * expected.cosine;
        with_sine += sample * expected.sine;
    }
    f32::hypot(with_cosine, with_sine)
}

pub fn write_wav(path: &Path, rate: u32, frames: &[Frame]) {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(path, spec).unwrap();
    for &sample in frames.as_flattened() {
        writer.write_sample(sample).unwrap();
    }
}

pub fn left_channel(frames: &[Frame]) -> Vec<f32> {
    frames.iter().map(|&[left, _]| left).collect()
}

/// The left channel of the next `length` frames.
pub fn render(renderer: &mut Renderer, length: usize) -> Vec<f32> {
    let mut frames = vec![[0.0; 2]; length];
    for block in frames.chunks_mut(BLOCK) {
        renderer.render(block);
    }
    // This is timed. Consuming the vector lets the result reuse its memory.
    frames.into_iter().map(|[left, _]| left).collect()
}

pub fn one_layer_song(map: TempoMap, frames: Vec<Frame>) -> Song {
    let plan = SongPlan::new(map, ["all"]);
    let loader = SongLoader::from_sounds(plan, [Sound::from_frames(frames)]).unwrap();
    loader.finish().unwrap()
}

/// The first `seconds` of Lemmings' song, with every layer playing.
pub fn music(seconds: u32) -> Vec<Frame> {
    let song = Song::load(workspace_root().join("assets/lemmings/music/parade.toml")).unwrap();
    let mut playback = Playback::new(song.plan().map().clone());
    playback.sounding = Some(vec![true; song.layers().len()]);

    let (mut mixer, mut renderer) = Mixer::offline();
    mixer.play_song(&song, playback);
    let mut frames = vec![[0.0; 2]; (seconds * RATE) as usize];
    renderer.render(&mut frames);
    frames
}
