//! The rocks, and the crystals that grow on some of them in the caves.

use super::ground::{CAVES, Ground, is_distant};
use super::lights;
use super::palette::INK;
use crate::rules::disc::indices_between;
use crate::tuning::STRATUM_COUNT;
use jam_engine::prelude::*;

/// A rock with a smaller radius than this is drawn with the small sprite.
const SMALL_RADIUS: f32 = 1.6;
/// The share of the caves' rocks that have a crystal.
const CRYSTAL_SHARE: f32 = 0.3;
const CRYSTAL_LIGHT: Color = Color::hex(0xe070ff);
/// The tint of a rock in the dark.
const DIMMED: Color = Color::hex(0xcfc8e0);
const SHADOW_OFFSET: Vec2 = vec2(0.15, 0.25);

struct RockSprite {
    name: &'static str,
    /// Half the width and height of the rock in it, in pixels.
    radii: Vec2,
}

/// The sprite of a large rock in each stratum.
#[rustfmt::skip]
const LARGE_ROCKS: [RockSprite; STRATUM_COUNT] = [
    RockSprite { name: "rock-topsoil-a", radii: vec2(46.0, 39.0) },
    RockSprite { name: "rock-clay-a", radii: vec2(49.0, 34.0) },
    RockSprite { name: "rock-gravel-a", radii: vec2(47.0, 42.0) },
    RockSprite { name: "rock-limestone-a", radii: vec2(49.0, 41.0) },
    RockSprite { name: "rock-cave-a", radii: vec2(45.0, 41.0) },
];
/// The sprite of a small rock in each stratum.
#[rustfmt::skip]
const SMALL_ROCKS: [RockSprite; STRATUM_COUNT] = [
    RockSprite { name: "rock-topsoil-b", radii: vec2(29.0, 25.0) },
    RockSprite { name: "rock-clay-b", radii: vec2(30.0, 22.0) },
    RockSprite { name: "rock-gravel-b", radii: vec2(30.0, 28.0) },
    RockSprite { name: "rock-limestone-b", radii: vec2(30.0, 27.0) },
    RockSprite { name: "rock-cave-b", radii: vec2(29.0, 28.0) },
];

/// Adds the light of the crystals in or near the view.
pub fn light_soil(ground: &Ground, canvas: &mut Canvas) {
    let area = canvas.visible();
    let rocks = &ground.run.earth.rocks;
    for index in indices_between(rocks, area.min.y, area.max.y) {
        let rock = rocks[index];
        if has_crystal(index, ground) && !is_distant(canvas) {
            canvas
                .light(ground.stretched(rock.center), 4.2 * rock.radius)
                .color(CRYSTAL_LIGHT)
                .strength(1.1);
        }
    }
}

/// The rock's own number from 0 to 1.
fn random_of(index: usize) -> f32 {
    ease::scatter([index as i32, 0, 1])
}

fn has_crystal(index: usize, ground: &Ground) -> bool {
    let stratum = ground
        .numbers
        .stratum_at(ground.run.earth.rocks[index].center.y);
    stratum == CAVES && random_of(index) < CRYSTAL_SHARE
}

/// Draws those that the current camera shows. They stop roots, so they are dimmed but never dark.
pub fn draw(ground: &Ground, canvas: &mut Canvas) {
    let area = canvas.visible();
    let is_distant = is_distant(canvas);
    // From far away the rocks are faint, so that the roots stand out.
    let alpha = if is_distant { 0.45 } else { 1.0 };
    let tint = Color::WHITE.mix(DIMMED, lights::darkness(ground, canvas));
    let rocks = &ground.run.earth.rocks;
    for index in indices_between(rocks, area.min.y, area.max.y) {
        let rock = rocks[index];
        let center = ground.stretched(rock.center);
        let stratum = ground.numbers.stratum_at(rock.center.y);
        let sprite = if rock.radius < SMALL_RADIUS {
            &SMALL_ROCKS[stratum]
        } else {
            &LARGE_ROCKS[stratum]
        };
        let scale = rock.radius / sprite.radii;
        let random = random_of(index);
        let angle = 0.6 * random - 0.3;

        if !is_distant {
            if has_crystal(index, ground) {
                draw_crystal(canvas, index, center, rock.radius, 2.0 * random - 0.3);
            }
            canvas
                .sprite(sprite.name, center + SHADOW_OFFSET)
                .stretch(scale)
                .rotate(angle)
                .color(INK.alpha(0.35));
        }
        canvas
            .sprite(sprite.name, center)
            .stretch(scale)
            .rotate(angle)
            .color(tint.alpha(alpha));
    }
}

/// Draws a glowing crystal that sticks out from behind the rock with this index, centre and radius.
fn draw_crystal(canvas: &mut Canvas, index: usize, center: Vec2, radius: f32, angle: f32) {
    canvas
        .circle(center, 2.0 * radius)
        .soft()
        .color(CRYSTAL_LIGHT.alpha(0.4))
        .additive(true);
    let sprite = if index.is_multiple_of(2) {
        "crystal-a"
    } else {
        "crystal-b"
    };
    canvas
        .sprite(sprite, center - vec2(0.0, 0.35 * radius))
        .scale(radius / 46.0)
        .rotate(angle);
}
