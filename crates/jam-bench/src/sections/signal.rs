//! Test sounds, and finding them again.

use jam_engine::mixer::{Frame, Renderer};
use std::f64::consts::TAU;
use std::path::Path;

pub const RATE: u32 = 48_000;
pub const BLOCK: usize = 512;

pub fn sine(rate: u32, hz: f64, gain: f64, seconds: u32) -> Vec<Frame> {
    (0..rate * seconds)
        .map(|n| [(gain * (TAU * hz * f64::from(n) / f64::from(rate)).sin()) as f32; 2])
        .collect()
}

/// Five milliseconds of 9 kHz, which is above most of any music, in phase and in quadrature.
fn pip(rate: u32) -> Vec<[f32; 2]> {
    let length = rate / 200;
    let sample = |n: f64| {
        let (window, turn) = (
            0.5 - 0.5 * (TAU * n / f64::from(length)).cos(),
            TAU * 9000.0 * n / f64::from(rate),
        );
        [turn.cos(), turn.sin()].map(|part| (window * part) as f32)
    };
    (0..length).map(f64::from).map(sample).collect()
}

/// Adds a pip of `gain` every `period` seconds, from the start.
pub fn add_pips(frames: &mut [Frame], rate: u32, period: f64, gain: f32) {
    let (pip, length) = (pip(rate), frames.len());
    let starts = (0..).map(|beat| (f64::from(beat) * period * f64::from(rate)).round() as usize);
    for start in starts.take_while(|start| start + pip.len() < length) {
        frames[start..]
            .iter_mut()
            .zip(&pip)
            .for_each(|(frame, [part, _])| *frame = frame.map(|ear| ear + gain * part));
    }
}

/// Where each pip starts that is at least a third as strong as the strongest. Pips 10 ms apart count as two.
pub fn find_pips(samples: &[f32]) -> Vec<usize> {
    let pip = pip(RATE);
    let strength = |window: &[f32]| {
        let sums = window.iter().zip(&pip).fold([0.0; 2], |sums, (x, pip)| {
            [sums[0] + x * pip[0], sums[1] + x * pip[1]]
        });
        sums[0].hypot(sums[1])
    };
    let strengths: Vec<f32> = samples.windows(pip.len()).map(strength).collect();
    let floor = strengths.iter().copied().fold(0.0, f32::max) / 3.0;
    let strong: Vec<usize> = (0..strengths.len())
        .filter(|&at| strengths[at] > floor)
        .collect();
    let peak = |group: &[usize]| {
        group
            .iter()
            .copied()
            .max_by(|&a, &b| strengths[a].total_cmp(&strengths[b]))
    };
    strong
        .chunk_by(|a, b| b - a < 240)
        .filter_map(peak)
        .collect()
}

pub fn write_wav(path: &Path, rate: u32, frames: &[Frame]) {
    let sample_format = hound::SampleFormat::Float;
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: rate,
        bits_per_sample: 32,
        sample_format,
    };
    let mut writer = hound::WavWriter::create(path, spec).unwrap();
    frames
        .as_flattened()
        .iter()
        .for_each(|&sample| writer.write_sample(sample).unwrap());
}

/// The left ear of the next `frames`.
pub fn render(renderer: &mut Renderer, frames: usize) -> Vec<f32> {
    let mut out = vec![[0.0; 2]; frames];
    out.chunks_mut(BLOCK)
        .for_each(|block| renderer.render(block));
    out.into_iter().map(|[left, _]| left).collect()
}

/// A song of one layer.
pub fn song(map: jam_engine::clock::TempoMap, frames: Vec<Frame>) -> jam_engine::mixer::Song {
    use jam_engine::mixer::{SongLoader, SongPlan, Sound};
    SongLoader::from_sounds(SongPlan::new(map, ["all"]), [Sound::from_frames(frames)])
        .unwrap()
        .finish()
        .unwrap()
}

/// Lemmings' song with the whole band, at 113 bpm, looped to `seconds`.
pub fn music(seconds: u32) -> Vec<Frame> {
    use jam_engine::mixer::{Mixer, Playback, Song};
    let song = Song::load(super::root().join("assets/lemmings/music/parade.toml")).unwrap();
    let ((mut mixer, mut renderer), mut playback) =
        (Mixer::new(), Playback::new(song.plan().map().clone()));
    playback.sounding = Some(vec![true; song.layers().len()]);
    mixer.play_song(&song, playback);
    let mut frames = vec![[0.0; 2]; (seconds * RATE) as usize];
    renderer.render(&mut frames);
    frames
}
