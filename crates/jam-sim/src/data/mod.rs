//! A game's own files: levels, dialogue, tables.

mod paths;
mod store;

pub use store::DataSource;
pub(crate) use store::{DataStore, FileRead};

use crate::tuning::parse_toml;
use paths::{is_named_in, tidy_folder, tidy_path};
use serde::de::DeserializeOwned;
use std::any::TypeId;
use std::cell::RefCell;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use store::{Format, Parsed, fingerprint};

/// How deep files may lead to further files. Deeper is taken for a file that leads to itself.
const MAX_DEPTH: u32 = 32;

/// Why a file could not be read. Its text names the file, the cause and, if it can, the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DataError(pub(crate) String);

/// A type that is read from a file in a format of its own. See [`Data::load`].
pub trait FromFile: Sized + Send + Sync + 'static {
    /// Reads the file at `path`. Get its content, and that of any file that it names, from `data`.
    /// It is then read again when one of them is saved.
    fn from_file(data: &Data, path: &str) -> Result<Self, Box<dyn Error>>;
}

/// Reads a game's own files, by their paths in its assets. It works the same in a browser.
///
/// A file is parsed once, so it is cheap to ask for it in every tick. When it is saved, the next
/// call gets the new content. An error is also shown on screen, and if a file that was good is
/// saved with a fault, the last good content is given in its place.
#[doc(alias("files", "levels", "resources"))]
#[derive(Clone, Copy, Debug)]
pub struct Data<'a> {
    store: &'a DataStore,
    reader: Reader<'a>,
    /// How many files are being parsed around this call.
    depth: u32,
}

/// Who reads, which decides where that is noted.
#[derive(Clone, Copy, Debug)]
enum Reader<'a> {
    /// In the recording.
    Rules,
    /// Nowhere, since a view or a bot cannot change how a replay ends.
    Onlooker,
    /// Among the sources of the value that is being parsed.
    Parser(&'a RefCell<Vec<FileRead>>),
}

impl<'a> Data<'a> {
    pub(crate) fn for_rules(store: &'a DataStore) -> Self {
        Self {
            store,
            reader: Reader::Rules,
            depth: 0,
        }
    }

    pub(crate) fn for_onlooker(store: &'a DataStore) -> Self {
        Self {
            reader: Reader::Onlooker,
            ..Self::for_rules(store)
        }
    }

    /// A file's content.
    pub fn bytes(&self, path: impl AsRef<Path>) -> Result<Arc<[u8]>, DataError> {
        let bytes = self.cached(path.as_ref(), Format::Bytes, |data, path| {
            data.read_from_source(path)
        });
        bytes.map(Arc::unwrap_or_clone)
    }

    /// A UTF-8 file's text. It has no byte order mark, and each line ends in `\n` alone.
    pub fn text(&self, path: impl AsRef<Path>) -> Result<Arc<str>, DataError> {
        let text = self.cached(path.as_ref(), Format::Text, |data, path| {
            let bytes = data.read_from_source(path)?;
            match str::from_utf8(&bytes) {
                Ok(text) => Ok(Arc::<str>::from(tidy_text(text))),
                Err(_) => Err(format!("{path} is not UTF-8 text. Save it as UTF-8.")),
            }
        });
        text.map(Arc::unwrap_or_clone)
    }

