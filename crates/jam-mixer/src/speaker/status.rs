//! What a game can learn about the audio device.

use jam_clock::Seconds;

/// The state of a [`Speaker`](crate::Speaker).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SpeakerStatus {
    /// False until the first device is playing, or has been found to be missing. Do not start the
    /// music before then.
    pub ready: bool,
    /// The name of the device that is playing, if one is.
    pub device: Option<String>,
    /// Why there is no sound, if there is none.
    pub problem: Option<String>,
    /// The device's sample rate.
    pub rate: u32,
    /// The length of the latest buffer that the device asked for.
    pub buffer: Seconds,
    /// The output latency that the device reports: how long sound takes to be heard.
    pub latency: Seconds,
    /// How often a device has run out of audio.
    #[doc(alias = "xruns")]
    pub underruns: u32,
}
