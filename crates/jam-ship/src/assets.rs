//! Putting a game's assets beside its page, for it to fetch as it needs them.
//!
//! ```text
//! assets/index.json      Every file's path and size, and where it is
//! assets/0a1b….svg       A pack: the small files of one extension, end to end
//! assets/2c3d….ogg       Each larger file
//! ```
//!
//! Packs are needed because itch.io takes 1,000 files at most. With one for each extension, sounds
//! can come after the title's pictures, and a host compresses what it usually would.
//!
//! Files are named by a hash of their content. So any name works on any host, and a browser's cache
//! is never stale.

use crate::listing::list_files;
use crate::project::Project;
use anyhow::{Context, Result};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

/// jam-app's `assets!` leaves `jam-assets<PACKAGE:FOLDER>` in the wasm.
const MARKER_START: &str = "jam-assets<";
/// Files of less than this many bytes go into the pack.
const SMALL: usize = 32_768;
/// These compress well, but hosts do not know that. So their addresses end in `.txt`.
const SERVED_AS_TEXT: [&str; 10] = [
    "toml", "mid", "midi", "sm", "ssc", "osu", "wgsl", "tmx", "ldtk", "ron",
];

#[derive(Default, Serialize)]
struct Index {
    /// By their markers.
    folders: BTreeMap<String, Vec<Entry>>,
}

#[derive(Serialize)]
struct Entry {
    path: String,
    size: usize,
    /// The address of the file, or of its pack.
    url: String,
    /// Where it is in its pack.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<usize>,
}

/// Writes every folder that `wasm` names to `site/assets`.
pub fn write(project: &Project, wasm: &[u8], site: &Path) -> Result<()> {
    let text = String::from_utf8_lossy(wasm);
    let mut folders = BTreeMap::new();
    for rest in text.split(MARKER_START).skip(1) {
        let inside = rest.split('>').next().unwrap_or_default();
        let (name, folder) = inside.split_once(':').unwrap_or_default();
        let package = project.packages.iter().find(|package| package.name == name);
        let package = package.with_context(|| format!("the assets of {name:?} cannot be found"))?;
        folders.insert(
            format!("{MARKER_START}{inside}>"),
            package.folder().join(folder),
        );
    }
    write_folders(&folders, site)
}

fn write_folders(folders: &BTreeMap<String, std::path::PathBuf>, site: &Path) -> Result<()> {
    fs::create_dir_all(site.join("assets"))?;
    let mut index = Index::default();
    let mut packs: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    for (marker, folder) in folders {
        let files = list_files(folder)
            .with_context(|| format!("the assets in {} cannot be read", folder.display()))?;
        let entries = index.folders.entry(marker.clone()).or_default();
        for file in files.into_iter().filter(|file| !is_skipped(&file.name)) {
            let bytes = fs::read(&file.path)?;
            let extension = extension_of(&file.name);
            let mut entry = Entry {
                path: file.name,
                size: bytes.len(),
                url: String::new(),
                start: None,
            };
            if bytes.len() < SMALL {
                let pack = packs.entry(extension).or_default();
                entry.start = Some(pack.len());
                pack.extend(bytes);
            } else {
                entry.url = write_file(site, &bytes, &extension)?;
            }
            entries.push(entry);
        }
    }
    // A pack has its address only once it is whole.
    for (extension, pack) in packs {
        let url = write_file(site, &pack, &extension)?;
        for entry in index.folders.values_mut().flatten() {
            if entry.start.is_some() && extension_of(&entry.path) == extension {
                entry.url.clone_from(&url);
            }
        }
    }
    fs::write(site.join("assets/index.json"), serde_json::to_vec(&index)?)?;
    Ok(())
}

/// The extension of a file's `name`, or `bin` if it has none that is safe in an address.
fn extension_of(name: &str) -> String {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    let is_plain = |extension: &&str| extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    extension.filter(is_plain).unwrap_or("bin").to_lowercase()
}

/// Writes a file under its hash, and returns its address.
fn write_file(site: &Path, bytes: &[u8], extension: &str) -> Result<String> {
    let is_text = SERVED_AS_TEXT.contains(&extension);
    let extension = if is_text { "txt" } else { extension };
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    let url = format!("assets/{:016x}.{extension}", hasher.finish());
    fs::write(site.join(&url), bytes)?;
    Ok(url)
}

/// Whether a path is hidden, or lies in a folder named `source`. A game passes over those too.
fn is_skipped(path: &str) -> bool {
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    is_hidden || path.rsplit('/').skip(1).any(|folder| folder == "source")
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    #[test]
    fn small_files_are_packed_large_ones_stand_alone_and_sources_stay_behind() {
        let root = tempfile::tempdir().unwrap();
        let [assets, site] = ["assets", "site"].map(|name| root.path().join(name));
        fs::create_dir_all(assets.join("source")).unwrap();
        let large = vec![7; SMALL];
        for (name, bytes) in [
            ("a.PNG", &b"first"[..]),
            ("b.png", b"second"),
            ("c.ogg", b"third"),
            ("Zoë's #1.ogg", &large),
            ("source/secret.txt", b"secret"),
            (".env", b"secret"),
        ] {
            fs::write(assets.join(name), bytes).unwrap();
        }

        write_folders(&BTreeMap::from([("key".to_owned(), assets)]), &site).unwrap();

        let read = |url: &Value| fs::read(site.join(url.as_str().unwrap())).unwrap();
        let index: Value = serde_json::from_slice(&read(&json!("assets/index.json"))).unwrap();
        let [song, _, picture, effect] = &index["folders"]["key"].as_array().unwrap()[..] else {
            panic!("{index}");
        };
        assert_eq!(read(&picture["url"]), b"firstsecond");
        assert_eq!([&picture["start"], &picture["size"]], [5, 6]);
        assert_eq!(read(&effect["url"]), b"third");
        assert_eq!(song["path"], "Zoë's #1.ogg");
        assert_eq!(read(&song["url"]), large);
    }
}