    /// A TOML file, as a `T` that derives `Deserialize`.
    pub fn toml<T>(&self, path: impl AsRef<Path>) -> Result<Arc<T>, DataError>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        self.cached(path.as_ref(), Format::Toml, |data, path| {
            parse_toml(path, &data.text(path).map_err(|error| error.0)?)
        })
    }

    /// A JSON file, as a `T` that derives `Deserialize`.
    pub fn json<T>(&self, path: impl AsRef<Path>) -> Result<Arc<T>, DataError>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        self.cached(path.as_ref(), Format::Json, |data, path| {
            parse_json(path, &data.text(path).map_err(|error| error.0)?)
        })
    }

    /// A file in any other format, such as a level editor's.
    pub fn load<T: FromFile>(&self, path: impl AsRef<Path>) -> Result<Arc<T>, DataError> {
        self.cached(path.as_ref(), Format::Own, |data, path| {
            T::from_file(data, path).map_err(|error| {
                let cause = error.to_string();
                if is_named_in(&cause, path) {
                    cause
                } else {
                    format!("{path}: {cause}")
                }
            })
        })
    }

    /// The paths of the files in and below `folder`. They are in the order in which people count,
    /// so `level-2` comes before `level-10`.
    #[doc(alias("read_dir", "glob"))]
    pub fn list(&self, folder: impl AsRef<Path>) -> Arc<[String]> {
        let folder = tidy_folder(folder.as_ref());
        let listed = self.cached_at(&folder, Format::Listing, |data, folder| {
            data.note_reads(&[self.store.look_at(folder)]);
            Ok(Arc::<[String]>::from(self.store.list(folder)))
        });
        listed.map(Arc::unwrap_or_clone).unwrap_or_default()
    }

    /// Whether there is such a file. Asking for one that is missing is an error, so ask this first
    /// if it is optional.
    #[doc(alias = "exists")]
    pub fn has(&self, path: impl AsRef<Path>) -> bool {
        let answer = self.cached(path.as_ref(), Format::Presence, |data, path| {
            data.note_reads(&[self.store.look_at(path)]);
            Ok(self.store.has(path))
        });
        answer.is_ok_and(|is_there| *is_there)
    }

    /// Reads a file past the cache, and notes that it has been read.
    fn read_from_source(&self, path: &str) -> Result<Arc<[u8]>, String> {
        let content = self.store.read(path);
        self.note_reads(&[FileRead {
            path: path.to_owned(),
            fingerprint: fingerprint(content.as_deref().ok()),
        }]);
        content.map(Arc::from)
    }

    fn cached<T: Send + Sync + 'static>(
        &self,
        path: &Path,
        format: Format,
        parse: impl FnOnce(&Data, &str) -> Result<T, String>,
    ) -> Result<Arc<T>, DataError> {
        self.cached_at(&tidy_path(path), format, parse)
    }

    /// What `parse` makes of `path`. It is called only if it has not been, or if a file that it
    /// read has changed since.
    fn cached_at<T: Send + Sync + 'static>(
        &self,
        path: &str,
        format: Format,
        parse: impl FnOnce(&Data, &str) -> Result<T, String>,
    ) -> Result<Arc<T>, DataError> {
        if self.depth > MAX_DEPTH {
            return Err(DataError(format!("{path} leads back to itself.")));
        }
        let kind = (TypeId::of::<T>(), format);
        let parsed = self.store.parsed(path, kind).unwrap_or_else(|| {
            let reads = RefCell::default();
            let parser = Data {
                store: self.store,
                reader: Reader::Parser(&reads),
                depth: self.depth + 1,
            };
            let outcome = parse(&parser, path).map(|value| Arc::new(value) as _);
            self.store.keep(path, kind, outcome, reads.into_inner())
        });
        self.note_reads(&parsed.reads);
        self.value_of(&parsed)
    }

    fn value_of<T: Send + Sync + 'static>(&self, parsed: &Parsed) -> Result<Arc<T>, DataError> {
        let last_good = parsed.value.clone().and_then(|value| value.downcast().ok());
        let Some(fault) = &parsed.fault else {
            return Ok(last_good.expect("it is kept under its type"));
        };
        // A parser decides for itself what a fault in another file means.
        if matches!(self.reader, Reader::Parser(_)) {
            return Err(DataError(fault.clone()));
        }
        self.store.note_fault(fault);
        last_good.ok_or_else(|| DataError(fault.clone()))
    }

    fn note_reads(&self, reads: &[FileRead]) {
        match self.reader {
            Reader::Rules => self.store.note_read_by_rules(reads),
            Reader::Parser(sources) => sources.borrow_mut().extend_from_slice(reads),
            Reader::Onlooker => {}
        }
    }
}

/// `text` without what Windows editors, and git on Windows, add to it.
fn tidy_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// `name` names the file in errors.
fn parse_json<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| {
        // The place goes first, as compilers give it.
        let place = format!(" at line {} column {}", error.line(), error.column());
        let message = error.to_string();
        let cause = message.trim_end_matches(&place);
        format!("{name}:{}: {cause}", error.line())
    })
}
