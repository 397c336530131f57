//! The one error of loading.

use std::io::ErrorKind;
use std::path::Path;

/// Why a sound or a song could not be loaded. Its text names the file, the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(String);

impl LoadError {
    /// An error with a text of your own, for a function that fetches a song's files.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// The error for a file that could not be opened or read.
    pub(crate) fn unreadable(path: &Path, error: &std::io::Error) -> Self {
        let path = path.display();
        Self(match error.kind() {
            ErrorKind::NotFound => format!("{path} does not exist. Check its name and folder."),
            ErrorKind::InvalidData => format!("{path} is not UTF-8 text. Save it as UTF-8."),
            _ => format!("{path} cannot be read: {error}."),
        })
    }
}
