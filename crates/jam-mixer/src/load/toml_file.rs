//! Reading TOML, with errors that name the file and the line.

use super::LoadError;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use toml::Spanned;

/// The text of a TOML file, and what to call it in errors.
pub(crate) struct TomlFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl TomlFile<'_> {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, LoadError> {
        toml::from_str(self.text).map_err(|error| self.parse_error(&error))
    }

    /// The number of the line on which `value` starts, from 1.
    pub fn line_of<T>(&self, value: &Spanned<T>) -> usize {
        self.line_of_byte(value.span().start)
    }

    /// An error that points to the line of `value`.
    pub fn error_at<T>(&self, value: &Spanned<T>, message: impl Display) -> LoadError {
        self.error_on_line(self.line_of(value), message)
    }

    fn parse_error(&self, error: &toml::de::Error) -> LoadError {
        let span = error.span().unwrap_or(0..0);
        let line_number = self.line_of_byte(span.start);
        let line = self.text.lines().nth(line_number - 1).unwrap_or("").trim();
        let message = error.message();
        // The message for a value of the wrong type does not name its key, so quote the line.
        if line.contains('=') && !span.is_empty() {
            self.error_on_line(line_number, format!("{message} (in `{line}`)"))
        } else {
            self.error_on_line(line_number, message)
        }
    }

    fn error_on_line(&self, line_number: usize, message: impl Display) -> LoadError {
        LoadError::new(format!("{}:{line_number}: {message}", self.name))
    }

    fn line_of_byte(&self, index: usize) -> usize {
        let before = self.text.bytes().take(index);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
}
