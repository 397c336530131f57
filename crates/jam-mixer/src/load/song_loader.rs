//! Loading a song: decoding each layer and finding its attacks, and at the end choosing the pins.

use super::attacks::{self, Attack};
use super::{LoadError, Manifest, SoundLoader, pins};
use crate::layer::{Audio, Layer};
use crate::song::SongData;
use crate::{FileFormat, Song, SongPlan, Sound};
use jam_clock::{Frames, Seconds};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

/// The most audio in all layers together. It takes 2.8 GB.
const MAX_TOTAL_LENGTH: Seconds = Seconds(7200.0);
/// The frames that one step searches for attacks: ten seconds of audio.
const SEARCH_FRAMES_PER_STEP: usize = 480_000;
/// The share of the reported progress that is decoding. The rest is the search for attacks.
const DECODING_SHARE: f32 = 0.9;

impl Song {
    /// Loads a manifest and its layers. [`SongLoader`] does the same in steps.
    pub fn load(manifest: impl AsRef<Path>) -> Result<Self, LoadError> {
        SongLoader::open(manifest)?.finish()
    }
}

/// Where the song's plan comes from.
enum Origin {
    /// The layers are files that a manifest names.
    Manifest(Manifest),
    /// The caller gave the plan, and layers that were decoded already.
    Plan(SongPlan),
}

/// Loads a [`Song`], a step at a time.
pub struct SongLoader {
    origin: Origin,
    /// The files of the layers that are not decoded yet, in order.
    files: VecDeque<SoundLoader>,
    /// The layers that are decoded.
    layers: Vec<Layer>,
    /// The attacks that were found in all layers, at recording frames.
    attacks: Vec<Attack>,
    /// How many layers have been searched for attacks to their end.
    searched_layers: usize,
    /// How many frames of the next layer have been searched.
    searched_frames: usize,
    is_compact: bool,
}

impl SongLoader {
    /// Starts to load a manifest on disk.
    pub fn open(manifest: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = manifest.as_ref();
        let folder = path.parent().unwrap_or(Path::new(""));
        Self::new(Manifest::load(path)?, |file| {
            SoundLoader::open(folder.join(file))
        })
    }

    /// Starts to load a manifest whose files come from `open`. It is given each file's path,
    /// relative to the manifest.
    pub fn new(
        manifest: Manifest,
        mut open: impl FnMut(&str) -> Result<SoundLoader, LoadError>,
    ) -> Result<Self, LoadError> {
        let mut files = VecDeque::new();
        for (index, path) in manifest.files().enumerate() {
            let file = open(path).map_err(|error| manifest.layer_error(index, error))?;
            files.push_back(file);
        }
        Ok(Self::start(Origin::Manifest(manifest), files, Vec::new()))
    }

    /// Starts to make a song from audio that is decoded already: one sound for each of the plan's
    /// layers.
    pub fn from_sounds(
        plan: SongPlan,
        sounds: impl IntoIterator<Item = Sound>,
    ) -> Result<Self, LoadError> {
        let mut layers = Vec::new();
        for sound in sounds {
            layers.push(Layer {
                audio: Audio::Whole(sound),
                volume: 1.0,
                shift: 0,
                format: None,
            });
        }
        if layers.len() != plan.layers.len() || layers.len() > Song::MAX_LAYERS {
            return Err(LoadError::new(format!(
                "{} layers have {} sounds. Give one each, and {} at most.",
                plan.layers.len(),
                layers.len(),
                Song::MAX_LAYERS
            )));
        }
        Ok(Self::start(Origin::Plan(plan), VecDeque::new(), layers))
    }

    fn start(origin: Origin, files: VecDeque<SoundLoader>, layers: Vec<Layer>) -> Self {
        Self {
            origin,
            files,
            layers,
            attacks: Vec::new(),
            searched_layers: 0,
            searched_frames: 0,
            is_compact: false,
        }
    }

