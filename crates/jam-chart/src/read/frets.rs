//! Frets on Fire: a `song.ini`, and a MIDI file in which each octave is a difficulty of five lanes.

use super::{add_track, counted, unless_blank};
use crate::error::Fault;
use crate::track::Label;
use crate::{Chart, Note, NoteKind, Track};
use jam_clock::{Beats, Seconds};

/// Each with the key of its first lane.
const DIFFICULTIES: [(&str, u8); 4] = [("Easy", 60), ("Medium", 72), ("Hard", 84), ("Expert", 96)];
const LANES: u8 = 5;
/// A longer note is a hold: a sixteenth, and a little for rounding.
const LONGEST_TAP: Beats = Beats(0.27);
const GUITAR: &str = "PART GUITAR";

/// `midi` is the song's `notes.mid`.
pub(super) fn read(ini: &str, mut midi: Chart) -> Result<Chart, Fault> {
    for (number, line) in (1..).zip(ini.lines()) {
        let (key, value) = line.split_once(['=', ':']).unwrap_or_default();
        let time = || {
            let ms = value.trim().parse().map(Seconds::from_millis);
            ms.map_err(|_| {
                Fault::on_line(number, format!("{} must be a number of ms.", key.trim()))
            })
        };
        match key.trim().to_ascii_lowercase().as_str() {
            "name" => midi.title = unless_blank(value),
            "artist" => midi.artist = unless_blank(value),
            "delay" if !value.trim().is_empty() => {
                let delayed = midi.tempo.with_offset(time()?);
                midi.tempo = delayed.map_err(|error| Fault::on_line(number, error))?;
            }
            _ => {}
        }
    }

    let written = std::mem::take(&mut midi.tracks);
    let mut unused: usize = written.iter().map(|track| track.notes().len()).sum();
    for (part, notes) in parts(&written) {
        for (level, (difficulty, first_key)) in (1..).zip(DIFFICULTIES) {
            let notes = notes.iter().filter_map(|note| on_fret(note, first_key));
            let notes: Vec<Note> = notes.collect();
            unused -= notes.len();
            let label = Label {
                name: format!("{part} {difficulty}"),
                difficulty: Some(difficulty.to_owned()),
                level: Some(level),
                lanes: Some(LANES),
            };
            if !notes.is_empty() {
                add_track(&mut midi.tracks, label, notes);
            }
        }
    }
    midi.left_out.extend(counted(
        "",
        unused,
        "notes that are on no fret, such as star power",
    ));
    Ok(midi)
}

/// Each instrument's name and notes. In an older file with no parts, all notes are the guitar's.
fn parts(tracks: &[Track]) -> Vec<(&str, Vec<Note>)> {
    let is_played =
        |track: &&Track| track.name().starts_with("PART ") && !track.name().contains("VOCAL");
    let parts = tracks.iter().filter(is_played);
    let parts: Vec<_> = parts
        .map(|track| (track.name(), track.notes().to_vec()))
        .collect();
    if !parts.is_empty() {
        return parts;
    }
    vec![(
        GUITAR,
        tracks.iter().flat_map(Track::notes).copied().collect(),
    )]
}

fn on_fret(note: &Note, first_key: u8) -> Option<Note> {
    Some(Note {
        lane: note
            .lane
            .checked_sub(first_key)
            .filter(|&lane| lane < LANES)?,
        kind: if note.length > LONGEST_TAP {
            NoteKind::Hold
        } else {
            NoteKind::Tap
        },
        ..*note
    })
}
