//! Starting to decode in the middle of a file, and getting the very samples that decoding it from
//! its start would give.
//!
//! Two things are needed for that.
//!
//! 1. **The exact position of a packet.** A sound file's timestamps tell that. Any other file, such
//!    as a damaged or a joined one, is decoded once, and gets a [`Mark`] every second.
//! 2. **The codec's state.** Decoding starts a *pre-roll* early, by when the codec has forgotten how
//!    it began. AAC and Opus never quite forget, so they get [`Restarts`].

use super::codec::Codec;
use super::container::Item;
use super::{Decoded, Decoder, LoadError};
use jam_clock::Seconds;
use std::collections::VecDeque;
use symphonia::core::packet::Packet;

/// An MP3 packet can have its bits in as many as ten before it. In frames, as are all these.
const MP3_PRE_ROLL: u64 = 14_000;
/// A codec with [`Restarts`] starts afresh this often, and is warmed up on this much.
const RESTART_PERIOD: u64 = 32_768;
const WARM_UP: u64 = 9600;
/// The longest packet of such a codec.
const LONGEST_PACKET: u64 = 5760;
const RESTART_PRE_ROLL: u64 = RESTART_PERIOD + WARM_UP + 2 * LONGEST_PACKET;
/// A seek by timestamp aims this far before its goal, since its first packet is lost. If that is too
/// little, it tries the next.
const SEEK_MARGINS: [u64; 2] = [4096, 140_000];
/// By this frame, a file's timestamps have settled.
const SETTLED: u64 = 8192;
/// Keeps a container from seeing gaps, while the position is not known.
const UNKNOWN_TIME: Seconds = Seconds(f64::INFINITY);

/// How to find a place in a file.
pub(in crate::load) enum SeekIndex {
    /// A packet's timestamp is its position plus `origin`.
    Timestamps { origin: i64 },
    /// In order.
    Marks(Vec<Mark>),
}

impl SeekIndex {
    /// The last frame that it can find without decoding up to it.
    pub fn last_marked_frame(&self) -> u64 {
        match self {
            Self::Timestamps { .. } => u64::MAX,
            Self::Marks(marks) => marks.last().map_or(0, |mark| mark.frames_given),
        }
    }
}

/// Where a decoder was, between two packets.
#[derive(Clone, Copy)]
pub(in crate::load) struct Mark {
    frames_given: u64,
    packets_read: u64,
    position: u64,
    earlier_frames: u64,
    earlier_streams: Seconds,
}

/// Makes a codec's output depend only on the last second or so, by replacing it at fixed positions
/// with a new one that has heard only the last few packets. No ear can tell the two apart.
#[derive(Default)]
pub(super) struct Restarts {
    /// The latest packets, each with the position at which it began.
    recent: VecDeque<(u64, Packet)>,
}

impl Restarts {
    /// Call it before `codec` decodes `packet`, which begins at `position`.
    pub fn prepare(&mut self, codec: &mut Codec, position: u64, packet: &Packet) {
        let period = position / RESTART_PERIOD;
        let previous = self.recent.back().map(|(start, _)| start / RESTART_PERIOD);
        self.recent
            .retain(|(start, _)| (*start..=start + WARM_UP).contains(&position));
        if previous.is_some_and(|previous| previous < period) {
            codec.renew();
            let mut unheard = Vec::new();
            for (_, earlier) in &self.recent {
                // A damaged packet has been dealt with already.
                let _ = codec.decode(earlier, &mut unheard);
            }
        }
        self.recent.push_back((position, packet.clone()));
    }
}

impl Decoder {
    /// Makes its output one that [`seek`](Self::seek) can repeat. Call it before it decodes.
    pub fn make_repeatable(&mut self) {
        self.restarts = self.codec.has_long_memory().then(Restarts::default);
    }

    /// How many frames it has given since the start of the file.
    pub fn frames_given(&self) -> u64 {
        self.earlier_frames + self.heard_of(self.position)
    }

    /// Where it is now.
    pub fn mark(&self) -> Mark {
        Mark {
            frames_given: self.frames_given(),
            packets_read: self.packets_read,
            position: self.position,
            earlier_frames: self.earlier_frames,
            earlier_streams: self.earlier_streams,
        }
    }

