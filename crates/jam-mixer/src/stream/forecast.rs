//! Which pages the renderer will read, or may.
//!
//! A tempo map knows its song's whole future, so loops and planned branches need no guessing. Only a
//! request that is yet to be made does. For that, the start of each section is kept ready.

use super::PageKey;
use crate::command::to_frames;
use crate::render::{PIN_DISTANCE, for_each_clip};
use crate::score::{Part, Score};
use crate::song::SongData;
use jam_clock::{Frames, Seconds, TempoMap};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// How far ahead pages are decoded, in game time. A web page can stall for two seconds.
const AHEAD: Seconds = Seconds(3.2);
/// The renderer looks this many song frames to each side of what it plays: for pins, and with the
/// phase vocoder's windows.
const AROUND: i64 = PIN_DISTANCE + 8192;
/// What is due within this many song frames comes before what lies behind.
const SOON: i64 = 32_768;
/// The frames before and after a clip in which a pin may be looked for.
const CLIP_MARGIN: i64 = 512;
/// How much of a song's or a section's start is kept ready. The rest is decoded while that plays.
const HEAD: Seconds = Seconds(0.3);
/// The most bytes that are spent on the starts of sections.
const HEADS_BUDGET: usize = 16 << 20;

/// A page, and the song to decode it from.
pub(super) struct Wish {
    pub song: Arc<SongData>,
    pub key: PageKey,
}

/// The pages that should be ready at game frame `now`, the most urgent first.
pub(super) fn wishes(score: &Score, now: i64) -> Vec<Wish> {
    // Each with how many song frames away it is.
    let mut timed = Vec::new();
    let mut heads = Vec::new();
    for part in score.parts.iter().rev() {
        let Some(streamed) = &part.song.streamed else {
            continue;
        };
        let wish = |key| Wish {
            song: part.song.clone(),
            key,
        };
        for (distance, key) in pages_around(part, streamed.number, now) {
            timed.push((distance, wish(key)));
        }
        if part.frames.contains(&now) {
            heads.extend(section_heads(&part.song, streamed.number).map(wish));
        }
    }
    timed.sort_by_key(|(distance, _)| *distance);

    let mut spent = 0;
    let affordable_heads = heads.into_iter().take_while(|head| {
        spent += head.key.size_in(&head.song);
        spent <= HEADS_BUDGET
    });
    let mut seen = BTreeSet::new();
    let all = timed.into_iter().map(|(_, wish)| wish);
    all.chain(affordable_heads)
        .filter(|wish| seen.insert(wish.key))
        .collect()
}

/// The pages with which a song starts.
pub(super) fn opening(song: &SongData, number: u64) -> Vec<PageKey> {
    let map = &song.plan.map;
    let start = to_frames(map.song_time_at(map.start()));
    let pages = pages_in(song, number, map, start..start + to_frames(HEAD));
    pages.into_iter().map(|(_, key)| key).collect()
}

/// The pages that `part` reads around game frame `now`, each with its urgency. Lower is sooner.
fn pages_around(part: &Part, number: u64, now: i64) -> Vec<(i64, PageKey)> {
    let first = now.max(part.frames.start);
    let last = (now + to_frames(AHEAD)).min(part.frames.end);
    // A pause steps back a little, even into a song that has just ended.
    if first > last + AROUND || part.frames.start > last || part.frames.is_empty() {
        return Vec::new();
    }
    let song_frame = |frame: i64| to_frames(part.map.song_time_at(Frames(frame).to_seconds()));
    let playhead = song_frame(first.min(last));
    let window = playhead - AROUND..song_frame(last).max(playhead + 2 * AROUND);

    let mut pages = pages_in(&part.song, number, &part.map, window);
    for (start, key) in &mut pages {
        let length = key.frames().end - key.frames().start;
        let ahead = *start - playhead;
        // Those behind stay in their order, which spares the decoder a seek for each.
        let is_behind = ahead + length <= 0;
        *start = first - now + if is_behind { SOON } else { ahead };
    }
    pages
}

/// The pages that are read within the song frames `window`, each with the song frame of its start.
fn pages_in(
    song: &SongData,
    number: u64,
    map: &TempoMap,
    window: Range<i64>,
) -> Vec<(i64, PageKey)> {
    let mut pages = Vec::new();
    for_each_clip(song, map, &window, |clip| {
        let start = (clip.frames.start - CLIP_MARGIN).max(window.start);
        let end = (clip.frames.end + CLIP_MARGIN).min(window.end);
        for key in PageKey::covering(number, clip.section, start - clip.shift..end - clip.shift) {
            let page_start = key.frames().start + clip.shift;
            pages.push((page_start.max(clip.frames.start), key));
        }
    });
    pages
}

/// The first pages of each section, with its pickup.
fn section_heads(song: &SongData, number: u64) -> impl Iterator<Item = PageKey> {
    let sections = song.plan.map.form().sections.iter().enumerate();
    sections.flat_map(move |(index, section)| {
        let start = to_frames(section.offset - section.pickup_duration()) - CLIP_MARGIN;
        PageKey::covering(number, index, start..to_frames(section.offset + HEAD))
    })
}
