//! The song that the streaming benchmarks play: eight stems of five minutes, in Ogg Vorbis.
//!
//! It is loud but for one stretch, so that a seek out of that can be heard.

use super::processes::run_or_panic;
use super::signal::{music, sine, write_wav};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const STEMS: usize = 8;
/// So that a beat is a second.
const BPM: u32 = 60;
/// Not the mixer's rate, so that it has to resample.
const FILE_RATE: u32 = 44_100;
const QUIET_SECONDS: std::ops::Range<usize> = 100..200;
/// Only the loud part has samples above this.
const LOUD: f32 = 0.02;

/// Writes the stems and `song.toml` into `folder`. With other `seconds` than 300, it is as long.
pub fn write(folder: &Path, seconds: u32) {
    let rate = FILE_RATE as usize;
    // A tone fills the music's rests.
    let mut frames = sine(FILE_RATE, 1000.0, 0.1, seconds);
    let music = music(60);
    for (index, frame) in frames.iter_mut().enumerate() {
        let gain = if QUIET_SECONDS.contains(&(index / rate)) {
            0.01
        } else {
            0.7
        };
        *frame = [0, 1].map(|side| gain * (frame[side] + music[index % music.len()][side]));
    }
    let wav = folder.join("stem.wav");
    write_wav(&wav, FILE_RATE, &frames);
    run_or_panic(Command::new("oggenc").args(["--quiet", "-q4"]).arg(&wav));
    fs::remove_file(wav).unwrap();

    let mut bytes = fs::read(folder.join("stem.ogg")).unwrap();
    fs::remove_file(folder.join("stem.ogg")).unwrap();
    let mut manifest = format!("bpm = {BPM}\n");
    for index in 0..STEMS {
        // A byte more for each keeps a browser from taking them for one file.
        bytes.push(0);
        fs::write(stem(folder, index), &bytes).unwrap();
        manifest += &format!("[[layer]]\nname = '{index}'\nfile = '{index}.ogg'\nvolume = 0.125\n");
    }
    fs::write(folder.join("song.toml"), manifest).unwrap();
}

pub fn stem(folder: &Path, index: usize) -> PathBuf {
    folder.join(format!("{index}.ogg"))
}

/// The index of the first sample that is from the loud part.
pub fn first_loud(samples: &[f32]) -> Option<usize> {
    samples.iter().position(|sample| sample.abs() > LOUD)
}
