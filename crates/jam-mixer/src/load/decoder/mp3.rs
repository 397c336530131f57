//! Splitting an MP3 file into streams and packets.
//!
//! An MP3 has no container: it is packets in a row, each with a header of four bytes, and with no
//! timestamp. So a lost packet leaves only some bytes that are no packet, and two files that are
//! joined show only by a second *info packet*. That one holds no audio, but the number of packets
//! that follow it, and the encoder's delay and padding.

use super::container::{Item, Stream, audio_track};
use jam_clock::Seconds;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::{AudioCodecParameters, well_known::CODEC_ID_MP3};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, TimeBase, Timestamp};
use symphonia::default::formats::MpaReader;

/// The frames of silence that encoders usually put in front of the audio.
const USUAL_DELAY: u64 = 1105;
/// An MP3 that was cut from a longer one starts with packets that refer to the part that is gone.
const BAD_START: u64 = 5000;
/// No more of a file is read. That is more than the longest song at the highest bit rate.
const MAX_BYTES: u64 = 512 << 20;
const BUFFER_SIZE: usize = 32_768;

/// All that is in a file.
pub(super) struct Index {
    entries: Vec<Entry>,
    pub length: Seconds,
    /// What its tags say.
    pub bpm: Option<f64>,
}

enum Entry {
    Stream(Box<(Stream, Header)>),
    Packet(Range<u32>),
    /// So many packets.
    Gap(u64),
}

impl Index {
    pub fn read(mut source: impl Read + Seek) -> io::Result<Self> {
        let size = source.seek(SeekFrom::End(0))?.min(MAX_BYTES);
        let mut bytes = vec![0; size as usize];
        source.rewind()?;
        source.read_exact(&mut bytes)?;
        let mut entries = Vec::new();
        let mut length = Seconds(0.0);
        for run in find_runs(&bytes) {
            length += run.add_to(&mut entries);
        }
        entries.shrink_to_fit();
        Ok(Self {
            entries,
            length,
            bpm: None,
        })
    }

    /// Whether it is one stream, with nothing missing.
    pub fn is_plain(&self) -> bool {
        let mut rest = self.entries.iter().skip(1);
        rest.all(|entry| matches!(entry, Entry::Packet(_)))
    }
}

pub(super) struct Mp3 {
    source: BufReader<Box<dyn MediaSource>>,
    pub index: Arc<Index>,
    /// How many of its entries have been given out.
    given: usize,
    /// Those of the present stream.
    pub time_base: TimeBase,
    packet_frames: u64,
}

impl Mp3 {
    pub fn new(source: Box<dyn MediaSource>, index: Arc<Index>) -> Self {
        Self {
            source: BufReader::with_capacity(BUFFER_SIZE, source),
            index,
            given: 0,
            time_base: TimeBase::default(),
            packet_frames: 0,
        }
    }

    pub fn next(&mut self) -> Item {
        let entry = self.index.entries.get(self.given);
        self.given += 1;
        match entry {
            None => Item::End(None),
            Some(Entry::Stream(beginning)) => {
                let (stream, header) = &**beginning;
                self.time_base = TimeBase::try_from_recip(header.rate).unwrap_or_default();
                self.packet_frames = header.frames();
                Item::Stream(Box::new(stream.clone()))
            }
            Some(Entry::Packet(bytes)) => match self.read_packet(bytes.clone()) {
                Ok(packet) => Item::Packet(packet),
                Err(error) => Item::End(Some(error.to_string())),
            },
            Some(Entry::Gap(packets)) => {
                let rate = f64::from(self.time_base.denom.get());
                Item::Gap(Seconds((packets * self.packet_frames) as f64 / rate))
            }
        }
    }

    /// Goes to the packet that holds `timestamp`. Timestamps are right only in a
    /// [plain](Index::is_plain) file.
    pub fn seek(&mut self, timestamp: u64) {
        self.given = (timestamp / self.packet_frames).max(1) as usize;
    }

    fn read_packet(&mut self, bytes: Range<u32>) -> io::Result<Packet> {
        let mut data = vec![0; bytes.len()];
        let position = self.source.stream_position()? as i64;
        self.source
            .seek_relative(i64::from(bytes.start) - position)?;
        self.source.read_exact(&mut data)?;
        let timestamp = (self.given as u64 - 1) * self.packet_frames;
        let length = Duration::from(self.packet_frames);
        Ok(Packet::new(
            0,
            Timestamp::new(timestamp as i64),
            length,
            data,
        ))
    }
}

/// The header of a packet of layer III.
#[derive(Clone, Copy)]
struct Header {
    rate: u32,
    is_mono: bool,
    /// Of the whole packet, in bytes.
    size: usize,
}

