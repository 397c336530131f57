//! Loading one file: decoding it, and resampling it to 48 kHz.

use super::LoadError;
use super::decoder::Decoder;
use crate::resample::Resampler;
use crate::sound::SILENCE;
use crate::{FileFormat, Frame, Sound};
use jam_clock::SAMPLE_RATE;
use std::fs::File;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use symphonia::core::io::MediaSource;

/// The frames of the file that one step decodes: a few milliseconds of work.
const FRAMES_PER_STEP: u64 = 48_000;
/// The length of the resampler's filter, in frames. It is long, to keep all the treble.
const FILTER_LENGTH: usize = 512;
/// Frames that are reserved beyond the stated length, since the resampler writes whole chunks.
/// Without them, the last chunk would make the buffer grow to twice its size.
const SPARE_CAPACITY: usize = 8192;
/// Silence pushes the end of a file through the resampler, this many frames at a time.
const FLUSH_LENGTH: usize = 1024;

impl Sound {
    /// Decodes a WAV, FLAC, Ogg Vorbis, MP3, M4A or AIFF file. [`SoundLoader`] does the same in
    /// steps.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        SoundLoader::open(path)?.finish()
    }
}

/// Decodes a file to a [`Sound`], a step at a time. The format is told from the content, not the
/// name.
pub struct SoundLoader {
    decoder: Decoder,
    /// `None` for a file that is at 48 kHz already.
    resampler: Option<Resampler>,
    /// Decoded frames that wait until there is a whole chunk for the resampler.
    waiting: Vec<Frame>,
    /// The result so far, at 48 kHz.
    frames: Vec<Frame>,
    /// Whether the end of the file has been reached.
    is_done: bool,
}

impl SoundLoader {
    /// Starts to load a file on disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        if path.is_dir() {
            let message = format!("{name} is a folder. Name an audio file.");
            return Err(LoadError::new(message));
        }
        let file = File::open(path).map_err(|error| LoadError::unreadable(path, &error))?;
        Self::new(name, Box::new(file))
    }

    /// Starts to load a file in memory. `name` stands for it in errors.
    pub fn from_bytes(
        name: &str,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Self, LoadError> {
        Self::new(name.to_owned(), Box::new(Cursor::new(bytes)))
    }

    fn new(name: String, source: Box<dyn MediaSource>) -> Result<Self, LoadError> {
        let decoder = Decoder::new(name, source)?;
        let rate = decoder.format.rate;
        let resampler = if rate == SAMPLE_RATE {
            None
        } else {
            Some(Resampler::new(rate, SAMPLE_RATE, FILTER_LENGTH))
        };
        let mut frames = Vec::new();
        if let Some(stated) = decoder.stated_length {
            let length = decoder.duration_of(stated.frames).min(Sound::MAX_LENGTH);
            frames.reserve(length.to_frames().0 as usize + SPARE_CAPACITY);
        }
        Ok(Self {
            decoder,
            resampler,
            waiting: Vec::new(),
            frames,
            is_done: false,
        })
    }

    /// What kind of file it is.
    pub fn format(&self) -> &FileFormat {
        &self.decoder.format
    }

    /// How much is done, from 0 to 1. It stays at 0 for a file that does not state its length.
    pub fn progress(&self) -> f32 {
        match self.decoder.stated_length {
            Some(stated) => (self.decoder.decoded_frames as f32 / stated.frames as f32).min(1.0),
            None => 0.0,
        }
    }

    /// What has been decoded so far.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Does a few milliseconds of work. Returns whether the file is done, so that `finish` will not
    /// take long.
    pub fn step(&mut self) -> Result<bool, LoadError> {
        let goal = self.decoder.decoded_frames + FRAMES_PER_STEP;
        while !self.is_done && self.decoder.decoded_frames < goal {
            let destination = if self.resampler.is_some() {
                &mut self.waiting
            } else {
                &mut self.frames
            };
            let has_more = self.decoder.decode_packet(destination)?;
            self.is_done = !has_more;
            self.decoder.check_length(self.decoder.decoded_frames)?;
            self.resample_waiting();
        }
        Ok(self.is_done)
    }

    /// Does what is left.
    pub fn finish(mut self) -> Result<Sound, LoadError> {
        while !self.step()? {}
        self.decoder.check_complete()?;

        // The end of the audio is still inside the resampler. Silence pushes it out.
        let duration = self.decoder.duration_of(self.decoder.decoded_frames);
        let length = duration.to_frames().0 as usize;
        while self.frames.len() < length {
            self.waiting.extend([SILENCE; FLUSH_LENGTH]);
            self.resample_waiting();
        }
        self.frames.truncate(length);
        self.frames.shrink_to_fit();
        Ok(Sound(Arc::new(self.frames)))
    }

    /// Moves each whole chunk from `waiting` through the resampler to `frames`.
    fn resample_waiting(&mut self) {
        let Some(resampler) = &mut self.resampler else {
            return;
        };
        let mut used = 0;
        for chunk in self.waiting.chunks_exact(resampler.chunk_length()) {
            let result = resampler.convert(chunk);
            self.frames.extend_from_slice(&resampler.output()[result]);
            used += chunk.len();
        }
        self.waiting.drain(..used);
    }
}

impl std::fmt::Debug for SoundLoader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("SoundLoader")
            .field("name", &self.decoder.name)
            .finish_non_exhaustive()
    }
}
