//! What logs and vehicles have in common on screen.

use super::step;
use crate::rules::stream::{Item, Stream, column_of};
use crate::view::layout::{CELL, to_world};
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// Items are drawn until they are this many cells off screen.
const CELLS_OFF_SCREEN: i32 = 3;

/// The items that can show on `beat`, frontmost first.
pub fn visible_items(scene: &Scene, stream: &Stream, beat: i64) -> impl Iterator<Item = Item> {
    let columns_beside_board = -scene.columns().start();
    stream.items(beat, columns_beside_board + CELLS_OFF_SCREEN)
}

/// The cells from the middle of an item to the middle of its front cell.
fn middle_to_front(item: Item) -> f32 {
    (item.length - 1) as f32 / 2.0
}

/// Where the middle of an item is when its step has got to `progress`.
pub fn item_center(stream: &Stream, item: Item, row: i32, progress: f32) -> Vec2 {
    let front = item.from as f32 + (item.to - item.from) as f32 * progress;
    let middle = front - middle_to_front(item);
    let entry_column = column_of(0, stream.direction) as f32;
    let column = entry_column + stream.direction as f32 * middle;
    to_world(vec2(column, row as f32))
}

/// Draws the sprite `arrow` in each cell that the item at `at` will enter on the coming beat.
pub fn draw_arrows(
    scene: &Scene,
    canvas: &mut Canvas,
    arrow: &str,
    stream: &Stream,
    item: Item,
    at: Vec2,
) {
    let coming_beat = step::current_beat(scene) + 1;
    if !stream.steps_on(coming_beat) {
        return;
    }
    // They fade in and slide forward, soon after the last step has ended.
    let opacity = ease::progress(scene.beats_past(coming_beat), -0.95, -0.7);
    let slide_left = 0.1 * (1.0 - opacity);
    for ahead in 1..=stream.stride {
        let cells = middle_to_front(item) + ahead as f32 - slide_left;
        let x = stream.direction as f32 * CELL * cells;
        canvas
            .sprite(arrow, at + vec2(x, 6.0))
            .flip(stream.direction < 0)
            .alpha(opacity);
    }
}
