//! Finding the songs among some files, without opening their audio.

use super::assets::Assets;
use super::catalogue::{file_stem, layer_path, read_manifest};
use super::song_file::is_toml;
use super::stamps::Stamps;
use jam_mixer::jam_chart::{charts_among, is_midi};
use jam_mixer::{Manifest, is_audio};
use jam_names::fold_path;
use jam_sim::{LibrarySong, SongState};
use std::collections::{BTreeMap, BTreeSet};

/// The songs in and below the folder `root`: each manifest, each chart that no manifest uses, and each audio file that
/// belongs to neither. Each comes with its manifest, if it has one that can be read.
pub(super) fn list_songs(
    assets: &Assets,
    stamps: &Stamps,
    root: &str,
) -> Vec<(LibrarySong, Option<Manifest>)> {
    let paths = stamps.keys().filter(|path| path.starts_with(root));
    let mut listing = Listing {
        assets,
        root,
        songs: Vec::new(),
        used: BTreeSet::new(),
        closed_folders: BTreeSet::new(),
    };
    for path in stamps.keys().filter(|path| is_manifest(assets, path)) {
        if path.starts_with(root) {
            listing.add(path);
        } else if let Ok(manifest) = read_manifest(assets, path) {
            // A song from elsewhere may keep its stems here.
            listing.take_files_of(path, &manifest);
        }
    }
    let mut folders: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for path in paths.clone() {
        folders
            .entry(folder_of(path))
            .or_default()
            .push(path.clone());
    }
    for (folder, paths) in &folders {
        listing.add_charts(folder, paths);
    }
    for path in paths.filter(|path| is_audio(path)) {
        if listing.is_free(path) {
            listing
                .songs
                .push((LibrarySong::new(path, title_from_path(path)), None));
        }
    }
    listing
        .songs
        .sort_by_cached_key(|(song, _)| song.name.to_lowercase());
    listing.songs
}

struct Listing<'a> {
    assets: &'a Assets,
    /// The folder that is being listed.
    root: &'a str,
    songs: Vec<(LibrarySong, Option<Manifest>)>,
    /// The folded paths of the files that belong to one of the songs.
    used: BTreeSet<String>,
    /// The folders whose other files are no songs.
    closed_folders: BTreeSet<String>,
}

impl Listing<'_> {
    /// Adds the song of a manifest or a chart.
    fn add(&mut self, path: &str) {
        let mut song = LibrarySong::new(path, title_from_path(path));
        let manifest = read_manifest(self.assets, path);
        match &manifest {
            Ok(manifest) => {
                self.take_files_of(path, manifest);
                song.title = title_of(path, manifest);
                song.artist = manifest.artist().unwrap_or_default().to_owned();
            }
            Err(cause) => {
                // Nobody knows which of the files beside it are its own.
                if is_toml(path) {
                    self.closed_folders.insert(folder_of(path).to_owned());
                }
                song.state = SongState::Failed(cause.clone());
            }
        }
        self.songs.push((song, manifest.ok()));
    }

    fn take_files_of(&mut self, path: &str, manifest: &Manifest) {
        let files = manifest.files().chain(manifest.chart_files());
        self.used
            .extend(files.map(|file| fold_path(&layer_path(path, file))));
    }

    /// Adds the charts among the `paths` of one `folder`.
    fn add_charts(&mut self, folder: &str, paths: &[String]) {
        let names: Vec<String> = paths
            .iter()
            .map(|path| path[folder.len()..].to_owned())
            .collect();
        let charts = charts_among(&names)
            .concat()
            .into_iter()
            .map(|name| format!("{folder}{name}"));
        let (midi_files, game_charts): (Vec<_>, Vec<_>) = charts.partition(|path| is_midi(path));
        let songs_before = self.songs.len();
        for chart in game_charts {
            if self.is_free(&chart) {
                self.add(&chart);
            }
        }
        // In a song's own folder, the other audio is hit sounds and a preview.
        if self.songs.len() > songs_before && folder != self.root {
            self.closed_folders.insert(folder.to_owned());
        }
        for midi in midi_files {
            let is_its_audio = |path: &String| {
                is_audio(path) && file_stem(path) == file_stem(&midi) && self.is_free(path)
            };
            if self.is_free(&midi) && paths.iter().any(is_its_audio) {
                self.add(&midi);
            }
        }
    }

    fn is_free(&self, path: &str) -> bool {
        !self.used.contains(&fold_path(path)) && !self.closed_folders.contains(folder_of(path))
    }
}

/// Whether a file is meant as a manifest, even if it is faulty. Other TOML has no layers.
fn is_manifest(assets: &Assets, path: &str) -> bool {
    let names_layers = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains("layer");
    is_toml(path) && assets.read(path).is_ok_and(|bytes| names_layers(&bytes))
}

pub(super) fn title_of(path: &str, manifest: &Manifest) -> String {
    let stated = manifest.title();
    stated.unwrap_or(title_from_path(path)).to_owned()
}

/// The file's name, or its folder's if that name is only `song`.
pub(super) fn title_from_path(path: &str) -> &str {
    let stem = file_stem(path);
    match folder_of(path).rsplit('/').nth(1) {
        Some(folder) if stem.eq_ignore_ascii_case("song") => folder,
        _ => stem,
    }
}

/// It is empty, or ends with a slash.
pub(super) fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}