    /// Holds the layers that come from Vorbis, MP3 or AAC in 16 bits, which halves their memory.
    /// The rounding error is 96 dB below a layer's peak, which is far less than the codec's own.
    #[must_use]
    pub fn compact(self) -> Self {
        Self {
            is_compact: true,
            ..self
        }
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        // All three are numbers of layers.
        let total = (self.layers.len() + self.files.len()).max(1) as f32;
        let decoded =
            self.layers.len() as f32 + self.files.front().map_or(0.0, SoundLoader::progress);
        let searched = self.searched_layers as f32;
        (DECODING_SHARE * decoded + (1.0 - DECODING_SHARE) * searched) / total
    }

    /// Does a few milliseconds of work. Returns whether the song is done, so that `finish` will not
    /// take long.
    pub fn step(&mut self) -> Result<bool, LoadError> {
        // Each layer is searched and packed before the next is decoded, to keep memory low.
        if self.searched_layers < self.layers.len() {
            self.search_step();
            return Ok(false);
        }
        if !self.files.is_empty() {
            self.decode_step()?;
            return Ok(false);
        }
        Ok(true)
    }

    /// Does what is left.
    pub fn finish(mut self) -> Result<Song, LoadError> {
        while !self.step()? {}
        let layer_ends = self
            .layers
            .iter()
            .map(|layer| layer.audio.len() as i64 - layer.shift);
        let end = layer_ends.max().unwrap_or(0);
        let plan = match self.origin {
            Origin::Manifest(manifest) => manifest.plan_ending_at(Frames(end).to_seconds())?,
            Origin::Plan(plan) => plan,
        };
        let pins = pins::choose(&plan.map, self.attacks, end);
        Ok(Song(Arc::new(SongData::new(plan, self.layers, pins))))
    }

    /// Decodes some more of the first file. At its end, the file becomes the next layer.
    fn decode_step(&mut self) -> Result<(), LoadError> {
        let Origin::Manifest(manifest) = &self.origin else {
            return Ok(());
        };
        let Some(file) = self.files.front_mut() else {
            return Ok(());
        };
        let index = self.layers.len();
        let name_the_layer = |error| manifest.layer_error(index, error);

        let is_done = file.step().map_err(name_the_layer)?;
        check_total_length(&self.layers, file).map_err(name_the_layer)?;
        if is_done && let Some(file) = self.files.pop_front() {
            let format = file.format().clone();
            let sound = file.finish().map_err(name_the_layer)?;
            let entry = &manifest.layers[index];
            self.layers.push(Layer {
                audio: Audio::Whole(sound),
                volume: entry.volume,
                shift: entry.offset.to_frames().0,
                format: Some(format),
            });
        }
        Ok(())
    }

    /// Searches some more of a layer for attacks. At its end, the layer is packed if it may be.
    fn search_step(&mut self) {
        let layer = &mut self.layers[self.searched_layers];
        let sound = layer.sound();
        let audio = sound.frames();

        let start = self.searched_frames;
        let end = audio.len().min(start + SEARCH_FRAMES_PER_STEP);
        for attack in attacks::find(audio, start..end) {
            // Place and weigh the attack as it is heard in the song.
            self.attacks.push(Attack {
                frame: attack.frame - layer.shift,
                strength: attack.strength * layer.volume.powi(2),
            });
        }
        if end < audio.len() {
            self.searched_frames = end;
            return;
        }

        self.searched_layers += 1;
        self.searched_frames = 0;
        if self.is_compact && layer.format().is_some_and(FileFormat::is_lossy) {
            layer.audio = Audio::packed(audio);
        }
    }
}

/// Fails if the finished `layers` and what is decoded of `file` are too much for one song.
fn check_total_length(layers: &[Layer], file: &SoundLoader) -> Result<(), LoadError> {
    let finished: usize = layers.iter().map(|layer| layer.audio.len()).sum();
    let total = Frames((finished + file.frames().len()) as i64);
    if total > MAX_TOTAL_LENGTH.to_frames() {
        let minutes = MAX_TOTAL_LENGTH.0 / 60.0;
        return Err(LoadError::new(format!(
            "the layers add up to more than the limit of {minutes} minutes. Merge some."
        )));
    }
    Ok(())
}

impl std::fmt::Debug for SongLoader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("SongLoader")
            .field("progress", &self.progress())
            .finish_non_exhaustive()
    }
}
