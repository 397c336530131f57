//! A column of ants marches in time along a straight line through its home, from one hole to
//! another.
//!
//! The column is an endless row of evenly spaced slots, of which some hold an ant. The row slides
//! along the line, and only the slots between the two holes exist.

use super::{Bug, Part};
use jam_engine::libm::sinf;
use jam_engine::prelude::*;

/// The distance from the column's home to each hole.
pub const HALF_LENGTH: f32 = 14.0;
/// The distance from one slot to the next.
const SLOT_LENGTH: f32 = 2.5;
/// Which slots hold an ant. The pattern repeats, and a root can pass through its gaps.
const PATTERN: [bool; 8] = [true, true, true, false, false, true, false, false];
/// The column moves on by one slot in this many beats.
const BEATS_PER_SLOT: f32 = 2.0;
/// The steepest that the line can be, as rise over run.
const MAX_SLOPE: f32 = 0.35;
const RADIUS: f32 = 0.75;

/// The direction that the column marches in, of length 1.
pub fn direction(column: &Bug) -> Vec2 {
    vec2(column.facing, MAX_SLOPE * sinf(column.phase)).normalize()
}

/// How much of this beat's step the ants have taken, from 0 to 1. They stand still for the first
/// half of a beat and step in the second, so that they arrive on the next beat.
pub fn step_progress(fraction_of_beat: f32) -> f32 {
    ease::smooth(2.0 * fraction_of_beat - 1.0)
}

/// Calls `visit` with each ant that is between the holes on `beat`.
pub fn visit_parts(column: &Bug, beat: f32, mut visit: impl FnMut(Part)) {
    let direction = direction(column);
    let steps_taken = beat.floor() + step_progress(beat - beat.floor());
    // Slot number n passes the home when the column has marched n slots.
    let slots_marched = steps_taken / BEATS_PER_SLOT + column.phase;

    let slots_to_hole = HALF_LENGTH / SLOT_LENGTH;
    let first_slot = (slots_marched - slots_to_hole).ceil() as i32;
    let last_slot = (slots_marched + slots_to_hole).floor() as i32;
    for slot in first_slot..=last_slot {
        let has_ant = PATTERN[slot.rem_euclid(PATTERN.len() as i32) as usize];
        if has_ant {
            let slots_past_home = slots_marched - slot as f32;
            let center = column.home + direction * SLOT_LENGTH * slots_past_home;
            visit(Part::single(center, RADIUS, direction));
        }
    }
}
