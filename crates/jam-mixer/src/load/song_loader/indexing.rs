//! Opening a song's stems for streaming.

use super::super::{AudioFile, LoadError, Manifest, SoundLoader, StreamLoader};
use crate::Sound;
use crate::layer::{Audio, Layer};
use jam_clock::Seconds;
use std::collections::VecDeque;

/// A song with no more audio than this in all its stems is decoded whole. That takes 23 MB, which
/// is about what streaming would.
const SHORT: Seconds = Seconds(60.0);
/// The share of the reported progress that is opening the files.
const OPENING_SHARE: f32 = 0.3;

/// Each stem goes through the three lists in turn. It is `None` if it has no file of its own. All are
/// opened before any is indexed, so that a file which cannot be played is refused at once.
#[derive(Default)]
pub(super) struct Indexing {
    unopened: VecDeque<Option<AudioFile>>,
    opened: VecDeque<Option<StreamLoader>>,
    pub stems: Vec<Layer>,
}

impl Indexing {
    pub fn of_files(files: Vec<Option<AudioFile>>) -> Self {
        Self {
            unopened: files.into(),
            ..Self::default()
        }
    }

    pub fn of_stems(stems: Vec<Layer>) -> Self {
        Self {
            stems,
            ..Self::default()
        }
    }

    pub fn progress(&self) -> f32 {
        // All three are numbers of stems.
        let opened = (self.opened.len() + self.stems.len()) as f32;
        let total = (opened + self.unopened.len() as f32).max(1.0);
        let current = self.opened.front().and_then(Option::as_ref);
        let indexed = self.stems.len() as f32 + current.map_or(0.0, StreamLoader::progress);
        (OPENING_SHARE * opened + (1.0 - OPENING_SHARE) * indexed) / total
    }

    /// Does a few milliseconds of work, and returns whether it is done.
    pub fn step(&mut self, manifest: &Manifest) -> Result<bool, LoadError> {
        if let Some(file) = self.unopened.pop_front() {
            let opened = file.as_ref().map(StreamLoader::new).transpose();
            let name_the_stem = |error| manifest.stem_error(self.opened.len(), error);
            let opened = opened.map_err(name_the_stem)?;
            self.opened.push_back(opened);
        } else if !self.opened.is_empty() {
            let index = self.stems.len();
            self.index_step(manifest)
                .map_err(|error| manifest.stem_error(index, error))?;
        }
        Ok(self.unopened.is_empty() && self.opened.is_empty())
    }

    /// If all the files have just been opened, and are short, gives them up to be decoded whole.
    pub fn take_if_short(&mut self) -> Option<Vec<Option<SoundLoader>>> {
        let mut total = Seconds(0.0);
        for file in self.opened.iter().flatten() {
            total += file.stated_length().filter(|_| file.progress() == 0.0)?;
        }
        if total > SHORT || !self.unopened.is_empty() || !self.stems.is_empty() {
            return None;
        }
        let files = self.opened.drain(..);
        let loaders = files.map(|file| file.map(StreamLoader::into_sound_loader));
        Some(loaders.collect())
    }

    /// Works on the first opened file. When that is done, it becomes the next stem.
    fn index_step(&mut self, manifest: &Manifest) -> Result<(), LoadError> {
        if let Some(Some(file)) = self.opened.front_mut()
            && !file.step()?
        {
            return Ok(());
        }
        let file = self.opened.pop_front().flatten();
        let sound = file.map(StreamLoader::finish).transpose()?;
        let format = sound.as_ref().map(|sound| sound.format().clone());
        let audio = match sound {
            Some(sound) => Audio::Streamed(sound),
            None => Audio::Whole(Sound::from_frames(Vec::new())),
        };
        let entry = &manifest.stems[self.stems.len()];
        self.stems.push(super::stem_of(entry, audio, format));
        Ok(())
    }
}
