//! Decoding one file to stereo, at the file's own sample rate.
//!
//! A file is one or more *streams*, such as two MP3s that were joined. A [`Container`] splits it into
//! packets and knows where some are missing, and a [`Codec`] turns each packet into samples. What is
//! lost or damaged becomes silence of the same length, so that all after it stays in time.

mod codec;
mod container;
mod downmix;
mod mp3;
mod mp4;
mod ogg;
#[cfg(feature = "opus")]
mod opus;
mod patched;
mod riff;
mod seek;
mod tags;

pub(super) use seek::{Mark, SeekIndex};

use super::{AudioFile, LoadError};
use crate::resample::RATES;
use crate::sound::SILENCE;
use crate::{FileFormat, Frame};
use codec::Codec;
use container::{Container, Item, Stream, Survey};
use jam_clock::Seconds;
use seek::Restarts;

/// How far a file may pass its limit, since an encoder pads it.
const PADDING_ALLOWED: Seconds = Seconds(1.0);
/// How much shorter than its header says a file may be, without a word.
const MISSING_ALLOWED: Seconds = Seconds(0.05);
/// A tempo tag outside this range is a placeholder, such as 0.
const TEMPOS: std::ops::RangeInclusive<f64> = 40.0..=320.0;
/// How many flaws of one file are described.
const MAX_FLAWS: usize = 8;

/// What a step of decoding has come to.
#[derive(PartialEq)]
pub(super) enum Decoded {
    /// Audio or silence, which may be none.
    More,
    /// What follows has another [sample rate](Decoder::rate).
    NewRate,
    End,
}

/// Opens a file again, without looking through it again.
#[derive(Clone)]
pub(super) struct Opener {
    file: AudioFile,
    /// `None` until it has been opened once.
    survey: Option<Survey>,
    max_length: Seconds,
    keeps_m4a_delay: bool,
}

impl Opener {
    pub fn open(&self) -> Result<Decoder, LoadError> {
        let mut decoder = Decoder::open(self.clone())?;
        if self.keeps_m4a_delay {
            decoder.keep_m4a_delay();
        }
        Ok(decoder)
    }
}

/// An open audio file.
pub(super) struct Decoder {
    opener: Opener,
    /// That of its first stream, with the flaws that have been met so far.
    pub format: FileFormat,
    /// The length of its first stream or more, if the file gives it.
    pub stated_length: Option<Seconds>,
    container: Container,
    stream: Stream,
    codec: Codec,
    restarts: Option<Restarts>,
    /// What the container has given, but has not been decoded yet.
    peeked: Option<Item>,
    pub packets_read: u64,
    /// How many frames of the stream have been decoded, with those of its delay.
    position: u64,
    /// The length of the streams before this one.
    earlier_streams: Seconds,
    earlier_frames: u64,
    /// How much of the audio so far is silence in place of something that is lost.
    lost: Seconds,
    /// The length of the latest good packet, in frames.
    packet_length: u64,
    /// Whether the latest packet was lost. A run of them is one flaw.
    is_in_gap: bool,
}

impl Decoder {
    /// Reads the file's header, and refuses a file that cannot be loaded.
    pub fn new(file: &AudioFile, max_length: Seconds) -> Result<Self, LoadError> {
        Self::open(Opener {
            file: file.clone(),
            survey: None,
            max_length,
            keeps_m4a_delay: false,
        })
    }

    fn open(mut opener: Opener) -> Result<Self, LoadError> {
        let name_it = |cause| LoadError::new(format!("{} {cause}", opener.file.name()));
        let opened = Container::open(&opener.file, opener.survey.take());
        let (container, stream) = opened.map_err(name_it)?;
        opener.survey = Some(container.survey());
        let codec = open_codec(&stream).map_err(name_it)?;
        let seconds = |frames: u64| Seconds(frames as f64 / f64::from(codec.rate));
        let format = FileFormat {
            codec: codec.name,
            rate: codec.rate,
            channels: codec.channels,
            hidden_delay: stream.hidden_delay.map(seconds),
            loop_points: container
                .loop_points()
                .map(|frames| seconds(frames.start)..seconds(frames.end)),
            bpm: container.survey().bpm.filter(|bpm| TEMPOS.contains(bpm)),
            flaws: Vec::new(),
            kept_delay: None,
            stepmania_delay: seconds(stream.stepmania_delay),
        };
        let decoder = Self {
            stated_length: container.length().or(stream.stated_length),
            opener,
            format,
            container,
            stream,
            codec,
            restarts: None,
            peeked: None,
            packets_read: 0,
            position: 0,
            earlier_frames: 0,
            earlier_streams: Seconds(0.0),
            lost: Seconds(0.0),
            packet_length: 0,
            is_in_gap: false,
        };
        // A file that is too long is refused before any time is spent on decoding it.
        decoder.check_length(decoder.stated_length.unwrap_or_default())?;
        Ok(decoder)
    }

