//! What a run sounds like.

use super::ROOTS_SONG;
use super::run::{Cause, Event, Run};
use super::tip::Tip;
use crate::actions::Act;
use crate::tuning::{Numbers, STRATUM_COUNT};
use jam_engine::prelude::*;
use std::ops::RangeInclusive;

/// The song's section for each stratum.
const SECTIONS: [&str; STRATUM_COUNT] = ["topsoil", "clay", "gravel", "limestone", "caves"];
/// The track of its score that has the chords.
const HARMONY: &str = "harmony";
/// The MIDI key of a drink's chime, which is a D.
const CHIME_KEY: u8 = 74;
/// The keys that a drink can play.
const DRINK_KEYS: RangeInclusive<u8> = 69..=86;
/// Drinks sound on the next multiple of this.
const DRINK_GRID: Beats = Beats(0.25);
/// The song's parameters move in this many steps, so that they are not set anew in every tick.
const PARAMETER_STEPS: f32 = 40.0;
/// How far a sound at a wall is panned, where 1 would be one channel only.
const PAN_AT_WALL: f32 = 0.8;

/// Plays the sound of an event, and lets a split move the song on.
pub fn play_event(event: Event, run: &Run, tick: &mut Tick<Act>) {
    match event {
        Event::Drank {
            tip, child, splits, ..
        } => {
            let note = chord_note(run.harvest.water, tick);
            tick.play("water")
                .on_next(DRINK_GRID)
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
        Event::Knocked { tip } => {
            tick.play("rock").pan(pan_at(tip.position, run)).volume(0.6);
        }
        Event::Ate { bug } => {
            tick.play("eaten").pan(pan_at(bug, run)).semitones(5.0);
        }
        Event::Entered { stratum } => {
            tick.play("stratum").on_next(Beats(1.0)).duck(0.7);
            if !tick.tuning::<Numbers>().is_first_edition() {
                tick.music().go_to(SECTIONS[stratum]);
            }
        }
    }
}

/// The note of the drink with this number, in semitones from the chime's own. Drinks climb through
/// the chord that the score has for their beat. Where it has none, the note is the chime's.
fn chord_note(drink: u32, tick: &Tick<Act>) -> f32 {
    let tempo = tick.tempo();
    let beat = tick.next_beat(DRINK_GRID) + DRINK_GRID / 2.0;
    let track = tick.song(ROOTS_SONG).and_then(|it| it.plan.track(HARMONY));
    let chord = track.map_or(Vec::new(), |it| {
        it.sounding_in(tempo, beat..beat + Beats(0.01))
    });

    let is_in_chord = |key: &u8| chord.iter().any(|note| note.lane % 12 == key % 12);
    let keys: Vec<u8> = DRINK_KEYS.filter(is_in_chord).collect();
    let key = keys.get(drink as usize % keys.len().max(1));
    f32::from(*key.unwrap_or(&CHIME_KEY)) - f32::from(CHIME_KEY)
}

/// Tells the song how deep the roots are, and how dry their wettest tip is.
pub fn follow_depth_and_thirst(run: &Run, tick: &mut Tick<Act>) {
    let mut tips = run.tips.query::<&Tip>();
    let most_water = tips.iter().map(|tip| tip.water).fold(0.0, f32::max);
    let depth = run.harvest.depth / run.earth.water_table;
    for (parameter, value) in [("depth", depth), ("thirst", 1.0 - most_water)] {
        let stepped = (value * PARAMETER_STEPS).round() / PARAMETER_STEPS;
        tick.music().set(parameter, stepped);
    }
}

/// Pans the looping sound of digging to the middle of the tips. A boost makes it higher and louder.
pub fn adjust_digging(run: &Run, tick: &mut Tick<Act>) {
    let mut tips = run.tips.query::<&Tip>();
    let middle = Rect::around(tips.iter().map(|tip| tip.position)).center();
    let pitch = if run.is_boosted() { 1.5 } else { 1.0 };
    let volume = if run.is_boosted() { 1.7 } else { 1.0 };
    tick.adjust("dig")
        .pitch(pitch)
        .volume(volume)
        .pan(pan_at(middle, run));
}

/// The stereo pan of a sound that is made at `position`.
fn pan_at(position: Vec2, run: &Run) -> f32 {
    PAN_AT_WALL * position.x / run.earth.half_width
}
