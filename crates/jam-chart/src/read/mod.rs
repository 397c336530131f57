//! The readers, and what they share.

mod frets;
mod midi;
mod midi_events;
#[cfg(feature = "osu")]
mod osu;
mod stepmania;
mod timing;

use crate::error::Fault;
use crate::folder::Format;
use crate::track::Label;
use crate::{Chart, ChartError, Note, Track};
use jam_clock::Beats;

/// No song can be longer.
const LAST_BEAT: Beats = Beats(100_000.0);
const MAX_TRACKS: usize = 1024;

/// Gives the content of the file at a path.
type Read<'a> = dyn FnMut(&str) -> Result<Vec<u8>, ChartError> + 'a;

pub(crate) fn chart(file: &str, read: &mut Read) -> Result<Chart, ChartError> {
    let format = Format::of(file).ok_or_else(|| {
        let cause = "it is no chart. Use a .mid, .sm, .ssc or .osu file, or a song.ini.";
        Fault::new(cause).in_file(file)
    })?;
    let bytes = read(file)?;
    let chart = match format {
        Format::Midi => midi::read(&bytes),
        Format::Sm | Format::Ssc => stepmania::read(&text(&bytes)),
        #[cfg(feature = "osu")]
        Format::Osu => osu::read(&bytes),
        #[cfg(not(feature = "osu"))]
        Format::Osu => Err(Fault::new(
            "osu! needs the feature \"osu\" of jam-engine, jam-mixer or jam-chart. Turn that on in Cargo.toml.",
        )),
        Format::FretsOnFire => {
            let folder = &file[..file.len() - "song.ini".len()];
            frets::read(&text(&bytes), chart(&format!("{folder}notes.mid"), read)?)
        }
    };
    chart.and_then(finish).map_err(|fault| fault.in_file(file))
}

/// Checks the limits, and warns of text that has lost letters.
fn finish(mut chart: Chart) -> Result<Chart, Fault> {
    sort_difficulties(&mut chart.tracks);
    for track in &chart.tracks {
        let is_within = |note: &Note| note.beat > -LAST_BEAT && note.end() < LAST_BEAT;
        if let Some(note) = track.notes().iter().find(|note| !is_within(note)) {
            return Err(Fault::new(format!(
                "track {:?} has a note at beat {:.0}, past the limit of {}.",
                track.name(),
                note.end().0,
                LAST_BEAT.0
            )));
        }
        let early = track.notes().iter().filter(|note| note.beat < Beats(0.0));
        let what = format!(
            "notes before the first beat of {:?}, which are not played",
            track.name()
        );
        chart.warnings.extend(counted("has ", early.count(), &what));
    }
    let names = chart.tracks.iter().map(Track::name);
    let words = chart.lyrics.iter().map(|(_, word)| word.as_str());
    let mut texts = names
        .chain(words)
        .chain(chart.title())
        .chain(chart.artist());
    if texts.any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
        chart
            .left_out
            .push("the letters that are not UTF-8".to_owned());
    }
    Ok(chart)
}

fn text(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// `None` for text that is blank.
fn unless_blank(text: &str) -> Option<String> {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\0');
    (!text.is_empty()).then(|| text.to_owned())
}

/// Such as `has 3 mines`, unless there are none.
fn counted(verb: &str, count: usize, what: &str) -> Option<String> {
    (count > 0).then(|| format!("{verb}{count} {what}"))
}

/// Fails if a chart that has come this far is too large. Call it as a chart grows.
fn check_size(tracks: usize, notes: usize) -> Result<(), Fault> {
    if tracks > MAX_TRACKS {
        return Err(Fault::new(format!(
            "it has more than the limit of {MAX_TRACKS} tracks."
        )));
    }
    if notes > Chart::MAX_NOTES {
        return Err(Fault::new("it has more than the limit of a million notes."));
    }
    Ok(())
}

/// Adds a track. If its name is taken, it gets a number.
pub(crate) fn add_track(tracks: &mut Vec<Track>, label: Label, notes: Vec<Note>) {
    let mut unique = label.clone();
    for number in 2.. {
        if !tracks.iter().any(|track| track.name() == unique.name) {
            break;
        }
        unique.name = format!("{} {number}", label.name);
        unique.difficulty = label
            .difficulty
            .as_ref()
            .map(|name| format!("{name} {number}"));
    }
    tracks.push(Track::labelled(unique, notes));
}

/// Puts the difficulties of each instrument together, the easiest first.
pub(crate) fn sort_difficulties(tracks: &mut [Track]) {
    let part_of = |track: &Track| {
        let name = track.name();
        name.strip_suffix(track.difficulty().unwrap_or(""))
            .unwrap_or(name)
            .to_owned()
    };
    let parts: Vec<String> = tracks.iter().map(part_of).collect();
    tracks.sort_by_cached_key(|track| {
        let part = part_of(track);
        let first_of_part = parts.iter().position(|other| *other == part);
        (first_of_part, track.level(), track.notes().len())
    });
}
