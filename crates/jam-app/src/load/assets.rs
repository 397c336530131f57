//! A game's files, on disk, embedded in the program, or beside its web page.

use super::stamps::{MAX_OWN_FILES, Stamps, is_skipped, listed_path, stamp_folder};
use crate::Outcome;
#[cfg(target_arch = "wasm32")]
use crate::web::folders::{self, Download};
use jam_mixer::{AudioFile, DiskFolder, ManifestFolder};
use jam_names::UnknownName;
use std::borrow::Cow;
use std::path::PathBuf;
use std::{fs, io};

type Bytes = Cow<'static, [u8]>;

/// Files that are inside the program: each one's path and content, in the order of the paths.
type EmbeddedFiles = &'static [(&'static str, &'static [u8])];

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
        let assets = $crate::Assets::embedded($crate::__embed_folder!($folder));
        assets
    }};
}

/// A game's files. [`assets!`](crate::assets) makes one.
///
/// | File | What it is |
/// |---|---|
/// | A picture | A sprite |
/// | TTF or OTF | A font |
/// | Audio that no song's manifest uses | A sound effect |
/// | `sounds.toml` | The effects' settings |
/// | `mix.toml` | The buses and their processors |
///
/// A sprite, font or effect is named by its path, or by any end of that which no other has:
/// `"art/player/idle.png"`, `"player/idle"` or `"idle"`. Folders named `source` and names that
/// start with a dot are neither loaded nor shipped.
#[derive(Clone, Debug)]
pub struct Assets(Source);

/// Where the files are.
#[derive(Clone)]
enum Source {
    Folder(PathBuf),
    /// A folder of the player's, which may hold anything.
    OfPlayer(PathBuf),
    /// A folder that the page knows by this key.
    #[cfg(target_arch = "wasm32")]
    Fetched(String),
    Embedded(EmbeddedFiles),
}

/// Leaves out the embedded bytes, which may be many millions.
impl std::fmt::Debug for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Folder(folder) | Self::OfPlayer(folder) => folder.fmt(formatter),
            #[cfg(target_arch = "wasm32")]
            Self::Fetched(key) => key.fmt(formatter),
            Self::Embedded(files) => write!(formatter, "{} embedded files", files.len()),
        }
    }
}

impl Assets {
    /// Files that are read from `folder` as the game runs, and reloaded when they change.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self(Source::Folder(folder.into()))
    }

    /// For [`assets!`](crate::assets).
    #[doc(hidden)]
    pub fn embedded(files: EmbeddedFiles) -> Self {
        Self(Source::Embedded(files))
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
        let key = self.key()?;
        Download::start(key, path).or_else(|| Download::start(key, &self.respell(path)?))
    }

    /// An audio file that needs no download. One on disk stays there.
    pub(super) fn audio_file(&self, path: &str) -> Outcome<AudioFile> {
        if let Source::Folder(folder) | Source::OfPlayer(folder) = &self.0
            && let Ok(file) = AudioFile::open(DiskFolder(folder).locate(path))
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
            Source::Embedded(files) => {
                stamps.extend(files.iter().map(|&(path, _)| (path.to_owned(), None)));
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
        let paths: Vec<String> = match &self.0 {
            Source::Folder(root) | Source::OfPlayer(root) => return DiskFolder(root).list(folder),
            Source::Embedded(files) => files.iter().map(|&(path, _)| path.to_owned()).collect(),
            #[cfg(target_arch = "wasm32")]
            Source::Fetched(key) => folders::list_folder(key, folder),
        };
        let names = paths.iter().filter_map(|path| path.strip_prefix(folder));
        let names = names.filter(|name| !name.contains('/') && !is_skipped(name));
        let mut names: Vec<String> = names.map(str::to_owned).collect();
        names.sort();
        names
    }

    /// Reads a file by its path in the assets. Its case and the form of its accents need not match.
    pub(crate) fn read(&self, path: &str) -> Outcome<Bytes> {
        if let Source::Folder(folder) | Source::OfPlayer(folder) = &self.0 {
            return match fs::read(DiskFolder(folder).locate(path)) {
                Ok(bytes) => Ok(Cow::Owned(bytes)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => Err(self.not_found(path)),
                Err(error) => Err(format!("{path} cannot be read: {error}")),
            };
        }
        let bytes = self.in_memory(path);
        let bytes = bytes.or_else(|| self.in_memory(&self.respell(path)?));
        bytes.ok_or_else(|| self.not_found(path))
    }

    /// The file of exactly that path, if it is in the program or in the page.
    fn in_memory(&self, path: &str) -> Option<Bytes> {
        match &self.0 {
            Source::Embedded(files) => {
                let index = files.binary_search_by_key(&path, |&(path, _)| path).ok()?;
                Some(Cow::Borrowed(files[index].1))
            }
            #[cfg(target_arch = "wasm32")]
            Source::Fetched(key) => folders::read_file(key, path).map(Cow::Owned),
            Source::Folder(_) | Source::OfPlayer(_) => None,
        }
    }

    /// How the assets themselves spell `path`.
    fn respell(&self, path: &str) -> Option<String> {
        listed_path(&self.stamps().ok()?, path).map(str::to_owned)
    }

    pub(crate) fn read_text(&self, path: &str) -> Outcome<String> {
        let bytes = self.read(path)?.into_owned();
        String::from_utf8(bytes).map_err(|_| format!("{path} is not UTF-8 text. Save it as UTF-8."))
    }

    /// The error for a missing file. It suggests a file with a similar path.
    fn not_found(&self, path: &str) -> String {
        if !self.can_change() && is_skipped(path) {
            return not_shipped(path);
        }
        let stamps = self.stamps().unwrap_or_default();
        let known = stamps.keys().map(String::as_str);
        UnknownName::new("asset", path, known).to_string()
    }
}

/// What is wrong with using a file that is passed over, or that lies outside the assets.
pub(super) fn not_shipped(path: &str) -> String {
    format!(
        "{path} is not shipped with the game. Move it into the assets, out of any folder named \
         source, under a name that starts with no dot."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its `source` folder and its dot-file each hold the word "secret".
    fn embedded_files() -> EmbeddedFiles {
        crate::__embed_folder!("../../fixtures/shipped")
    }

    #[test]
    fn a_release_embeds_what_a_debug_build_lists_and_no_source_or_dot_file() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/shipped");
        let listed = Assets::folder(folder).stamps().unwrap();

        let embedded: Vec<&str> = embedded_files().iter().map(|&(path, _)| path).collect();
        assert_eq!(embedded, ["levels/One.txt", "levels/source"]);
        assert!(listed.keys().eq(embedded));
    }

    #[test]
    fn an_embedded_file_is_found_in_any_case_and_a_source_says_why_it_is_not() {
        let assets = Assets::embedded(embedded_files());

        assert_eq!(assets.read_text("Levels/one.TXT").unwrap(), "one");
        let error = assets.read("art/source/layers.txt").unwrap_err();
        assert!(error.starts_with("art/source/layers.txt is not shipped"));
    }
}