    /// An index by timestamps, if the file's can be trusted. It decodes a little from the start.
    pub fn index_by_timestamps(&mut self) -> Option<SeekIndex> {
        if !self.container.has_exact_timestamps(self.rate()) {
            return None;
        }
        let mut unheard = Vec::new();
        while self.position < SETTLED {
            if self.decode(&mut unheard).ok()? != Decoded::More {
                return None;
            }
        }
        let timestamp = self.peek_timestamp()?;
        let origin = timestamp.checked_sub_unsigned(self.position)?;
        Some(SeekIndex::Timestamps { origin })
    }

    /// Moves to a place at or before `frame`, from which all from `frame` on comes out right.
    pub fn seek(&mut self, frame: u64, index: &SeekIndex) -> Result<(), LoadError> {
        match index {
            SeekIndex::Timestamps { origin } => {
                if !self.try_timestamps(frame, *origin) {
                    self.rewind()?;
                }
            }
            SeekIndex::Marks(marks) => {
                // Each of its streams may have another codec.
                let goal = frame.saturating_sub(RESTART_PRE_ROLL);
                let passed = marks.partition_point(|mark| mark.frames_given <= goal);
                let mark = marks[..passed].last();
                if mark.is_none_or(|mark| mark.packets_read <= self.packets_read) {
                    self.rewind()?;
                }
                if let Some(mark) = mark {
                    self.skip_to(mark)?;
                }
            }
        }
        Ok(())
    }

    /// Seeks to a pre-roll before `frame`. Returns false if it has got somewhere else.
    pub fn try_timestamps(&mut self, frame: u64, origin: i64) -> bool {
        let goal = (frame + self.stream.delay).saturating_sub(self.pre_roll());
        SEEK_MARGINS.into_iter().any(|margin| {
            let aim = goal.checked_sub(margin).filter(|&aim| aim > SETTLED);
            let landed = aim.and_then(|aim| self.land_near(aim, origin));
            landed.is_some_and(|position| position <= goal)
        })
    }

    /// Seeks to about `position`, and returns the position that it has come to.
    fn land_near(&mut self, position: u64, origin: i64) -> Option<u64> {
        // A container measures gaps from the first timestamp that it has seen.
        if self.packets_read == 0 {
            self.peek_timestamp()?;
        }
        self.peeked = None;
        self.container
            .seek(origin.checked_add_unsigned(position)?)?;
        self.codec.reset();
        self.make_repeatable();

        // Most codecs give nothing, or too little, for their first packet.
        let Item::Packet(first) = self.next_item(UNKNOWN_TIME) else {
            return None;
        };
        let _ = self.codec.decode(&first, &mut Vec::new());
        self.position = self
            .peek_timestamp()?
            .checked_sub(origin)?
            .try_into()
            .ok()?;
        Some(self.position)
    }

    /// Reads on to `mark` without decoding. The packet before it only starts the codec off.
    fn skip_to(&mut self, mark: &Mark) -> Result<(), LoadError> {
        let mut last_packet = None;
        while self.packets_read < mark.packets_read {
            match self.next_item(UNKNOWN_TIME) {
                Item::Packet(packet) => last_packet = Some(packet),
                Item::Gap(_) => {}
                Item::Stream(stream) => {
                    self.begin_stream(*stream)?;
                }
                Item::End(_) => break,
            }
        }
        self.codec.reset();
        self.make_repeatable();
        if let Some(packet) = last_packet {
            let _ = self.codec.decode(&packet, &mut Vec::new());
        }
        self.position = mark.position;
        self.earlier_frames = mark.earlier_frames;
        self.earlier_streams = mark.earlier_streams;
        Ok(())
    }

    fn rewind(&mut self) -> Result<(), LoadError> {
        *self = self.opener.open()?;
        self.make_repeatable();
        Ok(())
    }

    fn pre_roll(&self) -> u64 {
        match self.format.codec {
            _ if self.codec.has_long_memory() => RESTART_PRE_ROLL,
            "mp3" | "mp2" | "mp1" => MP3_PRE_ROLL,
            _ => 0,
        }
    }

    /// The timestamp of the next packet, which stays the next.
    fn peek_timestamp(&mut self) -> Option<i64> {
        let item = self
            .peeked
            .get_or_insert_with(|| self.container.next(UNKNOWN_TIME));
        match item {
            Item::Packet(packet) => Some(packet.pts.get()),
            _ => None,
        }
    }
}
