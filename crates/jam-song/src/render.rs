//! A song as a WAV file.

use crate::performance::{Performance, Settings, end_of};
use anyhow::{Context, Result, ensure};
use jam_clock::Seconds;
use jam_mixer::{Mixer, RateConverter, Song};
use std::path::Path;

/// A WAV file holds 4 GB.
const MAX_FRAMES: f64 = 536e6;

pub fn render(song: &Song, settings: &Settings, rate: u32, block: u32, path: &Path) -> Result<()> {
    let (mixer, mut renderer) = Mixer::new();
    let mut performance = Performance::start(mixer, song, settings, Seconds(0.0))?;
    let mut converter = RateConverter::new(rate).context("--rate is out of range")?;
    let frames = (settings
        .seconds
        .unwrap_or(performance.map.time_of(end_of(song)))
        .0
        * f64::from(rate))
    .round();
    ensure!(
        frames <= MAX_FRAMES,
        "a WAV file holds {:.0} s at this rate. Lower --seconds.",
        MAX_FRAMES / f64::from(rate)
    );

    let cannot = || format!("{} cannot be written", path.display());
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(path, spec).with_context(cannot)?;
    let (mut buffer, frames, show) = (
        vec![[0.0; 2]; block as usize],
        frames as usize,
        crate::load::progress("Rendering"),
    );
    for done in (0..frames).step_by(buffer.len()) {
        let buffer = &mut buffer[..(block as usize).min(frames - done)];
        // The converter reads a little ahead.
        performance
            .plan_to(converter.position() + Seconds(f64::from(block) / f64::from(rate) + 0.5))?;
        converter.render(&mut renderer, buffer);
        buffer
            .as_flattened()
            .iter()
            .try_for_each(|&sample| writer.write_sample(sample))
            .with_context(cannot)?;
        show(done as f32 / frames as f32);
    }
    writer.finalize().with_context(cannot)
}
