//! Trains, and the signals that warn of them.

use super::step::{self, Wait};
use crate::rules::cells::{COLUMNS, has};
use crate::rules::lane::{Railway, TRAIN_WARNING};
use crate::rules::stream::column_of;
use crate::view::layout::{CELL, HALF_BOARD, HALF_CELL, row_y, standing};
use crate::view::lights;
use crate::view::palette::RED;
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// The cars of a train, with its engine.
const CARS: i32 = 13;
/// The length of each, in cells.
const CAR_LENGTH: f32 = 2.0;
/// The engine crosses the board in this many beats, and reaches the far side on the train's beat.
const CROSSING_BEATS: f32 = 0.4;
/// The train's speed before that and after it, in cells a beat.
const ARRIVING_SPEED: f32 = 12.0;
const LEAVING_SPEED: f32 = 15.5;
/// This many beats after its beat, a train is out of sight and the next one is drawn.
const GONE_AFTER: f64 = 4.0;
/// Arrows count down this many beats before a train.
const COUNTDOWN_BEATS: f32 = 4.0;

/// The beat of the train that is passing, or else of the next one.
fn train_beat(scene: &Scene, railway: Railway) -> i64 {
    let beats_since_first = scene.run_beat - railway.phase as f64 - GONE_AFTER;
    let trains_gone = (beats_since_first / railway.period as f64).ceil() as i64;
    railway.phase + railway.period * trains_gone
}

/// Reddens the track as a train comes near.
pub fn draw_warning(scene: &Scene, canvas: &mut Canvas, railway: Railway, row: i32) {
    let beats_past = scene.beats_past(train_beat(scene, railway));
    let fade_in = ease::progress(beats_past, -TRAIN_WARNING as f32, 0.0);
    let fade_out = ease::progress(beats_past, 1.2, 1.7);
    let urgency = fade_in * (1.0 - fade_out);
    if urgency <= 0.0 {
        return;
    }
    canvas
        .rect(scene.strip(row, -28.0, HALF_CELL))
        .color(RED.alpha(0.1 + 0.35 * urgency));

    // One arrow for each beat that is left, on the side that the train comes from.
    let beats_left = -beats_past;
    if beats_left <= COUNTDOWN_BEATS {
        for arrow in 0..beats_left.ceil() as i32 {
            let x = -railway.direction as f32 * CELL * (4.5 - 1.2 * arrow as f32);
            canvas
                .sprite("next-move", vec2(x, row_y(row) + 4.0))
                .scale(1.1 + 0.2 * scene.bounce)
                .flip(railway.direction < 0);
        }
    }
}

/// Draws the train of one row, which is mostly off screen, and its signals.
pub fn draw(scene: &Scene, canvas: &mut Canvas, railway: Railway, row: i32) {
    let beat = train_beat(scene, railway);
    let facing = railway.direction as f32;
    let nose = nose_place(scene, railway, row, beat);
    for car in 0..CARS {
        let middle = nose - CAR_LENGTH / 2.0 - CAR_LENGTH * car as f32;
        let x = facing * CELL * (middle - COLUMNS as f32 / 2.0);
        let at = vec2(x, row_y(row) - 2.0);
        canvas.sprite(sprite_of(car), at).flip(facing < 0.0);
        if car == 0 {
            draw_smoke(canvas, at, facing);
            lights::headlamp(scene, canvas, at, facing, 2.0);
        }
    }
    draw_signals(scene, canvas, row, beat);
}

/// How many cells the nose of the train of `beat` has come, from the edge where it enters.
fn nose_place(scene: &Scene, railway: Railway, row: i32, beat: i64) -> f32 {
    let beats_past = scene.beats_past(beat);
    let beats_on_board = beats_past + CROSSING_BEATS;
    let nose = if beats_past < -CROSSING_BEATS {
        beats_on_board * ARRIVING_SPEED
    } else if beats_past < 0.0 {
        beats_on_board / CROSSING_BEATS * COLUMNS as f32
    } else {
        COLUMNS as f32 + LEAVING_SPEED * beats_past
    };

    // It stops short of the first lemming on the track until the beat is settled, and then
    // catches up.
    let parade = step::parade_cells(scene, row, beat);
    let first_lemming =
        (0..COLUMNS).find(|&place| has(parade, column_of(place, railway.direction)));
    let Some(stop) = first_lemming else {
        return nose;
    };
    let stop = stop as f32;
    let caught_up = step::progress(scene, beat, Wait::Settling);
    nose.min(stop + (nose - stop) * caught_up)
}

fn sprite_of(car: i32) -> &'static str {
    if car == 0 {
        "train-engine"
    } else if car % 2 == 0 {
        "train-wagon"
    } else {
        "train-carriage"
    }
}

/// Four puffs that grow and fade behind the engine's funnel.
fn draw_smoke(canvas: &mut Canvas, engine: Vec2, facing: f32) {
    for puff in [0.0, 1.0, 2.0, 3.0] {
        let offset = vec2(facing * (26.0 - 44.0 * puff), -48.0 - 7.0 * puff);
        canvas
            .sprite("puff", engine + offset)
            .scale(0.55 + 0.16 * puff)
            .alpha(1.0 - 0.2 * puff);
    }
}

/// A signal on each side of the board, lit for the train of `beat`.
fn draw_signals(scene: &Scene, canvas: &mut Canvas, row: i32, beat: i64) {
    let is_lit = (-TRAIN_WARNING as f32..1.6).contains(&scene.beats_past(beat));
    let name = if is_lit { "signal-on" } else { "signal-off" };
    // To flip the sprite on every other beat makes its lamps flash in turn.
    let is_flipped = scene.beat.rem_euclid(2.0) < 1.0;
    for side in [-1.0, 1.0] {
        let at = vec2(side * (HALF_BOARD - 14.0), row_y(row) + 22.0);
        standing(canvas, name, at, 1.0, 0.0).flip(is_flipped);
        if is_lit {
            lights::signal(scene, canvas, at);
        }
    }
}
