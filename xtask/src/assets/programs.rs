//! Runs abc2midi, FluidSynth and oggenc.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::RATE;
use super::clip::Clip;

/// Where Debian's fluid-soundfont-gm puts FluidR3.
const SOUNDFONT: &str = "/usr/share/sounds/sf2/FluidR3_GM.sf2";

/// The gains in the recipes hold only for these settings.
const SYNTH_SETTINGS: [&str; 7] = [
    "synth.gain=0.5",
    "synth.chorus.active=0",
    "synth.reverb.room-size=0.6",
    "synth.reverb.damp=0.4",
    "synth.reverb.level=0.7",
    "synth.reverb.width=0.8",
    "audio.file.format=float",
];

/// The outside programs, with a temporary folder for the files that pass between them.
pub struct Programs {
    scratch: TempDir,
}

impl Programs {
    /// Fails if the SoundFont is missing, since FluidSynth would carry on without it.
    pub fn new() -> Result<Self> {
        ensure!(
            Path::new(SOUNDFONT).exists(),
            "{SOUNDFONT} is missing. Install the package fluid-soundfont-gm."
        );
        Ok(Self {
            scratch: TempDir::new().context("cannot make a temporary folder")?,
        })
    }

    /// Plays a score in ABC notation through the SoundFont.
    pub fn play(&self, score: &str) -> Result<Clip> {
        let [abc, midi, wav] =
            ["part.abc", "part.mid", "part.wav"].map(|name| self.scratch.path().join(name));
        fs::write(&abc, score)?;
        let report = run(
            Command::new("abc2midi").arg(&abc).arg("-o").arg(&midi),
            "abcmidi",
        )?;
        // abc2midi succeeds whatever it finds, even a bar of the wrong length, which would shift all that follows.
        ensure!(
            !report.contains("Error") && !report.contains("Warning"),
            "abc2midi found faults (it counts only the lines of the header and these voices):\n{report}"
        );

        let mut synth = Command::new("fluidsynth");
        synth.args(["-niq", "-r", &RATE.to_string()]);
        synth.args(SYNTH_SETTINGS.iter().flat_map(|setting| ["-o", setting]));
        run(
            synth.arg("-F").arg(&wav).arg(SOUNDFONT).arg(&midi),
            "fluidsynth",
        )?;

        let reader = hound::WavReader::open(&wav).context("cannot read what fluidsynth played")?;
        let samples = reader
            .into_samples::<f32>()
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Clip(
            samples
                .as_chunks()
                .0
                .iter()
                .map(|frame| frame.map(f64::from))
                .collect(),
        ))
    }

    /// Writes `clip` to `file` as Ogg Vorbis, at a `quality` from 0 to 10.
    pub fn encode(&self, clip: &Clip, quality: u8, file: &Path) -> Result<()> {
        let over_db = 20.0 * clip.peak().log10();
        ensure!(
            over_db < 0.0,
            "{} would clip. Lower its gain by more than {over_db:.1} dB.",
            file.display()
        );

        let [wav, ogg] = ["final.wav", "final.ogg"].map(|name| self.scratch.path().join(name));
        let format = hound::SampleFormat::Float;
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: RATE,
            bits_per_sample: 32,
            sample_format: format,
        };
        let mut writer = hound::WavWriter::create(&wav, spec)?;
        for &sample in clip.0.as_flattened() {
            writer.write_sample(sample as f32)?;
        }
        writer.finalize()?;

        // The stream's serial number is otherwise random, and every render would change every file.
        let flags = [
            "--quiet",
            "--serial",
            "1",
            "--quality",
            &quality.to_string(),
            "--output",
        ];
        run(
            Command::new("oggenc").args(flags).arg(&ogg).arg(&wav),
            "vorbis-tools",
        )?;
        if let Some(folder) = file.parent() {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
        }
        fs::copy(&ogg, file).with_context(|| format!("cannot write {}", file.display()))?;
        Ok(())
    }
}

/// Runs a program from the Debian package `package`, and returns all that it printed.
fn run(command: &mut Command, package: &str) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .output()
        .with_context(|| format!("cannot run {program}. Install the package {package}."))?;
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(
        output.status.success(),
        "{program} failed ({}):\n{report}",
        output.status
    );
    Ok(report)
}
