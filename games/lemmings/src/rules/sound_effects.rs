//! A run's sound effects: those that answer an event, and those of the lanes around the leader.

use super::cells::MIDDLE_COLUMN;
use super::event::{Cause, Event};
use super::flow::Change;
use super::lane::{Lane, TRAIN_WARNING, Vehicle};
use super::run::Run;
use crate::actions::Act;
use jam_engine::prelude::*;

/// How early a sound that falls on a beat is scheduled, so that the mixer can start it on time.
pub const SCHEDULE_AHEAD: Beats = Beats(2.0);
/// From the end of a run to its closing tune.
const CLOSING_TUNE_DELAY: Seconds = Seconds(0.7);

/// The lanes that can be heard, in rows ahead of the leader, from the loudest to the quietest.
const AUDIBLE_ROWS: [i32; 9] = [2, 1, 3, 0, 4, -1, 5, -2, 6];
/// The volume that a lane loses for each row between it and the loudest.
const VOLUME_LOSS_PER_ROW: f32 = 0.15;
/// How far a lane's sound is panned, to the side that its things come from.
const LANE_PAN: f32 = 0.3;
/// How far a sound at the side of the board is panned.
const EDGE_PAN: f32 = 0.6;

/// Four notes, one for each beat of a bar, in semitones from B flat.
type Chord = [i8; 4];
const B_FLAT: Chord = [-5, 0, 4, 7];
const C7: Chord = [-4, 0, 2, 6];
const D7: Chord = [-4, -1, 2, 4];
const E_FLAT: Chord = [-3, 0, 5, 9];
const E_FLAT_MINOR: Chord = [-4, 0, 2, 5];
const F7: Chord = [-5, -1, 2, 5];
const G_FLAT7: Chord = [-4, 0, 3, 6];
const G7: Chord = [-3, 1, 4, 7];
const G_MINOR: Chord = [-3, 0, 4, 9];
/// The chord of each bar of the game's song.
#[rustfmt::skip]
const CHORDS: [Chord; 16] = [
    B_FLAT,  G7,           C7,      F7,
    B_FLAT,  E_FLAT,       F7,      B_FLAT,
    E_FLAT,  E_FLAT_MINOR, B_FLAT,  D7,
    G_MINOR, C7,           G_FLAT7, F7,
];

/// What a press that is in time sounds like.
#[derive(Clone, Copy, Debug)]
pub enum HitSound {
    /// A note of the chord that the game's song is playing.
    ChordNote,
    /// A sound with no pitch, for a song whose chords are not known.
    WoodBlock,
}

/// Schedules the sounds of the lanes near the leader. Each sound plays once on a beat, as loud as
/// the loudest lane that makes it.
pub fn schedule_lanes(run: &Run, tick: &mut Tick<Act>) {
    for step in tick.every(Rhythm::every(Beats(1.0)).early(SCHEDULE_AHEAD)) {
        let mut scheduled = Vec::new();
        for ahead in AUDIBLE_ROWS {
            let lane = run.board.lane(run.parade.leader().y + ahead);
            let Some(name) = lane_sound(lane, step.beat.0 as i64) else {
                continue;
            };
            if !moves_on(lane, step.beat) || scheduled.contains(&name) {
                continue;
            }
            let rows_from_loudest = (ahead - AUDIBLE_ROWS[0]).abs();
            tick.play(name)
                .at(step.beat)
                .pan(lane_pan(lane))
                .volume(1.0 - VOLUME_LOSS_PER_ROW * rows_from_loudest as f32);
            scheduled.push(name);
        }
    }
}

fn moves_on(lane: &Lane, beat: Beats) -> bool {
    let Some(rhythm) = lane.rhythm() else {
        return false;
    };
    // Lanes move only on whole beats, so this span can hold no other.
    rhythm.between(beat - Beats(0.5), beat).next().is_some()
}

