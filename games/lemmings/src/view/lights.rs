//! The lights of the town at dusk and the snowy night. By day they do nothing.

use super::layout::{CELL, row_at};
use super::scene::Scene;
use jam_engine::prelude::*;
use std::f32::consts::PI;

const LAMPLIGHT: Color = Color::hex(0xffc062);
const HEADLIGHT: Color = Color::hex(0xffe6a8);
/// A country is never further than this many rows from a screen that is dark.
const NEAREST_NIGHT: i32 = 5;

/// A street lamp or a lantern, which lights the ground around its foot.
pub fn lamp(scene: &Scene, canvas: &mut Canvas, foot: Vec2) {
    let strength = 0.55 + 0.08 * scene.bounce;
    shine(scene, canvas, foot, 2.5 * CELL, LAMPLIGHT, strength);
}

/// The windows of a house.
pub fn windows(scene: &Scene, canvas: &mut Canvas, house: Vec2) {
    shine(scene, canvas, house, 2.4 * CELL, LAMPLIGHT, 0.35);
}

/// A railway's warning.
pub fn signal(scene: &Scene, canvas: &mut Canvas, at: Vec2) {
    let strength = 0.45 + 0.35 * scene.bounce;
    shine(
        scene,
        canvas,
        at,
        2.6 * CELL,
        Color::hex(0xff3020),
        strength,
    );
}

/// What a leader carries, by which the next few rows can be read.
pub fn lantern(scene: &Scene, canvas: &mut Canvas, leader: Vec2) {
    let ahead = leader - vec2(0.0, 0.6 * CELL);
    shine(scene, canvas, ahead, 7.0 * CELL, Color::hex(0xffcf80), 0.62);
}

/// A small glow that makes a lemming stand out.
pub fn glow(scene: &Scene, canvas: &mut Canvas, at: Vec2) {
    shine(scene, canvas, at, 1.5 * CELL, LAMPLIGHT, 0.45);
}

/// The beam of a vehicle or a train. `facing` is 1 to the right, and a car's `size` is 1.
pub fn headlamp(scene: &Scene, canvas: &mut Canvas, nose: Vec2, facing: f32, size: f32) {
    let darkness = scene.darkness;
    if darkness > 0.0 {
        // It starts within the vehicle, which it lights too.
        canvas
            .light(nose - vec2(facing * 50.0, -6.0), 3.6 * CELL * size)
            .cone(if facing > 0.0 { 0.0 } else { PI }, 0.9)
            .color(HEADLIGHT)
            .strength(0.85 * darkness);
    }
}

fn shine(scene: &Scene, canvas: &mut Canvas, at: Vec2, radius: f32, color: Color, strength: f32) {
    let darkness = scene.darkness;
    if darkness > 0.0 {
        canvas
            .light(at, radius)
            .color(color)
            .strength(strength * darkness);
    }
}

/// Darkens all that has been drawn, except where the lights shine.
pub fn apply(scene: &Scene, canvas: &mut Canvas) {
    let darkness = scene.darkness;
    if darkness == 0.0 {
        return;
    }
    // Between the town and the snow, the nights of the rows around are blended.
    let row = row_at(scene.area.center().y);
    let rows = row - NEAREST_NIGHT..=row + NEAREST_NIGHT;
    let mut night = Color::WHITE;
    for (count, other) in (1..).zip(rows.filter_map(|row| scene.country(row).night)) {
        night = night.mix(other, 1.0 / count as f32);
    }

    canvas.light_vertices(Color::WHITE.mix(night, darkness));
}
