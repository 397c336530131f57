//! What can be wrong with a song's timing, or with a request to jump in it.

use jam_names::UnknownName;

/// A value that makes no sense in a [`TempoMap`](crate::TempoMap).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TempoError {
    /// The tempo is out of range.
    #[error("a tempo of {0} bpm is out of range: use 20 to 1000")]
    Bpm(f64),
    /// The bar's length is out of range.
    #[error("{0} beats in a bar is out of range: use 1 to 64")]
    BeatsPerBar(u32),
    /// The first beat lies too far from the start of the recording.
    #[error("an offset of {0} ms is out of range: use -60000 to 1200000")]
    Offset(f64),
    /// The loop is too short or too long.
    #[error("a loop of {0} beats is out of range: use 1 to 100000")]
    Loop(f64),
    /// A tempo change is out of order.
    #[error("a tempo change at beat {0} must come after beat 0 and after the change before it")]
    ChangeOrder(f64),
    /// A tempo change would never be reached.
    #[error("a tempo change at beat {0} lies past the end of the loop")]
    ChangePastLoop(f64),
    /// The text is not a time signature.
    #[error("{0:?} is not a metre: write it like \"7/8\", with 1 to 64 over 1, 2, 4, 8, 16 or 32")]
    Metre(String),
    /// A change of metre is out of order. Bars count from 1.
    #[error("a change of metre at bar {0} must come after bar 1 and after the change before it")]
    MetreOrder(u32),
    /// A change of metre would never be reached. Bars count from 1.
    #[error("a change of metre at bar {0} lies past the end")]
    MetrePastEnd(u32),
    /// The parts of a song do not fit together. The text says how.
    #[error("{0}")]
    Form(String),
}

/// Why a song cannot go where it was asked to.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum JumpError {
    /// The song has no section of that name.
    #[error(transparent)]
    UnknownSection(#[from] UnknownName),
    /// The beat is negative, is not a number, or lies past the end.
    #[error("beat {0} lies outside the music: beats count from 0, up to its end")]
    Outside(f64),
    /// The range to repeat is backwards, too short or too long.
    #[error("beats {0} to {1} cannot be repeated: the range must be 0.25 to 10000 beats long")]
    Range(f64, f64),
}