/// What a lane sounds like if it moves on `beat`.
fn lane_sound(lane: &Lane, beat: i64) -> Option<&'static str> {
    match lane {
        Lane::Meadow { .. } => None,
        Lane::Road { vehicle, .. } => match vehicle {
            Vehicle::Car => Some("car"),
            Vehicle::Lorry => Some("lorry"),
            Vehicle::Scooter => Some("scooter"),
        },
        Lane::Logs(_) => Some("log"),
        Lane::Pads(_) => Some("pad"),
        Lane::Cliff(_) => Some("plank"),
        Lane::Railway(railway) => match railway.beats_to_train(beat) {
            1 => Some("train"),
            2..=TRAIN_WARNING => Some("bell"),
            _ => None,
        },
    }
}

fn lane_pan(lane: &Lane) -> f32 {
    match lane {
        Lane::Road { stream, .. } | Lane::Logs(stream) => -LANE_PAN * stream.direction as f32,
        Lane::Railway(railway) => -LANE_PAN * railway.direction as f32,
        Lane::Meadow { .. } | Lane::Pads(_) | Lane::Cliff(_) => 0.0,
    }
}

fn cell_pan(cell: IVec2) -> f32 {
    EDGE_PAN * (cell.x - MIDDLE_COLUMN) as f32 / MIDDLE_COLUMN as f32
}

/// Plays the sounds of one event.
pub fn play_event(event: &Event, run: &Run, hit_sound: HitSound, tick: &mut Tick<Act>) {
    let leader_pan = cell_pan(run.parade.leader());
    match *event {
        Event::Pressed {
            act,
            grade,
            is_repeat,
            ..
        } => {
            if !is_repeat {
                tick.play(move_sound(act)).pan(leader_pan);
            }
            if grade.is_hit() {
                play_hit(grade, hit_sound, tick);
            } else {
                tick.play("miss").pan(leader_pan);
            }
        }
        Event::Flow(Change::Warned) => {
            tick.play("rev").duck(0.55);
        }
        Event::Flow(Change::FellOutOfStep) => {
            tick.play("out-of-step").duck(0.4);
        }
        Event::Flow(Change::Recovered) => {
            tick.play("in-step");
        }
        Event::Bumped => {
            tick.play("bump").pan(leader_pan);
        }
        Event::Braked { cell, is_new } => {
            if is_new {
                tick.play("brake").pan(cell_pan(cell));
            }
        }
        Event::Met { .. } => {
            tick.play("join").pan(leader_pan);
        }
        Event::Lost { ref cells, .. } => {
            if let Some(&cell) = cells.first() {
                tick.play("tumble").pan(cell_pan(cell));
            }
        }
        Event::NewRow { is_milestone } => {
            if is_milestone {
                tick.play("milestone").on_next(Beats(0.5));
            }
        }
        Event::Hunted => {
            tick.play("owl");
        }
        Event::Mishap { cause, .. } => {
            tick.play(end_sound(cause)).pan(leader_pan);
        }
        Event::Ended(cause) => {
            tick.play(end_sound(cause)).pan(leader_pan);
            let tune_starts = tick.tempo().beat_at(tick.time() + CLOSING_TUNE_DELAY);
            tick.play("over").at(tune_starts);
        }
    }
}

fn play_hit(grade: Grade, sound: HitSound, tick: &mut Tick<Act>) {
    let volume = if grade == Grade::Perfect { 1.0 } else { 0.7 };
    match sound {
        HitSound::ChordNote => {
            let note = chord_note(tick.beat());
            tick.play("note").volume(volume).semitones(note.into());
        }
        HitSound::WoodBlock => {
            tick.play("block").volume(volume);
        }
    }
}

/// The note for the whole beat nearest to `beat`. A bar's four hits climb up its chord.
fn chord_note(beat: Beats) -> i8 {
    let beat = beat.0.round().max(0.0) as usize;
    let bar = beat / 4;
    CHORDS[bar % CHORDS.len()][beat % 4]
}

fn move_sound(act: Act) -> &'static str {
    match act {
        Act::Flourish => "flourish",
        _ => "hop",
    }
}

fn end_sound(cause: Cause) -> &'static str {
    match cause {
        Cause::Traffic | Cause::Train => "crash",
        Cause::Water | Cause::Adrift => "splash",
        Cause::Ravine => "fall",
        Cause::Owl => "swoop",
        Cause::GaveUp => "select",
    }
}
