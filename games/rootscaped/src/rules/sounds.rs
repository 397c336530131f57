//! What a run sounds like.

use super::run::{Cause, Event, Run};
use super::tip::Tip;
use crate::actions::Act;
use jam_engine::prelude::*;

/// The notes that drinks play in turn, in semitones from the chime's own note, which is a D.
/// They are all D, G or A, which are never a semitone from any note of the song.
const CHIME_NOTES: [f32; 6] = [-5.0, 0.0, 5.0, 7.0, 12.0, 7.0];
/// How far a sound at a wall is panned, where 1 would be one channel only.
const PAN_AT_WALL: f32 = 0.8;

/// Plays the sound of an event, and lets a split move the song on.
pub fn play_event(event: Event, run: &Run, tick: &mut Tick<Act>) {
    match event {
        Event::Drank {
            tip, child, splits, ..
        } => {
            let note = CHIME_NOTES[splits as usize % CHIME_NOTES.len()];
            tick.play("water")
                .on_next(Beats(0.25))
                .pan(pan_at(tip.position, run))
                .semitones(note);
            if child.is_some() {
                // The song's manifest says which layers play after how many splits.
                tick.music().progress(splits);
            }
        }
        Event::Stopped { tip, cause } => {
            let sound = match cause {
                Cause::Rock => "rock",
                Cause::Bug => "eaten",
                Cause::Dry | Cause::Withered => "dry",
            };
            let volume = if cause == Cause::Withered { 0.5 } else { 1.0 };
            tick.play(sound)
                .pan(pan_at(tip.position, run))
                .volume(volume);
        }
        Event::GrubWoke { home, lunge_beat } => {
            let pan = pan_at(home, run);
            tick.play("wake").pan(pan);
            tick.play("lunge").at(Beats(lunge_beat.into())).pan(pan);
        }
        Event::Entered { .. } => {
            tick.play("stratum").on_next(Beats(1.0)).duck(0.7);
        }
    }
}

/// Pans the looping sound of digging to the middle of the tips. A boost makes it higher and louder.
pub fn adjust_digging(run: &Run, tick: &mut Tick<Act>) {
    let mut tips = run.tips.query::<&Tip>();
    let middle = Rect::around(tips.iter().map(|tip| tip.position)).center();
    let pitch = if run.steering.is_boosted { 1.5 } else { 1.0 };
    let volume = if run.steering.is_boosted { 1.7 } else { 1.0 };
    tick.adjust("dig")
        .pitch(pitch)
        .volume(volume)
        .pan(pan_at(middle, run));
}

/// The stereo pan of a sound that is made at `position`.
fn pan_at(position: Vec2, run: &Run) -> f32 {
    PAN_AT_WALL * position.x / run.earth.half_width
}
