//! Dims the places where the parade should not go.

use crate::rules::run::Run;
use crate::view::layout::{CELL, HALF_BOARD, row_at};
use crate::view::palette::SHADE;
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// The shade beside the board fades in over this width.
const SOFT_EDGE: f32 = 10.0;
/// It turns to its night colour gradually, over this many rows of the border between countries.
const BLEND_ROWS: i32 = 8;

/// Dims what lies beside the board, and the rows where the owl hunts.
pub fn draw_shade(scene: &Scene, canvas: &mut Canvas) {
    draw_sides(scene, canvas);
    if let Some(run) = scene.run
        && !run.is_practice
    {
        draw_dusk(scene, run, canvas);
    }
}

fn side_color(scene: &Scene) -> Color {
    let middle_row = row_at(scene.area.center().y);
    let rows = middle_row - BLEND_ROWS / 2..middle_row + BLEND_ROWS / 2;
    let dark_rows = rows.filter(|&row| scene.country(row).is_dark).count();
    let darkness = dark_rows as f32 / BLEND_ROWS as f32;
    SHADE
        .mix(Color::hex(0x1c1446), darkness)
        .alpha(0.36 + 0.16 * darkness)
}

fn draw_sides(scene: &Scene, canvas: &mut Canvas) {
    let Rect { min, max } = scene.area;
    let between = |x: f32, other_x: f32| Rect::new(vec2(x, min.y), vec2(other_x, max.y));
    let shade = side_color(scene);
    let clear = shade.alpha(0.0);
    let solid_from = HALF_BOARD + SOFT_EDGE;

    // The left side. A narrow window shows nothing beyond the soft edge.
    canvas
        .rect(between(-HALF_BOARD, -solid_from))
        .gradient_across(shade, clear);
    if min.x < -solid_from {
        canvas.rect(between(-solid_from, min.x)).color(shade);
    }
    // The right side.
    canvas
        .rect(between(HALF_BOARD, solid_from))
        .gradient_across(clear, shade);
    if max.x > solid_from {
        canvas.rect(between(solid_from, max.x)).color(shade);
    }
}

fn draw_dusk(scene: &Scene, run: &Run, canvas: &mut Canvas) {
    // In the rules the dusk jumps on each beat. Here it glides, over the beat that follows.
    let glide_left = 1.0 - ease::slow_out(scene.beats_since(run.settled.time));
    let row = run.owl.dusk_row - scene.numbers.owl.creep * glide_left;
    let y = -CELL * (row - 0.5);

    let Rect { min, max } = scene.area;
    let between = |top: f32, bottom: f32| Rect::new(vec2(min.x, top), vec2(max.x, bottom));
    let night = Color::hex(0x120f33).alpha(0.5);
    let solid_from = y + 40.0;
    canvas
        .rect(between(y - 30.0, solid_from))
        .gradient(night.alpha(0.0), night);
    canvas
        .rect(between(solid_from, max.y.max(solid_from)))
        .color(night);
}
