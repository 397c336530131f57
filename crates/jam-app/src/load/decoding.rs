//! The slow part of loading: decoding the effects and songs that a catalogue lists.

use super::catalogue::{Catalogue, layer_path, song_loader};
use super::downloads::{DOWNLOAD_SHARE, Downloads, after_downloads};
use super::stamps::{Stamps, listed_path};
use super::task::{Job, Step};
use crate::Outcome;
use jam_mixer::{Effect, FileFormat, LoadError, Manifest, Mix, Song, SongLoader, SoundLoader};
use jam_sim::Context;
use std::collections::VecDeque;

/// Decoded audio, ready for the mixer.
#[derive(Default)]
pub(crate) struct Loaded {
    /// The buses, whether or not they have changed.
    pub mix: Mix,
    /// What is wrong with files that can be played all the same, for the game's makers.
    pub warnings: Vec<String>,
    /// Each with its name.
    pub effects: Vec<(String, Effect)>,
    /// The effects that cannot be decoded, each with its name and why. A game may never play them,
    /// so it runs all the same.
    pub broken_effects: Vec<(String, String)>,
    /// Each with its manifest's path.
    pub songs: Vec<(String, Song)>,
}

impl Loaded {
    fn note_flaws(&mut self, path: &str, format: &FileFormat) {
        for flaw in &format.flaws {
            self.warnings
                .push(format!("{path} {flaw}. Export it again."));
        }
    }
}

impl Catalogue {
    /// The job of decoding what has changed since `before`. To decode everything, pass an empty
    /// catalogue. Of the library's songs it takes those that the `rules` have loaded.
    pub fn decode(&self, before: &Self, rules: Option<&Context>) -> Box<dyn Job<Loaded>> {
        let songs = changed_songs(self, before, rules);
        self.decoding(songs, changed_effects(self, before))
    }

    /// The job of decoding only what the rules cannot start without: the songs whose manifests do
    /// not say how long they are.
    pub fn decode_for_rules(&self) -> Box<dyn Job<Loaded>> {
        let mut songs = changed_songs(self, &Self::default(), None);
        songs.retain(|song| song.manifest.final_plan().is_none());
        self.decoding(songs, Vec::new())
    }

    /// The job of decoding all that [`decode_for_rules`](Self::decode_for_rules) leaves out.
    pub fn decode_the_rest(&self) -> Box<dyn Job<Loaded>> {
        let nothing = Self::default();
        let mut songs = changed_songs(self, &nothing, None);
        songs.retain(|song| song.manifest.final_plan().is_some());
        self.decoding(songs, changed_effects(self, &nothing))
    }

    fn decoding(&self, songs: VecDeque<QueuedSong>, effects: Vec<String>) -> Box<dyn Job<Loaded>> {
        let mut downloads = Downloads::default();
        for path in effects
            .iter()
            .flat_map(|name| &self.effects.tables[name].files)
        {
            self.download(path, &mut downloads);
        }
        for song in &songs {
            for file in song.manifest.files() {
                self.download(&layer_path(&song.manifest_path, file), &mut downloads);
            }
        }
        Box::new(Decoding {
            catalogue: self.clone(),
            downloads,
            effects,
            layers_in_all: songs.iter().map(|song| song.layers).sum(),
            layers_done: 0,
            songs,
            song_loader: None,
            loaded: Loaded {
                mix: self.mix.clone(),
                ..Loaded::default()
            },
        })
    }
}

/// The job of decoding first the effects, one in each step, and then the songs, piece by piece.
///
/// Effects are short, so progress counts only the songs' layers.
struct Decoding {
    catalogue: Catalogue,
    downloads: Downloads,
    /// The names of the effects that are still to do.
    effects: Vec<String>,
    /// The songs that are still to do.
    songs: VecDeque<QueuedSong>,
    /// The loader of the first of `songs`, once work on it has begun.
    song_loader: Option<SongLoader>,
    layers_in_all: usize,
    /// The layers of the songs that are finished.
    layers_done: usize,
    loaded: Loaded,
}

struct QueuedSong {
    manifest_path: String,
    manifest: Manifest,
    layers: usize,
}

