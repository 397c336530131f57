//! Dims the places where the parade should not go.

use crate::rules::lane::Kind;
use crate::rules::run::Style;
use crate::view::layout::{CELL, HALF_BOARD, HALF_CELL};
use crate::view::palette::SHADE;
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// The shade beside the board fades in over this width.
const SOFT_EDGE: f32 = 10.0;

/// Dims what lies beside the board, and the rows behind `dusk_row`, where the owl hunts.
pub fn draw_shade(scene: &Scene, dusk_row: f32, canvas: &mut Canvas) {
    if !scene.view.is_software_rendered() {
        draw_sides(scene, scene.area, canvas);
    }
    if let Some(run) = scene.run
        && matches!(run.world.style, Style::Parade | Style::Duel)
    {
        draw_dusk(scene, dusk_row, canvas);
    }
}

/// With no GPU, this dims the lanes beside the board before anything stands on them. The meadows
/// there are [tinted](Scene::tint_in) instead.
pub fn shade_lanes(scene: &Scene, canvas: &mut Canvas) {
    if scene.view.is_software_rendered() {
        for row in scene.rows().filter(|&row| scene.kind(row) != Kind::Meadow) {
            draw_sides(scene, scene.strip(row, -HALF_CELL, HALF_CELL), canvas);
        }
    }
}

fn side_color(scene: &Scene) -> Color {
    let darkness = scene.darkness;
    SHADE
        .mix(Color::hex(0x1c1446), darkness)
        .alpha(0.36 - 0.06 * darkness)
}

fn draw_sides(scene: &Scene, area: Rect, canvas: &mut Canvas) {
    let Rect { min, max } = area;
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

fn draw_dusk(scene: &Scene, row: f32, canvas: &mut Canvas) {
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
