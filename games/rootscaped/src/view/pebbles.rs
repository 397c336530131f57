//! Pebbles, fossils, old roots and sparkles in the soil. They stop nothing, so they are faint and
//! have no outline. Each cell of a grid holds at most one.

use super::ground::{CAVES, Ground, view_size};
use super::palette::INK;
use super::roots::ROOTLET_SPRITES;
use crate::tuning::STRATUM_COUNT;
use jam_engine::prelude::*;
use std::ops::RangeInclusive;

const CELL_SIZE: f32 = 3.6;
/// The grid begins at about this depth.
const MIN_DEPTH: f32 = 13.0;

/// Each cell has a random number from 0 to 1. Below this, it holds a fossil.
const FOSSIL_BELOW: f32 = 0.022;
/// Otherwise, below this, it holds the root of some other plant, or in the caves a sparkle.
const LIFE_BELOW: f32 = 0.07;
/// Other plants reach no deeper than this stratum.
const CLAY: usize = 1;
/// Otherwise, below its stratum's number here, it holds a pebble.
const PEBBLE_BELOW: [f32; STRATUM_COUNT] = [0.55, 0.4, 0.95, 0.45, 0.3];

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
    color: Color,
    angle: f32,
}

/// Draws those that the current camera shows.
pub fn draw(ground: &Ground, canvas: &mut Canvas) {
    let area = canvas.visible();
    let opacity = ground.details_at(view_size(canvas));
    if opacity == 0.0 {
        return;
    }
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
                    .rotate(decoration.angle)
                    .color(decoration.color)
                    .alpha(opacity);
            }
        }
    }
}

/// The rows or columns that cover a range, and two more at each end for sprites that stick out.
fn cells_between(from: f32, to: f32) -> RangeInclusive<i32> {
    let first = (from / CELL_SIZE).floor() as i32 - 2;
    let last = (to / CELL_SIZE) as i32 + 2;
    first..=last
}

/// A number from 0 to 1 that is always the same for one property of one cell.
fn random(cell: IVec2, property: i32) -> f32 {
    ease::scatter([cell.x, cell.y, property])
}

fn decoration_in(cell: IVec2, stratum: usize, time: Seconds) -> Option<Decoration> {
    let kind = random(cell, 0);
    let variant = random(cell, 3);
    let angle = 6.0 * random(cell, 4);
    if kind < FOSSIL_BELOW {
        let fossils = FOSSILS[stratum];
        let sprite = fossils[(variant * fossils.len() as f32) as usize];
        Some(Decoration {
            sprite,
            scale: 0.05 + 0.025 * random(cell, 5),
            color: Color::WHITE.alpha(0.26),
            angle,
        })
    } else if kind < LIFE_BELOW && stratum <= CLAY {
        Some(Decoration {
            sprite: ROOTLET_SPRITES[(variant * ROOTLET_SPRITES.len() as f32) as usize],
            scale: 0.09 + 0.05 * random(cell, 5),
            color: INK.alpha(0.4),
            // It hangs down, more or less.
            angle: 1.0 + 0.2 * angle,
        })
    } else if kind < LIFE_BELOW && stratum == CAVES {
        let twinkle = (time.0 + f64::from(9.0 * variant)).sin() as f32;
        Some(Decoration {
            sprite: "sparkle",
            scale: 0.026,
            color: Color::WHITE.alpha(0.5 + 0.4 * twinkle),
            angle,
        })
    } else if kind < PEBBLE_BELOW[stratum] {
        let sprite = if cell.y % 2 == 0 {
            "pebble-b"
        } else {
            "pebble-a"
        };
        let is_dark = variant < 0.4;
        Some(Decoration {
            sprite,
            scale: 0.016 + 0.05 * kind * variant + 0.02 * random(cell, 5),
            color: if is_dark {
                INK.alpha(0.3)
            } else {
                Color::WHITE.alpha(0.2)
            },
            angle,
        })
    } else {
        None
    }
}
