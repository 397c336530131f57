//! The syntax of a standard MIDI file: from its bytes to its tracks' events.
//!
//! The usual crate for this, midly, cannot be used. It implements `PartialOrd<u24>` for `u32` and the
//! like, after which `count >= limit.into()` no longer compiles in any game that depends on us.

use super::check_size;
use crate::error::Fault;

/// What a tick is.
#[derive(Clone, Copy)]
pub(super) enum Ticks {
    PerBeat(f64),
    /// SMPTE timing.
    PerSecond(f64),
}

pub(super) struct Event<'a> {
    /// From the start of the file.
    pub tick: u64,
    pub kind: Kind<'a>,
}

/// Channels count from 0.
#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    NoteOn {
        channel: u8,
        key: u8,
        velocity: u8,
    },
    NoteOff {
        channel: u8,
        key: u8,
    },
    PitchBend,
    /// Any other message to a synthesiser.
    Control,
    Tempo {
        microseconds_per_beat: u32,
    },
    /// The denominator is 2 to the `power`.
    TimeSignature {
        numerator: u8,
        power: u8,
    },
    TrackName(&'a [u8]),
    /// A marker or a cue point.
    Marker(&'a [u8]),
    Lyric(&'a [u8]),
    /// Any other text, or a key signature.
    Text,
    EndOfTrack,
    /// What only a sequencer needs, such as a port's number.
    Bookkeeping,
}

/// What a tick is, and each track's events.
pub(super) fn read(bytes: &[u8]) -> Result<(Ticks, Vec<Vec<Event<'_>>>), Fault> {
    // An `.rmi` has the same inside a RIFF file.
    let start = if bytes.starts_with(b"RIFF") { 20 } else { 0 };
    let mut file = Cursor { bytes, at: start };
    let header = read_header(&mut file)
        .ok_or_else(|| Fault::new("it is not a MIDI file, or its header is damaged."))?;
    if header.format == 2 {
        return Err(Fault::new(
            "it is of type 2, which holds several songs. Export one, as type 0 or 1.",
        ));
    }

    let mut tracks = Vec::new();
    while let Some((name, chunk)) = file.chunk() {
        // Frets on Fire's editor has saved some songs twice over, in one file.
        if name == b"MThd" {
            break;
        }
        if name != b"MTrk" {
            continue;
        }
        check_size(tracks.len(), 0)?;
        let track = read_track(chunk).map_err(|byte| {
            let number = tracks.len() + 1;
            Fault::new(format!(
                "track {number} is damaged or cut off at byte {byte}. Export it again."
            ))
        })?;
        tracks.push(track);
    }
    if tracks.len() < header.tracks {
        return Err(Fault::new(format!(
            "it is cut off after {} of its {} tracks. Export it again.",
            tracks.len(),
            header.tracks
        )));
    }
    Ok((header.ticks, tracks))
}

struct Header {
    format: u32,
    tracks: usize,
    ticks: Ticks,
}

fn read_header(file: &mut Cursor) -> Option<Header> {
    let (_, chunk) = file.chunk().filter(|(name, _)| name == b"MThd")?;
    let mut header = chunk.content;
    let format = header.number(2).filter(|&format| format <= 2)?;
    let tracks = header.number(2)? as usize;
    let [high, low] = [header.byte()?, header.byte()?];
    // In SMPTE timing the first byte is the frame rate, negated, and the second the ticks in a frame.
    let ticks = match high.cast_signed() {
        0.. => Ticks::PerBeat(u16::from_be_bytes([high, low]).into()),
        -29 => Ticks::PerSecond(30.0 / 1.001 * f64::from(low)),
        rate => Ticks::PerSecond(-f64::from(rate) * f64::from(low)),
    };
    let (Ticks::PerBeat(count) | Ticks::PerSecond(count)) = ticks;
    (count > 0.0).then_some(Header {
        format,
        tracks,
        ticks,
    })
}

/// The error is the byte of the file at which the track stops making sense.
fn read_track(chunk: Chunk) -> Result<Vec<Event>, usize> {
    let mut bytes = chunk.content;
    let mut events = Vec::new();
    let mut tick = 0;
    let mut running_status = None;
    while !bytes.is_at_end() {
        let start = bytes.at;
        tick += u64::from(bytes.variable_number().ok_or(start)?);
        let kind = read_event(&mut bytes, &mut running_status).ok_or(start)?;
        events.push(Event { tick, kind });
        if matches!(kind, Kind::EndOfTrack) {
            return Ok(events);
        }
    }
    // A track may lack its end marker, but not if the file stops in the middle of it.
    if chunk.is_cut_off {
        Err(bytes.at)
    } else {
        Ok(events)
    }
}

/// A message may leave out its status byte, if that is the same as the last one's. By the standard a
/// meta event ends this *running status*, but real files go on using it.
fn read_event<'a>(bytes: &mut Cursor<'a>, running_status: &mut Option<u8>) -> Option<Kind<'a>> {
    match bytes.byte()? {
        0xff => {
            let kind = bytes.byte()?;
            read_meta(kind, bytes.counted_bytes()?)
        }
        // System exclusive.
        0xf0 | 0xf7 => bytes.counted_bytes().map(|_| Kind::Control),
        0xf1.. => None,
        status @ 0x80.. => {
            *running_status = Some(status);
            read_message(status, bytes.byte()?, bytes)
        }
        first => read_message((*running_status)?, first, bytes),
    }
}

