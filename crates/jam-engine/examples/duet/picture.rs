//! Drawing the level and the singers, as pixel art.

use super::Duet;
use super::level::{Cell, Level, TILE_SIZE};
use super::singer::Singer;
use jam_engine::draw::{Tile, Tileset};
use jam_engine::glam::UVec2;
use jam_engine::prelude::*;

pub const RESOLUTION: UVec2 = uvec2(320, 180);

const MEADOW: Tileset = Tileset::new("duet/meadow", TILE_SIZE, TILE_SIZE);
/// `meadow.png` has this many columns and rows.
const MEADOW_GRID: UVec2 = uvec2(8, 2);
const NOTE_TILE: u32 = 13;
/// Each blinking platform's outline is this many tiles after it.
const OUTLINE_OFFSET: u32 = 2;

/// `singers.png` has a row of these frames for each player.
const SINGER_FRAMES: u32 = 4;
const STANDING_FRAME: u32 = 0;
const RUNNING_FRAMES: [u32; 2] = [1, 2];
const JUMPING_FRAME: u32 = 3;
const STEPS_PER_SECOND: f64 = 10.0;

const STARS: i32 = 40;

pub fn draw(game: &Duet, canvas: &mut Canvas, view: &View) {
    let screen = Rect::new(Vec2::ZERO, RESOLUTION.as_vec2());
    canvas.set_camera(&Camera::showing(screen));
    draw_sky(screen, canvas, view);
    let Ok(level) = view.data().load::<Level>(&game.level) else {
        return;
    };

    // A level is a little taller than the screen, and loses as much above as below.
    let middle = Rect::centered(level.extent() / 2.0, screen.size());
    canvas.set_camera(&Camera::showing(middle));
    for layer in &level.layers {
        let tile_at = |x: usize, y: usize| Some(tile_to_show(layer[y][x]?, view.beat()));
        canvas.tile_map(MEADOW, level.size, tile_at);
    }
    let hop = vec2(0.0, 3.0 * view.beat().pulse());
    for &note in &game.run.notes {
        canvas
            .sprite("duet/meadow", note - hop)
            .frame(NOTE_TILE, MEADOW_GRID.x, MEADOW_GRID.y);
    }
    for (player, singer) in game.run.singers.iter().enumerate() {
        draw_singer(player, singer, canvas, view);
    }
}

fn draw_sky(screen: Rect, canvas: &mut Canvas, view: &View) {
    canvas
        .rect(screen)
        .gradient(Color::hex(0x1f1b4a), Color::hex(0xc7678b));
    for star in 0..STARS {
        let random = |salt| ease::scatter([star, salt, 0]);
        let at = (vec2(random(0), 0.55 * random(1)) * screen.size()).floor();
        let twinkle = (view.beat() + Beats(random(2).into())).pulse();
        canvas
            .rect(Rect::new(at, at + 1.0))
            .color(Color::WHITE.alpha(0.3 + 0.7 * twinkle));
    }
    canvas
        .circle(vec2(236.0, 124.0), 30.0)
        .color(Color::hex(0xf7b8a0));
    for (top, swell, color) in [(128.0, 0.021, 0x7b4a86), (146.0, 0.034, 0x46336b)] {
        for x in 0..RESOLUTION.x {
            let x = x as f32;
            let y = (top + 11.0 * (x * swell + top).sin()).round();
            canvas
                .rect(Rect::new(vec2(x, y), vec2(x + 1.0, screen.max.y)))
                .color(Color::hex(color));
        }
    }
}

/// A platform that is away is an outline. It flickers for half a beat before it goes.
fn tile_to_show(cell: Cell, beat: Beats) -> Tile {
    let is_away = cell.solid.is_some() && !cell.is_solid(beat);
    let is_going = cell.is_solid(beat) && !cell.is_solid(beat + Beats(0.5));
    let is_dim = (beat.0 * 4.0).fract() < 0.5;
    if is_away || (is_going && is_dim) {
        Tile::new(cell.id + OUTLINE_OFFSET)
    } else {
        cell.tile
    }
}

fn draw_singer(player: usize, singer: &Singer, canvas: &mut Canvas, view: &View) {
    let frame = if singer.velocity.y != 0.0 {
        JUMPING_FRAME
    } else if singer.velocity.x != 0.0 {
        let steps = (view.time().0 * STEPS_PER_SECOND) as usize;
        RUNNING_FRAMES[steps % RUNNING_FRAMES.len()]
    } else {
        STANDING_FRAME
    };
    let has_joined = view.context().has_joined(player);
    canvas
        .sprite("singers", singer.position)
        .frame(player as u32 * SINGER_FRAMES + frame, SINGER_FRAMES, 2)
        .flip(singer.faces_left)
        .alpha(if has_joined { 1.0 } else { 0.4 });
}
