//! Decoded audio.

use crate::{LoadError, SoundLoader};
use jam_clock::{Frames, Seconds};
use std::path::Path;
use std::sync::Arc;

/// One left and one right sample. Full scale is 1.
pub type Frame = [f32; 2];

/// Stereo audio at 48 kHz, in memory. Clones share it.
#[derive(Clone)]
pub struct Sound(pub(crate) Arc<Vec<Frame>>);

impl Sound {
    /// The longest sound, or layer of a song, that can be loaded: 20 minutes.
    pub const MAX_LENGTH: Seconds = Seconds(1200.0);

    /// Takes frames that are at 48 kHz already. Samples that are not finite become silence.
    pub fn from_frames(mut frames: Vec<Frame>) -> Self {
        for sample in frames.as_flattened_mut() {
            *sample = if sample.is_finite() { *sample } else { 0.0 };
        }
        Self(Arc::new(frames))
    }

    /// Decodes a WAV, FLAC, Ogg Vorbis, MP3, M4A or AIFF file. [`SoundLoader`] does the same in steps.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        SoundLoader::open(path)?.finish()
    }

    /// The audio.
    pub fn frames(&self) -> &[Frame] {
        &self.0
    }

    /// How long it lasts.
    pub fn length(&self) -> Seconds {
        Frames(self.0.len() as i64).to_seconds()
    }
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Sound({} frames)", self.0.len())
    }
}
