//! How a track is stored in a recording.
//!
//! Players keep these files, so **no name, order or meaning here may change**. A new field needs a
//! default that makes older files play as they did.

use crate::NoteKind;
use crate::note_list::NoteList;
use crate::track::Label;
use jam_clock::Beats;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A kind is stored as its index here.
const KINDS: [NoteKind; 4] = [
    NoteKind::Tap,
    NoteKind::Hold,
    NoteKind::Roll,
    NoteKind::Mine,
];

#[derive(Serialize, Deserialize)]
pub(crate) struct Track {
    name: String,
    difficulty: Option<String>,
    level: Option<u32>,
    lanes: Option<u8>,
    sections: Vec<Vec<Note>>,
}

/// Stored as `[beat, length, lane, velocity, kind]`.
#[derive(Serialize, Deserialize)]
struct Note(f64, f64, u8, u8, usize);

impl From<crate::Track> for Track {
    fn from(track: crate::Track) -> Self {
        let store = |note: &crate::Note| {
            let kind = KINDS
                .iter()
                .position(|&kind| kind == note.kind)
                .unwrap_or(0);
            Note(note.beat.0, note.length.0, note.lane, note.velocity, kind)
        };
        let lists = track.sections.iter();
        let label = Arc::unwrap_or_clone(track.label);
        Self {
            name: label.name,
            difficulty: label.difficulty,
            level: label.level,
            lanes: label.lanes,
            sections: lists
                .map(|list| list.notes.iter().map(store).collect())
                .collect(),
        }
    }
}

impl TryFrom<Track> for crate::Track {
    type Error = &'static str;

    fn try_from(stored: Track) -> Result<Self, Self::Error> {
        let restore = |Note(beat, length, lane, velocity, kind): Note| {
            let kind = KINDS.get(kind).filter(|_| length >= 0.0);
            Ok(crate::Note {
                beat: Beats(beat),
                length: Beats(length),
                lane,
                velocity,
                kind: *kind.ok_or("a note makes no sense")?,
            })
        };
        let mut sections = Vec::new();
        for notes in stored.sections {
            let notes: Result<_, Self::Error> = notes.into_iter().map(restore).collect();
            sections.push(NoteList::new(notes?));
        }
        let label = Label {
            name: stored.name,
            difficulty: stored.difficulty,
            level: stored.level,
            lanes: stored.lanes,
        };
        Ok(Self {
            label: Arc::new(label),
            sections: sections.into(),
        })
    }
}
