//! What grows and stands in the meadows.

use super::country::pick;
use super::{Scene, place};
use crate::rules::lane::{COLUMNS, Lane, has};
use jam_engine::prelude::*;

/// A sprite's feet are this far below its pivot.
const FEET: f32 = 23.0;

/// Draws a sprite squashed by `squash`, or stretched if that is negative, with its feet staying where they are.
pub fn standing<'a>(
    canvas: &'a mut Canvas,
    name: &str,
    at: Vec2,
    scale: f32,
    squash: f32,
) -> jam_engine::draw::Sprite<'a> {
    let factors = vec2(1.0 + 0.7 * squash, 1.0 - squash) * scale;
    canvas
        .sprite(name, at + vec2(0.0, FEET * (1.0 - factors.y)))
        .stretch(factors)
}

fn is_on_board(column: i32) -> bool {
    (0..COLUMNS).contains(&column)
}

pub fn draw_flat(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let &Lane::Meadow { blocked } = (scene.lanes)(row) else {
        return;
    };
    let by_water = (scene.lanes)(row + 1).kind().is_water() && !scene.country(row).is_snowy;
    for column in scene.columns().filter(|&column| !has(blocked, column)) {
        let roll = |salt| ease::scatter([column, row, salt]);
        let at =
            place(ivec2(column, row).as_vec2()) + (vec2(roll(3), roll(4)) - 0.5) * vec2(30.0, 24.0);
        if by_water && roll(5) < 0.14 {
            standing(canvas, "reeds", at - vec2(0.0, 32.0), 0.85, 0.0)
                .rotate(0.06 * scene.bounce)
                .color(scene.country(row).light);
        } else if roll(5) < 0.36 {
            let lean = (roll(6) - 0.5) * 0.3 * scene.bounce;
            standing(
                canvas,
                pick(scene.country(row).decorations, [column, row, 7]),
                at,
                0.85,
                0.08 * scene.bounce,
            )
            .rotate(lean);
        }
    }
}

pub fn draw_standing(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let &Lane::Meadow { blocked } = (scene.lanes)(row) else {
        return;
    };
    // On the title, the band marches through row 0.
    if scene.run.is_none() && (-1..=0).contains(&row) {
        return;
    }
    let country = scene.country(row);
    // Buildings take pairs of cells, well off the board, and only where they hide no lane.
    let building = |column: i32| {
        let pair = column.div_euclid(2);
        let is_clear = !(-2..COLUMNS + 1).contains(&column)
            && matches!((scene.lanes)(row + 1), Lane::Meadow { .. });
        (is_clear && !country.buildings.is_empty() && ease::scatter([pair, row, 8]) < 0.3)
            .then(|| pick(country.buildings, [pair, row, 9]))
    };
    let columns = scene.columns();
    for column in columns.start() - 1..=columns.end() + 1 {
        let (roll, mut at) = (
            |salt| ease::scatter([column, row, salt]),
            place(ivec2(column, row).as_vec2()),
        );
        let name = match building(column) {
            Some(name) if column.rem_euclid(2) == 0 => {
                draw_building(scene, canvas, name, at + vec2(32.0, 0.0));
                continue;
            }
            None if has(blocked, column)
                && blocked.count_ones() < 9
                && (has(blocked, column - 1) || has(blocked, column + 1)) =>
            {
                country.fence
            }
            None if has(blocked, column) => pick(country.blockers, [column, row, 10]),
            None if !is_on_board(column)
                && roll(11)
                    < if is_on_board(column - 1) || is_on_board(column + 1) {
                        0.8
                    } else {
                        0.5
                    } =>
            {
                at += (vec2(roll(12), roll(13)) - 0.5) * 14.0;
                pick(country.trees, [column, row, 14])
            }
            _ => continue,
        };
        // Neighbours take turns, on the beats of the tuba's oom and pah.
        let is_turn = (scene.beat.floor() as i32 + column + row) % 2 == 0
            && !name.contains("fence")
            && !name.contains("boulder");
        canvas.sprite("shadow", at);
        standing(
            canvas,
            name,
            at,
            1.0,
            if is_turn { 0.07 * scene.bounce } else { 0.0 },
        );
        if let Some(height) = [("street-lamp", 38.0), ("lantern-post", 28.0)]
            .iter()
            .find_map(|lamp| (lamp.0 == name).then_some(lamp.1))
        {
            canvas
                .sprite("lamp-glow", at - vec2(0.0, height))
                .additive(true)
                .alpha(0.8);
        }
    }
}

fn draw_building(scene: &Scene, canvas: &mut Canvas, name: &str, at: Vec2) {
    canvas.sprite("shadow", at).stretch(vec2(2.0, 1.0));
    canvas.sprite(name, at);
    if name == "windmill" {
        canvas
            .sprite("windmill-sails", at - vec2(0.0, 58.0))
            .rotate((scene.beat * std::f64::consts::TAU / 16.0) as f32);
    }
}