/// A message to one channel, of whose data the `first` byte has been read.
fn read_message<'a>(status: u8, first: u8, bytes: &mut Cursor) -> Option<Kind<'a>> {
    const NOTE_OFF: u8 = 0x80;
    const NOTE_ON: u8 = 0x90;
    const PROGRAM: u8 = 0xc0;
    const PRESSURE: u8 = 0xd0;
    const PITCH_BEND: u8 = 0xe0;
    let channel = status & 0x0f;
    let message = status & 0xf0;
    if message == PROGRAM || message == PRESSURE {
        return Some(Kind::Control);
    }
    // Some programs write a velocity or a volume above 127, which players take as 127.
    let second = bytes.byte()?.min(127);
    let key = (first <= 127).then_some(first);
    Some(match message {
        NOTE_ON if second > 0 => Kind::NoteOn {
            channel,
            key: key?,
            velocity: second,
        },
        NOTE_ON | NOTE_OFF => Kind::NoteOff { channel, key: key? },
        PITCH_BEND => Kind::PitchBend,
        _ => Kind::Control,
    })
}

fn read_meta(kind: u8, data: &[u8]) -> Option<Kind<'_>> {
    Some(match kind {
        0x03 => Kind::TrackName(data),
        0x05 => Kind::Lyric(data),
        0x06 | 0x07 => Kind::Marker(data),
        0x01 | 0x02 | 0x59 => Kind::Text,
        0x2f => Kind::EndOfTrack,
        0x51 => Kind::Tempo {
            microseconds_per_beat: Cursor { bytes: data, at: 0 }.number(3)?,
        },
        0x58 => Kind::TimeSignature {
            numerator: *data.first()?,
            power: *data.get(1)?,
        },
        _ => Kind::Bookkeeping,
    })
}

struct Chunk<'a> {
    content: Cursor<'a>,
    /// Whether the file ends before the chunk's stated end.
    is_cut_off: bool,
}

/// A place in a file. Each method reads on from there, and gives `None` at the end.
struct Cursor<'a> {
    /// From the start of the file.
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn is_at_end(&self) -> bool {
        self.at >= self.bytes.len()
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.at..)?.get(..count)?;
        self.at += count;
        Some(taken)
    }

    fn byte(&mut self) -> Option<u8> {
        Some(self.take(1)?[0])
    }

    /// A big-endian number of up to four bytes.
    fn number(&mut self, size: usize) -> Option<u32> {
        Some(
            self.take(size)?
                .iter()
                .fold(0, |number, &byte| number << 8 | u32::from(byte)),
        )
    }

    /// Up to four bytes of seven bits each. The top bit says that another follows.
    fn variable_number(&mut self) -> Option<u32> {
        let mut number = 0;
        for _ in 0..4 {
            let byte = self.byte()?;
            number = number << 7 | u32::from(byte & 0x7f);
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    /// Bytes that have their number in front of them.
    fn counted_bytes(&mut self) -> Option<&'a [u8]> {
        let count = self.variable_number()?;
        self.take(count as usize)
    }

    /// A chunk, and its name of four letters.
    fn chunk(&mut self) -> Option<(&'a [u8], Chunk<'a>)> {
        let name = self.take(4)?;
        let size = self.number(4)? as usize;
        let stated_end = self.at.saturating_add(size);
        let end = stated_end.min(self.bytes.len());
        let content = Cursor {
            bytes: &self.bytes[..end],
            at: self.at,
        };
        self.at = end;
        Some((
            name,
            Chunk {
                content,
                is_cut_off: end < stated_end,
            },
        ))
    }
}