    pub fn opener(&self) -> Opener {
        self.opener.clone()
    }

    /// What to call the file in errors.
    pub fn name(&self) -> &str {
        self.opener.file.name()
    }

    /// Leaves the delay of an M4A file in its audio, and notes it in the format instead. Players'
    /// bests and corrections are stored by a fingerprint of that audio.
    pub fn keep_m4a_delay(&mut self) {
        self.opener.keeps_m4a_delay = true;
        if self.format.codec == "aac" && self.stream.delay > 0 && self.position == 0 {
            self.format.kept_delay = Some(self.seconds(self.stream.delay));
            self.stream.delay = 0;
            self.stream.length = None;
        }
    }

    /// The sample rate of the frames that come next.
    pub fn rate(&self) -> u32 {
        self.codec.rate
    }

    /// The length of the audio so far.
    pub fn decoded(&self) -> Seconds {
        self.earlier_streams + self.seconds(self.heard_of(self.position))
    }

    /// How much has been decoded, from 0 to 1. It stays at 0 if the file does not state its length.
    pub fn progress(&self) -> f32 {
        match self.stated_length {
            Some(stated) => (self.decoded().0 / stated.0).min(1.0) as f32,
            None => 0.0,
        }
    }

    /// Decodes the rest of the file, only to measure it.
    pub fn skip_to_end(&mut self) -> Result<(), LoadError> {
        while self.decode(&mut Vec::new())? != Decoded::End {}
        Ok(())
    }

    /// Decodes the next packet, and appends its audio to `frames`.
    pub fn decode(&mut self, frames: &mut Vec<Frame>) -> Result<Decoded, LoadError> {
        let start = frames.len();
        let decoded = self.seconds(self.position);
        let item = self.next_item(decoded);
        if let (Item::Packet(packet), Some(restarts)) = (&item, &mut self.restarts) {
            restarts.prepare(&mut self.codec, self.position, packet);
        }
        match item {
            Item::Packet(packet) => match self.codec.decode(&packet, frames) {
                Ok(()) => {
                    self.packet_length = (frames.len() - start) as u64;
                    self.is_in_gap = false;
                    // Some headers do not say how many channels there are.
                    self.format.channels = self.format.channels.max(self.codec.channels);
                }
                Err(_) if self.position < self.stream.bad_start => {}
                Err(_) => {
                    let length = self.container.length_of(&packet);
                    let length = length.unwrap_or(self.seconds(self.packet_length));
                    self.fill_gap(length, frames)?;
                }
            },
            Item::Gap(length) => self.fill_gap(length, frames)?,
            Item::Stream(stream) => return self.begin_stream(*stream),
            Item::End(cause) => {
                self.end_stream();
                if let Some(cause) = cause {
                    let time = self.decoded().0;
                    self.note_flaw(format!("cannot be read past {time:.2} s ({cause})"));
                }
                self.check_is_usable()?;
                return Ok(Decoded::End);
            }
        }
        self.trim(frames, start);
        self.check_length(self.decoded())?;
        Ok(Decoded::More)
    }

    /// `decoded` is how much of the stream has been decoded.
    fn next_item(&mut self, decoded: Seconds) -> Item {
        let item = self.peeked.take();
        let item = item.unwrap_or_else(|| self.container.next(decoded));
        self.packets_read += u64::from(matches!(item, Item::Packet(_)));
        item
    }

    /// Takes the stream's delay and padding out of the new frames, which begin at index `start`.
    fn trim(&mut self, frames: &mut Vec<Frame>, start: usize) {
        let before = self.position;
        self.position += (frames.len() - start) as u64;
        let delay_left = self
            .stream
            .delay
            .saturating_sub(before)
            .min(self.position - before);
        frames.drain(start..start + delay_left as usize);
        frames.truncate(start + (self.heard_of(self.position) - self.heard_of(before)) as usize);
    }

