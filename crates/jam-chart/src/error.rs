//! The one error of reading a chart.

use std::fmt::Display;

/// Why a chart could not be read. Its text names the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ChartError(String);

impl ChartError {
    /// An error with a text of your own, for a function that fetches a chart's files.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

/// A reader's error, before the file's name is put in front of it.
pub(crate) struct Fault {
    line: Option<usize>,
    cause: String,
}

impl Fault {
    pub fn new(cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self { line: None, cause }
    }

    /// Lines count from 1.
    pub fn on_line(line: usize, cause: impl Display) -> Self {
        Self {
            line: Some(line),
            ..Self::new(cause)
        }
    }

    pub fn in_file(self, file: &str) -> ChartError {
        ChartError(match self.line {
            Some(line) => format!("{file}:{line}: {}", self.cause),
            None => format!("{file}: {}", self.cause),
        })
    }
}

impl From<jam_clock::TempoError> for Fault {
    fn from(error: jam_clock::TempoError) -> Self {
        Self::new(error)
    }
}
