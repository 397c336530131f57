//! Loading a song: decoding each layer, then finding its attacks.

use super::attacks::{self, Attack};
use super::{LoadError, Manifest, SoundLoader};
use crate::layer::{Audio, Layer};
use crate::song::SongData;
use crate::{Song, SongPlan, Sound};
use jam_clock::{Frames, Seconds};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

/// The most audio in all layers together, which takes 2.8 GB.
const MAX_TOTAL: Seconds = Seconds(7200.0);
/// Frames that one step searches for attacks.
const SEARCH_STEP: usize = 480_000;
/// The share of the work that is decoding.
const DECODING: f32 = 0.9;

enum Origin {
    Manifest(Manifest),
    Plan(SongPlan),
}

/// Loads a [`Song`], a step at a time.
pub struct SongLoader {
    origin: Origin,
    files: VecDeque<SoundLoader>,
    layers: Vec<Layer>,
    attacks: Vec<Attack>,
    /// The layer and the frame at which the search goes on.
    searched: (usize, usize),
    is_compact: bool,
}

impl SongLoader {
    /// Starts on a manifest on disk.
    pub fn open(manifest: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = manifest.as_ref();

        let folder = path.parent().unwrap_or(Path::new(""));
        Self::new(Manifest::load(path)?, |file| {
            SoundLoader::open(folder.join(file))
        })
    }

    /// Starts on a manifest whose files `open` fetches, by their paths relative to it.
    pub fn new(
        manifest: Manifest,
        mut open: impl FnMut(&str) -> Result<SoundLoader, LoadError>,
    ) -> Result<Self, LoadError> {
        let files = manifest
            .files()
            .enumerate()
            .map(|(index, file)| open(file).map_err(|error| blame(&manifest, index, error)));
        let files = files.collect::<Result<_, _>>()?;
        Ok(Self {
            origin: Origin::Manifest(manifest),
            files,
            layers: Vec::new(),
            attacks: Vec::new(),
            searched: (0, 0),
            is_compact: false,
        })
    }

    /// Starts on audio that is decoded already: one sound for each of the plan's layers.
    pub fn from_sounds(
        plan: SongPlan,
        sounds: impl IntoIterator<Item = Sound>,
    ) -> Result<Self, LoadError> {
        let layers: Vec<Layer> = sounds
            .into_iter()
            .map(|sound| Layer {
                audio: Audio::Whole(sound),
                volume: 1.0,
                shift: 0,
                format: None,
            })
            .collect();
        let (names, sounds, limit) = (plan.layers.len(), layers.len(), Song::MAX_LAYERS);
        if names != sounds || sounds > limit {
            return Err(LoadError(format!(
                "{names} layers have {sounds} sounds. Give one each, and {limit} at most."
            )));
        }
        Ok(Self {
            origin: Origin::Plan(plan),
            files: VecDeque::new(),
            layers,
            attacks: Vec::new(),
            searched: (0, 0),
            is_compact: false,
        })
    }

    /// Holds the layers that come from Vorbis, MP3 or AAC in 16 bits, which halves their memory. The error lies 96 dB
    /// below a layer's peak, and so far below that of the file.
    #[must_use]
    pub fn compact(self) -> Self {
        Self {
            is_compact: true,
            ..self
        }
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let decoded =
            self.layers.len() as f32 + self.files.front().map_or(0.0, SoundLoader::progress);
        (DECODING * decoded + (1.0 - DECODING) * self.searched.0 as f32)
            / (self.layers.len() + self.files.len()).max(1) as f32
    }

    /// Does a few milliseconds of work. Returns whether the song is done, so that `finish` will not take long.
    pub fn step(&mut self) -> Result<bool, LoadError> {
        // Each layer is searched and packed before the next is decoded.
        if self.searched.0 < self.layers.len() {
            self.search();
            return Ok(false);
        }
        if let (Origin::Manifest(manifest), Some(file)) = (&self.origin, self.files.front_mut()) {
            let index = self.layers.len();
            let done = file.step().map_err(|error| blame(manifest, index, error))?;
            let frames = file.frames().len()
                + self
                    .layers
                    .iter()
                    .map(|layer| layer.audio.len())
                    .sum::<usize>();
            if Frames(frames as i64) > MAX_TOTAL.to_frames() {
                let message = format!(
                    "the layers add up to more than the limit of {} minutes. Merge some.",
                    MAX_TOTAL.0 / 60.0
                );
                return Err(blame(manifest, index, LoadError(message)));
            }
            if let Some(file) = self.files.pop_front_if(|_| done) {
                let (format, entry) = (Some(file.format().clone()), &manifest.layers[index]);
                let audio = Audio::Whole(
                    file.finish()
                        .map_err(|error| blame(manifest, index, error))?,
                );
                self.layers.push(Layer {
                    audio,
                    volume: entry.volume,
                    shift: entry.offset.to_frames().0,
                    format,
                });
            }
            return Ok(false);
        }
        Ok(true)
    }

    fn search(&mut self) {
        let (index, from) = self.searched;
        let layer = &mut self.layers[index];
        let sound = layer.sound();
        let to = sound.0.len().min(from + SEARCH_STEP);
        self.attacks.extend(
            attacks::find(&sound.0, from..to)
                .into_iter()
                .map(|attack| Attack {
                    frame: attack.frame - layer.shift,
                    strength: attack.strength * layer.volume.powi(2),
                }),
        );
        self.searched = if to == sound.0.len() {
            (index + 1, 0)
        } else {
            (index, to)
        };
        let is_lossy = layer
            .format
            .as_ref()
            .is_some_and(|format| ["vorbis", "mp3", "aac"].contains(&format.codec));
        if self.is_compact && is_lossy && to == sound.0.len() {
            layer.audio = Audio::packed(&sound.0);
        }
    }

    /// Does what is left.
    pub fn finish(mut self) -> Result<Song, LoadError> {
        while !self.step()? {}
        let end = self
            .layers
            .iter()
            .map(|layer| layer.audio.len() as i64 - layer.shift)
            .max()
            .unwrap_or(0);
        let plan = match self.origin {
            Origin::Manifest(manifest) => manifest.plan_for(Frames(end).to_seconds())?,
            Origin::Plan(plan) => plan,
        };
        let mut song = SongData::new(plan, self.layers);
        song.pins = attacks::pins(&song, self.attacks, end);
        Ok(Song(Arc::new(song)))
    }
}

fn blame(manifest: &Manifest, layer: usize, error: LoadError) -> LoadError {
    LoadError(format!(
        "{}:{}: layer {:?}: {error}",
        manifest.name, manifest.layers[layer].line, manifest.plan.layers[layer]
    ))
}

impl std::fmt::Debug for SongLoader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("SongLoader")
            .field("progress", &self.progress())
            .finish_non_exhaustive()
    }
}
