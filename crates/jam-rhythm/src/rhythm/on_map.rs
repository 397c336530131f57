//! Laying a rhythm on a performance, whose grid restarts and whose bars can change their length.

use super::{Anchor, Rhythm, Step};
use jam_clock::{Beats, TempoMap};
use std::ops::Range;

/// A hit this close before the end of a grid belongs to the next grid.
const SAME_BEAT: Beats = Beats(1e-9);

impl Rhythm {
    /// The hits within `beats` of a performance. The lead plays no part here.
    pub(crate) fn hits_in(self, map: &TempoMap, beats: Range<Beats>) -> Vec<Step> {
        let rhythm = self.early(Beats(0.0));
        let phase = Beats(self.phase);
        // A rhythm that was made from another song's map keeps that song's lengths.
        let has_steps_of = |other: Rhythm| {
            other.step_length == self.step_length && other.total_hits == self.total_hits
        };
        if self.anchor == Anchor::Beat {
            return rhythm.between(beats.start, beats.end).collect();
        }

        let mut start = beats.start.max(phase - SAME_BEAT);
        if !map.starts_at_beginning() {
            start = start.max(map.first_beat() - SAME_BEAT);
        }
        // An endless range would hold endless hits.
        if !(start < beats.end && beats.end.0.is_finite()) {
            return Vec::new();
        }
        let unshifted = start - phase..beats.end - phase;
        let mut hits = match self.anchor {
            Anchor::Bars if has_steps_of(Self::bars(map)) => bar_lines(map, unshifted),
            Anchor::Laps if has_steps_of(Self::loops(map)) => lap_starts(map, unshifted),
            _ => return rhythm.hits_on_grid(map, start..beats.end),
        };
        for hit in &mut hits {
            hit.beat += phase;
        }
        hits
    }

    /// Starts the pattern afresh at each origin of the grid.
    fn hits_on_grid(self, map: &TempoMap, beats: Range<Beats>) -> Vec<Step> {
        let cycle_length = self.step_length * f64::from(self.steps_per_cycle);
        let mut hits = Vec::new();
        let mut at = beats.start;
        while at < beats.end {
            let grid = map.grid_at(at);
            let mut local = self;
            if grid.origin != Beats(0.0) {
                // A shift of more than a cycle only holds back the very first hit.
                local.phase = grid.origin.0 + self.phase.rem_euclid(cycle_length);
            }
            let after = beats.start.max(grid.beats.start - SAME_BEAT);
            let up_to = beats.end.min(grid.beats.end - SAME_BEAT);
            hits.extend(local.between(after, up_to));
            at = grid.beats.end;
        }
        hits
    }
}

fn bar_lines(map: &TempoMap, beats: Range<Beats>) -> Vec<Step> {
    let mut hits = Vec::new();
    let mut at = beats.start;
    while at < beats.end {
        let bar = map.bar_at(at);
        // A bar that is entered midway has no bar line.
        if bar.start >= at - SAME_BEAT {
            let beat = bar.start;
            let index = (bar.number - 1).max(0) as u64;
            hits.push(Step { beat, index });
        }
        at = bar.end;
    }
    hits
}

fn lap_starts(map: &TempoMap, beats: Range<Beats>) -> Vec<Step> {
    let passes = map.passes(beats.start);
    let passes = passes.take_while(|pass| pass.beats.start < beats.end);
    let starts = passes.map(|pass| Step {
        beat: pass.beats.start,
        index: pass.lap,
    });
    starts.filter(|step| step.beat >= beats.start).collect()
}
