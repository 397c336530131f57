//! `jam-song check`: what a composer should know of a song before it goes into a game.

mod clipping;
mod faults;
mod grid;
mod routes;
mod seams;

use crate::load::LoadedSong;
use crate::part::{Part, peak};
use crate::progress::Progress;
use anyhow::Result;
use ebur128::{EbuR128, Mode};
use jam_chart::Track;
use jam_clock::SAMPLE_RATE;
use jam_mixer::{Frame, Layer};

/// The peak that the advice for a clipping mix aims at. It is just below where the limiter starts.
const ADVISED_PEAK: f32 = 0.98;

/// The measurements of a song, and its faults.
pub struct Report {
    /// A heading, a line for each file, and one for the mix of each section.
    table: Vec<Row>,
    /// The tempo and length of each section, and what else is worth knowing.
    notes: Vec<String>,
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
        lines.extend(self.notes.iter().cloned());
        for warning in &self.warnings {
            lines.push(format!("warning: {warning}"));
        }
        if !self.has_warnings() {
            lines.push("No warnings.".to_owned());
        }
        lines.join("\n")
    }

    /// Measures each file that no earlier section has played, and looks for its faults.
    fn add_files(&mut self, loaded: &LoadedSong, part: &Part) -> Result<()> {
        for stem in &part.stems {
            if !self.table[1..].iter().any(|row| row.name == stem.label) {
                self.table.push(Row {
                    name: stem.label.clone(),
                    format: describe_format(stem.layer),
                    levels: describe_levels(stem.layer.sound().frames())?,
                });
            }
            let file = &stem.label[stem.layer_name.len()..];
            for fault in faults::find(stem, part, loaded.is_timed_by_ear) {
                let warning = format!("layer {:?}{file} {fault}", stem.layer_name);
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            }
        }
        Ok(())
    }

    /// Measures a section with every layer on, as the game plays it, and looks for the faults of that mix.
    fn add_mix(&mut self, loaded: &LoadedSong, part: &Part) -> Result<()> {
        let name = part.section.name.as_deref();
        let mix = clipping::render_by_default(loaded, part)?;
        self.table.push(Row {
            name: format!("({})", name.unwrap_or("all")),
            format: String::new(),
            levels: describe_levels(&mix)?,
        });

        let mut warnings = Vec::new();
        let clipping::Loudest { peak, setting } = clipping::loudest(loaded, part, &mix)?;
        if peak > 1.0 {
            let scale = ADVISED_PEAK / peak;
            warnings.push(format!(
                "together the layers clip{setting}, so the limiter will work. Scale their volumes by {scale:.2}."
            ));
        }
        warnings.extend(grid::warnings(part));
        let place = name.map(|name| format!("in section {name:?}, "));
        let place = place.unwrap_or_default();
        for warning in warnings {
            self.warnings.push(format!("{place}{warning}"));
        }
        Ok(())
    }
}

/// Measures each file and each section, and looks for faults.
pub fn check(loaded: &LoadedSong) -> Result<Report> {
    let progress = Progress::start("Measuring");
    let song = &loaded.song;
    let parts = Part::all_of(loaded);
    let heading = Row {
        name: "layer".to_owned(),
        format: "format".to_owned(),
        levels: format!("{:>11} {:>11} {:>9}", "length", "loudness", "peak"),
    };
    let mut report = Report {
        table: vec![heading],
        notes: parts.iter().map(|part| part.summary(song)).collect(),
        warnings: song.warnings().to_vec(),
    };
    report
        .notes
        .extend(song.plan().tracks().iter().map(describe_track));
    report.notes.extend(
        loaded
            .left_out
            .iter()
            .map(|things| format!("note: {things}")),
    );

    for (index, part) in parts.iter().enumerate() {
        // The seams count as one more section.
        progress.set(index as f32 / (parts.len() + 1) as f32);
        report.add_files(loaded, part)?;
        report.add_mix(loaded, part)?;
    }
    // A click must be found even if the parameters hide it at their defaults.
    report
        .warnings
        .extend(seams::warnings(&song.unprocessed(), &parts)?);
    let findings = routes::examine(song.plan());
    report.warnings.extend(findings.warnings);
    for note in findings.notes {
        report.notes.push(format!("note: {note}"));
    }
    for parameter in song.parameters() {
        if parameter.points().is_empty() {
            let name = parameter.name();
            let note = format!("note: nothing in this song follows the parameter {name:?}.");
            report.notes.push(note);
        }
    }
    Ok(report)
}

fn describe_track(track: &Track) -> String {
    let sections = (0..track.section_count()).map(|section| track.notes_of_section(section));
    let notes: usize = sections.map(<[_]>::len).sum();
    let lanes = track.lanes().map(|lanes| format!(" on {lanes} lanes"));
    format!(
        "track {:?}: {notes} notes{}",
        track.name(),
        lanes.unwrap_or_default()
    )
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
    let peak_db = 20.0 * peak(frames.iter().copied()).log10();
    Ok(format!(
        "{seconds:>9.3} s {loudness:>6.1} LUFS {peak_db:>6.1} dB"
    ))
}