impl Job<Loaded> for Decoding {
    fn step(&mut self) -> Outcome<Step> {
        if let Some(share) = self.downloads.progress()? {
            let progress = DOWNLOAD_SHARE * share;
            return Ok(Step::Waiting { progress });
        }
        if let Some(name) = self.effects.pop() {
            match self.decode_effect(&name) {
                Ok(effect) => self.loaded.effects.push((name, effect)),
                Err(error) => self.loaded.broken_effects.push((name, error.to_string())),
            }
            return Ok(Step::Busy {
                progress: after_downloads(0.0),
            });
        }
        if let Some(song) = self.songs.pop_front() {
            let share = self.step_song(song).map_err(|error| error.to_string())?;
            let progress = after_downloads(share);
            return Ok(Step::Busy { progress });
        }
        Ok(Step::Done)
    }

    fn finish(self: Box<Self>) -> Outcome<Loaded> {
        Ok(self.loaded)
    }
}

impl Decoding {
    fn decode_effect(&mut self, name: &str) -> Result<Effect, LoadError> {
        let table = &self.catalogue.effects.tables[name];
        let mut sounds = Vec::new();
        for path in &table.files {
            let mut loader = SoundLoader::new(&self.downloads.file(path)?)?;
            while !loader.step()? {}
            self.loaded.note_flaws(path, loader.format());
            sounds.push(loader.finish()?);
        }
        Ok(table.with_sounds(sounds))
    }

    /// Decodes a piece of `song`, and puts it back if there is more. Returns the share of all the
    /// songs that is done.
    fn step_song(&mut self, song: QueuedSong) -> Result<f32, LoadError> {
        let mut loader = match self.song_loader.take() {
            Some(loader) => loader,
            None => song_loader(&song.manifest_path, &song.manifest, &self.downloads)?,
        };
        let layers_so_far = self.layers_done as f32 + loader.progress() * song.layers as f32;
        let progress = layers_so_far / self.layers_in_all.max(1) as f32;

        let is_done = loader.step()?;
        if is_done {
            let decoded = loader.finish()?;
            let files = song.manifest.files();
            let formats = decoded.stems().iter().filter_map(|stem| stem.format());
            for (file, format) in files.zip(formats) {
                let path = layer_path(&song.manifest_path, file);
                self.loaded.note_flaws(&path, format);
            }
            let warnings = decoded.warnings().iter();
            self.loaded
                .warnings
                .extend(warnings.map(ToString::to_string));
            self.loaded.songs.push((song.manifest_path, decoded));
            self.layers_done += song.layers;
        } else {
            self.songs.push_front(song);
            self.song_loader = Some(loader);
        }
        Ok(progress)
    }
}

/// The names of the effects that are new, or whose file or settings have changed.
fn changed_effects(now: &Catalogue, before: &Catalogue) -> Vec<String> {
    let mut names = Vec::new();
    for (name, effect) in &now.effects.tables {
        let is_listed_alike = before.effects.tables.get(name) == Some(effect);
        let mut files = effect.files.iter();
        if !is_listed_alike || files.any(|path| has_changed(path, now, before)) {
            names.push(name.clone());
        }
    }
    names
}

/// The songs whose manifest, or any of whose layers or charts, has changed.
fn changed_songs(
    now: &Catalogue,
    before: &Catalogue,
    rules: Option<&Context>,
) -> VecDeque<QueuedSong> {
    let mut songs = VecDeque::new();
    let is_loaded = |path: &str| rules.is_some_and(|rules| rules.song(path).is_some());
    let loaded = now
        .library_manifests
        .iter()
        .filter(|(path, _)| is_loaded(path));
    for (path, manifest) in now.songs.iter().chain(loaded) {
        // A song's folder may have lost a chart, so the files that it had count too.
        let earlier = before
            .songs
            .get(path)
            .or(before.library_manifests.get(path));
        let versions = earlier.into_iter().chain([manifest]);
        let mut files =
            versions.flat_map(|manifest| manifest.files().chain(manifest.chart_files()));
        let has_changed_file = files.any(|file| has_changed(&layer_path(path, file), now, before));
        if has_changed_file || has_changed(path, now, before) {
            songs.push_back(QueuedSong {
                manifest_path: path.clone(),
                manifest: manifest.clone(),
                layers: manifest.files().count(),
            });
        }
    }
    songs
}

/// Whether the file at `path` has been added, changed or removed.
fn has_changed(path: &str, now: &Catalogue, before: &Catalogue) -> bool {
    let stamp_in = |stamps: &Stamps| stamps.get(listed_path(stamps, path)?).copied();
    stamp_in(&now.stamps) != stamp_in(&before.stamps)
}
