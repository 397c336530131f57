//! `jam-song render`: a song as a WAV file.

use crate::length::{end_of_round, tail_at};
use crate::load::LoadedSong;
use crate::log;
use crate::performance::{Performance, Settings};
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};
use jam_clock::{Seconds, TempoMap};
use jam_mixer::{RateConverter, Song};
use std::path::PathBuf;

/// How much is mixed before `--from`, to bring the limiter and most tails into the state that they would be in.
const PRE_ROLL: Seconds = Seconds(5.0);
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
    /// Where to write the beats, bars, sections and markers.
    pub log: Option<PathBuf>,
}

pub fn render(loaded: &LoadedSong, settings: &Settings, output: &Output) -> Result<()> {
    let song = &loaded.song;
    let (mut mixer, mut renderer) = jam_mixer::Mixer::offline();
    loaded.mixing.set_up(&mut mixer, 1.0)?;
    let mut performance = Performance::start(mixer, loaded, settings)?;
    let mut converter = RateConverter::new(output.sample_rate).context("--rate is out of range")?;
    let start = performance.start_time();
    let duration = match settings.duration {
        Some(duration) => duration,
        None => natural_end(&mut performance, song, settings)? - start,
    };
    let written_frames = frame_count(duration, output.sample_rate)?;
    let end = start + duration;
    performance.plan_while(|map, beat| map.time_of(beat) <= end)?;
    if performance.has_requests_to_come() {
        eprintln!(
            "warning: a --go or --set comes after the end of the output. Raise --seconds to hear it."
        );
    }
    if let Some(path) = &output.log {
        log::write(path, performance.map(), start..end)?;
    }

    let mixed_from = pre_roll_start(performance.map(), start);
    converter.seek(&mut renderer, mixed_from.to_frames());
    let skipped_frames = ((start - mixed_from).0 * f64::from(output.sample_rate)).round() as usize;
    let total_frames = skipped_frames + written_frames;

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
        let skipped = skipped_frames.saturating_sub(done).min(block.len());
        for &sample in block[skipped..].as_flattened() {
            writer.write_sample(sample).with_context(cannot_write)?;
        }
        progress.set(done as f32 / total_frames as f32);
    }
    writer.finalize().with_context(cannot_write)
}

/// When the music ends, tail and all, or comes round again, once every request has taken effect.
fn natural_end(performance: &mut Performance, song: &Song, settings: &Settings) -> Result<Seconds> {
    let from = settings.from.unwrap_or_default();
    let last_arrival = performance.plan_requests()?;
    let end = end_of_round(performance.map(), from.max(last_arrival));
    performance.plan_while(|_, beat| beat < end)?;
    let map = performance.map();
    Ok(map.time_of_song_time(map.song_time_of(end) + tail_at(song, map, end)))
}

/// Where mixing must begin, for the output from `start` on to equal that of a whole render.
///
/// The phase vocoder remembers all that it has stretched, so it has to go through it again. A whole
/// second is a whole number of frames at any rate.
fn pre_roll_start(map: &TempoMap, start: Seconds) -> Seconds {
    let stretched = map.speed_spans().iter().find(|span| span.speed != 1.0);
    let needed = stretched.map_or(start, |span| span.time.min(start));
    Seconds((needed - PRE_ROLL).0.floor().max(0.0))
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
