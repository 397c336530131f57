//! How the leader meets its end. In each, `at` is where it happened, and `age` is in seconds.

use super::pose::LEADER_SCALE;
use crate::rules::event::Cause;
use crate::view::layout::{CELL, standing};
use crate::view::palette::SHADE;
use jam_engine::prelude::*;
use std::f32::consts::TAU;

/// Draws the leader, `age` seconds after the run ended.
pub fn draw(canvas: &mut Canvas, cause: Cause, at: Vec2, age: f32) {
    match cause {
        Cause::Traffic | Cause::Train => draw_knocked_over(canvas, at, age),
        Cause::Water => draw_swimming(canvas, at, age, 0.0),
        // The current carries it further from the board.
        Cause::Adrift => draw_swimming(canvas, at, age, at.x.signum() * 30.0),
        Cause::Ravine => draw_falling(canvas, at, age),
        Cause::Owl | Cause::GaveUp | Cause::Finished => draw_carried_off(canvas, at, age),
    }
}

/// How far something has come that flies at `velocity`, in an arc, and lands after `flight_time`.
fn thrown(velocity: Vec2, flight_time: f32, age: f32) -> Vec2 {
    let height = 90.0 * ease::arc(age / flight_time);
    velocity * age.min(flight_time) - vec2(0.0, height)
}

/// The leader somersaults one row back, loses its hat, and sees stars.
fn draw_knocked_over(canvas: &mut Canvas, at: Vec2, age: f32) {
    const HAT_FLIGHT: f32 = 0.8;
    const BODY_FLIGHT: f32 = 0.55;

    let hat = at - vec2(0.0, 48.0) + thrown(vec2(90.0, 150.0), HAT_FLIGHT, age);
    canvas
        .sprite("leader-hat", hat)
        .scale(LEADER_SCALE)
        .rotate(10.0 * age.min(HAT_FLIGHT));

    let body = at + thrown(vec2(0.0, CELL / BODY_FLIGHT), BODY_FLIGHT, age);
    canvas
        .sprite("leader-dizzy", body)
        .scale(LEADER_SCALE)
        .rotate(TAU * ease::slow_out(age / BODY_FLIGHT));

    for star in 0..3 {
        let angle = age * 4.0 + star as f32 * TAU / 3.0;
        let orbit = Vec2::from_angle(angle) * vec2(30.0, 9.0);
        canvas
            .sprite("star", body + orbit - vec2(0.0, 34.0))
            .scale(ease::progress(age, 0.3, 0.6));
    }
}

/// A splash, from which the leader bobs up. `drift` is its speed to the right.
fn draw_swimming(canvas: &mut Canvas, at: Vec2, age: f32, drift: f32) {
    let surface = at + vec2(drift * age, 17.0 + 2.5 * (age * 5.0).sin());
    let depth = 14.0 * (1.0 - ease::overshoot(age * 2.0));
    canvas
        .sprite("leader-swim", surface + vec2(0.0, depth))
        .scale(LEADER_SCALE)
        .rotate(0.1 * (age * 3.0).sin());

    let splash_scale = 0.8 + 0.9 * ease::slow_out(age * 3.0);
    standing(canvas, "splash", surface, splash_scale, 0.0).alpha(2.0 - age * 4.0);
}

/// The leader hangs for a moment, and then spins away into the dark. Its hat flutters after it.
fn draw_falling(canvas: &mut Canvas, at: Vec2, age: f32) {
    const HAT_FALL: f32 = 1.6;

    let fallen = ease::progress(age, 0.15, 0.8).powi(2);
    canvas
        .sprite("leader-scared", at + vec2(0.0, 26.0 * fallen))
        .scale(LEADER_SCALE * (1.0 - fallen))
        .rotate(5.0 * fallen)
        .color(Color::WHITE.mix(SHADE, fallen));

    let flutter = age * 4.0;
    let hat = at + vec2(14.0 * flutter.sin(), 34.0 * age.min(HAT_FALL) - 52.0);
    canvas
        .sprite("leader-hat", hat)
        .rotate(0.4 * flutter.cos())
        .alpha(2.5 * (HAT_FALL - age));
}

/// The owl dives from right to left along a parabola, and grabs the leader at the bottom of it.
fn draw_carried_off(canvas: &mut Canvas, at: Vec2, age: f32) {
    const GRABS_AT: f32 = 0.3;
    const CLAWS_BELOW_OWL: f32 = 58.0;

    // Negative while the owl dives, and positive as it climbs away.
    let flight = (age - GRABS_AT) * 2.6;
    let owl = at + vec2(-300.0 * flight, -CLAWS_BELOW_OWL - 330.0 * flight * flight);
    let leader = if flight > 0.0 {
        owl + vec2(0.0, CLAWS_BELOW_OWL)
    } else {
        at
    };
    canvas
        .sprite("leader-scared", leader)
        .scale(LEADER_SCALE)
        .rotate(-0.3 * flight.max(0.0));

    let wing_beat = 0.12 * (age * 22.0).sin();
    canvas
        .sprite("owl", owl)
        .scale(1.5)
        .stretch(vec2(1.0, 1.0 + wing_beat));
}
