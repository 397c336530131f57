//! Runs abc2midi, FluidSynth, oggenc and opusenc.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::SAMPLE_RATE;
use super::clip::{CHANNELS, Clip};

/// Where Debian's fluid-soundfont-gm puts FluidR3.
const SOUNDFONT: &str = "/usr/share/sounds/sf2/FluidR3_GM.sf2";

/// FluidSynth's settings. The gains in the recipes hold only for these.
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
        let wav = self.scratch_file("part.wav");
        midi_to_wav(&self.write_midi(score)?, &wav)?;
        read_wav(&wav)
    }

    /// The same, going on until the last notes and their reverb have died away.
    pub fn play_out(&self, score: &str) -> Result<Clip> {
        let midi = self.write_midi(score)?;
        fs::write(&midi, super::notes::with_rest_at_end(&fs::read(&midi)?)?)?;
        let wav = self.scratch_file("part.wav");
        midi_to_wav(&midi, &wav)?;
        read_wav(&wav)
    }

    /// The content of a MIDI file that plays a score in ABC notation.
    pub fn to_midi(&self, score: &str) -> Result<Vec<u8>> {
        Ok(fs::read(self.write_midi(score)?)?)
    }

    fn write_midi(&self, score: &str) -> Result<PathBuf> {
        let abc = self.scratch_file("part.abc");
        let midi = self.scratch_file("part.mid");
        fs::write(&abc, score)?;
        abc_to_midi(&abc, &midi)?;
        Ok(midi)
    }

    /// Writes `clip` to `file` as Ogg Vorbis, at a `quality` from 0 to 10.
    pub fn encode(&self, clip: &Clip, quality: u8, file: &Path) -> Result<()> {
        self.encode_with(clip, file, |wav, ogg| wav_to_ogg(wav, ogg, quality))
    }

    /// Writes `clip` to `file` as Opus, at about `kbps`.
    pub fn encode_opus(&self, clip: &Clip, kbps: u16, file: &Path) -> Result<()> {
        self.encode_with(clip, file, |wav, opus| wav_to_opus(wav, opus, kbps))
    }

    /// `encoder` gets the paths of a WAV file and of the file to make of it.
    fn encode_with(
        &self,
        clip: &Clip,
        file: &Path,
        encoder: impl FnOnce(&Path, &Path) -> Result<()>,
    ) -> Result<()> {
        let peak_db = 20.0 * clip.peak().log10();
        ensure!(
            peak_db < 0.0,
            "{} would clip. Lower its gain by more than {peak_db:.1} dB.",
            file.display()
        );

        let wav = self.scratch_file("final.wav");
        let ogg = self.scratch_file("final.ogg");
        write_wav(clip, &wav)?;
        encoder(&wav, &ogg)?;

        if let Some(folder) = file.parent() {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
        }
        fs::copy(&ogg, file).with_context(|| format!("cannot write {}", file.display()))?;
        Ok(())
    }

    fn scratch_file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }
}

fn abc_to_midi(abc: &Path, midi: &Path) -> Result<()> {
    let mut abc2midi = Command::new("abc2midi");
    abc2midi.arg(abc).arg("-o").arg(midi);
    let report = run(&mut abc2midi, "abcmidi")?;
    // abc2midi succeeds whatever it finds, even a bar of the wrong length, which would shift all
    // that follows.
    ensure!(
        !report.contains("Error") && !report.contains("Warning"),
        "abc2midi found faults (it counts only the lines of the header and these voices):\n{report}"
    );
    Ok(())
}

fn midi_to_wav(midi: &Path, wav: &Path) -> Result<()> {
    let mut fluidsynth = Command::new("fluidsynth");
    // No MIDI input, no interactive shell, and quiet.
    fluidsynth.arg("-niq");
    fluidsynth.args(["-r", &SAMPLE_RATE.to_string()]);
    for setting in SYNTH_SETTINGS {
        fluidsynth.args(["-o", setting]);
    }
    fluidsynth.arg("-F").arg(wav).arg(SOUNDFONT).arg(midi);
    run(&mut fluidsynth, "fluidsynth")?;
    Ok(())
}

fn wav_to_ogg(wav: &Path, ogg: &Path, quality: u8) -> Result<()> {
    let mut oggenc = Command::new("oggenc");
    oggenc.arg("--quiet");
    // The stream's serial number is otherwise random, and every render would change every file.
    oggenc.args(["--serial", "1"]);
    oggenc.args(["--quality", &quality.to_string()]);
    oggenc.arg("--output").arg(ogg).arg(wav);
    run(&mut oggenc, "vorbis-tools")?;
    Ok(())
}

fn wav_to_opus(wav: &Path, opus: &Path, kbps: u16) -> Result<()> {
    let mut opusenc = Command::new("opusenc");
    // At a low rate the encoder could otherwise take an instrument for speech.
    opusenc.args(["--quiet", "--music", "--serial", "1", "--padding", "0"]);
    opusenc.args(["--bitrate", &kbps.to_string()]);
    opusenc.arg(wav).arg(opus);
    run(&mut opusenc, "opus-tools")?;
    Ok(())
}

/// Reads the stereo WAV file of 32-bit floats that FluidSynth wrote.
fn read_wav(path: &Path) -> Result<Clip> {
    let reader = hound::WavReader::open(path).context("cannot read what fluidsynth played")?;
    let mut samples = Vec::new();
    for sample in reader.into_samples::<f32>() {
        samples.push(f64::from(sample?));
    }
    let (frames, _incomplete_frame) = samples.as_chunks::<CHANNELS>();
    Ok(Clip {
        frames: frames.to_vec(),
    })
}

fn write_wav(clip: &Clip, path: &Path) -> Result<()> {
    let spec = hound::WavSpec {
        channels: CHANNELS as u16,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(path, spec)?;
    for &sample in clip.samples() {
        writer.write_sample(sample as f32)?;
    }
    writer.finalize()?;
    Ok(())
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
