//! One layer of a song, and how its audio is held in memory.

use crate::sound::SILENCE;
use crate::{AudioFile, FileFormat, Frame, LoadError, Sound, SoundLoader, StreamedSound};
use jam_clock::{Frames, Seconds};
use std::sync::Arc;

/// The samples of a layer.
#[derive(Clone)]
pub(crate) enum Audio {
    /// As 32-bit floats.
    Whole(Sound),
    /// As 16-bit integers, which take half the memory.
    Packed(
        /// The frames.
        Arc<[[i16; 2]]>,
        /// The step: a sample is its integer times this.
        f32,
    ),
    /// In its file. The renderer reads it from [pages](crate::Page).
    Streamed(StreamedSound),
    /// The same, where the file is out of reach.
    Remote { length: usize },
}

impl Audio {
    /// Rounds `frames` to 16 bits, scaled so that the loudest sample uses the whole range.
    pub fn packed(frames: &[Frame]) -> Self {
        /// Keeps the step of a silent layer above zero.
        const MIN_PEAK: f32 = 1e-6;

        let mut peak = MIN_PEAK;
        for sample in frames.as_flattened() {
            peak = sample.abs().max(peak);
        }
        let step = peak / f32::from(i16::MAX);
        // The cast rounds towards zero, so adding a half away from zero gives the nearest integer.
        let pack = |sample: f32| (sample / step + 0.5_f32.copysign(sample)) as i16;
        Self::Packed(frames.iter().map(|frame| frame.map(pack)).collect(), step)
    }

    /// The number of frames.
    pub fn len(&self) -> usize {
        match self {
            Self::Whole(sound) => sound.frames().len(),
            Self::Packed(frames, _) => frames.len(),
            Self::Streamed(sound) => sound.frame_count(),
            Self::Remote { length } => *length,
        }
    }

    /// One frame, of audio that is in memory.
    pub fn frame(&self, index: usize) -> Frame {
        match self {
            Self::Whole(sound) => sound.frames()[index],
            Self::Packed(frames, step) => frames[index].map(|sample| f32::from(sample) * step),
            Self::Streamed(_) | Self::Remote { .. } => SILENCE,
        }
    }
}

impl std::fmt::Debug for Audio {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} frames", self.len())
    }
}

/// One layer of a [`Song`](crate::Song).
#[derive(Clone, Debug)]
#[doc(alias = "Stem")]
pub struct Layer {
    pub(crate) audio: Audio,
    pub(crate) volume: f32,
    /// The frame of `audio` that lines up with the song's first frame.
    pub(crate) shift: i64,
    pub(crate) format: Option<FileFormat>,
    /// Only a song that was opened for streaming keeps its files.
    pub(crate) file: Option<AudioFile>,
}

impl Layer {
    /// Its audio, which is shared and not copied. The exceptions are a
    /// [compact](crate::SongLoader::compact) layer and a [streamed](crate::SongLoader::streaming) one,
    /// which are unpacked or decoded for each call.
    pub fn sound(&self) -> Sound {
        match &self.audio {
            Audio::Whole(sound) => sound.clone(),
            Audio::Streamed(sound) => sound.excerpt(Seconds(0.0)..sound.length()),
            audio => Sound::of_finite_frames((0..audio.len()).map(|at| audio.frame(at)).collect()),
        }
    }

    /// How long its audio lasts.
    pub fn length(&self) -> Seconds {
        Frames(self.audio.len() as i64).to_seconds()
    }

    /// At least its first `frames`, if it has so many, as [`Sound::load`] would decode them.
    #[doc(hidden)]
    pub fn opening(&self, frames: usize) -> Result<Vec<Frame>, LoadError> {
        let Some(file) = &self.file else {
            return Ok(self.sound().frames().iter().take(frames).copied().collect());
        };
        let mut loader = SoundLoader::keeping_m4a_delay(file)?;
        while loader.frames().len() < frames && !loader.step()? {}
        Ok(loader.frames().to_vec())
    }

    /// Its gain in the mix.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// How much of its audio lies before the song's start.
    pub fn offset(&self) -> Seconds {
        Frames(self.shift).to_seconds()
    }

    /// The format of its file, if it came from one.
    pub fn format(&self) -> Option<&FileFormat> {
        self.format.as_ref()
    }
}
