//! The files around a manifest.

use crate::load::LoadError;
use jam_chart::Chart;
use jam_names::fold_path;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The extensions by which a file counts as audio.
#[doc(hidden)]
pub const AUDIO_EXTENSIONS: [&str; 11] = [
    "ogg", "oga", "wav", "flac", "mp3", "m4a", "aif", "aiff", "opus", "caf", "webm",
];

/// Whether a file has the name of an audio file.
#[doc(hidden)]
pub fn is_audio(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    AUDIO_EXTENSIONS.contains(&extension.to_ascii_lowercase().as_str())
}

/// The folder that a manifest, a chart or a song's own folder lies in. Paths are relative to it.
#[doc(hidden)]
pub trait ManifestFolder {
    /// The content of a file that is not audio.
    fn read(&self, file: &str) -> Result<Vec<u8>, LoadError>;

    /// The names of the files in `folder`, which is empty or ends with a slash.
    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }
}

impl<F: Fn(&str) -> Result<Vec<u8>, LoadError>> ManifestFolder for F {
    fn read(&self, file: &str) -> Result<Vec<u8>, LoadError> {
        self(file)
    }
}

/// A folder on disk.
#[doc(hidden)]
#[derive(Debug)]
pub struct DiskFolder<'a>(pub &'a Path);

impl DiskFolder<'_> {
    /// Where `file` is. As on Windows and macOS, its case, the form of its accents and its kind of
    /// slash need not match, so that a manifest works on every system if it works on one.
    pub fn locate(&self, file: &str) -> PathBuf {
        let as_written = self.0.join(file);
        if as_written.exists() {
            return as_written;
        }
        let mut path = self.0.to_owned();
        for name in file.split(['/', '\\']) {
            match entry_named(&path, name) {
                Some(entry) => path = entry,
                None => return as_written,
            }
        }
        path
    }
}

/// The file or folder in `folder` that is called `name`, or nearly so.
fn entry_named(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = fold_path(name);
    // An empty path is no folder, but `.` is.
    let entries = std::fs::read_dir(folder.join(".")).ok()?.flatten();
    let names = entries.map(|entry| entry.file_name());
    let alike = names.filter(|other| fold_path(&other.to_string_lossy()) == wanted);
    Some(folder.join(alike.min()?))
}

impl ManifestFolder for DiskFolder<'_> {
    /// Reads no more of a file than it takes to tell that it is too large for a chart.
    fn read(&self, file: &str) -> Result<Vec<u8>, LoadError> {
        let path = self.locate(file);
        let mut bytes = Vec::new();
        let file = std::fs::File::open(&path);
        let read = file.and_then(|file| {
            file.take(Chart::MAX_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
        });
        read.map_err(|error| LoadError::unreadable(&path, &error))?;
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        // An empty path is no folder, but `.` is.
        let entries = std::fs::read_dir(self.locate(folder).join("."));
        let files = entries
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.path().is_file());
        let mut names: Vec<String> = files
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect();
        // macOS leaves a `._` file beside each one in an archive.
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        names
    }
}

/// A path's folder, with its last slash, and its last name.
pub(super) fn split_path(path: &str) -> (&str, &str) {
    path.split_at(
        path.rfind(std::path::is_separator)
            .map_or(0, |slash| slash + 1),
    )
}
