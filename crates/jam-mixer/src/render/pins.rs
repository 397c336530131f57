//! Finding the pins on either side of a place in a performance.

use super::clip::PlacedPass;
use crate::song::{MIN_PIN_GAP, SongData};
use crate::stream::{PageKey, Pages};
use jam_clock::TempoMap;
use std::ops::Range;

/// A pin that is more song frames away than this does not count: 1.2 s. A streamed song is not
/// decoded further behind.
pub(crate) const PIN_DISTANCE: i64 = 57_600;
/// The attack of a pass's first beat can be found this many frames before it.
const EARLY_PIN: i64 = 64;
/// How many passes are searched for a pin. One that is cut very short has none.
const PASSES_SEARCHED: usize = 4;

/// All frames here are song frames, but where it says otherwise.
pub(super) struct Pins<'a> {
    pub song: &'a SongData,
    pub map: &'a TempoMap,
    pub pages: &'a Pages,
}

impl Pins<'_> {
    /// The last pin at or before `frame`.
    pub fn at_or_before(&self, frame: i64) -> Option<i64> {
        // The next pass's first pin may lie a little before that pass.
        let mut within = frame + EARLY_PIN;
        for _ in 0..PASSES_SEARCHED {
            let pass = PlacedPass::all_from(self.song, self.map, within).next()?;
            let pins = self.of(&pass, frame - PIN_DISTANCE..frame + 1).next_back();
            if pins.is_some() {
                return pins;
            }
            within = within.min(pass.frames.start) - 1;
        }
        None
    }

    /// The first pin after `frame`.
    pub fn after(&self, frame: i64) -> Option<i64> {
        let passes = PlacedPass::all_from(self.song, self.map, frame);
        let mut passes = passes.take(PASSES_SEARCHED);
        passes.find_map(|pass| self.of(&pass, frame + 1..frame + PIN_DISTANCE).next())
    }

    /// The pins that a pass plays within `frames`, in order. Those just before a cut are left out,
    /// which makes room for the pin on the first beat after it.
    fn of(
        &self,
        pass: &PlacedPass,
        mut frames: Range<i64>,
    ) -> impl DoubleEndedIterator<Item = i64> {
        if !pass.opens_files() {
            frames.start = frames.start.max(pass.frames.start - EARLY_PIN);
        }
        if !pass.pass.ends_song {
            // The extra frame allows for rounding: a pass may be a frame shorter than its section.
            let last = pass.frames.end - MIN_PIN_GAP + 1;
            frames.end = frames.end.min(last.saturating_add(1));
        }
        let shift = pass.shift;
        let recording_frames = frames.start - shift..frames.end - shift;
        let lists = self.lists(pass.pass.section, recording_frames.clone());
        let pins = lists.flat_map(move |pins| within(pins, &recording_frames));
        pins.map(move |pin| pin + shift)
    }

    /// The lists that hold a section's pins for some recording frames: its own, or its pages'.
    fn lists(&self, section: usize, frames: Range<i64>) -> impl DoubleEndedIterator<Item = &[i64]> {
        let of_pages = self.song.streamed.iter().flat_map(move |streamed| {
            let keys = PageKey::covering(streamed.number, section, frames.clone());
            keys.filter_map(|key| Some(&self.pages.find(streamed, key)?.pins[..]))
        });
        std::iter::once(&self.song.sections[section].pins[..]).chain(of_pages)
    }
}

fn within<'a>(pins: &'a [i64], frames: &Range<i64>) -> &'a [i64] {
    let pins = &pins[pins.partition_point(|&pin| pin < frames.start)..];
    &pins[..pins.partition_point(|&pin| pin < frames.end)]
}
