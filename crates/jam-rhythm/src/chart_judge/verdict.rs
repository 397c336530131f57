//! What a chart's judge has to say.

use crate::Grade;
use jam_chart::Note;
use jam_clock::Seconds;

/// One thing that a [`ChartJudge`](crate::ChartJudge) has decided.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// What happened.
    pub outcome: Outcome,
    /// How well it went. All that breaks the combo is a miss.
    pub grade: Grade,
    /// The player's lane, counted from 0.
    pub lane: usize,
    /// The note that it is about. A stray press has none.
    pub note: Option<Note>,
    /// When it happened.
    pub time: Seconds,
    /// How far off the press or the release was, if there was one. Late is positive.
    pub error: Option<Seconds>,
    /// If it decides the last note of a chord, the worst grade of that chord's notes.
    pub chord: Option<Grade>,
}

/// What a [`Verdict`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// A note, or the start of a long one, was pressed in time.
    Hit,
    /// It was not.
    Missed,
    /// A hold or a roll was kept up to its end.
    Held,
    /// It was let go too soon.
    Dropped,
    /// A press had no note.
    Stray,
    /// A mine was set off.
    Mine,
}

/// How far a note has got, for drawing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoteState {
    /// It has not been judged. A mine that is avoided stays so.
    Waiting,
    /// It is a long note that has been hit, and is being kept up.
    Holding,
    /// It has been played.
    Done,
    /// It has been missed or dropped, or is a mine that was set off.
    Failed,
}
