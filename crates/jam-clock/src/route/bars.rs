//! The bars and the grid of a segment, in the performance's beats.

use super::Segment;
use crate::form::Section;
use crate::{Metre, SAME_BEAT};

/// One bar as a segment plays it. A jump can cut it short at either end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SegmentBar {
    /// Its index in the performance, from 0.
    pub index: i64,
    /// The beats of its two bar lines.
    pub start: f64,
    pub end: f64,
    pub metre: Metre,
    /// The beat from which grids count in this bar.
    pub grid_origin: f64,
}

impl Segment {
    /// The bar that the performance's `beat` lies in.
    pub fn bar_at(&self, section: &Section, beat: f64) -> SegmentBar {
        let lines = &section.bars;
        // Regular bars take no notice of a loop, which need not be a whole number of them.
        let lap_beats = self.lap_beats(section).filter(|_| !lines.is_regular());
        let laps = match lap_beats {
            Some(_) => self.rounded_place_of(section, beat).laps,
            None => 0.0,
        };
        let lap_start = self.lap_start(section, laps);
        let bar = lines.bar_at(beat - lap_start);

        let bars_per_lap = lap_beats.map_or(0, |length| lines.count_in(length));
        let bars_since_entry = (laps as i64)
            .saturating_mul(bars_per_lap)
            .saturating_add(bar.index - lines.bar_at(self.from).index);
        let end = (bar.start + bar.metre.bar().0).min(lap_beats.unwrap_or(f64::INFINITY));
        let grid_origin = match (lines.last_restart(bar), lap_beats) {
            (Some(restart), _) => lap_start + restart,
            (None, Some(length)) if laps > 0.0 => {
                self.grid_origin_of_lap(section, lap_start, length)
            }
            (None, _) => self.grid_origin,
        };
        SegmentBar {
            index: self.bar.saturating_add(bars_since_entry),
            start: lap_start + bar.start,
            end: lap_start + end,
            metre: bar.metre,
            grid_origin,
        }
    }

    /// The grid's origin as a later lap begins: wherever it last restarted in the lap before.
    fn grid_origin_of_lap(&self, section: &Section, lap_start: f64, length: f64) -> f64 {
        let last_bar = section.bars.bar_at(length - 2.0 * SAME_BEAT);
        if (length - last_bar.start).fract() != 0.0 {
            return lap_start;
        }
        match section.bars.last_restart(last_bar) {
            Some(restart) => lap_start - length + restart,
            None => self.grid_origin,
        }
    }
}
