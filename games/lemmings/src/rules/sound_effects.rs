//! A run's sound effects: those that answer an event, and those of the lanes around the leader.

use super::cells::MIDDLE_COLUMN;
use super::event::{Cause, Event};
use super::flow::Change;
use super::lane::{Kind, Lane, TRAIN_WARNING, Vehicle};
use super::run::{Player, Run};
use super::soundtrack::SongChoice;
use crate::actions::Act;
use jam_engine::prelude::*;

/// How early a sound that falls on a beat is scheduled, so that the mixer can start it on time.
pub const SCHEDULE_AHEAD: Beats = Beats(2.0);

/// The lanes that can be heard, in rows ahead of the leader, from the loudest to the quietest.
const AUDIBLE_ROWS: [i32; 9] = [2, 1, 3, 0, 4, -1, 5, -2, 6];
/// The volume that a lane loses for each row between it and the loudest.
const VOLUME_LOSS_PER_ROW: f32 = 0.15;
/// How far a lane's sound is panned, to the side that its things come from.
const LANE_PAN: f32 = 0.3;
/// How far a sound at the side of the board is panned.
const EDGE_PAN: f32 = 0.6;

/// The track of a score that has its chords.
const HARMONY: &str = "harmony";
/// The sound of a hit is a B flat, which is this many semitones above C.
const HIT_PITCH: i32 = 10;
/// The lowest note that a hit plays, in semitones from that.
const LOWEST_HIT: i32 = -5;

/// Schedules the sounds of the lanes near the leader. Each sound plays once on a beat, as loud as
/// the loudest lane that makes it.
pub fn schedule_lanes(run: &Run, tick: &mut Tick<Act>) {
    let world = &run.world;
    for step in tick.every(Rhythm::every(Beats(1.0)).early(SCHEDULE_AHEAD)) {
        let beat = world.pulse.latest(step.beat);
        let mut scheduled = Vec::new();
        for ahead in AUDIBLE_ROWS {
            let lane = world.board.lane(run.player().parade.leader().y + ahead);
            // In a stage, the notes that a lane follows are its sound. Only a train must warn.
            let is_heard = world.course().is_none() || lane.kind() == Kind::Railway;
            let Some(name) = lane_sound(lane, beat).filter(|_| is_heard) else {
                continue;
            };
            if !moves_on(lane, Beats(beat as f64)) || scheduled.contains(&name) {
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

/// Plays the sounds of one of a player's events.
pub fn play_event(event: &Event, player: &Player, song: SongChoice, tick: &mut Tick<Act>) {
    let leader_pan = cell_pan(player.parade.leader());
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
                play_hit(grade, song, tick);
            } else {
                tick.play("miss").pan(leader_pan);
            }
        }
        Event::PressedInRest => {
            tick.play("miss").pan(leader_pan);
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
        Event::Mishap { cause, .. } | Event::Ended(cause) => {
            tick.play(end_sound(cause)).pan(leader_pan);
        }
    }
}

/// A hit plays a note of the chord, or a wood block if the song is the player's own.
fn play_hit(grade: Grade, song: SongChoice, tick: &mut Tick<Act>) {
    let volume = if grade == Grade::Perfect { 1.0 } else { 0.7 };
    if song == SongChoice::Own {
        tick.play("block").volume(volume);
    } else {
        let semitones = chord_note(song, tick) as f32;
        tick.play("note").volume(volume).semitones(semitones);
    }
}

/// The note of a hit, in semitones from B flat. A bar's hits climb up the chord that the score has.
/// Where it has none, as in a fill, the note is B flat.
fn chord_note(song: SongChoice, tick: &Tick<Act>) -> i32 {
    let tempo = tick.tempo();
    // An early hit belongs to the coming beat, and so to its chord.
    let beat = Timing::nearest_beat(tempo, tick.time()).beat;
    let info = tick.song(&song.name());
    let Some(track) = info.and_then(|info| info.plan.track(HARMONY)) else {
        return 0;
    };
    let chord = track.sounding_in(tempo, beat + Beats(0.1)..beat + Beats(0.2));
    let in_range = |key: u8| LOWEST_HIT + (i32::from(key) - HIT_PITCH - LOWEST_HIT).rem_euclid(12);
    let mut notes: Vec<i32> = chord.iter().map(|note| in_range(note.lane)).collect();
    notes.sort_unstable();
    if notes.is_empty() {
        return 0;
    }
    let place = (beat - tempo.bar_at(beat).start).0 as usize;
    notes[place % notes.len()] + 12 * (place / notes.len()).min(1) as i32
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
        Cause::Finished => "milestone",
    }
}
