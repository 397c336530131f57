//! A game's files, on disk or in the program.

use crate::Outcome;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

type Bytes = Cow<'static, [u8]>;
/// Each file's path, and when it was last changed and how long it is.
pub(crate) type Stamps = BTreeMap<String, Option<(SystemTime, u64)>>;

/// The folder of a game's files, by its path from the crate's `Cargo.toml`: `assets!("assets")`.
///
/// A debug build reads the folder, and reloads what changes while the game runs. A release or browser build has the
/// files inside it.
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

#[derive(Clone, Debug)]
enum Source {
    Folder(PathBuf),
    Embedded {
        list: fn() -> Vec<String>,
        read: fn(&str) -> Option<Bytes>,
    },
}

/// A game's files. [`assets!`](crate::assets) makes one.
///
/// Every PNG and SVG in it is a sprite, every TTF and OTF a font, and every audio file that no manifest uses an
/// effect, each named after its file without the ending. `sounds.toml` holds the effects' settings. Folders named
/// `source` and names that start with a dot are passed over.
#[derive(Clone, Debug)]
pub struct Assets(Source);

fn walk(folder: &Path, prefix: &str, stamps: &mut Stamps) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
        // An editor's temporary file can be gone by now.
        match std::fs::metadata(entry.path()) {
            Ok(about) if !is_wanted(&path) || about.is_dir() && !is_wanted(&format!("{path}/")) => {
            }
            Ok(about) if about.is_dir() => walk(&entry.path(), &format!("{path}/"), stamps)?,
            Ok(about) => {
                _ = stamps.insert(path, about.modified().ok().map(|time| (time, about.len())))
            }
            Err(_) => {}
        }
    }
    Ok(())
}

fn is_wanted(path: &str) -> bool {
    !path.split('/').any(|part| part.starts_with('.'))
        && !path.rsplit('/').skip(1).any(|folder| folder == "source")
}

impl Assets {
    /// Files that are read from `folder` as the game runs, and reloaded when they change.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self(Source::Folder(folder.into()))
    }

    #[doc(hidden)]
    pub fn embedded<E: rust_embed::RustEmbed>() -> Self {
        let list = || {
            E::iter()
                .map(String::from)
                .filter(|path| is_wanted(path))
                .collect()
        };
        Self(Source::Embedded {
            list,
            read: |path| E::get(path).map(|file| file.data),
        })
    }

    pub(crate) fn can_change(&self) -> bool {
        matches!(self.0, Source::Folder(_))
    }

    pub(crate) fn stamps(&self) -> Outcome<Stamps> {
        match &self.0 {
            Source::Embedded { list, .. } => {
                Ok(list().into_iter().map(|path| (path, None)).collect())
            }
            Source::Folder(folder) => {
                let mut stamps = Stamps::new();
                walk(folder, "", &mut stamps).map_err(|error| {
                    format!("the assets in {} cannot be read: {error}", folder.display())
                })?;
                Ok(stamps)
            }
        }
    }

    pub(crate) fn read(&self, path: &str) -> Outcome<Bytes> {
        let missing = || {
            let stamps = self.stamps().unwrap_or_default();
            jam_names::UnknownName::new("asset", path, stamps.keys().map(String::as_str))
                .to_string()
        };
        match &self.0 {
            Source::Embedded { read, .. } => read(path).ok_or_else(missing),
            Source::Folder(folder) => {
                std::fs::read(folder.join(path))
                    .map(Cow::Owned)
                    .map_err(|error| match error.kind() {
                        std::io::ErrorKind::NotFound => missing(),
                        _ => format!("{path} cannot be read: {error}"),
                    })
            }
        }
    }

    pub(crate) fn read_text(&self, path: &str) -> Outcome<String> {
        String::from_utf8(self.read(path)?.into_owned())
            .map_err(|_| format!("{path} is not UTF-8 text. Save it as UTF-8."))
    }
}
