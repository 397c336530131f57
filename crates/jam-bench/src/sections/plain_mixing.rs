//! A program that times plain mixing. It uses only jam-mixer, as the first release had it, so that
//! `against_release.rs` can build it with that version and with today's.

use super::jam_mixer::jam_clock::{Beats, TempoMap};
use super::jam_mixer::{Effect, Mixer, Play, Playback, Renderer, SongLoader, SongPlan, Sound};
use std::hint::black_box;
use std::time::Instant;

const BLOCK: usize = 512;
/// The length of every sound: four seconds, or two bars at 120 bpm.
const FRAMES: usize = 192_000;
const VOICES: usize = 64;
const LAYERS: usize = 8;

/// Prints the nanoseconds that a frame takes: of 64 voices, and then of a song of eight layers.
pub fn main() {
    let (mut mixer, mut renderer) = Mixer::new();
    for voice in 0..VOICES {
        let name = voice.to_string();
        mixer.add_effect(&name, Effect::new(tone(voice)));
        mixer.play(&name, Play::now().volume(0.9)).unwrap();
    }
    println!("{}", cost(&mut renderer, FRAMES - BLOCK));

    let map = TempoMap::default().with_loop(Beats(8.0)).unwrap();
    let plan = SongPlan::new(map.clone(), (0..LAYERS).map(|layer| layer.to_string()));
    let loader = SongLoader::from_sounds(plan, (0..LAYERS).map(tone)).unwrap();
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(&loader.finish().unwrap(), Playback::new(map));
    println!("{}", cost(&mut renderer, 50 * FRAMES));
}

fn tone(number: usize) -> Sound {
    let radians_per_frame = 0.01 + number as f32 / 1000.0;
    let frame = |index: usize| [0.01 * (radians_per_frame * index as f32).sin(); 2];
    Sound::from_frames((0..FRAMES).map(frame).collect())
}

fn cost(renderer: &mut Renderer, frames: usize) -> f64 {
    let mut block = [[0.0; 2]; BLOCK];
    let began = Instant::now();
    for _ in 0..frames / BLOCK {
        renderer.render(black_box(&mut block));
    }
    let seconds = began.elapsed().as_secs_f64();
    // The sounds must have played to the end, or mixing them was too cheap.
    assert!(block.iter().any(|frame| frame[0] != 0.0));
    seconds * 1e9 / frames as f64
}
