//! Splitting a file into streams and packets.
//!
//! symphonia does most of that. Where it would lose time or audio without a word, the file is
//! looked through first: see [`mp3`], [`ogg`], [`mp4`] and [`riff`].

use super::mp3::{self, Mp3};
use super::ogg::{self, Loss};
use super::{mp4, riff, tags, unsupported};
use crate::AudioFile;
use jam_clock::Seconds;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Seek};
use std::ops::Range;
use std::sync::Arc;
use symphonia::core::codecs::audio::{AudioCodecParameters, well_known as codecs};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, TimeBase, Timestamp};

/// The frames of silence that AAC encoders usually put in front of the audio.
const AAC_DELAY: u64 = 1024;
/// A WAV file that was written to a pipe cannot go back to fill in its length. It claims about the
/// most that its header can hold, which is at least this many bytes.
const PIPED_WAV_BYTES: u64 = 0x7e00_0000;
/// A packet whose timestamp is this much later than the audio so far follows a gap. FLAC's
/// timestamps are exact, and others may be rounded, or come from a recorder's own clock.
const FLAC_GAP: Seconds = Seconds(1e-4);
const OTHER_GAP: Seconds = Seconds(0.05);

/// A run of packets for one decoder. Its frames are at its own sample rate.
#[derive(Clone)]
pub(super) struct Stream {
    pub parameters: AudioCodecParameters,
    /// How many decoded frames to leave out at its start.
    pub delay: u64,
    /// How many to keep after those, if padding follows them.
    pub length: Option<u64>,
    /// The delay that it probably has, but does not state.
    pub hidden_delay: Option<u64>,
    /// See [`FileFormat::stepmania_delay`](crate::FileFormat::stepmania_delay).
    pub stepmania_delay: u64,
    /// Until this many frames have been decoded, a bad packet is left out, and is not a gap.
    pub bad_start: u64,
    pub stated_length: Option<Seconds>,
}

impl Stream {
    pub fn new(parameters: AudioCodecParameters) -> Self {
        Self {
            parameters,
            delay: 0,
            length: None,
            hidden_delay: None,
            stepmania_delay: 0,
            bad_start: 0,
            stated_length: None,
        }
    }
}

pub(super) enum Item {
    Packet(Packet),
    /// So much audio is missing here.
    Gap(Seconds),
    /// Another stream begins.
    Stream(Box<Stream>),
    /// With the cause, if the rest of the file cannot be read.
    End(Option<String>),
}

pub(super) enum Container {
    Mp3(Mp3),
    Other(Box<Demuxer>),
}

impl Container {
    /// Tells the format from the content alone, because a file's name can have the wrong extension.
    ///
    /// `known` is the survey of an earlier opening. The error is the words that follow the name.
    pub fn open(file: &AudioFile, known: Option<Survey>) -> Result<(Self, Stream), String> {
        let mut source = file.source();
        if let Some(index) = known.as_ref().and_then(|survey| survey.mp3.clone()) {
            return Self::of_mp3(source, index);
        }
        let unreadable = |error: io::Error| format!("cannot be read: {error}.");
        let mut start = Vec::new();
        let read = source.by_ref().take(12).read_to_end(&mut start);
        read.and_then(|_| source.rewind()).map_err(unreadable)?;
        let is_known = known.is_some();
        let mut survey = known.unwrap_or_default();
        match &start[..] {
            [] => return Err("is empty. Export it again.".to_owned()),
            [b'O', b'g', b'g', b'S', ..] if !is_known => survey.ogg = ogg::survey(&mut source),
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => survey.edit = mp4::first_edit(&mut source),
            [.., b'W', b'A', b'V', b'E'] => {
                let wave = riff::mend(source).map_err(unreadable)?;
                source = wave.source;
                survey.loop_points = wave.loop_points;
                survey.bpm = wave.bpm;
            }
            #[cfg(not(feature = "opus"))]
            [0x1a, 0x45, 0xdf, 0xa3, ..] => return Err(super::needs_feature("WebM")),
            _ => {}
        }
        source.rewind().map_err(unreadable)?;

        let mut reader = probe(source).map_err(|_| {
            unsupported("is damaged, or is not WAV, FLAC, Ogg, MP3, M4A, AIFF, CAF or WebM")
        })?;
        survey.bpm = tags::bpm(&mut *reader).or(survey.bpm);
        let (_, parameters) = audio_track(&*reader).ok_or_else(no_audio)?;
        if reader.format_info().short_name == "mp3" && parameters.codec == codecs::CODEC_ID_MP3 {
            let mut index = mp3::Index::read(file.source()).map_err(unreadable)?;
            index.bpm = survey.bpm;
            return Self::of_mp3(file.source(), Arc::new(index));
        }
        let mut demuxer = Demuxer::new(reader, survey);
        let stream = demuxer.begin_stream().ok_or_else(no_audio)?;
        Ok((Self::Other(Box::new(demuxer)), stream))
    }

