//! Decoding a song's stems into memory, and finding their attacks.

use super::super::attacks::{self, Attack};
use super::super::{LoadError, Manifest, SoundLoader};
use crate::layer::{Audio, Layer};
use crate::{FileFormat, Sound};
use jam_clock::{Frames, Seconds};
use std::collections::VecDeque;

/// The most audio in all layers together. It takes 2.8 GB.
const MAX_TOTAL_LENGTH: Seconds = Seconds(7200.0);
/// The frames that one step searches for attacks: ten seconds of audio.
const SEARCH_FRAMES_PER_STEP: usize = 480_000;
/// The share of the reported progress that is decoding. The rest is the search for attacks.
const DECODING_SHARE: f32 = 0.9;

pub(super) struct Decoding {
    /// The files of the stems that are not decoded yet, in order. `None` for a layer that has no
    /// file of its own.
    files: VecDeque<Option<SoundLoader>>,
    /// The stems that are decoded.
    pub stems: Vec<Layer>,
    /// The attacks of each stem, at recording frames, as far as they have been searched for.
    pub attacks: Vec<Vec<Attack>>,
    /// How many stems have been searched for attacks to their end.
    searched_stems: usize,
    /// How many frames of the next stem have been searched.
    searched_frames: usize,
}

impl Decoding {
    /// Takes the stems that are decoded already, and the files of those that follow.
    pub fn new(stems: Vec<Layer>, files: Vec<Option<SoundLoader>>) -> Self {
        Self {
            attacks: vec![Vec::new(); files.len() + stems.len()],
            files: files.into(),
            stems,
            searched_stems: 0,
            searched_frames: 0,
        }
    }

    pub fn progress(&self) -> f32 {
        // All three are numbers of stems.
        let total = self.attacks.len().max(1) as f32;
        let current = self.files.front().and_then(Option::as_ref);
        let decoded = self.stems.len() as f32 + current.map_or(0.0, SoundLoader::progress);
        let searched = self.searched_stems as f32;
        (DECODING_SHARE * decoded + (1.0 - DECODING_SHARE) * searched) / total
    }

    /// Does a few milliseconds of work, and returns whether it is done.
    pub fn step(
        &mut self,
        manifest: Option<&Manifest>,
        is_compact: bool,
    ) -> Result<bool, LoadError> {
        // Each stem is searched and packed before the next is decoded, to keep memory low.
        if self.searched_stems < self.stems.len() {
            self.search_step(is_compact);
            return Ok(false);
        }
        let Some(manifest) = manifest.filter(|_| !self.files.is_empty()) else {
            return Ok(true);
        };
        let index = self.stems.len();
        self.decode_step(manifest)
            .map_err(|error| manifest.stem_error(index, error))?;
        Ok(false)
    }

    /// Decodes some more of the first file. At its end, the file becomes the next stem.
    fn decode_step(&mut self, manifest: &Manifest) -> Result<(), LoadError> {
        if let Some(Some(file)) = self.files.front_mut() {
            let is_done = file.step()?;
            let finished: usize = self.stems.iter().map(|stem| stem.audio.len()).sum();
            let total = Frames((finished + file.frames().len()) as i64);
            check_total_length(total.to_seconds())?;
            if !is_done {
                return Ok(());
            }
        }

        let file = self.files.pop_front().flatten();
        let format = file.as_ref().map(|file| file.format().clone());
        let sound = match file {
            Some(file) => file.finish()?,
            None => Sound::from_frames(Vec::new()),
        };
        let entry = &manifest.stems[self.stems.len()];
        self.stems
            .push(super::stem_of(entry, Audio::Whole(sound), format));
        Ok(())
    }

    /// Searches some more of a layer for attacks. At its end, the layer is packed if it may be.
    fn search_step(&mut self, is_compact: bool) {
        let layer = &mut self.stems[self.searched_stems];
        let sound = layer.sound();
        let audio = sound.frames();

        let start = self.searched_frames;
        let end = audio.len().min(start + SEARCH_FRAMES_PER_STEP);
        for attack in attacks::find(audio, start..end) {
            self.attacks[self.searched_stems].push(attack.as_heard(layer, 0));
        }
        if end < audio.len() {
            self.searched_frames = end;
            return;
        }

        self.searched_stems += 1;
        self.searched_frames = 0;
        if is_compact && layer.format().is_some_and(FileFormat::is_lossy) {
            layer.audio = Audio::packed(audio);
        }
    }
}

/// Fails if the `total` of its stems is too much to hold in memory.
pub(super) fn check_total_length(total: Seconds) -> Result<(), LoadError> {
    if total > MAX_TOTAL_LENGTH {
        let minutes = MAX_TOTAL_LENGTH.0 / 60.0;
        return Err(LoadError::new(format!(
            "the layers add up to more than the limit of {minutes} minutes for a song that is \
             decoded whole. Merge some, or stream it."
        )));
    }
    Ok(())
}
