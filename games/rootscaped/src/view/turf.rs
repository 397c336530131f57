//! The surface: a green strip with a toothed lower edge, and tufts of grass that sway on it.

use super::animation_time;
use super::ground::{power_of_two_below, view_size};
use jam_engine::prelude::*;
use std::ops::RangeInclusive;

/// The turf grows with the view beyond this size, so that it can still be seen.
const GROW_FROM_VIEW: f32 = 70.0;
/// The distance from a tooth's point to the gap beside it, seen close up.
const TOOTH_SPACING: f32 = 0.45;
/// The distance between two tufts, seen close up.
const TUFT_SPACING: f32 = 0.6;
/// The share of the tufts that have the rarer, larger sprite.
const LARGE_TUFT_SHARE: f32 = 0.1;

/// Draws the surface under the current camera.
pub fn draw(canvas: &mut Canvas, time: Seconds) {
    let scale = (view_size(canvas) / GROW_FROM_VIEW).max(1.0);
    let is_above_view = canvas.visible().min.y > 2.0 * scale;
    if is_above_view {
        return;
    }
    draw_strip(canvas, scale);
    draw_tufts(canvas, scale, animation_time(time));
}

/// The y of the surface at `x`. It rolls a little, and is 0 above the seed.
fn surface_y(x: f32) -> f32 {
    0.3 * (x * 0.09).sin() * (x * 0.05).sin()
}

/// The numbers of the things `spacing` apart that cover the view, and one more at each side.
fn steps_across(canvas: &Canvas, spacing: f32) -> RangeInclusive<i32> {
    let area = canvas.visible();
    let first = (area.min.x / spacing).floor() as i32 - 1;
    let last = (area.max.x / spacing).ceil() as i32 + 1;
    first..=last
}

fn draw_strip(canvas: &mut Canvas, scale: f32) {
    let spread = power_of_two_below(scale);
    let ribs = steps_across(canvas, TOOTH_SPACING * spread).map(|step| {
        let x = step as f32 * TOOTH_SPACING * spread;
        // Every second point reaches down as a tooth of random length.
        let mut fringe = 0.1;
        if step % 2 != 0 {
            fringe += 0.45 * (0.4 + ease::scatter([step, 0, 5]));
        }
        let top = surface_y(x) - 0.25 * scale;
        let bottom = surface_y(x) + (0.45 + fringe) * scale;
        [vec2(x, top), vec2(x, bottom)]
    });
    canvas
        .band(ribs)
        .gradient(Color::hex(0x4f9455), Color::hex(0x2f6a4c));
}

fn draw_tufts(canvas: &mut Canvas, scale: f32, time: f32) {
    let spread = power_of_two_below(scale);
    for step in steps_across(canvas, TUFT_SPACING * spread) {
        let random = |property| ease::scatter([step, property, 6]);
        let x = step as f32 * TUFT_SPACING * spread;
        let y = surface_y(x) + 0.15 * scale * random(4);

        let is_large = random(0) < LARGE_TUFT_SHARE;
        let sprite = if is_large {
            "grass-c"
        } else if random(1) < 0.5 {
            "grass-b"
        } else {
            "grass-a"
        };
        // The grass is shorter near the seed, so that the sprout shows.
        let mown = (0.5 + x.abs() / 5.0).min(1.0);
        let mut size = scale * (0.02 + 0.016 * random(3)) * mown;
        if is_large {
            size *= 1.25;
        }

        // A gust travels along the ground, and each tuft also flutters by itself.
        let gust = 0.14 * (time * 1.6 - x * 0.25).sin();
        let flutter = 0.06 * (time * 2.9 + 6.0 * random(2)).sin();
        canvas
            .sprite(sprite, vec2(x, y))
            .scale(size)
            .rotate(gust + flutter)
            .flip(random(5) < 0.5);
    }
}