    fn of_mp3(
        source: Box<dyn MediaSource>,
        index: Arc<mp3::Index>,
    ) -> Result<(Self, Stream), String> {
        let mut mp3 = Mp3::new(source, index);
        match mp3.next() {
            Item::Stream(stream) => Ok((Self::Mp3(mp3), *stream)),
            _ => Err(no_audio()),
        }
    }

    pub fn survey(&self) -> Survey {
        match self {
            Self::Mp3(mp3) => Survey {
                mp3: Some(mp3.index.clone()),
                bpm: mp3.index.bpm,
                ..Survey::default()
            },
            Self::Other(demuxer) => demuxer.survey.clone(),
        }
    }

    /// Whether it is one stream, whose timestamps count its frames, and in which it can seek.
    pub fn has_exact_timestamps(&self, rate: u32) -> bool {
        let demuxer = match self {
            Self::Mp3(mp3) => return mp3.index.is_plain(),
            Self::Other(demuxer) => demuxer,
        };
        let can_seek = match demuxer.reader.format_info().short_name {
            "ogg" => demuxer.survey.ogg.is_plain(),
            name => matches!(name, "wave" | "aiff" | "caf" | "flac" | "isomp4"),
        };
        can_seek && TimeBase::try_from_recip(rate) == Some(demuxer.time_base)
    }

    /// Goes to the packet that holds `timestamp`, or to one shortly before.
    pub fn seek(&mut self, timestamp: i64) -> Option<()> {
        match self {
            Self::Mp3(mp3) => mp3.seek(timestamp.try_into().ok()?),
            Self::Other(demuxer) => {
                demuxer.waiting.clear();
                let to = SeekTo::Timestamp {
                    ts: Timestamp::new(timestamp),
                    track_id: demuxer.track_id,
                };
                demuxer.reader.seek(SeekMode::Accurate, to).ok()?;
            }
        }
        Some(())
    }

    /// `decoded` is how much of the stream has been decoded.
    pub fn next(&mut self, decoded: Seconds) -> Item {
        match self {
            Self::Mp3(mp3) => mp3.next(),
            Self::Other(demuxer) => demuxer.next(decoded),
        }
    }

    /// The length of all its streams together, if that is known.
    pub fn length(&self) -> Option<Seconds> {
        match self {
            Self::Mp3(mp3) => Some(mp3.index.length),
            Self::Other(_) => None,
        }
    }

    /// How long a packet of the present stream lasts, if the file says.
    pub fn length_of(&self, packet: &Packet) -> Option<Seconds> {
        let time_base = match self {
            Self::Mp3(mp3) => mp3.time_base,
            Self::Other(demuxer) => demuxer.time_base,
        };
        Some(seconds(time_base, packet.dur)).filter(|&length| length > Seconds(0.0))
    }

    /// The frames that the file says should repeat.
    pub fn loop_points(&self) -> Option<Range<u64>> {
        match self {
            Self::Mp3(_) => None,
            Self::Other(demuxer) => demuxer.survey.loop_points.clone(),
        }
    }
}

fn no_audio() -> String {
    unsupported("has no audio that can be decoded")
}

