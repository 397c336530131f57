//! `jam-song check`: what a composer should know of a song before it goes into a game.

mod faults;
mod grid;
mod samples;

use crate::length::end_of;
use crate::progress::Progress;
use anyhow::Result;
use ebur128::{EbuR128, Mode};
use jam_clock::{Beats, SAMPLE_RATE};
use jam_mixer::{Frame, Layer, Song};
use samples::{peak, song_frame};

/// The peak that the advice for a clipping mix aims at. It is just below where the limiter starts.
const ADVISED_PEAK: f32 = 0.98;

/// The measurements of a song, and its faults.
pub struct Report {
    /// A heading, a line for each layer, and one for their mix.
    table: Vec<Row>,
    /// The song's tempo and length.
    summary: String,
    warnings: Vec<String>,
}

/// One line of the table.
struct Row {
    name: String,
    format: String,
    /// The columns of length, loudness and peak.
    levels: String,
}

impl Report {
    pub fn has_warnings(&self) -> bool {
        !self.warnings.is_empty()
    }

    /// The report as it is printed, without the last newline.
    pub fn text(&self) -> String {
        let name_lengths = self.table.iter().map(|row| row.name.chars().count());
        let width = name_lengths.max().unwrap_or(0);

        let mut lines = Vec::new();
        for row in &self.table {
            let Row {
                name,
                format,
                levels,
            } = row;
            lines.push(format!("{name:width$}  {format:28} {levels}"));
        }
        lines.push(self.summary.clone());
        for warning in &self.warnings {
            lines.push(format!("warning: {warning}"));
        }
        if !self.has_warnings() {
            lines.push("No warnings.".to_owned());
        }
        lines.join("\n")
    }
}

/// Measures each layer and their mix, and looks for faults.
pub fn check(song: &Song) -> Result<Report> {
    let progress = Progress::start("Measuring");
    let map = song.plan().map();
    let names = song.plan().layers();
    let end_beat = end_of(song);
    let end_time = map.song_time_of(end_beat);

    let mut table = vec![Row {
        name: "layer".to_owned(),
        format: "format".to_owned(),
        levels: format!("{:>11} {:>11} {:>9}", "length", "loudness", "peak"),
    }];
    let mut warnings = Vec::new();
    // The first pass with every layer on, and with no limiter.
    let mut mix = vec![[0.0; 2]; end_time.to_frames().0.max(0) as usize];

    for (index, (name, layer)) in names.iter().zip(song.layers()).enumerate() {
        // The mix counts as one more layer.
        progress.set(index as f32 / (names.len() + 1) as f32);
        table.push(Row {
            name: name.clone(),
            format: describe_format(layer),
            levels: describe_levels(layer.sound().frames())?,
        });
        add_to_mix(&mut mix, layer);
        for fault in faults::find(layer, map, end_time) {
            warnings.push(format!("layer {name:?} {fault}"));
        }
    }

    table.push(Row {
        name: "(all)".to_owned(),
        format: String::new(),
        levels: describe_levels(&mix)?,
    });
    let mix_peak = peak(&mix);
    if mix_peak > 1.0 {
        let scale = ADVISED_PEAK / mix_peak;
        warnings.push(format!(
            "together the layers clip, so the limiter will work. Scale their volumes by {scale:.2}."
        ));
    }
    warnings.extend(grid::warnings(&mix, map, end_beat));

    Ok(Report {
        table,
        summary: summarise(song),
        warnings,
    })
}

fn add_to_mix(mix: &mut [Frame], layer: &Layer) {
    for (at, sum) in (0..).zip(mix) {
        let [left, right] = song_frame(layer, at);
        sum[0] += left;
        sum[1] += right;
    }
}

fn describe_format(layer: &Layer) -> String {
    match layer.format() {
        Some(file) => format!("{}, {} Hz, {} ch", file.codec, file.rate, file.channels),
        None => String::new(),
    }
}

/// The length, the integrated loudness by EBU R 128, and the peak in dB of full scale.
fn describe_levels(frames: &[Frame]) -> Result<String> {
    let channels = 2;
    let mut meter = EbuR128::new(channels, SAMPLE_RATE, Mode::I)?;
    meter.add_frames_f32(frames.as_flattened())?;

    let seconds = frames.len() as f64 / f64::from(SAMPLE_RATE);
    let loudness = meter.loudness_global()?;
    let peak_db = 20.0 * peak(frames).log10();
    Ok(format!(
        "{seconds:>9.3} s {loudness:>6.1} LUFS {peak_db:>6.1} dB"
    ))
}

/// For example `113 bpm, 16 bars, looping`.
fn summarise(song: &Song) -> String {
    let map = song.plan().map();
    let bpm = map.bpm_at(Beats(0.0));
    // Two decimals at most, and none for a whole number.
    let bars = (end_of(song).0 / map.bar().0 * 100.0).round() / 100.0;
    let ending = if map.loop_length().is_some() {
        "looping"
    } else {
        "not looping"
    };
    format!("{bpm} bpm, {bars} bars, {ending}")
}
