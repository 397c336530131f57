//! Listing a folder's files, so as to notice when they change.

use jam_names::fold_path;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;
use std::{fs, io};

/// The most files and folders that a player's folder may hold. More is no folder of songs.
pub(super) const MAX_OWN_FILES: usize = 20_000;

/// Every file's path in the assets, with its stamp. An embedded file cannot change, and has none.
pub(crate) type Stamps = BTreeMap<String, Option<Stamp>>;

/// Enough about a file to notice that it has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    modified: SystemTime,
    /// In bytes.
    length: u64,
}

impl Stamp {
    /// Returns `None` where the file system keeps no times.
    fn of(metadata: &fs::Metadata) -> Option<Self> {
        Some(Self {
            modified: metadata.modified().ok()?,
            length: metadata.len(),
        })
    }
}

/// How `stamps` spells `path`, if it has that file. Case and the form of accents need not match.
pub(super) fn listed_path<'a>(stamps: &'a Stamps, path: &str) -> Option<&'a str> {
    if let Some((exact, _)) = stamps.get_key_value(path) {
        return Some(exact);
    }
    let wanted = fold_path(path);
    let mut paths = stamps.keys().map(String::as_str);
    paths.find(|other| fold_path(other) == wanted)
}

/// Adds the files in and below `folder` to `stamps`. `prefix` is the folder's own path in the
/// assets: empty, or ending in a slash. `room` counts down the entries that may yet be met.
pub(super) fn stamp_folder(
    folder: &Path,
    prefix: &str,
    stamps: &mut Stamps,
    room: &mut Option<usize>,
) -> io::Result<()> {
    let entries = match fs::read_dir(folder) {
        // A player's drive has folders that only the system may read.
        Err(_) if room.is_some() && !prefix.is_empty() => return Ok(()),
        entries => entries?,
    };
    for entry in entries {
        let entry = entry?;
        if let Some(room) = room {
            let too_many = || io::Error::other(format!("it has over {MAX_OWN_FILES} files"));
            *room = room.checked_sub(1).ok_or_else(too_many)?;
        }
        // An editor's temporary file can be gone by now.
        let Ok(metadata) = fs::metadata(entry.path()) else {
            continue;
        };
        let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if metadata.is_dir() {
            let inner_prefix = format!("{path}/");
            if !is_skipped(&inner_prefix) {
                stamp_folder(&entry.path(), &inner_prefix, stamps, room)?;
            }
        } else if !is_skipped(&path) {
            stamps.insert(path, Stamp::of(&metadata));
        }
    }
    Ok(())
}

/// Whether a path is hidden, or lies in a folder named `source`.
pub(super) fn is_skipped(path: &str) -> bool {
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    // Every part but the last is a folder.
    let mut folders = path.rsplit('/').skip(1);
    is_hidden || folders.any(|folder| folder == "source")
}
