//! All that one file says of a song.

use crate::error::Fault;
use crate::{ChartError, Note, Track, read};
use jam_clock::{Beats, Seconds, TempoMap};
use jam_names::UnknownName;
use std::io::Read;
use std::path::Path;

/// A song's notes, with the tempo map that places them in its audio.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    pub(crate) title: Option<String>,
    pub(crate) artist: Option<String>,
    pub(crate) audio_file: Option<String>,
    pub(crate) tempo: TempoMap,
    pub(crate) tracks: Vec<Track>,
    pub(crate) lyrics: Vec<(Beats, String)>,
    pub(crate) warnings: Vec<String>,
    pub(crate) left_out: Vec<String>,
}

impl Chart {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 32 << 20;
    /// The most notes in all its tracks together.
    pub const MAX_NOTES: usize = 1_000_000;

    /// Reads a file on disk. Its extension tells its format: `mid`, `midi`, `kar`, `sm`, `ssc`, `osu`,
    /// or `ini` for a Frets on Fire song.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ChartError> {
        Self::parse_with(&path.as_ref().to_string_lossy(), read_file)
    }

    /// Reads a file's content. `file` is its name.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, ChartError> {
        Self::parse_with(file, |wanted| match wanted == file {
            true => Ok(bytes.to_vec()),
            false => Err(ChartError::new(format!(
                "{file} needs {wanted} too. Use `Chart::parse_with`."
            ))),
        })
    }

    /// Reads the chart at the path `file`. `read` gives the content of that, and of any file beside it
    /// that is needed: a `song.ini` has its notes in `notes.mid`.
    pub fn parse_with(
        file: &str,
        mut read: impl FnMut(&str) -> Result<Vec<u8>, ChartError>,
    ) -> Result<Self, ChartError> {
        let mut read_limited = |file: &str| match read(file)? {
            bytes if bytes.len() <= Self::MAX_BYTES => Ok(bytes),
            _ => Err(Fault::new("it is larger than the limit of 32 MB.").in_file(file)),
        };
        read::chart(file, &mut read_limited)
    }

    /// The song's title, if the file has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Who made the song, if the file says.
    pub fn artist(&self) -> Option<&str> {
        self.artist.as_deref()
    }

    /// The audio file that it names, relative to itself.
    pub fn audio_file(&self) -> Option<&str> {
        self.audio_file.as_deref()
    }

    /// Its tempos, stops, metres and markers. Time 0 is the start of its audio, or of the MIDI file.
    /// The marker `preview` is where a song list should start to play it.
    pub fn tempo(&self) -> &TempoMap {
        &self.tempo
    }

    /// Its tracks. The difficulties of one instrument are together, the easiest first.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// A track by its name. Without its difficulty, a name stands for the hardest of them.
    pub fn track(&self, name: &str) -> Result<&Track, UnknownName> {
        let unknown = || UnknownName::new("track", name, self.tracks.iter().map(Track::name));
        Track::named(&self.tracks, name).ok_or_else(unknown)
    }

    /// Each syllable that is sung, with its beat, in order.
    pub fn lyrics(&self) -> &[(Beats, String)] {
        &self.lyrics
    }

    /// Each way in which its notes or its timing differ from the file's. They are words that follow
    /// the file's name.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What else the file holds that a chart does not, such as `12 pitch bends`.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    /// Adds the tracks of `other`, such as another difficulty's file. Their notes keep their times.
    pub fn add_tracks_of(&mut self, other: &Self) {
        for track in &other.tracks {
            let notes = retimed(track.notes(), &other.tempo, &self.tempo);
            read::add_track(&mut self.tracks, (*track.label).clone(), notes);
        }
        read::sort_difficulties(&mut self.tracks);
    }
}

/// The notes in the beats of another tempo map, at the same times.
pub(crate) fn retimed(notes: &[Note], from: &TempoMap, to: &TempoMap) -> Vec<Note> {
    if from.form().sections[0].has_timing_of(&to.form().sections[0]) {
        return notes.to_vec();
    }
    let convert = |beat: Beats| beat_at(to, from.time_of(beat));
    let retime = |note: &Note| Note {
        beat: convert(note.beat),
        length: convert(note.end()) - convert(note.beat),
        ..*note
    };
    notes.iter().map(retime).collect()
}

/// The beat at `time`. One that is a hair off a simple fraction is put on it, so that it falls in
/// the bar or the section that was meant.
pub(crate) fn beat_at(map: &TempoMap, time: Seconds) -> Beats {
    const STEPS_PER_BEAT: f64 = 48.0;
    let beat = map.beat_at(time);
    let simple = Beats((beat.0 * STEPS_PER_BEAT).round() / STEPS_PER_BEAT);
    if (simple - beat).abs() < Beats(1e-9) {
        simple
    } else {
        beat
    }
}

/// Reads no more of a file than it takes to tell that it is too large.
fn read_file(path: &str) -> Result<Vec<u8>, ChartError> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path);
    let read = file.and_then(|file| {
        file.take(Chart::MAX_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
    });
    read.map_err(|error| ChartError::new(format!("{path} cannot be read: {error}.")))?;
    Ok(bytes)
}
