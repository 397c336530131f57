//! Mending the sizes in a WAV file's header, and finding its loop.
//!
//! A WAV file is *chunks* in a row, each with a name of four letters and a size. A recorder that
//! crashes leaves those sizes at 0, some tools get them a little wrong, and RF64 has them elsewhere.

use super::mp4::read_at;
use super::patched::Patched;
use std::io::{self, Seek, SeekFrom};
use std::ops::Range;
use symphonia::core::io::MediaSource;

/// The size that stands for "up to the end of the file".
const UNKNOWN: u32 = u32::MAX;
/// Where the first chunk begins, and how long a chunk's name and size are.
const FIRST_CHUNK: u64 = 12;
const CHUNK_HEADER: u64 = 8;
const MAX_CHUNKS: usize = 1000;
/// Up to this many bytes after the audio may be anything, such as an ID3 tag of version 1.
const MAX_TRAILER: u64 = 1024;

pub(super) struct Wave {
    pub source: Box<dyn MediaSource>,
    pub loop_points: Option<Range<u64>>,
    /// From an ACID chunk, which loop libraries and DAWs write.
    pub bpm: Option<f64>,
}

pub(super) fn mend(mut file: Box<dyn MediaSource>) -> io::Result<Wave> {
    let end = file.seek(SeekFrom::End(0))?;
    // The size of the whole is of no use.
    let mut patches = vec![(0, *b"RIFF"), (4, UNKNOWN.to_le_bytes())];
    let mut rf64_size = None;
    let mut loop_points = None;
    let mut bpm = None;

    let mut start = FIRST_CHUNK;
    for _ in 0..MAX_CHUNKS {
        let Some((name, mut size)) = chunk_at(&mut file, start) else {
            break;
        };
        let content = start + CHUNK_HEADER;
        match &name {
            b"ds64" => rf64_size = number_at(&mut file, content + 8),
            b"smpl" => loop_points = first_loop(&mut file, content),
            b"acid" => bpm = read_at(&mut file, content + 20).map(f32::from_le_bytes),
            b"data" => {
                size = rf64_size.filter(|_| size == UNKNOWN).unwrap_or(size);
                if is_followed_by_audio(&mut file, content, size, end) {
                    size = UNKNOWN;
                }
                patches.push((start + 4, size.to_le_bytes()));
            }
            _ => {}
        }
        start = content + u64::from(size).next_multiple_of(2);
    }
    Ok(Wave {
        source: Box::new(Patched::new(file, patches)),
        loop_points,
        bpm: bpm.map(f64::from),
    })
}

/// The name and the size of the chunk at `start`, if the bytes there look like one.
fn chunk_at(file: &mut Box<dyn MediaSource>, start: u64) -> Option<([u8; 4], u32)> {
    let is_name = |name: &[u8; 4]| name.iter().all(|byte| matches!(byte, b' '..=b'~'));
    let name = read_at(file, start).filter(is_name)?;
    Some((name, number_at(file, start + 4)?))
}

/// Whether the audio that begins at `content` goes on past its stated `size`.
fn is_followed_by_audio(
    file: &mut Box<dyn MediaSource>,
    content: u64,
    size: u32,
    end: u64,
) -> bool {
    let stated_end = content + u64::from(size);
    if size > 0 && stated_end + MAX_TRAILER >= end {
        return false;
    }
    let is_tag = read_at(file, stated_end) == Some(*b"ID3");
    // Some tools leave out the byte that makes an odd size even.
    let is_chunk = [stated_end, stated_end.next_multiple_of(2)]
        .into_iter()
        .any(|start| {
            let chunk = chunk_at(file, start);
            chunk.is_some_and(|(_, size)| start + u64::from(size) <= end)
        });
    !is_tag && !is_chunk
}

/// The frames of the first loop of a sampler's chunk.
fn first_loop(file: &mut Box<dyn MediaSource>, content: u64) -> Option<Range<u64>> {
    number_at(file, content + 28).filter(|&loops| loops > 0)?;
    let first = u64::from(number_at(file, content + 44)?);
    let last = u64::from(number_at(file, content + 48)?);
    (first < last).then_some(first..last + 1)
}

fn number_at(file: &mut Box<dyn MediaSource>, start: u64) -> Option<u32> {
    read_at(file, start).map(u32::from_le_bytes)
}
