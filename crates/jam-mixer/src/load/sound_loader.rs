//! Loading one file: decoding it, and resampling it to 48 kHz.

use super::converter::Converter;
use super::decoder::Decoder;
use super::{AudioFile, LoadError};
use crate::{FileFormat, Frame, Song, Sound};
use jam_clock::Seconds;
use std::path::Path;

/// How much of the file one step decodes: a few milliseconds of work.
const STEP: Seconds = Seconds(1.0);
/// Frames that are reserved beyond the stated length, since the resampler writes whole chunks.
/// Without them, the last chunk would make the buffer grow to twice its size.
const SPARE_CAPACITY: usize = 8192;

impl Sound {
    /// Decodes a WAV, FLAC, Ogg Vorbis, MP3, M4A, AIFF or CAF file, or with the feature `opus` an
    /// Opus or WebM file. [`SoundLoader`] does the same in steps, and tells of any damage.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        SoundLoader::open(path)?.finish()
    }
}

/// Decodes a file to a [`Sound`], a step at a time. The format is told from the content, not the
/// name.
pub struct SoundLoader {
    converter: Converter,
    /// The result so far, at 48 kHz.
    frames: Vec<Frame>,
}

impl SoundLoader {
    /// Starts to load a file on disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::new(&AudioFile::open(path)?)
    }

    /// Starts to load a file in memory. `name` stands for it in errors.
    pub fn from_bytes(
        name: &str,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Self, LoadError> {
        Self::new(&AudioFile::from_bytes(name, bytes))
    }

    #[doc(hidden)]
    pub fn new(file: &AudioFile) -> Result<Self, LoadError> {
        Ok(Self::of(Decoder::new(file, Sound::MAX_LENGTH)?))
    }

    /// The same for a file of any length, with an M4A's delay left in.
    pub(crate) fn keeping_m4a_delay(file: &AudioFile) -> Result<Self, LoadError> {
        let mut decoder = Decoder::new(file, Song::MAX_STREAMED_LENGTH)?;
        decoder.keep_m4a_delay();
        Ok(Self::of(decoder))
    }

    pub(super) fn of(decoder: Decoder) -> Self {
        Self {
            converter: Converter::new(decoder),
            frames: Vec::new(),
        }
    }

    /// Makes it decode as a streamed song does.
    pub(super) fn for_song(mut self) -> Self {
        self.converter.decoder.keep_m4a_delay();
        self.converter.decoder.make_repeatable();
        self
    }

    /// How long the file is, if it says.
    pub(super) fn stated_length(&self) -> Option<Seconds> {
        self.converter.decoder.stated_length
    }

    /// What kind of file it is. Its flaws are all known once [`step`](Self::step) is done.
    pub fn format(&self) -> &FileFormat {
        &self.converter.decoder.format
    }

    /// How much is done, from 0 to 1. It stays at 0 for a file that does not state its length.
    pub fn progress(&self) -> f32 {
        self.converter.decoder.progress()
    }

    /// What has been decoded so far.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Does a few milliseconds of work. Returns whether the file is done, so that `finish` will not
    /// take long.
    pub fn step(&mut self) -> Result<bool, LoadError> {
        let converter = &mut self.converter;
        if let (0, Some(length)) = (self.frames.capacity(), converter.decoder.stated_length) {
            let length = length.min(Sound::MAX_LENGTH).to_frames().0.max(0);
            self.frames.reserve(length as usize + SPARE_CAPACITY);
        }
        let goal = converter.decoder.decoded() + STEP;
        while !converter.is_done && converter.decoder.decoded() < goal {
            converter.pull(&mut self.frames)?;
        }
        Ok(converter.is_done)
    }

    /// Does what is left.
    pub fn finish(mut self) -> Result<Sound, LoadError> {
        while !self.step()? {}
        self.frames.shrink_to_fit();
        let sound = Sound::of_finite_frames(self.frames);
        Ok(match self.converter.decoder.format.loop_points {
            Some(times) => sound.with_loop_points(times),
            None => sound,
        })
    }
}

impl std::fmt::Debug for SoundLoader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("SoundLoader")
            .field("name", &self.converter.decoder.name())
            .finish_non_exhaustive()
    }
}
