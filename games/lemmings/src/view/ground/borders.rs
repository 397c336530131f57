//! Kerbs, banks and cliff edges, where two kinds of lane meet.
//!
//! Heights here are measured from the middle of the nearer row, so the border is at -32.

use super::{RAVINE_TILE_STRETCH, patch};
use crate::rules::lane::Kind;
use crate::view::layout::{HALF_CELL, center_of, row_y};
use crate::view::scene::Scene;
use jam_engine::prelude::*;
use std::f64::consts::FRAC_PI_2;

const FOAM: Color = Color::hex(0xe2faff);
/// The width of one wave of a fringe.
const FOAM_WAVELENGTH: f32 = 24.0;
const GRASS_WAVELENGTH: f32 = 14.0;
/// How far a fringe bulges at the four points of one wave.
const BULGES: [f32; 4] = [0.0, 2.6, 3.4, 2.6];

/// A band across the screen, with one straight edge and one wavy edge.
struct Fringe {
    straight_edge: f32,
    wavy_edge: f32,
    wavelength: f32,
    /// How far the waves are moved to the right.
    shift: f32,
    color: Color,
}

impl Fringe {
    fn draw(&self, scene: &Scene, canvas: &mut Canvas, row: i32) {
        let y = row_y(row);
        let spacing = self.wavelength / BULGES.len() as f32;
        let first = ((scene.area.min.x - self.shift) / spacing).floor() as i32;
        let last = ((scene.area.max.x - self.shift) / spacing).ceil() as i32;
        let outwards = (self.wavy_edge - self.straight_edge).signum();
        let ribs = (first..=last).map(|index| {
            let x = index as f32 * spacing + self.shift;
            let bulge = BULGES[index.rem_euclid(BULGES.len() as i32) as usize];
            let wave = self.wavy_edge + bulge * outwards;
            [vec2(x, y + wave), vec2(x, y + self.straight_edge)]
        });
        canvas.band(ribs).color(self.color);
    }
}

/// Draws the border between `row` and the one beyond it.
pub fn draw(scene: &Scene, canvas: &mut Canvas, row: i32) {
    match (scene.kind(row), scene.kind(row + 1)) {
        (Kind::Road, Kind::Meadow) => draw_kerb(scene, canvas, row, Color::hex(0x9b93a8)),
        (Kind::Meadow, Kind::Road) => draw_kerb(scene, canvas, row, Color::hex(0xc9c0b8)),
        (Kind::Logs | Kind::Pads, Kind::Meadow) => draw_far_bank(scene, canvas, row),
        (Kind::Meadow, Kind::Logs | Kind::Pads) => draw_near_bank(scene, canvas, row),
        (Kind::Railway | Kind::Cliff, Kind::Meadow) => draw_grass_edge(scene, canvas, row, -31.0),
        (_, Kind::Cliff) => draw_ravine_lip(scene, canvas, row),
        _ => {}
    }
}

fn draw_kerb(scene: &Scene, canvas: &mut Canvas, row: i32, side_color: Color) {
    let light = scene.country(row + 1).light;
    // The top of the stones, and their side.
    canvas
        .rect(scene.strip(row, -37.0, -30.0))
        .color(Color::hex(0xeee6da) * light);
    canvas
        .rect(scene.strip(row, -30.0, -27.0))
        .color(side_color * light);
    // The joints between them.
    for column in scene.columns() {
        canvas
            .rect(patch(column, row, vec2(HALF_CELL, -33.5), vec2(2.0, 7.0)))
            .color(Color::hex(0xb9b0b0) * light);
    }
}

/// How far foam has swayed to the right. It goes to and fro once in four beats.
fn foam_sway(scene: &Scene) -> f32 {
    5.0 * (scene.beat * FRAC_PI_2).sin() as f32
}

/// Foam, a steep bank of earth, and grass on top.
fn draw_far_bank(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let light = scene.country(row + 1).light;
    let foam = Fringe {
        straight_edge: -26.0,
        wavy_edge: -20.0,
        wavelength: FOAM_WAVELENGTH,
        shift: foam_sway(scene),
        color: FOAM * light,
    };
    foam.draw(scene, canvas, row);
    canvas
        .rect(scene.strip(row, -34.0, -23.0))
        .gradient(Color::hex(0xa8683c) * light, Color::hex(0x6b3d2a) * light);
    draw_grass_edge(scene, canvas, row, -HALF_CELL);
}

/// Foam, and a strip of sand.
fn draw_near_bank(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let light = scene.country(row + 1).light;
    let foam = Fringe {
        straight_edge: -HALF_CELL,
        wavy_edge: -35.0,
        wavelength: FOAM_WAVELENGTH,
        shift: -foam_sway(scene),
        color: FOAM * light,
    };
    foam.draw(scene, canvas, row);
    canvas
        .rect(scene.strip(row, -33.0, -27.0))
        .color(Color::hex(0xf3e0ae) * light);
}

/// The grass of the meadow beyond `row`, which hangs down to `bottom`.
fn draw_grass_edge(scene: &Scene, canvas: &mut Canvas, row: i32, bottom: f32) {
    let grass = Fringe {
        straight_edge: bottom - 5.0,
        wavy_edge: bottom,
        wavelength: GRASS_WAVELENGTH,
        shift: 0.0,
        color: scene.country(row + 1).grass_edge,
    };
    grass.draw(scene, canvas, row);
}

fn draw_ravine_lip(scene: &Scene, canvas: &mut Canvas, row: i32) {
    for column in scene.columns() {
        let at = center_of(ivec2(column, row)) - vec2(0.0, HALF_CELL);
        canvas
            .sprite("ravine-lip", at)
            .stretch(RAVINE_TILE_STRETCH)
            .color(scene.country(row + 1).light);
    }
}
