//! jam-song as a program.

mod check;
mod render;
#[cfg(target_os = "linux")]
mod speaker;

use jam_desk::TempDir;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_jam-song");

/// A folder of songs.
struct Studio(TempDir);

impl Studio {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Writes a mono file at 48 kHz, given its sample at each second.
    fn record(&self, name: &str, seconds: f64, sample: impl Fn(f64) -> f64) -> &Self {
        let sample_format = hound::SampleFormat::Float;
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: 48_000,
            bits_per_sample: 32,
            sample_format,
        };
        let mut writer = hound::WavWriter::create(self.0.path().join(name), spec).unwrap();
        (0..(seconds * 48e3).round() as u32).for_each(|n| {
            writer
                .write_sample(sample(f64::from(n) / 48e3) as f32)
                .unwrap()
        });
        self
    }

    /// Writes `song.toml` with the keys in `head`, and a layer for each name's WAV file.
    fn manifest(&self, head: &str, layers: &[&str]) -> &Self {
        let layers = layers
            .iter()
            .map(|name| format!("\n[[layer]]\nname = '{name}'\nfile = '{name}.wav'"));
        std::fs::write(
            self.0.path().join("song.toml"),
            head.to_owned() + &String::from_iter(layers),
        )
        .unwrap();
        self
    }

    /// What it prints if it succeeds, or else its complaint. `arguments` are split at spaces.
    fn run(&self, arguments: &str) -> Result<String, String> {
        let output = Command::new(PROGRAM)
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let [said, complaint] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if output.status.success() {
            Ok(said)
        } else {
            Err(complaint)
        }
    }
}

/// A drum on each beat from `first` on.
fn drum(bpm: f64, first: f64) -> impl Fn(f64) -> f64 {
    move |time| {
        let since = (time - first).rem_euclid(60.0 / bpm);
        0.25 * ((5000.0 * since).sin() + (40_000.0 * since).sin()) * (-90.0 * since).exp()
    }
}