fn probe(source: Box<dyn MediaSource>) -> Result<Box<dyn FormatReader>, Error> {
    let stream = MediaSourceStream::new(source, Default::default());
    let probe = symphonia::default::get_probe();
    probe.probe(&Hint::new(), stream, Default::default(), Default::default())
}

pub(super) fn audio_track(reader: &dyn FormatReader) -> Option<(&Track, &AudioCodecParameters)> {
    let track = reader.default_track(TrackType::Audio)?;
    let parameters = track.codec_params.as_ref()?.audio()?;
    Some((track, parameters))
}

/// What looking through a file has found.
#[derive(Clone, Default)]
pub(super) struct Survey {
    ogg: ogg::Survey,
    mp3: Option<Arc<mp3::Index>>,
    /// What its tags say.
    pub bpm: Option<f64>,
    /// The timestamp at which an MP4's audio is meant to start.
    edit: Option<u64>,
    loop_points: Option<Range<u64>>,
}

/// Any container but MP3.
pub(super) struct Demuxer {
    reader: Box<dyn FormatReader>,
    survey: Survey,
    /// The audio track. A file can have others, such as cover art.
    track_id: u32,
    time_base: TimeBase,
    /// `None` if the timestamps do not tell of gaps.
    least_gap: Option<Seconds>,
    first_timestamp: Option<i64>,
    /// What has been read, but has to wait for a gap to be given out first.
    waiting: VecDeque<Item>,
}

impl Demuxer {
    fn new(mut reader: Box<dyn FormatReader>, mut survey: Survey) -> Self {
        survey.loop_points = survey.loop_points.or(tags::loop_points(&mut *reader));
        Self {
            reader,
            survey,
            track_id: 0,
            time_base: TimeBase::default(),
            least_gap: None,
            first_timestamp: None,
            waiting: VecDeque::new(),
        }
    }

    fn begin_stream(&mut self) -> Option<Stream> {
        let gapless = tags::itunes_gapless(&mut *self.reader);
        let (track, parameters) = audio_track(&*self.reader)?;
        self.track_id = track.id;
        self.time_base = track.time_base.unwrap_or_default();
        self.first_timestamp = None;
        self.least_gap = match self.reader.format_info().short_name {
            "flac" => Some(FLAC_GAP),
            "isomp4" | "matroska" => Some(OTHER_GAP),
            _ => None,
        };

        let mut stream = Stream::new(parameters.clone());
        let mut stated = stated_ticks(track, parameters).map(|ticks| self.seconds(ticks));
        let mut rate = f64::from(parameters.sample_rate.unwrap_or(1));
        if let Some(header) = OpusHeader::of(parameters) {
            rate = f64::from(jam_clock::SAMPLE_RATE);
            stream.delay = header.pre_skip;
        } else if parameters.codec == codecs::CODEC_ID_AAC {
            let frames_of = |length: Seconds| (length.0 * rate).round() as u64;
            let edit = self.survey.edit.filter(|&ticks| ticks > 0);
            if let Some(ticks) = edit.or(gapless.as_ref().map(|played| played.start)) {
                stream.delay = frames_of(self.seconds(ticks));
                let end = gapless.map(|played| self.seconds(played.end)).or(stated);
                stream.length = end.map(|end| frames_of(end).saturating_sub(stream.delay));
            } else {
                stream.hidden_delay = Some(AAC_DELAY);
                // A bare AAC file's length is only guessed.
                stated = stated.filter(|_| self.least_gap.is_some());
            }
        }
        stream.stated_length = stated.map(|end| end - Seconds(stream.delay as f64 / rate));
        Some(stream)
    }

    fn next(&mut self, decoded: Seconds) -> Item {
        if let Some(item) = self.waiting.pop_front() {
            return item;
        }
        let item = self.read();
        let Item::Packet(packet) = &item else {
            return item;
        };
        let timestamp = packet.pts.get();
        let is_next = |loss: &Loss| loss.serial == self.track_id && loss.after == timestamp;
        let loss = self.survey.ogg.losses.iter().copied().find(is_next);
        self.waiting.push_back(item);

        let gap = match loss {
            Some(loss) => Some(self.measure_loss(&loss)),
            None => self.gap_before(timestamp, decoded),
        };
        match gap {
            Some(length) => Item::Gap(length),
            None => self.waiting.pop_front().unwrap_or(Item::End(None)),
        }
    }

