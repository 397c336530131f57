//! The quick part of loading: which songs, effects and tuning a game's assets hold.

use super::assets::{Assets, not_shipped};
use super::data::TuningText;
use super::downloads::Downloads;
use super::effects::Effects;
use super::listing::{folder_of, list_songs};
use super::stamps::{Stamps, is_skipped, listed_path};
use crate::Outcome;
use crate::setup::Info;
use jam_mixer::jam_chart::{is_chart, is_midi};
use jam_mixer::{LoadError, Manifest, ManifestFolder, Mix, SongLoader, SongPlan};
use jam_names::UnknownName;
use jam_sim::{AudioCue, Cue, LibrarySong, SongInfo, SongState};
use std::collections::BTreeMap;
use std::path::Path;

/// A game's songs, effects and tuning, checked but not decoded. The default is empty.
#[derive(Clone, Default)]
pub(crate) struct Catalogue {
    pub(super) assets: Option<Assets>,
    /// The files as they were when the catalogue was read.
    pub stamps: Stamps,
    /// In the order of the game's setup.
    pub tunings: Vec<TuningText>,
    /// The songs that load at launch, by the manifest's path.
    pub(super) songs: BTreeMap<String, Manifest>,
    /// Those that load when the rules ask, and the manifests of those that have one.
    pub library: Vec<LibrarySong>,
    pub(super) library_manifests: BTreeMap<String, Manifest>,
    /// The songs' own folders, as other games have them. Nothing in one is a sprite or an effect.
    song_folders: Vec<String>,
    pub effects: Effects,
    pub(super) mix: Mix,
    /// What is wrong with files that the game can do without, for its makers.
    pub warnings: Vec<String>,
}

impl Catalogue {
    /// Lists the game's assets, and checks its tuning, its manifests and its effects' settings.
    pub fn read(info: &Info) -> Outcome<Self> {
        let Some(assets) = &info.assets else {
            check_needs_no_assets(info)?;
            return Ok(Self::default());
        };
        let mut catalogue = Self {
            assets: Some(assets.clone()),
            stamps: assets.stamps()?,
            ..Self::default()
        };
        for file in &info.tunings {
            let text = assets.read_text(file.name())?;
            file.check(&text).map_err(|error| error.to_string())?;
            catalogue.warn_if_not_shipped(file.name());
            let file = file.name().to_owned();
            catalogue.tunings.push(TuningText { file, text });
        }
        for path in &info.songs {
            let manifest = read_manifest(assets, path)?;
            for file in manifest.files().chain(manifest.chart_files()) {
                catalogue.warn_if_not_shipped(&layer_path(path, file));
            }
            catalogue.warn_if_not_shipped(path);
            if listed_path(&catalogue.stamps, path).is_none() {
                catalogue
                    .song_folders
                    .push(format!("{}/", path.trim_end_matches('/')));
            }
            catalogue.songs.insert(path.clone(), manifest);
        }
        if let Some(folder) = &info.library {
            catalogue.read_library(assets, folder)?;
        }
        catalogue.read_mix(assets, info)?;
        catalogue.find_effects(assets)?;
        if let Some(sound) = &info.best_sound {
            catalogue.effects.find(&sound.name)?;
        }
        Ok(catalogue)
    }

    /// A debug build can read such a file, so without this only players would meet the error.
    fn warn_if_not_shipped(&mut self, path: &str) {
        if is_skipped(path) {
            self.warnings.push(not_shipped(path));
        }
    }

    /// Lists the songs in `folder`, but for those that load at launch.
    fn read_library(&mut self, assets: &Assets, folder: &str) -> Outcome {
        let root = format!("{}/", layer_path("", folder).trim_end_matches('/'));
        let root = root.trim_start_matches('/');
        let listed = list_songs(assets, &self.stamps, root);
        if listed.is_empty() {
            return Err(format!(
                "the library {folder:?} has no songs. Put some in that folder of the assets."
            ));
        }
        for (song, manifest) in listed {
            if let SongState::Failed(cause) = song.state {
                return Err(cause);
            }
            let name = &song.name;
            if is_chart(name) && !is_midi(name) && folder_of(name) != root {
                self.song_folders.push(folder_of(name).to_owned());
            }
            if !self.songs.contains_key(name) {
                self.library_manifests
                    .extend(manifest.map(|manifest| (name.clone(), manifest)));
                self.library.push(song);
            }
        }
        Ok(())
    }

    /// The files that may be sprites, fonts or effects.
    pub fn loose_files(&self) -> Stamps {
        let mut stamps = self.stamps.clone();
        stamps.retain(|path, _| {
            !self
                .song_folders
                .iter()
                .any(|folder| path.starts_with(folder))
        });
        stamps
    }

    /// Fails if the cue reports a mistake in the rules, or names an effect or a parameter that does
    /// not exist.
    pub fn check(&self, cue: &Cue) -> Outcome {
        match cue {
            Cue::Mistake(message) => Err(message.clone()),
            Cue::Audio(
                AudioCue::Play(name, _) | AudioCue::Adjust(name, _) | AudioCue::Stop(name, _),
            ) => self.effects.find(name).map(drop),
            Cue::Audio(AudioCue::SetParameter(name, _)) => self.check_parameter(name),
            _ => Ok(()),
        }
    }

