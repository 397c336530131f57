//! Reading TOML, with errors that name the file and the line.

use super::LoadError;
use jam_names::UnknownName;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::ops::RangeInclusive;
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

/// Checks that several kinds of key need.
impl TomlFile<'_> {
    /// The value of an optional key, which must lie in `range` if it is given.
    pub fn number(
        &self,
        key: &str,
        value: &Option<Spanned<f64>>,
        range: RangeInclusive<f64>,
    ) -> Result<Option<f64>, LoadError> {
        let Some(value) = value else {
            return Ok(None);
        };
        let number = *value.get_ref();
        if !range.contains(&number) {
            let (low, high) = range.into_inner();
            let message = format!("{key} = {number} is out of range: use {low} to {high}");
            return Err(self.error_at(value, message));
        }
        Ok(Some(number))
    }

    /// Fails with `message` if a key is given.
    pub fn refuse<T>(
        &self,
        value: Option<&Spanned<T>>,
        message: impl Display,
    ) -> Result<(), LoadError> {
        match value {
            Some(value) => Err(self.error_at(value, message)),
            None => Ok(()),
        }
    }

    /// The names of up to `limit` things of one `kind`, none of which may be empty or come twice.
    pub fn distinct_names<'n>(
        &self,
        kind: &str,
        names: impl Iterator<Item = &'n Spanned<String>>,
        limit: usize,
    ) -> Result<Vec<String>, LoadError> {
        let plural = format!("{kind}{}", if kind.ends_with('s') { "es" } else { "s" });
        let mut distinct = Vec::new();
        for spanned in names {
            let name = spanned.get_ref();
            let fault = if distinct.contains(name) {
                format!("two {plural} are named {name:?}. Rename one.")
            } else if name.is_empty() {
                format!("a {kind}'s name is empty. Give it one.")
            } else if distinct.len() == limit {
                format!("a file can have {limit} {plural} at most. Merge some.")
            } else {
                distinct.push(name.clone());
                continue;
            };
            return Err(self.error_at(spanned, fault));
        }
        Ok(distinct)
    }

    /// The index in `known` of a `kind` of thing that `key` names, at `place`.
    pub fn find<T>(
        &self,
        key: &str,
        place: &Spanned<T>,
        kind: &'static str,
        name: &str,
        known: &[String],
    ) -> Result<usize, LoadError> {
        known.iter().position(|other| other == name).ok_or_else(|| {
            let error = UnknownName::new(kind, name, known.iter().map(String::as_str));
            self.error_at(place, format!("{key}: {error}"))
        })
    }
}
