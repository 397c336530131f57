//! Turning a packet into stereo frames.

use super::{downmix, unsupported};
use crate::Frame;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::Packet;

/// A packet that cannot be decoded.
pub(super) struct Damaged;

pub(super) struct Codec {
    /// Its short name, such as `vorbis`.
    pub name: &'static str,
    pub rate: u32,
    pub channels: usize,
    inner: Inner,
    parameters: AudioCodecParameters,
    /// The interleaved samples of the latest packet.
    samples: Vec<f32>,
}

enum Inner {
    Symphonia(Box<dyn AudioDecoder>),
    #[cfg(feature = "opus")]
    Opus(super::opus::Opus),
}

impl Codec {
    /// The error is the words that follow the file's name.
    pub fn new(parameters: &AudioCodecParameters) -> Result<Self, String> {
        if parameters.codec == CODEC_ID_OPUS {
            return Self::opus(parameters);
        }
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &Default::default())
            .map_err(|error| unsupported(&format!("cannot be decoded ({error})")))?;
        let channels = decoder.codec_params().channels.as_ref();
        Ok(Self {
            name: decoder.codec_info().short_name,
            rate: decoder.codec_params().sample_rate.unwrap_or(0),
            channels: channels.map_or(0, |channels| channels.count()),
            inner: Inner::Symphonia(decoder),
            parameters: parameters.clone(),
            samples: Vec::new(),
        })
    }

    #[cfg(feature = "opus")]
    fn opus(parameters: &AudioCodecParameters) -> Result<Self, String> {
        let opus = super::opus::Opus::new(parameters)
            .ok_or_else(|| unsupported("is Opus with channels that cannot be decoded"))?;
        Ok(Self {
            name: "opus",
            rate: jam_clock::SAMPLE_RATE,
            channels: opus.channels(),
            inner: Inner::Opus(opus),
            parameters: parameters.clone(),
            samples: Vec::new(),
        })
    }

    #[cfg(not(feature = "opus"))]
    fn opus(_: &AudioCodecParameters) -> Result<Self, String> {
        Err(super::needs_feature("Opus"))
    }

    /// Appends the packet's audio to `frames`.
    pub fn decode(&mut self, packet: &Packet, frames: &mut Vec<Frame>) -> Result<(), Damaged> {
        match &mut self.inner {
            Inner::Symphonia(decoder) => {
                let audio = decoder.decode(packet).map_err(|_| Damaged)?;
                if audio.spec().rate() != self.rate {
                    return Err(Damaged);
                }
                self.samples.resize(audio.samples_interleaved(), 0.0);
                audio.copy_to_slice_interleaved(&mut self.samples);
                self.channels = audio.spec().channels().count();
                downmix::append_as_stereo(&self.samples, audio.spec().channels(), frames);
                Ok(())
            }
            #[cfg(feature = "opus")]
            Inner::Opus(opus) => opus.decode(packet, &mut self.samples, frames),
        }
    }

    /// Whether its output depends on all the packets before, however little. Both of these make noise
    /// from a random generator or filters that are never reset.
    pub fn has_long_memory(&self) -> bool {
        matches!(self.name, "aac" | "opus")
    }

    /// Makes it forget the packets so far, but for any [long memory](Self::has_long_memory).
    pub fn reset(&mut self) {
        match &mut self.inner {
            Inner::Symphonia(decoder) => decoder.reset(),
            #[cfg(feature = "opus")]
            Inner::Opus(_) => self.renew(),
        }
    }

    /// Makes it as it was before its first packet.
    pub fn renew(&mut self) {
        if let Ok(new) = Self::new(&self.parameters) {
            self.inner = new.inner;
        }
    }

    /// Prepares it for a packet that does not follow the last.
    pub fn skip(&mut self) {
        // An MP3 packet takes some of its bits from those before. The wrong ones would be a burst of
        // noise. Any other codec only overlaps two packets, which does no harm.
        if self.name == "mp3" {
            self.reset();
        }
    }
}
