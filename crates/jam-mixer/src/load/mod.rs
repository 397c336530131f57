//! From files to sounds and songs, in steps that can be spread over frames.

mod attacks;
mod manifest;
mod song_loader;
mod sound_loader;
mod stereo;

pub use manifest::Manifest;
pub use song_loader::SongLoader;
pub use sound_loader::{FileFormat, SoundLoader};

/// Why a sound or a song could not be loaded. Its text names the file, the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(String);

impl LoadError {
    /// An error with a text of your own, for a function that fetches a song's files.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(crate) fn in_text(
        file: &str,
        text: &str,
        byte: usize,
        message: impl std::fmt::Display,
    ) -> Self {
        Self(format!("{file}:{}: {message}", line_of(text, byte)))
    }

    pub(crate) fn unreadable(path: &std::path::Path, error: &std::io::Error) -> Self {
        Self(match error.kind() {
            std::io::ErrorKind::NotFound => format!(
                "{} does not exist. Check its name and folder.",
                path.display()
            ),
            std::io::ErrorKind::InvalidData => {
                format!("{} is not UTF-8 text. Save it as UTF-8.", path.display())
            }
            _ => format!("{} cannot be read: {error}.", path.display()),
        })
    }
}

fn line_of(text: &str, byte: usize) -> usize {
    1 + text
        .bytes()
        .take(byte)
        .filter(|&byte| byte == b'\n')
        .count()
}

pub(crate) fn parse_toml<T: serde::de::DeserializeOwned>(
    file: &str,
    text: &str,
) -> Result<T, LoadError> {
    toml::from_str(text).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        // A value of the wrong type is reported without its key, which the line has.
        let line = text
            .lines()
            .nth(line_of(text, span.start) - 1)
            .unwrap_or("")
            .trim();
        let quote = if line.contains('=') && !span.is_empty() {
            format!(" (in `{line}`)")
        } else {
            String::new()
        };
        LoadError::in_text(
            file,
            text,
            span.start,
            format!("{}{quote}", error.message()),
        )
    })
}
