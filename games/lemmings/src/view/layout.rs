//! Where cells and sprites lie in the world.
//!
//! The world's x is 0 in the middle column, and its y is 0 in row 0. As y grows down the screen and
//! rows go up it, rows ahead have a negative y.

use crate::rules::cells::{COLUMNS, MIDDLE_COLUMN};
use jam_engine::draw::Sprite;
use jam_engine::prelude::*;

/// The side of a cell.
pub const CELL: f32 = 64.0;
pub const HALF_CELL: f32 = CELL / 2.0;
/// From the middle of the board to its side.
pub const HALF_BOARD: f32 = CELL * COLUMNS as f32 / 2.0;
/// What the camera must show: the board's width, and six rows each way.
pub const CAMERA_SIZE: Vec2 = vec2(11.3 * CELL, 12.6 * CELL);

/// A sprite's feet are this far below its pivot.
const FEET: f32 = 23.0;
/// How much wider a sprite gets, for each part that it is squashed by.
const BULGE: f32 = 0.7;

/// The middle of a cell.
pub fn center_of(cell: IVec2) -> Vec2 {
    to_world(cell.as_vec2())
}

/// The point at a column and row that need not be whole.
pub fn to_world(cell: Vec2) -> Vec2 {
    vec2(cell.x - MIDDLE_COLUMN as f32, -cell.y) * CELL
}

/// The y of the middle of a row.
pub fn row_y(row: i32) -> f32 {
    -CELL * row as f32
}

/// The row at a y, rounded towards row 0.
pub fn row_at(y: f32) -> i32 {
    (-y / CELL) as i32
}

/// Draws a sprite whose feet stay where they are as it is scaled and squashed. A negative `squash`
/// stretches it.
pub fn standing<'a>(
    canvas: &'a mut Canvas,
    name: &str,
    at: Vec2,
    scale: f32,
    squash: f32,
) -> Sprite<'a> {
    let factors = vec2(1.0 + BULGE * squash, 1.0 - squash) * scale;
    let pivot = at + vec2(0.0, FEET * (1.0 - factors.y));
    canvas.sprite(name, pivot).stretch(factors)
}
