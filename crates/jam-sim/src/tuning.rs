//! A game's numbers, kept in a TOML file.

use serde::de::DeserializeOwned;
use std::any::Any;
use std::sync::Arc;

/// A struct that a tuning file is read into. Derive `Deserialize` for it, with `deny_unknown_fields`.
pub trait Tuning: DeserializeOwned + Send + Sync + 'static {
    /// Refuses values that the rules cannot work with. The message should name the key.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// Why a tuning file was refused. Its text names the file, and the line or the key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TuningError(String);

pub(crate) type Parsed = Arc<dyn Any + Send + Sync>;

/// A tuning file's name, and the type that it is read into.
#[derive(Clone, Debug)]
pub struct TuningFile {
    name: String,
    parse: fn(&str) -> Result<Parsed, String>,
}

impl TuningFile {
    /// The file `name`, to be read into a `T`.
    pub fn new<T: Tuning>(name: impl Into<String>) -> Self {
        let parse = |text: &str| {
            let located = |error: toml::de::Error| {
                let line = text
                    .bytes()
                    .take(error.span().map_or(0, |span| span.start))
                    .filter(|&byte| byte == b'\n')
                    .count();
                format!("{}: {}", line + 1, error.message())
            };
            let tuning: T = toml::from_str(text).map_err(located)?;
            tuning.check().map_err(|message| format!(" {message}"))?;
            Ok(Arc::new(tuning) as Parsed)
        };
        Self {
            name: name.into(),
            parse,
        }
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether `text` can be used.
    pub fn check(&self, text: &str) -> Result<(), TuningError> {
        self.parse(text).map(drop)
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Parsed, TuningError> {
        (self.parse)(text).map_err(|message| TuningError(format!("{}:{message}", self.name)))
    }
}
