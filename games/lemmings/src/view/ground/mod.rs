//! The lanes' surfaces, and what is painted or cast on them.

mod borders;
mod finish;
mod shade;

pub use finish::{draw_bunting, draw_finish_line};
pub use shade::{draw_shade, shade_lanes};

use super::country::pick;
use super::layout::{CELL, HALF_BOARD, HALF_CELL, center_of, row_y};
use super::scene::Scene;
use crate::rules::lane::{Kind, Lane};
use jam_engine::prelude::*;

/// A ravine's tiles are drawn a little too wide, so that their soft edges overlap.
const RAVINE_TILE_STRETCH: Vec2 = vec2(1.03, 1.0);
/// The beats in which a ripple appears, drifts and fades.
const RIPPLE_LIFE: f64 = 4.0;

/// Draws the surface of every lane in view.
pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    for row in scene.rows() {
        match scene.kind(row) {
            Kind::Meadow => draw_meadow(scene, canvas, row),
            Kind::Road => draw_road(scene, canvas, row),
            Kind::Logs | Kind::Pads => draw_river(scene, canvas, row),
            Kind::Railway => draw_railway(scene, canvas, row),
            Kind::Cliff => draw_ravine_depths(scene, canvas, row),
        }
    }
    // What follows lies on top of the plain surfaces, so each has a pass of its own.
    for row in scene.rows() {
        if scene.kind(row) == Kind::Cliff {
            draw_ravine_rocks(scene, canvas, row);
        }
    }
    for row in scene.rows() {
        borders::draw(scene, canvas, row);
    }
}

fn whole_row(scene: &Scene, row: i32) -> Rect {
    scene.strip(row, -HALF_CELL, HALF_CELL)
}

/// Fills a row from the colour at its far edge to that at its near one. In the dark that is done
/// cell by cell, since the lights may reach only the corners of each piece.
fn fill_row(scene: &Scene, canvas: &mut Canvas, row: i32, far: Color, near: Color) {
    if scene.darkness == 0.0 {
        canvas.rect(whole_row(scene, row)).gradient(far, near);
        return;
    }
    let edges = *scene.columns().start()..=scene.columns().end() + 1;
    let xs = edges.map(|column| center_of(ivec2(column, row)).x - HALF_CELL);
    let middle = far.mix(near, 0.5);
    for (top, colors) in [(-HALF_CELL, [far, middle]), (0.0, [middle, near])] {
        let y = row_y(row) + top;
        let ribs = xs.clone().map(|x| [vec2(x, y), vec2(x, y + HALF_CELL)]);
        canvas.band(ribs).gradient(colors[0], colors[1]);
    }
}

/// A rectangle whose middle is `offset` from the middle of a cell.
fn patch(column: i32, row: i32, offset: Vec2, size: Vec2) -> Rect {
    Rect::centered(center_of(ivec2(column, row)) + offset, size)
}

/// Grass is a chessboard, so that cells can be counted.
fn draw_meadow(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let grass = scene.country(row).grass;
    for column in scene.columns() {
        canvas
            .rect(patch(column, row, Vec2::ZERO, Vec2::splat(CELL)))
            .color(grass[(column + row).rem_euclid(2) as usize] * scene.tint_in(column));
    }
}

fn draw_road(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let light = scene.country(row).light;
    let tarmac = Color::hex(0x5b5878).mix(Color::hex(0x78748f), scene.darkness) * light;
    fill_row(scene, canvas, row, tarmac, tarmac);

    // The dashed line between two lanes of one road.
    if scene.kind(row + 1) == Kind::Road {
        for column in scene.columns() {
            canvas
                .rect(patch(column, row, vec2(0.0, -30.0), vec2(36.0, 4.0)))
                .rounded(2.0)
                .color(Color::hex(0xd4cfd6) * light);
        }
    }
}

