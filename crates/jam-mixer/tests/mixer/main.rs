//! Tests of the real renderer, with no audio device. Positions are frames at 48 kHz.

mod arrangement;
mod bad_numbers;
mod block_size;
mod buses;
mod charts;
mod damage;
mod desk;
mod effects;
mod loading;
mod manifests;
mod meters;
mod mix_files;
mod parameters;
mod processors;
mod real_time;
mod sections;
mod songs;
mod streaming;
mod stretch;
mod voices;

use jam_mixer::jam_clock::TempoMap;
use jam_mixer::{Frame, Renderer, Song, SongLoader, SongPlan, Sound};
use std::f64::consts::TAU;

/// Lets a test count the allocations in a piece of code.
#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;

const SAMPLE_RATE: f64 = 48_000.0;

/// A sound of `length` frames, with `sample(frame)` in both channels.
fn mono(length: usize, sample: impl Fn(usize) -> f32) -> Sound {
    Sound::from_frames((0..length).map(|frame| [sample(frame); 2]).collect())
}

/// One sample of a sine wave at full scale.
fn tone(hz: f64, frame: usize) -> f32 {
    (TAU * hz * frame as f64 / SAMPLE_RATE).sin() as f32
}

/// A song whose layers are named a, b and so on.
fn song(map: &TempoMap, layers: impl IntoIterator<Item = Sound>) -> Song {
    let layers: Vec<Sound> = layers.into_iter().collect();
    let names = ('a'..).take(layers.len());
    let plan = SongPlan::new(map.clone(), names);
    let loader = SongLoader::from_sounds(plan, layers).unwrap();
    loader.finish().unwrap()
}

/// Renders the next `length` frames in blocks of 512, and returns their left channel.
fn render(renderer: &mut Renderer, length: usize) -> Vec<f32> {
    let mut out = vec![[0.0; 2]; length];
    for block in out.chunks_mut(512) {
        renderer.render(block);
    }
    left_channel(&out)
}

fn left_channel(frames: &[Frame]) -> Vec<f32> {
    frames.iter().map(|&[left, _right]| left).collect()
}

/// The index of the first sample that is not silent.
fn first_sound(samples: &[f32]) -> Option<usize> {
    samples.iter().position(|&sample| sample != 0.0)
}

/// The index of the highest sample.
fn index_of_max(samples: &[f32]) -> usize {
    let indices = 0..samples.len();
    indices
        .max_by(|&a, &b| samples[a].total_cmp(&samples[b]))
        .unwrap()
}

/// The largest absolute sample.
fn peak(samples: &[f32]) -> f32 {
    let mut peak = 0.0;
    for sample in samples {
        peak = sample.abs().max(peak);
    }
    peak
}

/// The largest jump from one sample to the next. A click is a large jump.
fn largest_step(samples: &[f32]) -> f32 {
    let steps: Vec<f32> = samples.windows(2).map(|pair| pair[1] - pair[0]).collect();
    peak(&steps)
}

/// The signal-to-noise ratio in dB, where the signal is a sine wave of `hz` and the noise is all
/// the rest. `samples` must hold a whole number of the wave's cycles.
fn snr_db(samples: &[f32], hz: f64, sample_rate: f64) -> f64 {
    let angle_at = |index: usize| TAU * (hz / sample_rate) * index as f64;
    let half_length = samples.len() as f64 / 2.0;

    // One bin of a Fourier transform gives the best fit of `a sin + b cos`.
    let mut a = 0.0;
    let mut b = 0.0;
    for (index, &sample) in samples.iter().enumerate() {
        a += f64::from(sample) * angle_at(index).sin() / half_length;
        b += f64::from(sample) * angle_at(index).cos() / half_length;
    }
    let signal_energy = (a * a + b * b) * half_length;

    let mut noise_energy = 0.0;
    for (index, &sample) in samples.iter().enumerate() {
        let fitted = a * angle_at(index).sin() + b * angle_at(index).cos();
        noise_energy += (f64::from(sample) - fitted).powi(2);
    }
    10.0 * (signal_energy / noise_energy).log10()
}
