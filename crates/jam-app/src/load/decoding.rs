//! The slow part of loading: decoding the effects and songs that a catalogue lists.

use super::catalogue::{Catalogue, layer_path};
use super::task::{Job, Step};
use crate::Outcome;
use jam_mixer::{Effect, FileFormat, LoadError, Mix, Song, SongLoader};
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
    /// Each with its manifest's path.
    pub songs: Vec<(String, Song)>,
}

impl Loaded {
    fn note_flaws(&mut self, path: &str, format: &FileFormat) {
        for flaw in &format.flaws {
            self.warnings
                .push(format!("warning: {path} {flaw}. Export it again."));
        }
    }
}

impl Catalogue {
    /// The job of decoding what has changed since `before`. To decode everything, pass an empty
    /// catalogue.
    pub fn decode(&self, before: &Self) -> Box<dyn Job<Loaded>> {
        let songs = changed_songs(self, before);
        Box::new(Decoding {
            catalogue: self.clone(),
            effects: changed_effects(self, before),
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

#[derive(Clone)]
struct QueuedSong {
    manifest_path: String,
    layers: usize,
}

impl Job<Loaded> for Decoding {
    fn step(&mut self) -> Outcome<Step> {
        if let Some(name) = self.effects.pop() {
            self.decode_effect(name)
                .map_err(|error| error.to_string())?;
            return Ok(Step::Busy { progress: 0.0 });
        }
        if let Some(song) = self.songs.front().cloned() {
            let progress = self.step_song(song).map_err(|error| error.to_string())?;
            return Ok(Step::Busy { progress });
        }
        Ok(Step::Done)
    }

    fn finish(self: Box<Self>) -> Outcome<Loaded> {
        Ok(self.loaded)
    }
}

impl Decoding {
    fn decode_effect(&mut self, name: String) -> Result<(), LoadError> {
        let table = &self.catalogue.effects[&name];
        let mut sounds = Vec::new();
        for path in &table.files {
            let mut loader = self.catalogue.sound_loader(path)?;
            while !loader.step()? {}
            self.loaded.note_flaws(path, loader.format());
            sounds.push(loader.finish()?);
        }
        self.loaded.effects.push((name, table.with_sounds(sounds)));
        Ok(())
    }

    /// Decodes a piece of `song`, the first in the queue. Returns the whole job's progress.
    fn step_song(&mut self, song: QueuedSong) -> Result<f32, LoadError> {
        let mut loader = match self.song_loader.take() {
            Some(loader) => loader,
            None => self.catalogue.song_loader(&song.manifest_path)?,
        };
        let layers_so_far = self.layers_done as f32 + loader.progress() * song.layers as f32;
        let progress = layers_so_far / self.layers_in_all.max(1) as f32;

        let is_done = loader.step()?;
        if is_done {
            let decoded = loader.finish()?;
            let files = self.catalogue.songs[&song.manifest_path].files();
            let formats = decoded.stems().iter().filter_map(|stem| stem.format());
            for (file, format) in files.zip(formats) {
                let path = layer_path(&song.manifest_path, file);
                self.loaded.note_flaws(&path, format);
            }
            self.loaded.songs.push((song.manifest_path, decoded));
            self.layers_done += song.layers;
            self.songs.pop_front();
        } else {
            self.song_loader = Some(loader);
        }
        Ok(progress)
    }
}

/// The names of the effects that are new, or whose file or settings have changed.
fn changed_effects(now: &Catalogue, before: &Catalogue) -> Vec<String> {
    let mut names = Vec::new();
    for (name, effect) in &now.effects {
        let is_listed_alike = before.effects.get(name) == Some(effect);
        let mut files = effect.files.iter();
        if !is_listed_alike || files.any(|path| has_changed(path, now, before)) {
            names.push(name.clone());
        }
    }
    names
}

/// The songs whose manifest, or any of whose layers, has changed.
fn changed_songs(now: &Catalogue, before: &Catalogue) -> VecDeque<QueuedSong> {
    let mut songs = VecDeque::new();
    for (path, manifest) in &now.songs {
        let has_changed_layer = manifest
            .files()
            .any(|file| has_changed(&layer_path(path, file), now, before));
        if has_changed_layer || has_changed(path, now, before) {
            songs.push_back(QueuedSong {
                manifest_path: path.clone(),
                layers: manifest.files().count(),
            });
        }
    }
    songs
}

/// Whether the file at `path` has been added, changed or removed.
fn has_changed(path: &str, now: &Catalogue, before: &Catalogue) -> bool {
    now.stamps.get(path) != before.stamps.get(path)
}
