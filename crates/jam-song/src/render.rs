//! `jam-song render`: a song as a WAV file.

use crate::length::end_of;
use crate::performance::{Performance, Settings};
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};
use jam_clock::Seconds;
use jam_mixer::{Mixer, RateConverter, Song};
use std::path::PathBuf;

/// A WAV file holds 4 GiB, and a frame takes 8 bytes.
const MAX_FRAMES: f64 = 536e6;
/// How far past the end of a block the clicks are scheduled. The rate converter reads ahead.
const SCHEDULE_AHEAD: Seconds = Seconds(0.5);

/// The file to write, and how.
pub struct Output {
    pub path: PathBuf,
    pub sample_rate: u32,
    /// The frames that are mixed at a time.
    pub block_size: u32,
}

pub fn render(song: &Song, settings: &Settings, output: &Output) -> Result<()> {
    let (mixer, mut renderer) = Mixer::new();
    let mut performance = Performance::start(mixer, song, settings, Seconds(0.0))?;
    let mut converter = RateConverter::new(output.sample_rate).context("--rate is out of range")?;
    let one_pass = performance.map().time_of(end_of(song));
    let total_frames = frame_count(settings.duration.unwrap_or(one_pass), output.sample_rate)?;

    let cannot_write = || format!("{} cannot be written", output.path.display());
    let spec = WavSpec {
        channels: 2,
        sample_rate: output.sample_rate,
        bits_per_sample: 32,
        sample_format: SampleFormat::Float,
    };
    let mut writer = WavWriter::create(&output.path, spec).with_context(cannot_write)?;

    let block_size = output.block_size as usize;
    let block_duration = Seconds(f64::from(output.block_size) / f64::from(output.sample_rate));
    let lead = block_duration + SCHEDULE_AHEAD;
    let mut buffer = vec![[0.0; 2]; block_size];
    let progress = Progress::start("Rendering");
    for done in (0..total_frames).step_by(block_size) {
        let block = &mut buffer[..block_size.min(total_frames - done)];
        performance.schedule_until(converter.position() + lead)?;
        converter.render(&mut renderer, block);
        for &sample in block.as_flattened() {
            writer.write_sample(sample).with_context(cannot_write)?;
        }
        progress.set(done as f32 / total_frames as f32);
    }
    writer.finalize().with_context(cannot_write)
}

/// The frames in `duration`, or an error if they do not fit in a WAV file.
fn frame_count(duration: Seconds, sample_rate: u32) -> Result<usize> {
    let rate = f64::from(sample_rate);
    let frames = (duration.0 * rate).round();
    ensure!(
        frames <= MAX_FRAMES,
        "a WAV file holds {:.0} s at this rate. Lower --seconds.",
        MAX_FRAMES / rate
    );
    Ok(frames as usize)
}
