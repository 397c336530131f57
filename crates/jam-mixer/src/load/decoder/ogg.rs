//! Finding the pages of an Ogg file that are lost or damaged.
//!
//! symphonia leaves those out, and gives the next page the timestamps that they had. So that page
//! would be heard too early.

use std::collections::BTreeMap;
use std::io::Read;
use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

/// The bytes of a page's header, up to its table of segments.
const HEADER_SIZE: usize = 27;
/// The most bytes that a page can have.
const MAX_PAGE_SIZE: usize = 65_307;
/// How much of the file is in memory at a time.
const WINDOW_SIZE: u64 = 1 << 19;

/// What looking through a file has found.
#[derive(Clone, Default)]
pub(super) struct Survey {
    pub losses: Vec<Loss>,
    streams: usize,
}

impl Survey {
    /// Whether the file is one stream, with nothing missing.
    pub fn is_plain(&self) -> bool {
        self.streams == 1 && self.losses.is_empty()
    }
}

/// A run of missing pages. Its times are granule positions, which count frames.
#[derive(Clone, Copy)]
pub(super) struct Loss {
    /// The stream's number.
    pub serial: u32,
    /// When the last good page before it ends.
    pub after: i64,
    /// When the first good page after it ends, and how many whole packets that has.
    pub until: i64,
    pub packets: usize,
}

struct Page {
    serial: u32,
    sequence: u32,
    /// When its last packet ends. It is -1 if none ends on it.
    granule: i64,
    /// How many packets both begin and end on it.
    packets: usize,
    begins_stream: bool,
    size: usize,
}

/// What is known of one stream so far.
struct Progress {
    sequence: u32,
    granule: i64,
    has_lost_pages: bool,
}

pub(super) fn survey(source: impl Read) -> Survey {
    let mut streams = BTreeMap::new();
    let mut losses = Vec::new();
    let mut stream_count = 0;
    for page in pages(source) {
        // A file that is joined to itself has the same number twice.
        stream_count += usize::from(page.begins_stream);
        let stream = streams.entry(page.serial).or_insert(Progress {
            sequence: page.sequence,
            granule: 0,
            has_lost_pages: false,
        });
        stream.has_lost_pages |= page.sequence > stream.sequence.saturating_add(1);
        stream.sequence = page.sequence;
        if page.granule < 0 {
            continue;
        }
        if std::mem::take(&mut stream.has_lost_pages) {
            losses.push(Loss {
                serial: page.serial,
                after: stream.granule,
                until: page.granule,
                packets: page.packets,
            });
        }
        stream.granule = page.granule;
    }
    Survey {
        losses,
        streams: stream_count,
    }
}

/// The pages of a file that are whole.
fn pages(mut source: impl Read) -> impl Iterator<Item = Page> {
    let mut window = Vec::new();
    let mut start = 0;
    let mut has_more = true;
    std::iter::from_fn(move || {
        loop {
            if has_more && window.len() - start < MAX_PAGE_SIZE {
                window.drain(..std::mem::take(&mut start));
                let read = source.by_ref().take(WINDOW_SIZE).read_to_end(&mut window);
                // If this fails, so will decoding, which reports it.
                has_more = read.is_ok_and(|length| length > 0);
            }
            let rest = window.get(start..).filter(|rest| !rest.is_empty())?;
            let page = Page::read(rest);
            start += page.as_ref().map_or(1, |page| page.size);
            if page.is_some() {
                return page;
            }
        }
    })
}

impl Page {
    /// The page that `bytes` begin with, if it is whole and its checksum is right.
    fn read(bytes: &[u8]) -> Option<Self> {
        let header = bytes
            .first_chunk::<HEADER_SIZE>()
            .filter(|at| at.starts_with(b"OggS"))?;
        let word_at = |start: usize| u32::from_le_bytes([0, 1, 2, 3].map(|at| header[start + at]));
        let segments = bytes.get(HEADER_SIZE..HEADER_SIZE + usize::from(header[26]))?;
        let body_size: usize = segments.iter().map(|&size| usize::from(size)).sum();
        let page = bytes.get(..HEADER_SIZE + segments.len() + body_size)?;

        // The checksum is that of the page with zeros in its own place.
        let mut checksum = Crc32::new(0);
        for part in [&page[..22], &[0; 4], &page[26..]] {
            checksum.process_buf_bytes(part);
        }
        // A segment of less than 255 bytes ends a packet.
        let packet_ends = segments.iter().filter(|&&size| size < 255).count();
        let continues_a_packet = header[5] & 1 != 0;
        (checksum.crc() == word_at(22)).then(|| Self {
            serial: word_at(14),
            sequence: word_at(18),
            granule: i64::from(word_at(10)) << 32 | i64::from(word_at(6)),
            packets: packet_ends.saturating_sub(usize::from(continues_a_packet)),
            begins_stream: header[5] & 2 != 0,
            size: page.len(),
        })
    }
}
