//! The notes of one instrument or difficulty, and where they fall in a performance.

use crate::note_list::NoteList;
use crate::{Note, stored};
use jam_clock::form::Pass;
use jam_clock::{Beats, TempoMap};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

/// Beats that are closer than this are the same, whatever sums they have been through.
const SAME_BEAT: Beats = Beats(1e-9);

/// The notes of one instrument or difficulty. Cloning is cheap.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "stored::Track", into = "stored::Track")]
pub struct Track {
    pub(crate) label: Arc<Label>,
    /// The notes of each section of its song. A chart by itself has one.
    pub(crate) sections: Arc<[NoteList]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Label {
    pub name: String,
    /// If there is one, the name ends with it.
    pub difficulty: Option<String>,
    pub level: Option<u32>,
    pub lanes: Option<u8>,
}

impl Track {
    /// A track of your own `notes`, in any order.
    pub fn new(name: &str, notes: impl IntoIterator<Item = Note>) -> Self {
        let label = Label {
            name: name.to_owned(),
            ..Label::default()
        };
        Self::labelled(label, notes.into_iter().collect())
    }

    pub(crate) fn labelled(label: Label, notes: Vec<Note>) -> Self {
        Self {
            label: Arc::new(label),
            sections: Arc::new([NoteList::new(notes)]),
        }
    }

    /// What to ask for it by, such as `bass` or `dance-single Hard`.
    pub fn name(&self) -> &str {
        &self.label.name
    }

    /// The name of its difficulty, such as `Hard`. A MIDI track has none.
    pub fn difficulty(&self) -> Option<&str> {
        self.label.difficulty.as_deref()
    }

    /// How hard its author says it is. Higher is harder.
    pub fn level(&self) -> Option<u32> {
        self.label.level
    }

    /// How many lanes it was written for. `None` if its lanes are MIDI keys.
    pub fn lanes(&self) -> Option<u8> {
        self.label.lanes
    }

    /// Its notes as they are written, in order. In a song with sections, those of the first.
    pub fn notes(&self) -> &[Note] {
        self.notes_of_section(0)
    }

    /// The notes that start within `beats` of a performance, in order. They follow its loops and
    /// jumps, and one that a jump cuts short is shorter.
    pub fn starting_in(&self, map: &TempoMap, beats: Range<Beats>) -> Vec<Note> {
        let start = beats.start.max(map.first_beat().min(earliest_pickup(map)));
        let mut notes = Vec::new();
        for pass in passes_near(map, start, beats.end) {
            let Some(list) = self.sections.get(pass.section) else {
                continue;
            };
            // The slice is a little generous, and each note's own beat has the last word.
            let shift = pass.beats.start - pass.from;
            let written =
                list.starting_in(start - shift - SAME_BEAT..beats.end - shift + SAME_BEAT);
            let placed = written.iter().filter_map(|note| place(note, &pass));
            notes.extend(placed.filter(|note| (start..beats.end).contains(&note.beat)));
        }
        // A pickup overlaps the section before it.
        notes.sort_by(|a, b| a.beat.0.total_cmp(&b.beat.0));
        notes
    }

    /// The same, with the notes that began earlier and still sound: all that a view of `beats` shows.
    pub fn sounding_in(&self, map: &TempoMap, beats: Range<Beats>) -> Vec<Note> {
        let mut notes = Vec::new();
        // A note can be held into the next pass.
        let pass_start = map.passes(beats.start).next().map(|pass| pass.beats.start);
        let look_back = pass_start.unwrap_or(beats.start) - SAME_BEAT * 4.0;
        for pass in passes_near(map, look_back, beats.start) {
            if let Some(list) = self.sections.get(pass.section) {
                let written = list.sounding_at(beats.start - pass.beats.start + pass.from);
                notes.extend(written.iter().filter_map(|note| place(note, &pass)));
            }
        }
        let first_beat = map.first_beat().min(earliest_pickup(map));
        notes.retain(|note| {
            (first_beat..beats.start).contains(&note.beat) && note.end() > beats.start
        });
        notes.extend(self.starting_in(map, beats));
        notes
    }
}

/// What jam-mixer and jam-sim need. These are not part of the stable API.
#[doc(hidden)]
impl Track {
    /// The track called `name`. Without its difficulty, a name stands for the hardest of them.
    pub fn named<'a>(tracks: &'a [Self], name: &str) -> Option<&'a Self> {
        let is_of_part = |track: &&Self| {
            let part = track
                .difficulty()
                .and_then(|end| track.name().strip_suffix(end));
            part.is_some_and(|part| part.trim_end() == name)
        };
        let exact = tracks.iter().find(|track| track.name() == name);
        exact.or_else(|| tracks.iter().rfind(is_of_part))
    }

    pub fn section_count(&self) -> usize {
        self.sections.len()
    }

    pub fn notes_of_section(&self, section: usize) -> &[Note] {
        self.sections.get(section).map_or(&[], |list| &list.notes)
    }

    /// The same track with other notes: those of each section of a song.
    #[must_use]
    pub fn in_sections(&self, sections: Vec<Vec<Note>>) -> Self {
        Self {
            label: self.label.clone(),
            sections: sections.into_iter().map(NoteList::new).collect(),
        }
    }

    /// Whether the two surely have the same notes. It takes no time, but may say no for two that do.
    pub fn shares_notes_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sections, &other.sections)
    }
}

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        self.label == other.label
            && (self.shares_notes_with(other) || self.sections == other.sections)
    }
}

impl std::fmt::Debug for Track {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let notes: usize = self.sections.iter().map(|list| list.notes.len()).sum();
        write!(formatter, "Track({:?}, {notes} notes)", self.name())
    }
}

/// The beat from which a song's opening pickup plays, if the song is played from its beginning.
fn earliest_pickup(map: &TempoMap) -> Beats {
    let form = map.form();
    match map.starts_at_beginning() {
        true => -form.sections[form.start].pickup,
        false => Beats(f64::INFINITY),
    }
}

/// The passes that can have notes from `start` to `end`. One that begins later can, in its pickup.
fn passes_near(map: &TempoMap, start: Beats, end: Beats) -> impl Iterator<Item = Pass> {
    let pickups = map.form().sections.iter().map(|section| section.pickup);
    let last_start = end + pickups.fold(SAME_BEAT, Beats::max);
    let passes = map.passes(start - SAME_BEAT * 2.0);
    passes.take_while(move |pass| pass.beats.start < last_start)
}

/// Where a written note falls in a pass, if that plays it.
fn place(note: &Note, pass: &Pass) -> Option<Note> {
    let mut placed = *note;
    placed.beat = pass.beats.start + (note.beat - pass.from);
    let is_skipped = note.beat < pass.from - SAME_BEAT && !pass.has_pickup;
    if is_skipped || placed.beat >= pass.beats.end - SAME_BEAT {
        return None;
    }
    if !pass.is_complete {
        placed.length = placed.length.min(pass.beats.end - placed.beat);
    }
    Some(placed)
}
