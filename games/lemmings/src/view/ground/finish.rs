//! The finish of a stage: a chequered line, and bunting beyond it.

use crate::view::layout::{CELL, HALF_BOARD, HALF_CELL, row_y};
use crate::view::lights;
use crate::view::palette::{CREAM, INK, LEMON, RED, TEAL, WOOD};
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// The side of one of the line's squares.
const SQUARE: f32 = CELL / 4.0;
const FLAGS: i32 = 19;
const POLE_HEIGHT: f32 = 120.0;
/// How far the string hangs down in its middle.
const SAG: f32 = 34.0;

/// Paints the line across the near half of `row`.
pub fn draw_finish_line(canvas: &mut Canvas, row: i32) {
    for column in 0..(2.0 * HALF_BOARD / SQUARE) as i32 {
        for line in 0..2 {
            let corner = vec2(-HALF_BOARD, row_y(row)) + SQUARE * ivec2(column, line).as_vec2();
            let color = if (column + line) % 2 == 0 { CREAM } else { INK };
            canvas.rect(Rect::new(corner, corner + SQUARE)).color(color);
        }
    }
}

/// Hangs a string of flags between two poles, at the far edge of `row`.
pub fn draw_bunting(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let foot_y = row_y(row) - HALF_CELL;
    // `across` goes from 0 at the left pole to 1 at the right.
    let on_string = |across: f32| {
        let x = (2.0 * across - 1.0) * (HALF_BOARD - 10.0);
        vec2(x, foot_y - POLE_HEIGHT + SAG * ease::arc(across))
    };
    for top in [on_string(0.0), on_string(1.0)] {
        canvas.line(top, vec2(top.x, foot_y)).width(12.0).color(INK);
        canvas.line(top, vec2(top.x, foot_y)).width(7.0).color(WOOD);
        canvas.sprite("lemon-big", top).scale(0.6);
    }
    let shares = (0..=FLAGS + 1).map(|index| index as f32 / (FLAGS + 1) as f32);
    let string = shares.map(on_string);
    canvas.polyline(string.clone()).width(3.0).color(INK);

    for (index, at) in string.enumerate().skip(1).take(FLAGS as usize) {
        let flutter = 5.0 * scene.bounce * if index % 2 == 0 { 1.0 } else { -1.0 };
        let corners = [vec2(-14.0, 0.0), vec2(14.0, 0.0), vec2(flutter, 34.0)];
        canvas
            .polygon(corners.map(|corner| at + corner))
            .color([RED, LEMON, TEAL, CREAM][index % 4])
            .outline(2.5, INK);
        if index % 8 == 2 {
            lights::lamp(scene, canvas, at + vec2(0.0, CELL));
        }
    }
}
