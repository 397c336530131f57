//! One layer of a song, and how its audio is held.

use crate::{FileFormat, Frame, Sound};
use jam_clock::{Frames, Seconds};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum Audio {
    Whole(Sound),
    /// In 16 bits, with the size of one step.
    Packed(Arc<[[i16; 2]]>, f32),
}

impl Audio {
    pub fn packed(frames: &[Frame]) -> Self {
        let peak = frames
            .as_flattened()
            .iter()
            .fold(1e-6, |peak, sample| sample.abs().max(peak));
        let step = peak / f32::from(i16::MAX);
        let pack = |sample: f32| (sample / step + 0.5_f32.copysign(sample)) as i16;
        Self::Packed(frames.iter().map(|frame| frame.map(pack)).collect(), step)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Whole(sound) => sound.0.len(),
            Self::Packed(frames, _) => frames.len(),
        }
    }

    pub fn frame(&self, index: usize) -> Frame {
        match self {
            Self::Whole(sound) => sound.0[index],
            Self::Packed(frames, step) => frames[index].map(|sample| f32::from(sample) * step),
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
pub struct Layer {
    pub(crate) audio: Audio,
    pub(crate) volume: f32,
    /// The file's frame that lines up with the song's first.
    pub(crate) shift: i64,
    pub(crate) format: Option<FileFormat>,
}

impl Layer {
    /// Its audio, which is shared. That of a [compact](crate::SongLoader::compact) layer is unpacked for each call.
    pub fn sound(&self) -> Sound {
        match &self.audio {
            Audio::Whole(sound) => sound.clone(),
            audio => Sound(Arc::new(
                (0..audio.len()).map(|index| audio.frame(index)).collect(),
            )),
        }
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