impl Header {
    fn at(bytes: &[u8], start: usize) -> Option<Self> {
        const KBPS_OF_MPEG_1: [u32; 14] = [
            32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320,
        ];
        const KBPS_OF_MPEG_2: [u32; 14] =
            [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
        const RATES_OF_MPEG_1: [u32; 3] = [44_100, 48_000, 32_000];

        let word = u32::from_be_bytes(*bytes.get(start..)?.first_chunk()?);
        let field = |lowest_bit: u32, bits: u32| (word >> lowest_bit & ((1 << bits) - 1)) as usize;
        let is_layer_3 = field(21, 11) == 0x7ff && field(17, 2) == 1;
        let (bit_rates, rate_divisor) = match field(19, 2) {
            3 if is_layer_3 => (KBPS_OF_MPEG_1, 1),
            2 if is_layer_3 => (KBPS_OF_MPEG_2, 2),
            0 if is_layer_3 => (KBPS_OF_MPEG_2, 4),
            _ => return None,
        };
        let kbps = *bit_rates.get(field(12, 4).checked_sub(1)?)?;
        let mut header = Self {
            rate: RATES_OF_MPEG_1.get(field(10, 2))? / rate_divisor,
            is_mono: field(6, 2) == 3,
            size: 0,
        };
        let padding = field(9, 1);
        header.size = (header.frames() as u32 * kbps * 125 / header.rate) as usize + padding;
        Some(header)
    }

    fn is_mpeg_1(self) -> bool {
        self.rate >= 32_000
    }

    fn frames(self) -> u64 {
        if self.is_mpeg_1() { 1152 } else { 576 }
    }

    /// Whether one decoder can take both packets.
    fn is_like(self, other: Self) -> bool {
        self.rate == other.rate && self.is_mono == other.is_mono
    }

    fn is_of_info_packet(self, packet: &[u8]) -> bool {
        let side_info = match (self.is_mpeg_1(), self.is_mono) {
            (true, false) => 32,
            (false, true) => 9,
            _ => 17,
        };
        let word_at = |start: usize| packet.get(start..start + 4).unwrap_or_default();
        matches!(word_at(4 + side_info), b"Xing" | b"Info") || word_at(36) == b"VBRI"
    }
}

/// What an info packet says.
#[derive(Clone, Copy, Default)]
struct Info {
    packets: Option<u64>,
    delay: u64,
    padding: u64,
    /// Whether it is labelled "Info", as in a file with a constant bit rate, and not "Xing".
    is_constant_rate: bool,
}

impl Info {
    fn of(packet: &[u8], header: Header) -> Option<Self> {
        let source = Box::new(Cursor::new(packet.to_vec()));
        let stream = MediaSourceStream::new(source, Default::default());
        let reader = MpaReader::try_new(stream, Default::default()).ok()?;
        let (track, _) = audio_track(&reader)?;
        let delay = u64::from(track.delay.unwrap_or(0));
        let padding = u64::from(track.padding.unwrap_or(0));
        let frames = track.num_frames.filter(|&frames| frames > 0);
        Some(Self {
            packets: frames.map(|frames| (frames + delay + padding) / header.frames()),
            delay,
            padding,
            is_constant_rate: packet.windows(4).take(40).any(|word| word == b"Info"),
        })
    }
}

/// The packets of one stream.
struct Run {
    header: Header,
    info: Option<Info>,
    packets: Vec<Range<usize>>,
    /// Each place where bytes lie between two packets.
    holes: Vec<Hole>,
    /// Whether its last packet is followed by bytes that are none, such as half of one.
    ends_in_junk: bool,
}

struct Hole {
    /// The index of the packet after it.
    before: usize,
    bytes: usize,
}

fn find_runs(bytes: &[u8]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut start = 0;
    let mut junk = 0;
    while start < bytes.len() {
        if let Some(size) = size_of_tag(&bytes[start..]) {
            start = start.saturating_add(size);
            continue;
        }
        let expected = runs.last().filter(|_| junk == 0).map(|run| run.header);
        let Some(header) = packet_at(bytes, start, expected) else {
            start += 1;
            junk += 1;
            if let Some(run) = runs.last_mut() {
                run.ends_in_junk = true;
            }
            continue;
        };
        let packet = start..start + header.size;
        let junk = std::mem::take(&mut junk);
        start = packet.end;

        if header.is_of_info_packet(&bytes[packet.clone()]) {
            let info = Info::of(&bytes[packet], header).unwrap_or_default();
            runs.push(Run::new(header, Some(info)));
            continue;
        }
        match runs.last_mut().filter(|run| run.takes(header)) {
            Some(run) => run.add(packet, header, junk),
            None => runs.push_mut(Run::new(header, None)).add(packet, header, 0),
        }
    }
    runs.retain(|run| !run.packets.is_empty());
    runs
}

/// The header of the packet at `start`, if a whole one is there.
///
/// Four bytes can look like a header by chance. So unless it is like the `expected` one, another like
/// it must follow.
fn packet_at(bytes: &[u8], start: usize, expected: Option<Header>) -> Option<Header> {
    let header = Header::at(bytes, start)?;
    let end = start + header.size;
    let is_expected = expected.is_some_and(|expected| expected.is_like(header));
    let is_followed = Header::at(bytes, end).is_some_and(|next| next.rate == header.rate);
    let is_last = end == bytes.len() && expected.is_none();
    (end <= bytes.len() && (is_expected || is_followed || is_last)).then_some(header)
}

/// The size of the ID3 tag that `bytes` begin with, if they do.
fn size_of_tag(bytes: &[u8]) -> Option<usize> {
    match bytes {
        // The size has seven bits in each byte, and leaves out these ten bytes.
        [b'I', b'D', b'3', 2..=4, 0, _, size @ ..] => {
            let digits = size.first_chunk::<4>().filter(|digits| digits.is_ascii())?;
            Some(
                10 + digits
                    .iter()
                    .fold(0, |size, &digit| size << 7 | usize::from(digit)),
            )
        }
        [b'T', b'A', b'G', ..] => Some(128),
        _ => None,
    }
}

impl Run {
    fn new(header: Header, info: Option<Info>) -> Self {
        Self {
            header,
            info,
            packets: Vec::new(),
            holes: Vec::new(),
            ends_in_junk: false,
        }
    }

