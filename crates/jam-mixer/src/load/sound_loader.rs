//! Loading one file: decoding it, and resampling it to 48 kHz.

use super::LoadError;
use super::decoder::{Decoded, Decoder};
use crate::resample::Resampler;
use crate::sound::SILENCE;
use crate::{FileFormat, Frame, Sound};
use jam_clock::{SAMPLE_RATE, Seconds};
use std::fs::File;
use std::io::Cursor;
use std::path::Path;
use symphonia::core::io::MediaSource;

/// How much of the file one step decodes: a few milliseconds of work.
const STEP: Seconds = Seconds(1.0);
/// The length of the resampler's filter, in frames. It is long, to keep all the treble.
const FILTER_LENGTH: usize = 512;
/// Frames that are reserved beyond the stated length, since the resampler writes whole chunks.
/// Without them, the last chunk would make the buffer grow to twice its size.
const SPARE_CAPACITY: usize = 8192;
/// Silence pushes the end of a file through the resampler, this many frames at a time.
const FLUSH_LENGTH: usize = 1024;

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
        let resampler = resampler_from(decoder.rate());
        Ok(Self {
            decoder,
            resampler,
            waiting: Vec::new(),
            frames: Vec::new(),
            is_done: false,
        })
    }

    /// Leaves an M4A's delay in its audio, and notes it in the [format](FileFormat::kept_delay).
    /// Players' bests and corrections are stored by a fingerprint of that audio.
    #[doc(hidden)]
    #[must_use]
    pub fn keeping_m4a_delay(mut self) -> Self {
        self.decoder.keep_m4a_delay();
        self
    }

    /// How long the file is, if it says.
    pub(super) fn stated_length(&self) -> Option<Seconds> {
        self.decoder.stated_length
    }

    /// What kind of file it is. Its flaws are all known once [`step`](Self::step) is done.
    pub fn format(&self) -> &FileFormat {
        &self.decoder.format
    }

    /// How much is done, from 0 to 1. It stays at 0 for a file that does not state its length.
    pub fn progress(&self) -> f32 {
        match self.decoder.stated_length {
            Some(stated) => (self.decoder.decoded().0 / stated.0).min(1.0) as f32,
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
        if let (0, Some(length)) = (self.frames.capacity(), self.decoder.stated_length) {
            self.frames
                .reserve(length.to_frames().0.max(0) as usize + SPARE_CAPACITY);
        }
        let goal = self.decoder.decoded() + STEP;
        while !self.is_done && self.decoder.decoded() < goal {
            let destination = if self.resampler.is_some() {
                &mut self.waiting
            } else {
                &mut self.frames
            };
            let decoded = self.decoder.decode(destination)?;
            self.resample_waiting();
            if decoded != Decoded::More {
                self.flush_resampler();
                self.resampler = resampler_from(self.decoder.rate());
            }
            self.is_done = decoded == Decoded::End;
        }
        Ok(self.is_done)
    }

    /// Does what is left.
    pub fn finish(mut self) -> Result<Sound, LoadError> {
        while !self.step()? {}
        self.frames.shrink_to_fit();
        let sound = Sound::of_finite_frames(self.frames);
        Ok(match self.decoder.format.loop_points {
            Some(times) => sound.with_loop_points(times),
            None => sound,
        })
    }

    /// The end of the audio so far is still inside the resampler. Silence pushes it out.
    fn flush_resampler(&mut self) {
        let length = self.decoder.decoded().to_frames().0 as usize;
        while self.resampler.is_some() && self.frames.len() < length {
            self.waiting.extend([SILENCE; FLUSH_LENGTH]);
            self.resample_waiting();
        }
        self.waiting.clear();
        self.frames.resize(length, SILENCE);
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

fn resampler_from(rate: u32) -> Option<Resampler> {
    (rate != SAMPLE_RATE).then(|| Resampler::new(rate, SAMPLE_RATE, FILTER_LENGTH))
}

impl std::fmt::Debug for SoundLoader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("SoundLoader")
            .field("name", &self.decoder.name)
            .finish_non_exhaustive()
    }
}
