//! Decoding one file with symphonia, to stereo at the file's own sample rate.

use super::{LoadError, downmix};
use crate::resample::RATES;
use crate::{FileFormat, Frame, Sound};
use jam_clock::Seconds;
use std::fmt::Display;
use std::io::ErrorKind;
use symphonia::core::codecs::audio::{
    AudioCodecParameters, AudioDecoder, AudioDecoderOptions, well_known as codecs,
};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};

/// The frames of silence that AAC encoders usually put in front of the audio.
const AAC_DELAY: f64 = 1024.0;
/// The same for MP3.
const MP3_DELAY: f64 = 1105.0;
/// An MP3 that was cut from a longer one starts with packets that refer to the part that is gone.
/// So bad packets are skipped until this many frames have been decoded.
const MP3_BAD_START: u64 = 5000;
/// A WAV file that was written to a pipe cannot go back to fill in its length. It claims about the
/// most that its header can hold, which is at least this many bytes.
const PIPED_WAV_BYTES: u64 = 0x7e00_0000;
/// How far a file may pass [`Sound::MAX_LENGTH`], since an encoder pads it.
const PADDING_ALLOWED: Seconds = Seconds(1.0);

/// The length that a file's header gives.
#[derive(Clone, Copy)]
pub(super) struct StatedLength {
    /// At the file's own sample rate.
    pub frames: u64,
    /// False if it is only an estimate.
    is_exact: bool,
}

/// An open audio file.
pub(super) struct Decoder {
    /// What to call the file in errors.
    pub name: String,
    pub format: FileFormat,
    pub stated_length: Option<StatedLength>,
    /// How many frames have been decoded, at the file's own sample rate.
    pub decoded_frames: u64,
    /// Splits the file into packets.
    reader: Box<dyn FormatReader>,
    /// Turns a packet into samples.
    codec: Box<dyn AudioDecoder>,
    /// The audio track. A file can have others, such as cover art.
    track_id: u32,
    /// The interleaved samples of the latest packet.
    samples: Vec<f32>,
}

impl Decoder {
    /// Reads the file's header, and refuses a file that cannot be loaded.
    pub fn new(name: String, source: Box<dyn MediaSource>) -> Result<Self, LoadError> {
        let reader = open_container(&name, source)?;
        let Some((track, parameters)) = audio_track(&*reader) else {
            return Err(unsupported(&name, "has no audio that can be decoded"));
        };
        let codec = open_codec(&name, parameters)?;

        let rate = codec.codec_params().sample_rate.unwrap_or(0);
        if !RATES.contains(&rate) {
            return Err(LoadError::new(format!(
                "{name} has a sample rate of {rate} Hz. Save it at 44.1 or 48 kHz."
            )));
        }
        let channels = codec.codec_params().channels.as_ref();
        let format = FileFormat {
            codec: codec.codec_info().short_name,
            rate,
            channels: channels.map_or(0, |channels| channels.count()),
            hidden_delay: hidden_delay(track, parameters, rate),
        };

        let decoder = Self {
            name,
            stated_length: stated_length(track, parameters, &format),
            format,
            decoded_frames: 0,
            track_id: track.id,
            reader,
            codec,
            samples: Vec::new(),
        };
        decoder.check_stated_length()?;
        Ok(decoder)
    }

