//! What grows and stands in the meadows.
//!
//! None of it is stored. Each choice is a hash of the cell, so it is the same in every frame.

use super::country::pick;
use super::layout::{HALF_CELL, center_of, standing};
use super::lights;
use super::scene::Scene;
use crate::rules::cells::{COLUMNS, Cells, has, is_on_board};
use crate::rules::lane::{Kind, Lane};
use jam_engine::prelude::*;
use std::f64::consts::TAU;

/// The share of free cells that have a decoration, and of those on a bank that have reeds instead.
const DECORATED_SHARE: f32 = 0.36;
const REED_SHARE: f32 = 0.14;
const DECORATION_SCALE: f32 = 0.85;
/// The share of cells with a tree: right next to the board, and further out.
const NEAR_TREE_SHARE: f32 = 0.8;
const FAR_TREE_SHARE: f32 = 0.5;
/// Both are this much less where there are no details.
const LEFT_OUT_TREE_SHARE: f32 = 0.28;
/// The share of the pairs of cells well off the board that have a building.
const BUILDING_SHARE: f32 = 0.3;
/// A meadow with this many blocked cells is a thicket, and has no fences.
const THICKET_CELLS: u32 = 9;
const BEATS_PER_WINDMILL_TURN: f64 = 16.0;

/// What is being chosen for a cell. Each has a number of its own in the hash, so that the choices
/// are independent.
#[derive(Clone, Copy)]
enum Choice {
    DecorationX = 3,
    DecorationY,
    HasDecoration,
    DecorationLean,
    Decoration,
    HasBuilding,
    Building,
    Blocker,
    HasTree,
    TreeX,
    TreeY,
    Tree,
}

impl Choice {
    fn key(self, cell: IVec2) -> [i32; 3] {
        [cell.x, cell.y, self as i32]
    }

    /// A number from 0 to 1.
    fn roll(self, cell: IVec2) -> f32 {
        ease::scatter(self.key(cell))
    }
}

/// Draws the grass, flowers and reeds of one row.
pub fn draw_flat(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let &Lane::Meadow { blocked } = scene.lane(row) else {
        return;
    };
    let country = scene.country(row);
    let grows_reeds = scene.kind(row + 1).is_water() && !country.is_snowy;
    for column in scene.columns() {
        if has(blocked, column) || !scene.has_details_in(column) {
            continue;
        }
        let cell = ivec2(column, row);
        let spot = vec2(
            Choice::DecorationX.roll(cell),
            Choice::DecorationY.roll(cell),
        );
        let at = center_of(cell) + (spot - 0.5) * vec2(30.0, 24.0);

        let roll = Choice::HasDecoration.roll(cell);
        if grows_reeds && roll < REED_SHARE {
            let bank = at - vec2(0.0, HALF_CELL);
            standing(canvas, "reeds", bank, DECORATION_SCALE, 0.0)
                .rotate(0.06 * scene.bounce)
                .color(country.light);
        } else if roll < DECORATED_SHARE {
            let name = pick(country.decorations, Choice::Decoration.key(cell));
            let lean = (Choice::DecorationLean.roll(cell) - 0.5) * 0.3 * scene.bounce;
            standing(canvas, name, at, DECORATION_SCALE, 0.08 * scene.bounce).rotate(lean);
        }
    }
}

/// Draws the trees, fences and buildings of one row.
pub fn draw_standing(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let &Lane::Meadow { blocked } = scene.lane(row) else {
        return;
    };
    // At the title, these rows are kept clear for the band.
    if scene.run.is_none() && (-1..=0).contains(&row) {
        return;
    }

    // One column more on each side, for what is wider than its cell.
    let columns = scene.columns();
    for column in columns.start() - 1..=columns.end() + 1 {
        let cell = ivec2(column, row);
        let at = center_of(cell);
        if let Some(name) = building_in(scene, cell) {
            // It is drawn once, from the left cell of its pair.
            if column.rem_euclid(2) == 0 {
                draw_building(scene, canvas, name, at + vec2(HALF_CELL, 0.0));
            }
        } else if has(blocked, column) {
            draw_prop(scene, canvas, blocker_in(scene, cell, blocked), cell, at);
        } else if has_tree(scene, cell) {
            let name = pick(scene.country(row).trees, Choice::Tree.key(cell));
            let spot = vec2(Choice::TreeX.roll(cell), Choice::TreeY.roll(cell));
            draw_prop(scene, canvas, name, cell, at + (spot - 0.5) * 14.0);
        }
    }
}

