//! A grub sleeps at its home until a tip comes near. Then it marks a target, gives at least a beat
//! of warning, lunges at the target on a whole beat, and crawls home again.

use super::{Bug, Kind, Part};
use jam_engine::prelude::*;

/// The furthest that it lunges from its home.
pub const MAX_REACH: f32 = 5.5;
/// It wakes when a tip comes this near.
const WAKE_DISTANCE: f32 = 10.5;
/// The fewest beats from waking to the lunge.
const MIN_WARNING: f32 = 1.0;
/// Beats from the start of the lunge until the grub is at its target.
const STRIKE_END: f32 = 0.3;
/// Beats from the start of the lunge until the grub starts to crawl home.
const RETREAT_START: f32 = 1.0;
/// Beats from the start of the lunge until the grub is home and asleep again.
const RETREAT_END: f32 = 3.0;
const ASLEEP_RADIUS: f32 = 1.2;
const AWAKE_RADIUS: f32 = 1.1;

/// One attack, planned in full when the grub wakes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lunge {
    /// The beat on which the grub woke.
    pub wake_beat: f32,
    /// The beat on which it lunges, always a whole number.
    pub start_beat: f32,
    /// From its home to its target.
    pub reach: Vec2,
}

/// The lunge that `grub` is busy with on `beat`, or `None` if it is asleep.
pub fn active_lunge(grub: &Bug, beat: f32) -> Option<Lunge> {
    grub.lunge
        .filter(|lunge| beat < lunge.start_beat + RETREAT_END)
}

/// If `bug` is a sleeping grub and the tip is near, wakes it and returns the lunge that it plans.
/// `tip_velocity` is in u a beat.
pub fn try_wake(bug: &mut Bug, beat: f32, tip_position: Vec2, tip_velocity: Vec2) -> Option<Lunge> {
    let is_sleeping_grub = bug.kind == Kind::Grub && active_lunge(bug, beat).is_none();
    if !is_sleeping_grub || tip_position.distance(bug.home) >= WAKE_DISTANCE {
        return None;
    }

    // It aims at where the tip will be if it goes straight on, so a turn can dodge it.
    let start_beat = (beat + MIN_WARNING).ceil();
    let beats_to_impact = start_beat + STRIKE_END - beat;
    let target = tip_position + tip_velocity * beats_to_impact;
    bug.lunge = Some(Lunge {
        wake_beat: beat,
        start_beat,
        reach: (target - bug.home).clamp_length_max(MAX_REACH),
    });
    bug.lunge
}

/// The grub as it is on `beat`.
pub fn part(grub: &Bug, beat: f32) -> Part {
    let Some(lunge) = active_lunge(grub, beat) else {
        return Part::single(grub.home, ASLEEP_RADIUS, vec2(grub.facing, 0.0));
    };
    // Each of these goes from 0 to 1, so their difference goes out to the target and back.
    let start = lunge.start_beat;
    let strike = ease::progress(beat, start, start + STRIKE_END);
    let retreat = ease::smooth(ease::progress(
        beat,
        start + RETREAT_START,
        start + RETREAT_END,
    ));
    let center = grub.home + lunge.reach * (strike - retreat);
    Part::single(center, AWAKE_RADIUS, lunge.reach)
}
