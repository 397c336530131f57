//! Reading an MP4's edit list, which says how much of its audio is the encoder's delay. symphonia
//! passes over it.
//!
//! An MP4 is a tree of *boxes*. Each begins with its size and a name of four letters.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

/// The most boxes that are looked at within one other.
const MAX_BOXES: usize = 1000;

/// The timestamp from which the first audio track is meant to be played.
pub(super) fn first_edit(file: &mut (impl Read + Seek)) -> Option<u64> {
    let whole = 0..file.seek(SeekFrom::End(0)).ok()?;
    let movie = find(file, whole, &[b"moov"])?;
    let track = boxes_named(file, movie, b"trak")
        .into_iter()
        .find(|track| {
            let handler = find(file, track.clone(), &[b"mdia", b"hdlr"]);
            handler.and_then(|handler| read_at(file, handler.start + 8)) == Some(*b"soun")
        })?;
    let list = find(file, track, &[b"edts", b"elst"])?;

    // After a version, flags and a count, each edit has a length, a start and a speed. The first two
    // have 64 bits in version 1. A start of -1 is a pause.
    let [version] = read_at(file, list.start)?;
    let width = if version == 1 { 8 } else { 4 };
    let edits = (list.start + 8..list.end).step_by(2 * width as usize + 4);
    edits.take(MAX_BOXES).find_map(|edit| {
        let start = match version {
            1 => i64::from_be_bytes(read_at(file, edit + width)?),
            _ => i32::from_be_bytes(read_at(file, edit + width)?).into(),
        };
        start.try_into().ok()
    })
}

/// The content of the first box at `path`, below the bytes `within`.
fn find(
    file: &mut (impl Read + Seek),
    within: Range<u64>,
    path: &[&[u8; 4]],
) -> Option<Range<u64>> {
    path.iter().try_fold(within, |parent, name| {
        boxes_named(file, parent, name).into_iter().next()
    })
}

/// The contents of the boxes called `name` in the bytes `within`.
fn boxes_named(
    file: &mut (impl Read + Seek),
    within: Range<u64>,
    name: &[u8; 4],
) -> Vec<Range<u64>> {
    let mut found = Vec::new();
    let mut start = within.start;
    for _ in 0..MAX_BOXES {
        let Some(content) = content_at(file, start..within.end) else {
            break;
        };
        if read_at(file, start + 4).as_ref() == Some(name) {
            found.push(content.clone());
        }
        start = content.end;
    }
    found
}

/// The content of the box that begins the bytes `room`, if it fits in them.
fn content_at(file: &mut (impl Read + Seek), room: Range<u64>) -> Option<Range<u64>> {
    let start = room.start;
    let content = match u32::from_be_bytes(read_at(file, start)?) {
        0 => start + 8..room.end,
        1 => start + 16..start.checked_add(u64::from_be_bytes(read_at(file, start + 8)?))?,
        size => start + 8..start + u64::from(size),
    };
    (content.start <= content.end && content.end <= room.end).then_some(content)
}

pub(super) fn read_at<const N: usize>(
    file: &mut (impl Read + Seek),
    start: u64,
) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(start)).ok()?;
    file.read_exact(&mut bytes).ok()?;
    Some(bytes)
}
