//! Tests that run jam-song as a program.

mod charts;
mod check;
mod detect;
mod mixing;
mod render;
mod sections;
#[cfg(target_os = "linux")]
mod speaker;

use jam_desk::TempDir;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_jam-song");
const SAMPLE_RATE: u32 = 48_000;

/// A temporary folder in which to write songs and run the program.
struct Studio(TempDir);

impl Studio {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Writes a mono WAV file. `sample` gives its value at a time in seconds.
    fn record(&self, name: &str, seconds: f64, sample: impl Fn(f64) -> f64) -> &Self {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let mut writer = hound::WavWriter::create(self.0.path().join(name), spec).unwrap();
        let frames = (seconds * f64::from(SAMPLE_RATE)).round() as u32;
        for frame in 0..frames {
            writer.write_sample(sample(time_of(frame)) as f32).unwrap();
        }
        self
    }

    /// Writes `song.toml`: the text `head`, and then a layer for each name, whose file is
    /// `NAME.wav`.
    fn manifest(&self, head: &str, layers: &[&str]) -> &Self {
        let mut text = head.to_owned();
        for name in layers {
            text += &format!("\n[[layer]]\nname = '{name}'\nfile = '{name}.wav'");
        }
        std::fs::write(self.0.path().join("song.toml"), text).unwrap();
        self
    }

    /// Runs the program with `arguments`, which are split at spaces. Returns its standard output if
    /// it succeeds, and its standard error if it fails.
    fn run(&self, arguments: &str) -> Result<String, String> {
        let output = Command::new(PROGRAM)
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .output()
            .unwrap();
        if output.status.success() {
            Ok(String::from_utf8(output.stdout).unwrap())
        } else {
            Err(String::from_utf8(output.stderr).unwrap())
        }
    }
}

/// The time of a frame, in seconds.
fn time_of(frame: u32) -> f64 {
    f64::from(frame) / f64::from(SAMPLE_RATE)
}

/// The samples of a drum that is hit on each beat. One of the beats is at `offset` seconds.
fn drum(bpm: f64, offset: f64) -> impl Fn(f64) -> f64 {
    move |time| {
        let age = (time - offset).rem_euclid(60.0 / bpm);
        // About 800 Hz and 6.4 kHz, which die away with a time constant of 11 ms.
        let tones = (5000.0 * age).sin() + (40_000.0 * age).sin();
        0.25 * tones * (-90.0 * age).exp()
    }
}
