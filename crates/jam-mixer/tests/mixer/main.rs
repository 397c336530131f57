//! The real renderer, with no device.

mod arrangement;
mod effects;
mod loading;
mod real_time;
mod songs;
mod stretch;

use jam_mixer::jam_clock::TempoMap;
use jam_mixer::{Frame, Renderer, Song, SongLoader, SongPlan, Sound};

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;

fn mono(frames: usize, sample: impl FnMut(usize) -> f32) -> Sound {
    Sound::from_frames((0..frames).map(sample).map(|sample| [sample; 2]).collect())
}

fn tone(hz: f64, frame: usize) -> f32 {
    (std::f64::consts::TAU * hz * frame as f64 / 48e3).sin() as f32
}

/// A song whose layers are named a, b and so on.
fn song(map: &TempoMap, layers: impl IntoIterator<Item = Sound>) -> Song {
    let layers: Vec<Sound> = layers.into_iter().collect();
    let plan = SongPlan::new(map.clone(), ('a'..).take(layers.len()));
    SongLoader::from_sounds(plan, layers)
        .unwrap()
        .finish()
        .unwrap()
}

/// The left ear of the next `frames`.
fn render(renderer: &mut Renderer, frames: usize) -> Vec<f32> {
    let mut out: Vec<Frame> = vec![[0.0; 2]; frames];
    out.chunks_mut(512).for_each(|block| renderer.render(block));
    out.into_iter().map(|[left, _]| left).collect()
}

fn peak(samples: &[f32]) -> f32 {
    samples
        .iter()
        .fold(0.0, |peak, sample| peak.max(sample.abs()))
}

fn largest_step(samples: &[f32]) -> f32 {
    samples
        .windows(2)
        .fold(0.0, |step, pair| step.max((pair[1] - pair[0]).abs()))
}

/// In dB, how far a tone of `cycles` a sample stands above everything else in `samples`.
fn purity(samples: &[f32], cycles: f64) -> f64 {
    let turns = || {
        samples.iter().enumerate().map(|(n, &sample)| {
            (
                f64::from(sample),
                (std::f64::consts::TAU * cycles * n as f64).sin_cos(),
            )
        })
    };
    let half = samples.len() as f64 / 2.0;
    let (a, b) = turns().fold((0.0, 0.0), |(a, b), (sample, (sin, cos))| {
        (a + sample * sin / half, b + sample * cos / half)
    });
    let noise: f64 = turns()
        .map(|(sample, (sin, cos))| (sample - a * sin - b * cos).powi(2))
        .sum();
    10.0 * ((a * a + b * b) * half / noise).log10()
}