/// Buildings take pairs of cells, well off the board, and only where they hide no lane.
fn building_in(scene: &Scene, cell: IVec2) -> Option<&'static str> {
    let buildings = scene.country(cell.y).buildings;
    let is_near_board = (-2..=COLUMNS).contains(&cell.x);
    let would_hide_lane = scene.kind(cell.y + 1) != Kind::Meadow;
    if buildings.is_empty() || is_near_board || would_hide_lane {
        return None;
    }
    let pair = ivec2(cell.x.div_euclid(2), cell.y);
    if Choice::HasBuilding.roll(pair) < BUILDING_SHARE {
        Some(pick(buildings, Choice::Building.key(pair)))
    } else {
        None
    }
}

/// What stands in `cell`, which is one of its row's `blocked` cells.
fn blocker_in(scene: &Scene, cell: IVec2, blocked: Cells) -> &'static str {
    let country = scene.country(cell.y);
    let has_neighbour = has(blocked, cell.x - 1) || has(blocked, cell.x + 1);
    let is_thicket = blocked.count_ones() >= THICKET_CELLS;
    let blocker = pick(country.blockers, Choice::Blocker.key(cell));
    // A thicket that was full of lamps would glare.
    let is_lamp_too_many = lamp_height(blocker).is_some() && (cell.x + 2 * cell.y) % 5 != 0;
    if has_neighbour && !is_thicket {
        country.fence
    } else if is_thicket && is_lamp_too_many {
        country.trees[0]
    } else {
        blocker
    }
}

/// Trees grow only beside the board, and most thickly right next to it, to mark its edge.
fn has_tree(scene: &Scene, cell: IVec2) -> bool {
    let is_next_to_board = is_on_board(cell.x - 1) || is_on_board(cell.x + 1);
    let mut share = if is_next_to_board {
        NEAR_TREE_SHARE
    } else {
        FAR_TREE_SHARE
    };
    if !scene.has_details_in(cell.x) {
        share -= LEFT_OUT_TREE_SHARE;
    }
    !is_on_board(cell.x) && Choice::HasTree.roll(cell) < share
}

/// Draws a tree, a lamp or the like, which bobs to the music.
fn draw_prop(scene: &Scene, canvas: &mut Canvas, name: &str, cell: IVec2, at: Vec2) {
    // Neighbours take turns, on the beats of the tuba's oom and pah.
    let has_turn = (scene.beat.floor() as i32 + cell.x + cell.y) % 2 == 0;
    let is_rigid = name.contains("fence") || name.contains("boulder");
    let squash = if has_turn && !is_rigid {
        0.07 * scene.bounce
    } else {
        0.0
    };
    if scene.has_details_in(cell.x) {
        canvas.sprite("shadow", at);
    }
    standing(canvas, name, at, 1.0, squash).color(scene.tint_in(cell.x));

    if let Some(height) = lamp_height(name) {
        canvas
            .sprite("lamp-glow", at - vec2(0.0, height))
            .additive(true)
            .alpha(0.8);
        lights::lamp(scene, canvas, at);
    }
}

/// How far above its pivot a sprite's light is, if it has one.
fn lamp_height(name: &str) -> Option<f32> {
    match name {
        "street-lamp" => Some(38.0),
        "lantern-post" => Some(28.0),
        _ => None,
    }
}

fn draw_building(scene: &Scene, canvas: &mut Canvas, name: &str, at: Vec2) {
    canvas.sprite("shadow", at).stretch(vec2(2.0, 1.0));
    canvas.sprite(name, at);
    lights::windows(scene, canvas, at);
    if name == "windmill" {
        canvas
            .sprite("windmill-sails", at - vec2(0.0, 58.0))
            .rotate((scene.beat * TAU / BEATS_PER_WINDMILL_TURN) as f32);
    }
}