    /// How many of the stream's first frames are neither delay nor padding.
    fn heard_of(&self, frames: u64) -> u64 {
        let heard = frames.saturating_sub(self.stream.delay);
        heard.min(self.stream.length.unwrap_or(u64::MAX))
    }

    fn fill_gap(&mut self, length: Seconds, frames: &mut Vec<Frame>) -> Result<(), LoadError> {
        self.check_length(self.decoded() + length)?;
        if !std::mem::replace(&mut self.is_in_gap, true) {
            let time = self.decoded().0;
            self.note_flaw(format!("has a gap at {time:.2} s, where it is damaged"));
        }
        let count = (length.0 * f64::from(self.codec.rate)).round() as usize;
        frames.resize(frames.len() + count, SILENCE);
        self.lost += length;
        self.codec.skip();
        Ok(())
    }

    fn begin_stream(&mut self, stream: Stream) -> Result<Decoded, LoadError> {
        self.end_stream();
        let time = self.decoded();
        let codec = open_codec(&stream).map_err(|cause| {
            LoadError::new(format!("{}, from {:.2} s on, {cause}", self.name(), time.0))
        })?;
        let has_new_rate = codec.rate != self.codec.rate;
        self.earlier_frames = self.frames_given();
        self.earlier_streams = time;
        self.position = 0;
        self.stream = stream;
        self.codec = codec;
        if self.restarts.is_some() {
            self.make_repeatable();
        }
        Ok(if has_new_rate {
            Decoded::NewRate
        } else {
            Decoded::More
        })
    }

    fn end_stream(&mut self) {
        let found = self.decoded();
        let stated = self
            .stream
            .stated_length
            .map(|length| self.earlier_streams + length);
        if let Some(stated) = stated.filter(|&stated| stated > found + MISSING_ALLOWED) {
            let flaw = format!(
                "has only {:.2} s of the {:.2} s that it claims",
                found.0, stated.0
            );
            self.note_flaw(flaw);
        }
    }

    fn note_flaw(&mut self, flaw: String) {
        if self.format.flaws.len() < MAX_FLAWS {
            self.format.flaws.push(flaw);
        }
    }

    /// At the end of the file, fails if it was empty or mostly damaged.
    fn check_is_usable(&self) -> Result<(), LoadError> {
        let cause = if self.lost > self.decoded() / 2.0 {
            "is damaged (most of it cannot be decoded)"
        } else if self.decoded() == Seconds(0.0) {
            "holds no audio"
        } else {
            return Ok(());
        };
        Err(LoadError::new(format!(
            "{} {cause}. Export it again.",
            self.name()
        )))
    }

    /// Fails if `length` is more than its limit.
    fn check_length(&self, length: Seconds) -> Result<(), LoadError> {
        if length > self.opener.max_length + PADDING_ALLOWED {
            let minutes = self.opener.max_length.0 / 60.0;
            return Err(LoadError::new(format!(
                "{} is longer than the limit of {minutes} minutes. Trim it.",
                self.name()
            )));
        }
        Ok(())
    }

    fn seconds(&self, frames: u64) -> Seconds {
        Seconds(frames as f64 / f64::from(self.codec.rate))
    }
}

/// The error is the words that follow the file's name.
fn open_codec(stream: &Stream) -> Result<Codec, String> {
    let codec = Codec::new(&stream.parameters)?;
    if !RATES.contains(&codec.rate) {
        let rate = codec.rate;
        return Err(format!(
            "has a sample rate of {rate} Hz. Save it at 44.1 or 48 kHz."
        ));
    }
    Ok(codec)
}

/// The words for a file that has to be saved in another format.
fn unsupported(cause: &str) -> String {
    format!("{cause}. Save it as Ogg Vorbis, FLAC or WAV.")
}

/// The words for Opus and WebM, in a build without them.
#[cfg(not(feature = "opus"))]
fn needs_feature(format: &str) -> String {
    format!(
        "is {format}, which needs the feature \"opus\" of jam-engine or jam-mixer. \
         Turn that on in Cargo.toml, or save it as Ogg Vorbis."
    )
}