    fn check_parameter(&self, name: &str) -> Outcome {
        let known = || {
            let manifests = self.songs.values().chain(self.library_manifests.values());
            let of_songs = manifests.flat_map(Manifest::parameters);
            let all = of_songs.chain(self.mix.parameters());
            all.map(|parameter| parameter.name())
        };
        if known().any(|other| other == name) {
            return Ok(());
        }
        let error = UnknownName::new("parameter", name, known());
        Err(format!(
            "{error} A song's manifest or mix.toml declares each."
        ))
    }

    /// What the rules know of the song whose manifest is at `path`.
    pub fn song_info(&self, path: &str, plan: &SongPlan) -> SongInfo {
        let listed = self.library.iter().find(|song| song.name == path);
        let stated = self.songs.get(path).and_then(Manifest::title);
        let title = stated.or(listed.map(|song| song.title.as_str()));
        SongInfo::new(title.unwrap_or(file_stem(path)), path, plan.clone())
    }

    /// The songs that their manifests describe fully, each with its manifest's path.
    pub fn stated_songs(&self) -> impl Iterator<Item = (String, SongInfo)> {
        self.songs.iter().filter_map(|(path, manifest)| {
            Some((path.clone(), self.song_info(path, manifest.final_plan()?)))
        })
    }

    /// What the rules know of each song, by its manifest's path. It decodes as little as it can.
    pub fn plans(&self) -> Outcome<BTreeMap<String, SongInfo>> {
        let mut songs = BTreeMap::new();
        for path in self.songs.keys() {
            let plan = self.plan(path).map_err(|error| error.to_string())?;
            songs.insert(path.clone(), self.song_info(path, &plan));
        }
        Ok(songs)
    }

    fn plan(&self, manifest_path: &str) -> Result<SongPlan, LoadError> {
        if let Some(plan) = self.songs[manifest_path].final_plan() {
            return Ok(plan.clone());
        }
        // The manifest does not say how long the song is, so only the audio can tell.
        let manifest = &self.songs[manifest_path];
        let mut downloads = Downloads::default();
        for file in manifest.files() {
            self.download(&layer_path(manifest_path, file), &mut downloads);
        }
        let song = song_loader(manifest_path, manifest, &downloads)?.finish()?;
        Ok(song.plan().clone())
    }

    pub(super) fn download(&self, path: &str, downloads: &mut Downloads) {
        if let Some(assets) = &self.assets {
            downloads.add(assets, path);
        }
    }
}

/// Starts to load the manifest at `path`, whose files have come.
pub(super) fn song_loader(
    path: &str,
    manifest: &Manifest,
    downloads: &Downloads,
) -> Result<SongLoader, LoadError> {
    let open_layer = |file: &str| downloads.file(&layer_path(path, file));
    Ok(SongLoader::streaming(manifest.clone(), open_layer)?.compact())
}

/// Fails if a game that has no assets names a song, a tuning file or a sound.
fn check_needs_no_assets(info: &Info) -> Outcome {
    let song = info.songs.first().or(info.library.as_ref());
    let song = song.map(String::as_str);
    let tuning = info.tunings.first().map(|file| file.name());
    let sound = info.best_sound.as_ref().map(|sound| sound.name.as_str());
    match song.or(tuning).or(sound) {
        Some(file) => Err(format!(
            "{file} cannot be found, because the game has no assets. \
             Add `.assets(assets!(\"assets\"))`."
        )),
        None => Ok(()),
    }
}

/// Reads a manifest, a chart or a song's folder.
pub(super) fn read_manifest(assets: &Assets, path: &str) -> Outcome<Manifest> {
    Manifest::read(path, &Around { assets, path }).map_err(|error| error.to_string())
}

/// The folder of the assets that has the file at `path`.
struct Around<'a> {
    assets: &'a Assets,
    path: &'a str,
}

impl ManifestFolder for Around<'_> {
    fn read(&self, file: &str) -> Result<Vec<u8>, LoadError> {
        let bytes = self.assets.read(&layer_path(self.path, file));
        Ok(bytes.map_err(LoadError::new)?.into_owned())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.assets.names_in(&layer_path(self.path, folder))
    }
}

/// The path in the assets of a `file` that a manifest names relative to itself. For example,
/// `../stems/bass.ogg` in `music/song.toml` is `stems/bass.ogg`.
pub(super) fn layer_path(manifest_path: &str, file: &str) -> String {
    let mut parts: Vec<&str> = manifest_path.split('/').collect();
    // Start from the manifest's folder.
    parts.pop();
    for part in file.split(['/', '\\']) {
        match part {
            "." => {}
            // A path that has left the assets goes on upwards.
            ".." if parts.last().is_some_and(|&last| last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// A file's name without its folders and its extension.
pub(super) fn file_stem(path: &str) -> &str {
    let stem = Path::new(path).file_stem();
    stem.and_then(|stem| stem.to_str()).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::layer_path;

    #[test]
    fn a_layers_path_is_taken_from_its_manifests_folder() {
        assert_eq!(layer_path("a/song.toml", "./x"), "a/x");
        assert_eq!(layer_path("a/song.toml", "../b/x"), "b/x");
        assert_eq!(layer_path("a/song.toml", r"..\b\x"), "b/x");
        assert_eq!(layer_path("a/song.toml", "../../x"), "../x");
        assert_eq!(layer_path("song.toml", "../../x"), "../../x");
    }
}
