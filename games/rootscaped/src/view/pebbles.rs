//! Pebbles, fossils and sparkles in the soil. They stop nothing, so they are faint and have no
//! outline. Each cell of a grid holds at most one.

use super::ground::{CAVES, DISTANT_VIEW, Ground, view_size};
use crate::tuning::STRATUM_COUNT;
use jam_engine::prelude::*;
use std::ops::RangeInclusive;

const CELL_SIZE: f32 = 5.0;
/// The grid begins at about this depth.
const MIN_DEPTH: f32 = 15.0;
/// They start to fade when the view is larger than this.
const FADE_FROM_VIEW: f32 = 110.0;

/// Each cell has a random number from 0 to 1. Below this, it holds a fossil.
const FOSSIL_BELOW: f32 = 0.035;
/// Otherwise, below this, a cell in the caves holds a sparkle.
const SPARKLE_BELOW: f32 = 0.1;
/// Otherwise, below its stratum's number here, it holds a pebble.
const PEBBLE_BELOW: [f32; STRATUM_COUNT] = [0.4, 0.3, 0.95, 0.3, 0.2];

/// The fossils that each stratum has.
const FOSSILS: [&[&str]; STRATUM_COUNT] = [
    &["fossil-bone"],
    &["fossil-bone", "fossil-fern"],
    &["fossil-fern", "fossil-shell"],
    &["fossil-ammonite", "fossil-fish", "fossil-shell"],
    &["fossil-ammonite", "fossil-fish"],
];

/// What one cell holds.
struct Decoration {
    sprite: &'static str,
    scale: f32,
    alpha: f32,
}

/// Draws those that the current camera shows.
pub fn draw(ground: &Ground, canvas: &mut Canvas) {
    let area = canvas.visible();
    let opacity = 1.0 - ease::progress(view_size(canvas), FADE_FROM_VIEW, DISTANT_VIEW);
    for row in cells_between(area.min.y.max(MIN_DEPTH), area.max.y) {
        for column in cells_between(area.min.x, area.max.x) {
            let cell = ivec2(column, row);
            let within_cell = vec2(random(cell, 1), random(cell, 2));
            let position = (cell.as_vec2() + within_cell) * CELL_SIZE;
            let stratum = ground.numbers.stratum_at(position.y);
            if let Some(decoration) = decoration_in(cell, stratum, ground.time) {
                canvas
                    .sprite(decoration.sprite, position)
                    .scale(decoration.scale)
                    .rotate(6.0 * random(cell, 4))
                    .alpha(decoration.alpha * opacity);
            }
        }
    }
}

/// The rows or columns that cover a range, and one more at each end for sprites that stick out.
fn cells_between(from: f32, to: f32) -> RangeInclusive<i32> {
    let first = (from / CELL_SIZE).floor() as i32 - 1;
    let last = (to / CELL_SIZE) as i32 + 1;
    first..=last
}

/// A number from 0 to 1 that is always the same for one property of one cell.
fn random(cell: IVec2, property: i32) -> f32 {
    ease::scatter([cell.x, cell.y, property])
}

fn decoration_in(cell: IVec2, stratum: usize, time: Seconds) -> Option<Decoration> {
    let kind = random(cell, 0);
    let variant = random(cell, 3);
    if kind < FOSSIL_BELOW {
        let fossils = FOSSILS[stratum];
        let sprite = fossils[(variant * fossils.len() as f32) as usize];
        Some(Decoration {
            sprite,
            scale: 0.04,
            alpha: 0.13,
        })
    } else if kind < SPARKLE_BELOW && stratum == CAVES {
        let twinkle = (time.0 + f64::from(9.0 * variant)).sin() as f32;
        Some(Decoration {
            sprite: "sparkle",
            scale: 0.02,
            alpha: 0.2 + 0.2 * twinkle,
        })
    } else if kind < PEBBLE_BELOW[stratum] {
        let sprite = if cell.y % 2 == 0 {
            "pebble-b"
        } else {
            "pebble-a"
        };
        Some(Decoration {
            sprite,
            scale: 0.018 + 0.04 * kind,
            alpha: 0.09,
        })
    } else {
        None
    }
}
