//! A game's files, on disk, embedded in the program, or beside its web page.

use crate::Outcome;
#[cfg(target_arch = "wasm32")]
use crate::web::folders::{self, Download};
use jam_mixer::{AudioFile, DiskFolder, ManifestFolder};
use jam_names::UnknownName;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

type Bytes = Cow<'static, [u8]>;

/// The most files and folders that a player's folder may hold. More is no folder of songs.
const MAX_OWN_FILES: usize = 20_000;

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
/// A debug build reads the folder, and reloads what changes while the game runs. A release
/// build has the files embedded in it. In a browser they lie beside the page, and audio is fetched
/// when it is needed.
#[macro_export]
macro_rules! assets {
    ($folder:literal) => {{
        #[cfg(all(debug_assertions, not(target_arch = "wasm32")))]
        let assets = $crate::Assets::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder));
        // jam-ship looks for this text in the wasm, to know which folder to ship.
        #[cfg(target_arch = "wasm32")]
        let assets = $crate::Assets::fetched(concat!(
            "jam-assets<",
            env!("CARGO_PKG_NAME"),
            ":",
            $folder,
            ">"
        ));
        #[cfg(not(any(debug_assertions, target_arch = "wasm32")))]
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
    /// A folder of the player's, which may hold anything.
    OfPlayer(PathBuf),
    /// A folder that the page knows by this key.
    #[cfg(target_arch = "wasm32")]
    Fetched(String),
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

    /// For [`assets!`](crate::assets).
    #[cfg(target_arch = "wasm32")]
    #[doc(hidden)]
    pub fn fetched(key: &str) -> Self {
        Self(Source::Fetched(key.to_owned()))
    }

    pub(crate) fn of_player(folder: PathBuf) -> Self {
        Self(Source::OfPlayer(folder))
    }

    /// What the page knows it by, if the page has to fetch it.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn key(&self) -> Option<&str> {
        match &self.0 {
            Source::Fetched(key) => Some(key),
            _ => None,
        }
    }

    #[cfg(target_arch = "wasm32")]
    pub(super) fn download(&self, path: &str) -> Option<std::sync::Arc<Download>> {
        Download::start(self.key()?, path)
    }

    /// An audio file that needs no download. One on disk stays there.
    pub(super) fn audio_file(&self, path: &str) -> Outcome<AudioFile> {
        if let Source::Folder(folder) | Source::OfPlayer(folder) = &self.0
            && let Ok(file) = AudioFile::open(folder.join(path))
        {
            return Ok(file.named(path));
        }
        Ok(AudioFile::from_bytes(path, self.read(path)?))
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
                if let Err(error) = stamp_folder(folder, "", &mut stamps, &mut None) {
                    let folder = folder.display();
                    return Err(format!("the assets in {folder} cannot be read: {error}"));
                }
            }
            Source::OfPlayer(folder) => {
                stamp_folder(folder, "", &mut stamps, &mut Some(MAX_OWN_FILES))
                    .map_err(|error| format!("{} cannot be read: {error}.", folder.display()))?;
            }
            #[cfg(target_arch = "wasm32")]
            Source::Fetched(key) => {
                let paths = folders::list_folder(key, "").into_iter();
                stamps.extend(
                    paths
                        .filter(|path| !is_skipped(path))
                        .map(|path| (path, None)),
                );
            }
        }
        Ok(stamps)
    }

    /// The names of the files in `folder`, which is empty or ends with a slash.
    pub(super) fn names_in(&self, folder: &str) -> Vec<String> {
        let paths = match &self.0 {
            Source::Folder(root) | Source::OfPlayer(root) => return DiskFolder(root).list(folder),
            Source::Embedded { list, .. } => list(),
            #[cfg(target_arch = "wasm32")]
            Source::Fetched(key) => folders::list_folder(key, folder),
        };
        let names = paths.iter().filter_map(|path| path.strip_prefix(folder));
        let names = names.filter(|name| !name.contains('/') && !is_skipped(name));
        let mut names: Vec<String> = names.map(str::to_owned).collect();
        names.sort();
        names
    }

    /// Reads a file by its path in the assets.
    pub(crate) fn read(&self, path: &str) -> Outcome<Bytes> {
        match &self.0 {
            Source::Embedded { read, .. } => read(path).ok_or_else(|| self.not_found(path)),
            #[cfg(target_arch = "wasm32")]
            Source::Fetched(key) => match folders::read_file(key, path) {
                Some(bytes) => Ok(Cow::Owned(bytes)),
                None => Err(self.not_found(path)),
            },
            Source::Folder(folder) | Source::OfPlayer(folder) => {
                match fs::read(folder.join(path)) {
                    Ok(bytes) => Ok(Cow::Owned(bytes)),
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {
                        Err(self.not_found(path))
                    }
                    Err(error) => Err(format!("{path} cannot be read: {error}")),
                }
            }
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
/// assets: empty, or ending in a slash. `room` counts down the entries that may yet be met.
fn stamp_folder(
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
fn is_skipped(path: &str) -> bool {
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    // Every part but the last is a folder.
    let mut folders = path.rsplit('/').skip(1);
    is_hidden || folders.any(|folder| folder == "source")
}