    fn stated_packets(&self) -> Option<u64> {
        self.info?.packets
    }

    /// Whether a packet can belong to it. One that its info packet has not counted cannot.
    fn takes(&self, header: Header) -> bool {
        let is_full = self.stated_packets() == Some(self.packets.len() as u64);
        self.packets.is_empty() || (self.header.is_like(header) && !is_full)
    }

    fn add(&mut self, packet: Range<usize>, header: Header, junk: usize) {
        if junk > 0 {
            let before = self.packets.len();
            self.holes.push(Hole {
                before,
                bytes: junk,
            });
        }
        self.header = header;
        self.ends_in_junk = false;
        self.packets.push(packet);
    }

    /// How many packets each hole stands for.
    fn lost_packets(&self) -> Vec<u64> {
        let total_size: usize = self.packets.iter().map(Range::len).sum();
        let mean_size = total_size as f64 / self.packets.len() as f64;
        let sizes: Vec<f64> = self.holes.iter().map(|hole| hole.bytes as f64).collect();
        let mut packets_per_byte = 1.0 / mean_size;

        // The info packet tells how many are missing in all, which is exact at any bit rate. If that
        // is far more than the holes can explain, and the file ends raggedly, it was cut short too.
        let all_bytes: f64 = sizes.iter().sum();
        let found = self.packets.len() as u64;
        let missing = self
            .stated_packets()
            .map(|stated| stated.saturating_sub(found) as f64);
        let plausible = 2.0 * all_bytes * packets_per_byte + sizes.len() as f64;
        if let Some(missing) = missing.filter(|&all| all <= plausible || !self.ends_in_junk) {
            packets_per_byte = missing / all_bytes;
        }

        // Rounding the running sum keeps the errors from adding up.
        let mut sum = 0.0;
        let mut lost = Vec::new();
        for size in sizes {
            let before = f64::round(sum);
            sum += size * packets_per_byte;
            lost.push((sum.round() - before) as u64);
        }
        lost
    }

    /// Adds its entries, and returns its length.
    fn add_to(self, entries: &mut Vec<Entry>) -> Seconds {
        let lost = self.lost_packets();
        let packets = self.packets.len() as u64 + lost.iter().sum::<u64>();
        let stream = self.stream(packets);
        let length = self.seconds(stream.length.unwrap_or(0));
        entries.push(Entry::Stream(Box::new((stream, self.header))));

        let mut holes = self.holes.iter().zip(lost).peekable();
        for (index, packet) in self.packets.into_iter().enumerate() {
            if let Some((_, lost @ 1..)) = holes.next_if(|(hole, _)| hole.before == index) {
                // The damage may have begun inside the packet before, which would be a burst of noise.
                let suspect = entries.pop_if(|entry| matches!(entry, Entry::Packet(_)));
                entries.push(Entry::Gap(lost + u64::from(suspect.is_some())));
            }
            entries.push(Entry::Packet(packet.start as u32..packet.end as u32));
        }
        length
    }

    /// The stream, which has so many `packets` with those that are lost.
    fn stream(&self, packets: u64) -> Stream {
        let channels = if self.header.is_mono { 1 } else { 2 };
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(CODEC_ID_MP3)
            .with_sample_rate(self.header.rate)
            .with_channels(Channels::Discrete(channels));

        let info = self.info.unwrap_or_default();
        let heard = |packets: u64| (packets * self.header.frames()).saturating_sub(info.delay);
        let stated = info
            .packets
            .map(|packets| heard(packets).saturating_sub(info.padding));
        Stream {
            delay: info.delay,
            length: Some(heard(packets).min(stated.unwrap_or(u64::MAX))),
            hidden_delay: (info.delay == 0).then_some(USUAL_DELAY),
            stepmania_delay: info.delay + u64::from(info.is_constant_rate) * self.header.frames(),
            bad_start: if self.info.is_some() { 0 } else { BAD_START },
            stated_length: stated.map(|frames| self.seconds(frames)),
            ..Stream::new(parameters)
        }
    }

    fn seconds(&self, frames: u64) -> Seconds {
        Seconds(frames as f64 / f64::from(self.header.rate))
    }
}