fn draw_river(scene: &Scene, canvas: &mut Canvas, row: i32) {
    // Water is deep at the far bank and shallow at the near one. Two lanes of water meet in the
    // colour half way between.
    let deep = scene.country(row).deep_water;
    let shallow = scene.country(row).shallow_water;
    let blend_towards = |other_row| {
        if scene.kind(other_row).is_water() {
            0.5
        } else {
            0.0
        }
    };
    let far_color = deep.mix(shallow, blend_towards(row + 1));
    let near_color = shallow.mix(deep, blend_towards(row - 1));
    fill_row(scene, canvas, row, far_color, near_color);

    // Ripples drift with the logs, or slowly to the right among lily pads.
    let current = match scene.lane(row) {
        Lane::Logs(stream) => stream.direction as f32,
        _ => 0.3,
    };
    for column in scene.columns().filter(|&it| scene.has_details_in(it)) {
        draw_ripple(scene, canvas, ivec2(column, row), current);
    }
}

fn draw_ripple(scene: &Scene, canvas: &mut Canvas, cell: IVec2, current: f32) {
    // Each cell's ripple has its own timing and its own height. Its age goes from 0 to 1.
    let head_start = f64::from(ease::scatter([cell.x, cell.y, 1]));
    let height = 50.0 * ease::scatter([cell.x, cell.y, 2]) - 24.0;
    let age = (scene.beat / RIPPLE_LIFE + head_start).rem_euclid(1.0) as f32;
    let at = center_of(cell) + vec2(current * 30.0 * (age - 0.5), height);

    // Two small arcs side by side, of four segments each.
    let points = (0..=8).map(|index| {
        let x = 3.0 * index as f32 - 12.0;
        let y = 3.0 * ease::arc(index as f32 / 4.0 % 1.0);
        at + vec2(x, y)
    });
    canvas
        .polyline(points)
        .width(2.0)
        .color(Color::WHITE.alpha(0.55 * ease::arc(age)));
}

fn draw_railway(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let light = scene.country(row).light;
    let gravel = Color::hex(0xd9c29c) * light;
    fill_row(scene, canvas, row, gravel, gravel);
    // Two sleepers in each cell, each a dark side and a light top.
    for column in scene.columns() {
        for x in [-16.0, 16.0] {
            canvas
                .rect(patch(column, row, vec2(x, 4.0), vec2(13.0, 47.0)))
                .color(Color::hex(0x7d5238) * light);
            canvas
                .rect(patch(column, row, vec2(x, 1.0), vec2(13.0, 43.0)))
                .color(Color::hex(0xb98a5a) * light);
        }
    }
    // Two rails, made in the same way.
    for y in [-9.0, 17.0] {
        canvas
            .rect(scene.strip(row, y - 3.0, y + 5.0))
            .color(Color::hex(0x4b4a70) * light);
        canvas
            .rect(scene.strip(row, y - 3.0, y + 0.5))
            .color(Color::hex(0xeef0ff) * light);
    }
}

fn draw_ravine_depths(scene: &Scene, canvas: &mut Canvas, row: i32) {
    canvas
        .rect(whole_row(scene, row))
        .gradient(Color::hex(0x4a3340), Color::hex(0x1d1830));
}

fn draw_ravine_rocks(scene: &Scene, canvas: &mut Canvas, row: i32) {
    for column in scene.columns() {
        let tile = pick(&["ravine-a", "ravine-b", "ravine-c"], [column, row, 0]);
        canvas
            .sprite(tile, center_of(ivec2(column, row)))
            .stretch(RAVINE_TILE_STRETCH)
            .color(scene.country(row).light);
    }
}

/// Paints a dashed line across the best row so far, if there is one and it is in view.
pub fn draw_best_row(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let y = row_y(row) - 22.0;
    if row <= 0 || !scene.area.grown(CELL).contains(vec2(0.0, y)) {
        return;
    }
    for dash in 0..25 {
        let x = 28.0 * dash as f32 + 8.0 - HALF_BOARD;
        canvas
            .line(vec2(x, y), vec2(x + 15.0, y))
            .color(Color::WHITE.alpha(0.9));
    }
    let size = scene.world_text_size(18.0, canvas);
    canvas
        .text(vec2(-2.0 * CELL, y), format_args!("BEST {row}"))
        .font("black")
        .size(size)
        .color(Color::hex(0x2a7036))
        .backdrop(Color::WHITE);
}
