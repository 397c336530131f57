//! `jam-song notes`: a chart's notes as JSON Lines.

use crate::load::is_manifest;
use anyhow::{Result, ensure};
use jam_chart::{Chart, Note, NoteKind, Track};
use jam_clock::form::Section;
use jam_clock::{Seconds, TempoMap};
use jam_mixer::{Manifest, Song};
use serde_json::Value;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::Path;

/// Prints the notes of a chart, a song's folder or a manifest. What was left out goes to stderr.
pub fn print(path: &Path) -> Result<()> {
    let printed = if is_manifest(path) || path.is_dir() {
        let song = Song::stream(path)?;
        let tracks = song.plan().tracks();
        ensure!(
            !tracks.is_empty(),
            "{} has no notes. Add `chart = \"notes.mid\"` or the like.",
            path.display()
        );
        report(song.warnings(), Manifest::load(path)?.left_out());
        write_notes(song.plan().map(), tracks)
    } else {
        let chart = Chart::load(path)?;
        let file = path.display();
        let warnings: Vec<_> = chart
            .warnings()
            .iter()
            .map(|warning| format!("{file} {warning}."))
            .collect();
        let left_out: Vec<_> = chart
            .left_out()
            .iter()
            .map(|thing| format!("left out of {file}: {thing}."))
            .collect();
        report(&warnings, &left_out);
        write_notes(chart.tempo(), chart.tracks())
    };
    match printed {
        // Whoever reads the output, such as `head`, has had enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        printed => Ok(printed?),
    }
}

fn report(warnings: &[String], left_out: &[String]) {
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
    for things in left_out {
        eprintln!("note: {things}");
    }
}

/// Writes each section's notes in turn, with their times in that section's audio.
fn write_notes(map: &TempoMap, tracks: &[Track]) -> std::io::Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    for (index, section) in map.form().sections.iter().enumerate() {
        let mut notes = Vec::new();
        for track in tracks {
            notes.extend(
                track
                    .notes_of_section(index)
                    .iter()
                    .map(|note| (track, note)),
            );
        }
        notes.sort_by(|(_, a), (_, b)| a.beat.0.total_cmp(&b.beat.0));
        for (track, note) in notes {
            writeln!(out, "{}", line(section, track, note))?;
        }
    }
    out.flush()
}

fn line(section: &Section, track: &Track, note: &Note) -> String {
    let time_of = |beat| section.offset + section.seconds_at(beat);
    let rounded = |time: Seconds| (time.0 * 1e9).round() / 1e9;
    let kind = match note.kind {
        NoteKind::Hold => "hold",
        NoteKind::Roll => "roll",
        NoteKind::Mine => "mine",
        _ => "tap",
    };
    let mut fields: Vec<(&str, Value)> = vec![
        ("t", rounded(time_of(note.beat)).into()),
        ("beat", note.beat.0.into()),
        ("length", note.length.0.into()),
        ("track", track.name().into()),
        ("lane", note.lane.into()),
        ("velocity", note.velocity.into()),
        ("kind", kind.into()),
        ("t_end", rounded(time_of(note.end())).into()),
    ];
    fields.extend(section.name.as_deref().map(|name| ("section", name.into())));
    // A JSON object would put the fields in alphabetical order.
    let fields: Vec<String> = fields
        .iter()
        .map(|(key, value)| format!("\"{key}\":{value}"))
        .collect();
    format!("{{{}}}", fields.join(","))
}