    /// Decodes the next packet, and appends its audio to `frames`. Returns false at the end of the
    /// file.
    pub fn decode_packet(&mut self, frames: &mut Vec<Frame>) -> Result<bool, LoadError> {
        let packet = match self.reader.next_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) => return Ok(false),
            // `check_complete` decides whether the end came too soon.
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                return Ok(false);
            }
            Err(error) => return Err(self.damaged(error)),
        };
        if packet.track_id != self.track_id {
            return Ok(true);
        }

        let may_skip = self.format.codec == "mp3" && self.decoded_frames < MP3_BAD_START;
        let audio = match self.codec.decode(&packet) {
            Ok(audio) => audio,
            Err(Error::DecodeError(_)) if may_skip => return Ok(true),
            Err(error) => return Err(self.damaged(error)),
        };
        if audio.spec().rate() != self.format.rate {
            return Err(self.damaged("its sample rate changes on the way"));
        }

        self.samples.resize(audio.samples_interleaved(), 0.0);
        audio.copy_to_slice_interleaved(&mut self.samples);
        let channels = audio.spec().channels();
        downmix::append_as_stereo(&self.samples, channels, frames);
        self.decoded_frames += audio.frames() as u64;
        // Some headers do not say how many channels there are.
        self.format.channels = channels.count();
        Ok(true)
    }

    /// At the end of the file, fails if it was empty or was cut short.
    pub fn check_complete(&self) -> Result<(), LoadError> {
        if self.decoded_frames == 0 {
            let message = format!("{} holds no audio. Export it again.", self.name);
            return Err(LoadError::new(message));
        }
        // 50 ms may be missing.
        let tolerance = u64::from(self.format.rate / 20);
        if let Some(stated) = self.stated_length
            && stated.is_exact
            && stated.frames > self.decoded_frames + tolerance
        {
            let found = self.duration_of(self.decoded_frames).0;
            let stated = self.duration_of(stated.frames).0;
            let cause = format!("only {found:.2} s of its {stated:.2} s can be decoded");
            return Err(self.damaged(cause));
        }
        Ok(())
    }

    /// Fails if `frames` of this file are more than a sound can hold.
    pub fn check_length(&self, frames: u64) -> Result<(), LoadError> {
        if self.duration_of(frames) > Sound::MAX_LENGTH + PADDING_ALLOWED {
            let minutes = Sound::MAX_LENGTH.0 / 60.0;
            return Err(LoadError::new(format!(
                "{} is longer than the limit of {minutes} minutes. Trim it.",
                self.name
            )));
        }
        Ok(())
    }

    /// How long `frames` of this file last.
    pub fn duration_of(&self, frames: u64) -> Seconds {
        Seconds(frames as f64 / f64::from(self.format.rate))
    }

    /// Refuses a file that is too long before any time is spent on decoding it.
    fn check_stated_length(&self) -> Result<(), LoadError> {
        match self.stated_length {
            Some(stated) if stated.is_exact => self.check_length(stated.frames),
            // The length of an MP3 with no header is guessed from the bit rate of its first
            // packets, and can be several times too high.
            Some(estimate) => self.check_length(estimate.frames / 4),
            None => Ok(()),
        }
    }

    fn damaged(&self, cause: impl Display) -> LoadError {
        let name = &self.name;
        LoadError::new(format!("{name} is damaged ({cause}). Export it again."))
    }
}

/// Tells the file's format from its content alone, because its name can have the wrong extension.
fn open_container(
    name: &str,
    source: Box<dyn MediaSource>,
) -> Result<Box<dyn FormatReader>, LoadError> {
    if source.byte_len() == Some(0) {
        return Err(LoadError::new(format!("{name} is empty. Export it again.")));
    }
    let stream = MediaSourceStream::new(source, Default::default());
    let cause = "is damaged, or is not WAV, FLAC, Ogg Vorbis, MP3, M4A or AIFF";
    symphonia::default::get_probe()
        .probe(&Hint::new(), stream, Default::default(), Default::default())
        .map_err(|_| unsupported(name, cause))
}

fn audio_track(reader: &dyn FormatReader) -> Option<(&Track, &AudioCodecParameters)> {
    let track = reader.default_track(TrackType::Audio)?;
    let parameters = track.codec_params.as_ref()?.audio()?;
    Some((track, parameters))
}

fn open_codec(
    name: &str,
    parameters: &AudioCodecParameters,
) -> Result<Box<dyn AudioDecoder>, LoadError> {
    if parameters.codec == codecs::CODEC_ID_OPUS {
        return Err(unsupported(name, "is Opus, which is not supported"));
    }
    symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &AudioDecoderOptions::default())
        .map_err(|error| unsupported(name, &format!("cannot be decoded ({error})")))
}

/// The encoder's delay, if it stays in the decoded audio.
fn hidden_delay(track: &Track, parameters: &AudioCodecParameters, rate: u32) -> Option<Seconds> {
    let has_gapless_header = track.delay.unwrap_or(0) != 0;
    let frames = match parameters.codec {
        codecs::CODEC_ID_AAC => AAC_DELAY,
        codecs::CODEC_ID_MP3 if !has_gapless_header => MP3_DELAY,
        _ => return None,
    };
    Some(Seconds(frames / f64::from(rate)))
}

/// The length in the header, unless it is missing or is only a placeholder.
fn stated_length(
    track: &Track,
    parameters: &AudioCodecParameters,
    format: &FileFormat,
) -> Option<StatedLength> {
    let frames = track.num_frames?;
    let bits_per_sample = u64::from(parameters.bits_per_sample.unwrap_or(0));
    let bytes = frames.saturating_mul(bits_per_sample * format.channels as u64) / 8;
    let was_piped = format.codec.starts_with("pcm") && bytes >= PIPED_WAV_BYTES;
    if frames == 0 || was_piped {
        return None;
    }
    Some(StatedLength {
        frames,
        is_exact: format.hidden_delay.is_none(),
    })
}

/// The error for a file that has to be saved in another format.
fn unsupported(name: &str, cause: &str) -> LoadError {
    LoadError::new(format!(
        "{name} {cause}. Save it as Ogg Vorbis, FLAC or WAV."
    ))
}
