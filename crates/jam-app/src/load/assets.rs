//! A game's files, on disk or embedded in the program.

use crate::Outcome;
use jam_names::UnknownName;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

type Bytes = Cow<'static, [u8]>;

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

/// The folder of a game's files, by its path from the crate's `Cargo.toml`: `assets!("assets")`.
///
/// A debug build reads the folder, and reloads what changes while the game runs. A release or
/// browser build has the files embedded in it.
#[macro_export]
macro_rules! assets {
    ($folder:literal) => {{
        #[cfg(all(debug_assertions, not(target_arch = "wasm32")))]
        let assets = $crate::Assets::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder));
        #[cfg(not(all(debug_assertions, not(target_arch = "wasm32"))))]
        let assets = {
            use $crate::__rust_embed as rust_embed;
            #[derive(rust_embed::Embed)]
            #[folder = $folder]
            struct Folder;
            $crate::Assets::embedded::<Folder>()
        };
        assets
    }};
}

/// A game's files. [`assets!`](crate::assets) makes one.
///
/// | File | What it is |
/// |---|---|
/// | PNG or SVG | A sprite |
/// | TTF or OTF | A font |
/// | Audio that no song's manifest uses | A sound effect |
/// | `sounds.toml` | The effects' settings |
/// | `mix.toml` | The buses and their processors |
///
/// A sprite, font or effect is named after its file, without the extension. Folders named `source`
/// and names that start with a dot are skipped.
#[derive(Clone, Debug)]
pub struct Assets(Source);

/// Where the files are.
#[derive(Clone, Debug)]
enum Source {
    Folder(PathBuf),
    /// Inside the program, behind two functions that rust-embed generates.
    Embedded {
        list: fn() -> Vec<String>,
        read: fn(&str) -> Option<Bytes>,
    },
}

impl Assets {
    /// Files that are read from `folder` as the game runs, and reloaded when they change.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self(Source::Folder(folder.into()))
    }

    /// For [`assets!`](crate::assets).
    #[doc(hidden)]
    pub fn embedded<E: rust_embed::RustEmbed>() -> Self {
        Self(Source::Embedded {
            list: list_embedded::<E>,
            read: |path| E::get(path).map(|file| file.data),
        })
    }

    /// Whether the files can change while the game runs, and so are worth watching.
    pub(crate) fn can_change(&self) -> bool {
        matches!(self.0, Source::Folder(_))
    }

    /// Lists the files as they are now.
    pub(crate) fn stamps(&self) -> Outcome<Stamps> {
        let mut stamps = Stamps::new();
        match &self.0 {
            Source::Embedded { list, .. } => {
                for path in list() {
                    stamps.insert(path, None);
                }
            }
            Source::Folder(folder) => {
                if let Err(error) = stamp_folder(folder, "", &mut stamps) {
                    let folder = folder.display();
                    return Err(format!("the assets in {folder} cannot be read: {error}"));
                }
            }
        }
        Ok(stamps)
    }

    /// Reads a file by its path in the assets.
    pub(crate) fn read(&self, path: &str) -> Outcome<Bytes> {
        match &self.0 {
            Source::Embedded { read, .. } => read(path).ok_or_else(|| self.not_found(path)),
            Source::Folder(folder) => match fs::read(folder.join(path)) {
                Ok(bytes) => Ok(Cow::Owned(bytes)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => Err(self.not_found(path)),
                Err(error) => Err(format!("{path} cannot be read: {error}")),
            },
        }
    }

    pub(crate) fn read_text(&self, path: &str) -> Outcome<String> {
        let bytes = self.read(path)?.into_owned();
        String::from_utf8(bytes).map_err(|_| format!("{path} is not UTF-8 text. Save it as UTF-8."))
    }

    /// The error for a missing file. It suggests a file with a similar path.
    fn not_found(&self, path: &str) -> String {
        let stamps = self.stamps().unwrap_or_default();
        let known = stamps.keys().map(String::as_str);
        UnknownName::new("asset", path, known).to_string()
    }
}

fn list_embedded<E: rust_embed::RustEmbed>() -> Vec<String> {
    let paths = E::iter().map(String::from);
    paths.filter(|path| !is_skipped(path)).collect()
}

/// Adds the files in and below `folder` to `stamps`. `prefix` is the folder's own path in the
/// assets: empty, or ending in a slash.
fn stamp_folder(folder: &Path, prefix: &str, stamps: &mut Stamps) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        // An editor's temporary file can be gone by now.
        let Ok(metadata) = fs::metadata(entry.path()) else {
            continue;
        };
        let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if metadata.is_dir() {
            let inner_prefix = format!("{path}/");
            if !is_skipped(&inner_prefix) {
                stamp_folder(&entry.path(), &inner_prefix, stamps)?;
            }
        } else if !is_skipped(&path) {
            stamps.insert(path, Stamp::of(&metadata));
        }
    }
    Ok(())
}

/// Whether a path is hidden, or lies in a folder named `source`.
fn is_skipped(path: &str) -> bool {
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    // Every part but the last is a folder.
    let mut folders = path.rsplit('/').skip(1);
    is_hidden || folders.any(|folder| folder == "source")
}
