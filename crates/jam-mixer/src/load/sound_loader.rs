//! Decoding one file.

use super::{LoadError, stereo};
use crate::resample::{RATES, Resampler};
use crate::{Frame, Sound};
use jam_clock::{SAMPLE_RATE, Seconds};
use std::io::{Cursor, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions, well_known as codecs};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};

const REMEDY: &str = "Save it as Ogg Vorbis, FLAC or WAV.";
/// Frames of the file that one step decodes: a few milliseconds of work.
const STEP: u64 = 48_000;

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
    /// Silence that encoders of this format usually put in front, if the file does not let it be removed.
    pub hidden_delay: Option<Seconds>,
}

/// Decodes a file to a [`Sound`], a step at a time. The format is told from the content, not the name.
pub struct SoundLoader {
    name: String,
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    format: FileFormat,
    /// The length that the header gives, in the file's frames, and whether it is more than an estimate.
    stated: Option<(u64, bool)>,
    decoded: u64,
    resampler: Option<Resampler>,
    samples: Vec<f32>,
    /// Decoded frames that wait for the resampler.
    waiting: Vec<Frame>,
    frames: Vec<Frame>,
    done: bool,
}

impl SoundLoader {
    /// Starts on a file on disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        if path.is_dir() {
            return Err(LoadError(format!(
                "{} is a folder. Name an audio file.",
                path.display()
            )));
        }
        let file =
            std::fs::File::open(path).map_err(|error| LoadError::unreadable(path, &error))?;
        Self::new(path.display().to_string(), Box::new(file))
    }

    /// Starts on a file in memory. `name` stands for it in errors.
    pub fn from_bytes(
        name: &str,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Self, LoadError> {
        Self::new(name.to_owned(), Box::new(Cursor::new(bytes)))
    }

    fn new(name: String, source: Box<dyn MediaSource>) -> Result<Self, LoadError> {
        let fail = |cause: &str| LoadError(format!("{name} {cause}"));
        if source.byte_len() == Some(0) {
            return Err(fail("is empty. Export it again."));
        }
        let stream = MediaSourceStream::new(source, Default::default());
        let reader = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(|_| {
                fail(&format!(
                    "is damaged, or is not WAV, FLAC, Ogg Vorbis, MP3, M4A or AIFF. {REMEDY}"
                ))
            })?;
        let track = reader.default_track(TrackType::Audio);
        let Some((track, parameters)) =
            track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
        else {
            return Err(fail(&format!("has no audio that can be decoded. {REMEDY}")));
        };
        if parameters.codec == codecs::CODEC_ID_OPUS {
            return Err(fail(&format!("is Opus, which is not supported. {REMEDY}")));
        }
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &AudioDecoderOptions::default())
            .map_err(|error| fail(&format!("cannot be decoded ({error}). {REMEDY}")))?;
        let rate = decoder.codec_params().sample_rate.unwrap_or(0);
        if !RATES.contains(&rate) {
            return Err(fail(&format!(
                "has a sample rate of {rate} Hz. Save it at 44.1 or 48 kHz."
            )));
        }

        let hidden_frames = match parameters.codec {
            codecs::CODEC_ID_AAC => Some(1024.0),
            codecs::CODEC_ID_MP3 if track.delay.unwrap_or(0) == 0 => Some(1105.0),
            _ => None,
        };
        let format = FileFormat {
            codec: decoder.codec_info().short_name,
            rate,
            channels: decoder
                .codec_params()
                .channels
                .as_ref()
                .map_or(0, |channels| channels.count()),
            hidden_delay: hidden_frames.map(|frames| Seconds(frames / f64::from(rate))),
        };
        // A WAV written to a pipe claims about the largest length that its header can hold.
        let bits = u64::from(parameters.bits_per_sample.unwrap_or(0)) * format.channels as u64;
        let is_piped = |frames: u64| {
            format.codec.starts_with("pcm") && frames.saturating_mul(bits) / 8 >= 0x7e00_0000
        };
        let stated = track
            .num_frames
            .filter(|&frames| frames > 0 && !is_piped(frames));
        let mut loader = Self {
            track: track.id,
            stated: stated.map(|frames| (frames, format.hidden_delay.is_none())),
            resampler: (rate != SAMPLE_RATE).then(|| Resampler::new(rate, SAMPLE_RATE, 512)),
            name,
            reader,
            decoder,
            format,
            decoded: 0,
            samples: Vec::new(),
            waiting: Vec::new(),
            frames: Vec::new(),
            done: false,
        };
        if let Some((frames, exact)) = loader.stated {
            // An MP3 with no header has its length guessed from the bit rate of its first frames.
            loader.check_length(if exact { frames } else { frames / 4 })?;
            loader.frames.reserve(
                loader
                    .converted(frames)
                    .min(Sound::MAX_LENGTH.to_frames().0 as usize)
                    + 8192,
            );
        }
        Ok(loader)
    }

    /// What kind of file it is.
    pub fn format(&self) -> &FileFormat {
        &self.format
    }

    /// How much is done, from 0 to 1. It stays at 0 for a file that does not state its length.
    pub fn progress(&self) -> f32 {
        self.stated.map_or(0.0, |(frames, _)| {
            (self.decoded as f32 / frames as f32).min(1.0)
        })
    }

    /// What has been decoded so far.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Does a few milliseconds of work. Returns whether the file is done, so that `finish` will not take long.
    pub fn step(&mut self) -> Result<bool, LoadError> {
        let goal = self.decoded + STEP;
        while !self.done && self.decoded < goal {
            self.done = !self.decode_packet()?;
            self.check_length(self.decoded)?;
            self.resample();
        }
        Ok(self.done)
    }

    /// Does what is left.
    pub fn finish(mut self) -> Result<Sound, LoadError> {
        while !self.step()? {}
        if self.decoded == 0 {
            return Err(LoadError(format!(
                "{} holds no audio. Export it again.",
                self.name
            )));
        }
        if let Some((stated, true)) = self.stated
            && stated > self.decoded + u64::from(self.format.rate / 20)
        {
            let [found, stated] =
                [self.decoded, stated].map(|frames| frames as f64 / f64::from(self.format.rate));
            return Err(self.damaged(format_args!(
                "only {found:.2} s of its {stated:.2} s can be decoded"
            )));
        }
        let length = self.converted(self.decoded);
        while self.frames.len() < length {
            self.waiting.extend([[0.0; 2]; 1024]);
            self.resample();
        }
        self.frames.truncate(length);
        self.frames.shrink_to_fit();
        Ok(Sound(Arc::new(self.frames)))
    }

    /// Returns false at the end of the file.
    fn decode_packet(&mut self) -> Result<bool, LoadError> {
        let packet = match self.reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == self.track => packet,
            Ok(Some(_)) => return Ok(true),
            Ok(None) => return Ok(false),
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                return Ok(false);
            }
            Err(error) => return Err(self.damaged(error)),
        };
        let audio = match self.decoder.decode(&packet) {
            Ok(audio) if audio.spec().rate() == self.format.rate => audio,
            Ok(_) => return Err(self.damaged("its sample rate changes on the way")),
            // An MP3 cut from a longer one opens with frames that refer to the part that is gone.
            Err(Error::DecodeError(_)) if self.format.codec == "mp3" && self.decoded < 5000 => {
                return Ok(true);
            }
            Err(error) => return Err(self.damaged(error)),
        };
        self.samples.resize(audio.samples_interleaved(), 0.0);
        audio.copy_to_slice_interleaved(&mut self.samples);
        self.decoded += audio.frames() as u64;
        self.format.channels = audio.spec().channels().count();
        let frames = if self.resampler.is_some() {
            &mut self.waiting
        } else {
            &mut self.frames
        };
        stereo::fold(
            &self.samples,
            &stereo::weights(audio.spec().channels()),
            frames,
        );
        Ok(true)
    }

    fn resample(&mut self) {
        let Some(resampler) = &mut self.resampler else {
            return;
        };
        let whole = self.waiting.len() - self.waiting.len() % resampler.chunk();
        for chunk in self.waiting[..whole].chunks(resampler.chunk()) {
            let made = resampler.convert(chunk);
            self.frames.extend_from_slice(&resampler.output()[made]);
        }
        self.waiting.drain(..whole);
    }

    fn converted(&self, frames: u64) -> usize {
        Seconds(frames as f64 / f64::from(self.format.rate))
            .to_frames()
            .0 as usize
    }

    fn check_length(&self, frames: u64) -> Result<(), LoadError> {
        // The second of grace is for an encoder's padding.
        if frames as f64 / f64::from(self.format.rate) > Sound::MAX_LENGTH.0 + 1.0 {
            let limit = Sound::MAX_LENGTH.0 / 60.0;
            return Err(LoadError(format!(
                "{} is longer than the limit of {limit} minutes. Trim it.",
                self.name
            )));
        }
        Ok(())
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> LoadError {
        LoadError(format!(
            "{} is damaged ({cause}). Export it again.",
            self.name
        ))
    }
}

impl std::fmt::Debug for SoundLoader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("SoundLoader")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}
