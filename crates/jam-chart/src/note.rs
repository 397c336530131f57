//! One note.

use jam_clock::Beats;

/// One note of a [`Track`](crate::Track).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// When it starts. In a performance this counts on through loops and sections.
    pub beat: Beats,
    /// How long it lasts. A tap from a MIDI file has a length too.
    pub length: Beats,
    /// Its column, counted from 0, or its MIDI key.
    #[doc(alias("key", "pitch", "column"))]
    pub lane: u8,
    /// How hard it is played, from 1 to 127. Only MIDI has other values than 127.
    pub velocity: u8,
    /// What a player is to do with it.
    pub kind: NoteKind,
}

/// What a player is to do with a [`Note`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum NoteKind {
    /// Press it.
    Tap,
    /// Press it, and hold it to its end. In MIDI, that is any note of more than a beat but a drum's.
    Hold,
    /// Press it again and again, up to its end.
    Roll,
    /// Do not press it.
    Mine,
}

impl Note {
    /// A tap with no length.
    pub fn tap(beat: Beats, lane: u8) -> Self {
        Self {
            beat,
            length: Beats(0.0),
            lane,
            velocity: 127,
            kind: NoteKind::Tap,
        }
    }

    /// A note that is held for `length`.
    pub fn hold(beat: Beats, lane: u8, length: Beats) -> Self {
        Self {
            length,
            kind: NoteKind::Hold,
            ..Self::tap(beat, lane)
        }
    }

    /// The beat on which it ends.
    pub fn end(&self) -> Beats {
        self.beat + self.length
    }

    /// Whether it has to be held or rolled up to its end.
    pub fn is_long(&self) -> bool {
        matches!(self.kind, NoteKind::Hold | NoteKind::Roll)
    }
}
