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
/// No more of a file is looked through. That is more than the longest sound at the highest bit rate.
const MAX_BYTES: u64 = 256 << 20;

/// A run of missing pages. Its times are granule positions, which count frames.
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
    size: usize,
}

/// What is known of one stream so far.
struct Progress {
    sequence: u32,
    granule: i64,
    has_lost_pages: bool,
}

pub(super) fn find_losses(source: impl Read) -> Vec<Loss> {
    let mut bytes = Vec::new();
    // If this fails, so will decoding, which reports it.
    let _ = source.take(MAX_BYTES).read_to_end(&mut bytes);

    let mut streams = BTreeMap::new();
    let mut losses = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let Some(page) = Page::read(&bytes[start..]) else {
            start += 1;
            continue;
        };
        start += page.size;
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
    losses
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
            size: page.len(),
        })
    }
}
