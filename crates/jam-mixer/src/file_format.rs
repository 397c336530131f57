//! What is remembered of an audio file after it is decoded.

use jam_clock::Seconds;
use std::ops::Range;

/// What kind of file a sound came from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FileFormat {
    /// The codec's short name, such as `vorbis`.
    pub codec: &'static str,
    /// The file's own sample rate.
    pub rate: u32,
    /// The file's own number of channels.
    pub channels: usize,
    /// The silence that encoders of this format usually put in front of the audio. `None` if there
    /// is none, or if the file says how long it is, so that it is left out.
    #[doc(alias = "encoder_delay")]
    pub hidden_delay: Option<Seconds>,
    /// The part that the file says should repeat. Its end may lie past that of the audio.
    pub loop_points: Option<Range<Seconds>>,
    /// The tempo that its tags state. Those are often rounded.
    pub bpm: Option<f64>,
    /// What is wrong with the file, as far as it has been decoded. Each is words that follow its name,
    /// such as `has a gap at 0.60 s, where it is damaged`.
    pub flaws: Vec<String>,
    /// The delay that an M4A states, if that has been left in its audio.
    #[doc(hidden)]
    pub kept_delay: Option<Seconds>,
    /// How much later StepMania plays it. That keeps the delay of an MP3, and plays the info packet of
    /// one with a constant bit rate as silence. Its charts are timed to that.
    pub(crate) stepmania_delay: Seconds,
}

impl FileFormat {
    /// Whether the codec throws detail away.
    pub(crate) fn is_lossy(&self) -> bool {
        matches!(self.codec, "vorbis" | "mp3" | "aac" | "opus")
    }
}
