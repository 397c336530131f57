//! A game's numbers, kept in a TOML file.

use serde::de::DeserializeOwned;
use std::any::{Any, TypeId};
use std::sync::Arc;

/// A struct that a tuning file is read into. Derive `Deserialize` for it, with
/// `deny_unknown_fields`.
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

/// A game's tuning struct, with its type erased.
type AnyTuning = Arc<dyn Any + Send + Sync>;

/// A tuning file's name, and the type that it is read into.
#[derive(Clone, Debug)]
pub struct TuningFile {
    name: String,
    type_id: TypeId,
    /// [`parse_as`] for that type.
    parser: fn(name: &str, text: &str) -> Result<AnyTuning, TuningError>,
}

impl TuningFile {
    /// The file `name`, to be read into a `T`.
    pub fn new<T: Tuning>(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            type_id: TypeId::of::<T>(),
            parser: parse_as::<T>,
        }
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the two are read into one type, so that the rules could not tell them apart.
    pub fn has_type_of(&self, other: &Self) -> bool {
        self.type_id == other.type_id
    }

    /// Whether `text` can be used.
    pub fn check(&self, text: &str) -> Result<(), TuningError> {
        self.parse(text)?;
        Ok(())
    }

    fn parse(&self, text: &str) -> Result<AnyTuning, TuningError> {
        (self.parser)(&self.name, text)
    }
}

/// Reads `text` into a `T` and checks it. `name` names the file in errors.
fn parse_as<T: Tuning>(name: &str, text: &str) -> Result<AnyTuning, TuningError> {
    let tuning: T = parse_toml(name, text).map_err(TuningError)?;
    match tuning.check() {
        Ok(()) => Ok(Arc::new(tuning)),
        Err(message) => Err(TuningError(format!("{name}: {message}"))),
    }
}

/// Reads TOML. An error starts with the file's `name` and the line.
pub(crate) fn parse_toml<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let byte = error.span().map_or(0, |span| span.start);
        let line_ends = text.bytes().take(byte).filter(|&byte| byte == b'\n');
        let line = 1 + line_ends.count();
        format!("{name}:{line}: {}", error.message())
    })
}

/// A tuning file, and the last good values that were read from it.
#[derive(Clone, Debug)]
pub(crate) struct LoadedTuning {
    pub file: TuningFile,
    /// What they were read from.
    pub text: Arc<str>,
    value: AnyTuning,
}

impl LoadedTuning {
    pub fn new(file: TuningFile, text: &str) -> Result<Self, TuningError> {
        let value = file.parse(text)?;
        let text = text.into();
        Ok(Self { file, text, value })
    }

    /// Takes the file's new text. If that is faulty, the values stay as they were.
    pub fn reload(&mut self, text: &str) -> Result<(), TuningError> {
        self.value = self.file.parse(text)?;
        self.text = text.into();
        Ok(())
    }

    /// The values, if they are a `T`.
    pub fn value<T: Tuning>(&self) -> Option<Arc<T>> {
        self.value.clone().downcast().ok()
    }
}
