//! What has been read of a game's data, and what was made of it.

use super::paths::counting_order;
use super::tidy_text;
use crate::StateHash;
use jam_names::{UnknownName, composed, fold_path};
use std::any::{Any, TypeId};
use std::collections::{BTreeSet, HashMap};
use std::hash::Hasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Where a host keeps a game's files. See [`Runner::set_data`](crate::Runner::set_data).
pub trait DataSource: Send + Sync {
    /// The path of every file, with forward slashes.
    fn paths(&self) -> Vec<String>;

    /// The content of one of those. An error is a sentence that names the file.
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;
}

/// A file or a folder that has been read, and what it held.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileRead {
    /// A folder's ends with a slash.
    pub path: String,
    pub fingerprint: u64,
}

/// The ways in which one file can be read into one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Bytes,
    Text,
    Toml,
    Json,
    Own,
    Listing,
    Presence,
}

pub(super) type Kind = (TypeId, Format);
type AnyValue = Arc<dyn Any + Send + Sync>;

/// What was made of a file.
pub(super) struct Parsed {
    /// The latest value that was good.
    pub value: Option<AnyValue>,
    /// Why the latest try failed, if it did.
    pub fault: Option<String>,
    /// What that try read.
    pub reads: Vec<FileRead>,
}

#[derive(Clone)]
struct Entry {
    kind: Kind,
    parsed: Arc<Parsed>,
    /// Whether something that it read has changed since.
    is_stale: bool,
}

#[derive(Clone, Default)]
struct Memory {
    /// By the path that was asked for.
    entries: HashMap<String, Vec<Entry>>,
    /// The fingerprint of each thing that the rules have read, as they last saw it.
    read_by_rules: HashMap<String, u64>,
    /// Those that the recording has yet to be told of.
    unrecorded: Vec<FileRead>,
    /// The first fault since the host last asked.
    fault: Option<String>,
}

#[derive(Default)]
pub(crate) struct DataStore {
    source: Option<Arc<dyn DataSource>>,
    /// The source's paths, each by its folded form. Two can fold alike only on Linux.
    paths: Arc<HashMap<String, Vec<String>>>,
    /// A view fills it too, and has only a shared reference.
    memory: Mutex<Memory>,
}

impl Clone for DataStore {
    fn clone(&self) -> Self {
        Self {
            source: self.source.clone(),
            paths: self.paths.clone(),
            memory: Mutex::new(self.memory().clone()),
        }
    }
}

impl std::fmt::Debug for DataStore {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "DataStore({} files)", self.paths.len())
    }
}

/// Tells one content from another, or from a file that is missing. Line ends do not count, since
/// git may change them from one system to the next.
pub(super) fn fingerprint(content: Option<&[u8]>) -> u64 {
    let Some(bytes) = content else { return 0 };
    let mut hash = StateHash::default();
    match str::from_utf8(bytes) {
        Ok(text) => hash.write(tidy_text(text).as_bytes()),
        Err(_) => hash.write(bytes),
    }
    hash.finish()
}

/// Whether reading `read_path`, which may be a folder, could show a change to `file`. Both are folded.
fn covers(read_path: &str, file: &str) -> bool {
    let is_folder = read_path.ends_with('/');
    read_path == file || (is_folder && file.starts_with(read_path.trim_start_matches('/')))
}

/// The files.
impl DataStore {
    /// Takes a new `source`, in which the files at the `changed` paths are new, different or gone.
    /// Returns whether the rules had read something that is now different.
    pub fn set_source(&mut self, source: Arc<dyn DataSource>, changed: &[String]) -> bool {
        let mut paths: HashMap<String, Vec<String>> = HashMap::new();
        for path in source.paths() {
            paths.entry(fold_path(&path)).or_default().push(path);
        }
        self.paths = Arc::new(paths);
        self.source = Some(source);

        let changed: Vec<String> = changed.iter().map(|path| fold_path(path)).collect();
        let is_touched = |path: &str| {
            let path = fold_path(path);
            changed.iter().any(|file| covers(&path, file))
        };
        let mut memory = self.memory();
        for entry in memory.entries.values_mut().flatten() {
            entry.is_stale |= entry.parsed.reads.iter().any(|read| is_touched(&read.path));
        }
        let mut read_by_rules = memory.read_by_rules.iter();
        read_by_rules
            .any(|(path, &seen)| is_touched(path) && self.look_at(path).fingerprint != seen)
    }

