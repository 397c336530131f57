//! Loading a song: decoding each layer and finding its attacks, and at the end choosing the pins.

use super::attacks::{self, Attack};
use super::manifest::{SectionSource, Tail};
use super::{LoadError, Manifest, SoundLoader, pins};
use crate::layer::{Audio, Layer};
use crate::mix::SongMix;
use crate::song::{SectionAudio, SongData};
use crate::{FileFormat, Song, SongPlan, Sound};
use jam_clock::form::{MAX_OVERHANG, Section};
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
    /// The files of the stems that are not decoded yet, in order. `None` for a layer that has no
    /// file of its own.
    files: VecDeque<Option<SoundLoader>>,
    /// The stems that are decoded.
    stems: Vec<Layer>,
    /// The attacks of each stem, at recording frames, as far as they have been searched for.
    attacks: Vec<Vec<Attack>>,
    /// How many stems have been searched for attacks to their end.
    searched_stems: usize,
    /// How many frames of the next stem have been searched.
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
        let mut stated_length = Seconds(0.0);
        for (index, stem) in manifest.stems.iter().enumerate() {
            let name_the_stem = |error| manifest.stem_error(index, error);
            let file = stem.file.as_deref().map(&mut open).transpose();
            let file = file.map_err(name_the_stem)?;
            // Too much audio is refused before any is decoded, as far as the files tell.
            let length = file.as_ref().and_then(SoundLoader::stated_length);
            stated_length += length.unwrap_or_default();
            check_total_length(stated_length).map_err(name_the_stem)?;
            files.push_back(file.map(SoundLoader::keeping_m4a_delay));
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

    fn start(origin: Origin, files: VecDeque<Option<SoundLoader>>, stems: Vec<Layer>) -> Self {
        Self {
            attacks: vec![Vec::new(); files.len() + stems.len()],
            origin,
            files,
            stems,
            searched_stems: 0,
            searched_frames: 0,
            is_compact: false,
        }
    }

    /// Holds the layers that come from a lossy format in 16 bits, which halves their memory.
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
        // All three are numbers of stems.
        let total = (self.stems.len() + self.files.len()).max(1) as f32;
        let current = self.files.front().and_then(Option::as_ref);
        let decoded = self.stems.len() as f32 + current.map_or(0.0, SoundLoader::progress);
        let searched = self.searched_stems as f32;
        (DECODING_SHARE * decoded + (1.0 - DECODING_SHARE) * searched) / total
    }

    /// Does a few milliseconds of work. Returns whether the song is done, so that `finish` will not
    /// take long.
    pub fn step(&mut self) -> Result<bool, LoadError> {
        // Each stem is searched and packed before the next is decoded, to keep memory low.
        if self.searched_stems < self.stems.len() {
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
        let plan;
        let sources;
        let mut mix = SongMix::default();
        match &self.origin {
            Origin::Manifest(manifest) => {
                let own_stems = &self.stems[..manifest.layer_count()];
                plan = manifest.plan_ending_at(Frames(end_of(own_stems)).to_seconds())?;
                sources = manifest.sections.clone();
                mix = manifest.mix.clone();
            }
            Origin::Plan(given) => {
                plan = given.clone();
                let source = SectionSource::whole_song(plan.layers.len(), Tail::None);
                sources = vec![source; plan.map.form().sections.len()];
            }
        }
        let sections = plan.map.form().sections.iter().zip(sources);
        let sections = sections.map(|(section, source)| self.section_audio(section, source));
        let sections = sections.collect();
        Ok(Song(Arc::new(SongData::new(
            plan, self.stems, sections, mix,
        ))))
    }

    /// Measures a section's tail, and chooses its pins.
    fn section_audio(&self, section: &Section, source: SectionSource) -> SectionAudio {
        let indices = || source.stems.iter().flatten().copied();
        let end = end_of(indices().map(|index| &self.stems[index]));
        let tail_end = match source.tail {
            Tail::None => i64::MIN,
            Tail::UpTo(time) => end.min(time.to_frames().0),
            Tail::Rest => end,
        };
        let section_end = section.duration().map(|duration| section.offset + duration);
        let tail = section_end.map_or(0, |time| tail_end.saturating_sub(time.to_frames().0));
        let attacks = indices().flat_map(|index| self.attacks[index].iter().copied());
        SectionAudio {
            pins: pins::choose(section, attacks.collect(), end),
            tail: tail.clamp(0, MAX_OVERHANG.to_frames().0),
            is_region: source.is_region,
            end,
            stems: source.stems,
        }
    }

    /// Decodes some more of the first file. At its end, the file becomes the next stem.
    fn decode_step(&mut self) -> Result<(), LoadError> {
        let Origin::Manifest(manifest) = &self.origin else {
            return Ok(());
        };
        let index = self.stems.len();
        let name_the_stem = |error| manifest.stem_error(index, error);
        if let Some(Some(file)) = self.files.front_mut() {
            let is_done = file.step().map_err(name_the_stem)?;
            let finished: usize = self.stems.iter().map(|stem| stem.audio.len()).sum();
            let total = Frames((finished + file.frames().len()) as i64);
            check_total_length(total.to_seconds()).map_err(name_the_stem)?;
            if !is_done {
                return Ok(());
            }
        }

        let file = self.files.pop_front().flatten();
        let format = file.as_ref().map(|file| file.format().clone());
        let sound = match file {
            Some(file) => file.finish().map_err(name_the_stem)?,
            None => Sound::from_frames(Vec::new()),
        };
        let entry = &manifest.stems[index];
        // A layer's own offset counts from the very start of the file, so it replaces the delay.
        let delay = format.as_ref().and_then(|format| format.kept_delay);
        let offset = delay.filter(|_| entry.offset == Seconds(0.0));
        self.stems.push(Layer {
            audio: Audio::Whole(sound),
            volume: entry.volume,
            shift: offset.unwrap_or(entry.offset).to_frames().0,
            format,
        });
        Ok(())
    }

    /// Searches some more of a layer for attacks. At its end, the layer is packed if it may be.
    fn search_step(&mut self) {
        let layer = &mut self.stems[self.searched_stems];
        let sound = layer.sound();
        let audio = sound.frames();

        let start = self.searched_frames;
        let end = audio.len().min(start + SEARCH_FRAMES_PER_STEP);
        for attack in attacks::find(audio, start..end) {
            // Place and weigh the attack as it is heard in the song.
            self.attacks[self.searched_stems].push(Attack {
                frame: attack.frame - layer.shift,
                strength: attack.strength * layer.volume.powi(2),
            });
        }
        if end < audio.len() {
            self.searched_frames = end;
            return;
        }

        self.searched_stems += 1;
        self.searched_frames = 0;
        if self.is_compact && layer.format().is_some_and(FileFormat::is_lossy) {
            layer.audio = Audio::packed(audio);
        }
    }
}

/// The recording frame at which the longest of `stems` ends.
fn end_of<'a>(stems: impl IntoIterator<Item = &'a Layer>) -> i64 {
    let ends = stems
        .into_iter()
        .map(|stem| stem.audio.len() as i64 - stem.shift);
    ends.max().unwrap_or(0)
}

/// Fails if the `total` of its stems is too much for one song.
fn check_total_length(total: Seconds) -> Result<(), LoadError> {
    if total > MAX_TOTAL_LENGTH {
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
