//! What a perfect player would do.

use super::{ChartJudge, LaneInput, NoteState};
use jam_chart::NoteKind;
use jam_clock::{Seconds, TempoMap};
use std::ops::Range;

/// How often a roll is pressed.
const ROLL_EVERY: Seconds = Seconds(0.1);

impl ChartJudge {
    /// The inputs that play the notes within `times` perfectly, in order. That range must start where
    /// the latest update ended, and be shorter than a tenth of a second.
    #[doc(hidden)]
    pub fn perfect_inputs(&self, map: &TempoMap, times: Range<Seconds>) -> Vec<LaneInput> {
        let mut coming = self.starting_in(map, times.clone());
        coming.retain(|placed| placed.note.kind != NoteKind::Mine);
        let mut inputs = Vec::new();
        let mut add = |lane, time, is_press| {
            inputs.push(LaneInput {
                lane,
                time,
                is_press,
            })
        };

        let holding = self
            .judged
            .iter()
            .filter(|judged| judged.state == NoteState::Holding);
        for &lane in &self.down {
            let held = holding.clone().find(|judged| judged.placed.lane() == lane);
            let end = held.map_or(times.start, |judged| judged.placed.end.max(times.start));
            if end < times.end {
                add(lane, end, false);
            }
        }
        for roll in holding.filter(|judged| judged.placed.note.kind == NoteKind::Roll) {
            let is_due = roll
                .pressed_at
                .is_some_and(|time| time + ROLL_EVERY <= times.start);
            if is_due && times.start < roll.placed.end {
                add(roll.placed.lane(), times.start, true);
                add(roll.placed.lane(), times.start, false);
            }
        }
        for placed in &coming {
            add(placed.lane(), placed.start, true);
            let end = if placed.note.kind == NoteKind::Hold {
                placed.end
            } else {
                placed.start
            };
            if end < times.end {
                add(placed.lane(), end, false);
            }
        }
        // The sort is stable, so a release stays before the press that follows it at the same time.
        inputs.sort_by(|a, b| a.time.0.total_cmp(&b.time.0));
        inputs
    }
}