    /// How the source spells `path`. Case and the form of accents need not match.
    fn spelling(&self, path: &str) -> Option<&String> {
        let alike = self.paths.get(&fold_path(path))?;
        alike.iter().find(|other| *other == path).or(alike.first())
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.spelling(path).is_some()
    }

    /// Reads only what the source has listed, so no path leads outside the game.
    pub(super) fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if let Some(source) = &self.source
            && let Some(listed) = self.spelling(path)
        {
            return source.read(listed);
        }
        let known = self.paths.values().flatten().map(String::as_str);
        Err(UnknownName::new("file", path, known).to_string())
    }

    pub(super) fn list(&self, folder: &str) -> Vec<String> {
        let folder = fold_path(folder);
        let mut paths = Vec::new();
        for (folded, spellings) in self.paths.iter() {
            if covers(&folder, folded) {
                paths.extend(spellings.iter().map(|path| composed(path)));
            }
        }
        paths.sort_by_cached_key(|path| (counting_order(path), path.clone()));
        paths
    }

    /// What a file or a folder holds now.
    pub(super) fn look_at(&self, path: &str) -> FileRead {
        let content = if path.ends_with('/') {
            Some(self.list(path).join("\n").into_bytes())
        } else if self.has(path) {
            self.read(path).ok()
        } else {
            None
        };
        FileRead {
            path: path.to_owned(),
            fingerprint: fingerprint(content.as_deref()),
        }
    }

    /// The paths of those of `reads` that hold something else now.
    pub fn changed_since(&self, reads: &BTreeSet<FileRead>) -> Vec<String> {
        let changed = reads
            .iter()
            .filter(|&read| self.look_at(&read.path) != *read);
        let mut paths: Vec<String> = changed.map(|read| read.path.clone()).collect();
        paths.dedup();
        paths
    }
}

/// The memory.
impl DataStore {
    /// A parser's panic leaves nothing half changed, so a poisoned lock is taken too.
    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What has been made of `path`, unless that is out of date.
    pub(super) fn parsed(&self, path: &str, kind: Kind) -> Option<Arc<Parsed>> {
        let memory = self.memory();
        let mut entries = memory.entries.get(path)?.iter();
        let entry = entries.find(|entry| entry.kind == kind && !entry.is_stale)?;
        Some(entry.parsed.clone())
    }

    /// Keeps the `outcome` of parsing `path`. After a fault, the value from before stays.
    pub(super) fn keep(
        &self,
        path: &str,
        kind: Kind,
        outcome: Result<AnyValue, String>,
        reads: Vec<FileRead>,
    ) -> Arc<Parsed> {
        let mut memory = self.memory();
        let entries = memory.entries.entry(path.to_owned()).or_default();
        let before = entries.extract_if(.., |entry| entry.kind == kind).next();
        let last_good = before.and_then(|entry| entry.parsed.value.clone());
        let parsed = Arc::new(Parsed {
            fault: outcome.as_ref().err().cloned(),
            value: outcome.ok().or(last_good),
            reads,
        });
        entries.push(Entry {
            kind,
            parsed: parsed.clone(),
            is_stale: false,
        });
        parsed
    }

    pub(super) fn note_read_by_rules(&self, reads: &[FileRead]) {
        let mut memory = self.memory();
        for read in reads {
            if memory.read_by_rules.get(&read.path) != Some(&read.fingerprint) {
                let path = read.path.clone();
                memory.read_by_rules.insert(path, read.fingerprint);
                memory.unrecorded.push(read.clone());
            }
        }
    }

    /// What the rules have read since the last call, and had not read before.
    pub fn take_unrecorded(&self) -> Vec<FileRead> {
        std::mem::take(&mut self.memory().unrecorded)
    }

    pub(super) fn note_fault(&self, fault: &str) {
        self.memory().fault.get_or_insert_with(|| fault.to_owned());
    }

    pub fn take_fault(&self) -> Option<String> {
        self.memory().fault.take()
    }
}
