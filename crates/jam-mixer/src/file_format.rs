//! What is remembered of an audio file after it is decoded.

use jam_clock::Seconds;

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
    /// is none, or if the file says how long it is, so that it has been removed.
    #[doc(alias = "encoder_delay")]
    pub hidden_delay: Option<Seconds>,
}

impl FileFormat {
    /// Whether the codec throws detail away.
    pub(crate) fn is_lossy(&self) -> bool {
        matches!(self.codec, "vorbis" | "mp3" | "aac")
    }
}