    fn read(&mut self) -> Item {
        loop {
            return match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track_id => continue,
                Ok(Some(packet)) => Item::Packet(packet),
                Ok(None) => Item::End(None),
                Err(Error::ResetRequired) => match self.begin_stream() {
                    Some(stream) => Item::Stream(Box::new(stream)),
                    None => Item::End(Some("what follows is not audio".to_owned())),
                },
                // The stated length tells whether the end has come too soon.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    Item::End(None)
                }
                Err(error) => Item::End(Some(error.to_string())),
            };
        }
    }

    /// The gap between the audio so far and a packet with `timestamp`, if there is one.
    fn gap_before(&mut self, timestamp: i64, decoded: Seconds) -> Option<Seconds> {
        let first = *self.first_timestamp.get_or_insert(timestamp);
        let due = self.seconds(timestamp.checked_sub(first)?.try_into().ok()?);
        Some(due - decoded).filter(|&gap| self.least_gap.is_some_and(|least| gap > least))
    }

    /// Reads the rest of the page that follows lost ones. It is known when that page ends, so what
    /// its packets do not fill is the gap.
    fn measure_loss(&mut self, loss: &Loss) -> Seconds {
        while self.waiting.len() < loss.packets
            && matches!(self.waiting.back(), Some(Item::Packet(_)))
        {
            let item = self.read();
            self.waiting.push_back(item);
        }
        let mut missing = loss.until.saturating_sub(loss.after).max(0) as u64;
        for item in &self.waiting {
            if let Item::Packet(packet) = item {
                missing = missing.saturating_sub(packet.dur.get());
            }
        }
        self.seconds(missing)
    }

    fn seconds(&self, ticks: u64) -> Seconds {
        seconds(self.time_base, Duration::from(ticks))
    }
}

fn seconds(time_base: TimeBase, ticks: Duration) -> Seconds {
    Seconds(
        ticks.get() as f64 * f64::from(time_base.numer.get()) / f64::from(time_base.denom.get()),
    )
}

/// The length in the header, unless it is missing or is only a placeholder.
fn stated_ticks(track: &Track, parameters: &AudioCodecParameters) -> Option<u64> {
    let ticks = track.num_frames.filter(|&frames| frames > 0)?;
    let channels = parameters.channels.as_ref().map_or(0, |all| all.count());
    let bits_per_frame = u64::from(parameters.bits_per_sample.unwrap_or(0)) * channels as u64;
    let is_pcm = parameters.extra_data.is_none();
    let was_piped = is_pcm && ticks.saturating_mul(bits_per_frame) / 8 >= PIPED_WAV_BYTES;
    (!was_piped).then_some(ticks)
}

/// The identification header of an Opus stream, from RFC 7845.
#[cfg_attr(not(feature = "opus"), allow(dead_code))]
pub(super) struct OpusHeader {
    pub channels: usize,
    /// The encoder's delay, in frames at 48 kHz.
    pub pre_skip: u64,
    pub gain_db: f32,
    /// 0 is mono or stereo, and 1 is surround.
    pub family: u8,
}

impl OpusHeader {
    pub fn of(parameters: &AudioCodecParameters) -> Option<Self> {
        let bytes = parameters
            .extra_data
            .as_deref()?
            .strip_prefix(b"OpusHead")?;
        let &[
            version,
            channels,
            skip_0,
            skip_1,
            _,
            _,
            _,
            _,
            gain_0,
            gain_1,
            family,
        ] = bytes.first_chunk()?;
        // An MP4 has the same fields under version 0, but with the other order of bytes.
        let number = |bytes| match version {
            0 => u16::from_be_bytes(bytes),
            _ => u16::from_le_bytes(bytes),
        };
        Some(Self {
            channels: channels.into(),
            pre_skip: number([skip_0, skip_1]).into(),
            gain_db: f32::from(number([gain_0, gain_1]) as i16) / 256.0,
            family,
        })
    }
}
