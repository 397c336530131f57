//! Pixel art: a tile map of a million cells, animations from Aseprite, and a nine-slice panel.
//!
//! The frogs hop in beats, so they keep time with the music. The butterfly flutters in seconds.

use jam_engine::draw::{Playback, Tile, Tileset};
use jam_engine::prelude::*;

/// `art/meadow/meadow.png` is a row of tiles, which are numbered from 0.
const MEADOW: Tileset = Tileset::new("meadow/meadow", 16, 16);
const GRASS: Tile = Tile::new(0);
const SOIL: Tile = Tile::new(1);
const STONE: Tile = Tile::new(2);
const SLOPE: Tile = Tile::new(3);
const UNDER_SLOPE: Tile = Tile::new(4);
const FLOWER: Tile = Tile::new(5);
const TUFT: Tile = Tile::new(6);
const CLOUD_HALVES: [Tile; 2] = [Tile::new(7), Tile::new(8)];

const TILE_SIDE: f32 = 16.0;
const MAP_SIDE: u32 = 1000;
/// The row of the lowest ground.
const VALLEY_ROW: usize = 500;
/// How many cells each column rises above the valley. The hills repeat.
const HILLS: [usize; 17] = [0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 1, 0, 0, 0, 0];
/// The columns of the hills on which a frog sits.
const FROG_COLUMNS: [usize; 3] = [1, 9, 15];

/// The row of a column's highest ground.
fn surface(column: usize) -> usize {
    VALLEY_ROW - HILLS[column % HILLS.len()]
}

/// What a cell shows. A game would look that up in its level.
fn tile_at(column: usize, row: usize) -> Option<Tile> {
    let depth = row as i32 - surface(column) as i32;
    let falls_to_left = surface(column.saturating_sub(1)) > surface(column);
    let falls_to_right = surface(column + 1) > surface(column);
    let is_slope = falls_to_left || falls_to_right;
    let luck = ease::scatter([column as i32, row as i32, 0]);
    let is_cloudy = ease::scatter([column as i32 / 2, row as i32, 1]) < 0.12;

    match depth {
        // One picture serves for both sides of a hill.
        0 if is_slope => Some(SLOPE.flip_x(falls_to_right)),
        1 if is_slope => Some(UNDER_SLOPE.flip_x(falls_to_right)),
        0 => Some(GRASS),
        1.. if luck < 0.15 => Some(STONE),
        1.. => Some(SOIL.flip_x(luck < 0.6)),
        -1 if !is_slope && luck < 0.35 => Some(FLOWER),
        -1 if !is_slope && luck < 0.7 => Some(TUFT),
        _ if row < VALLEY_ROW - 3 && is_cloudy => Some(CLOUD_HALVES[column % 2]),
        _ => None,
    }
}

struct PixelArt;

impl Game for PixelArt {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Pixel art")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        // The camera drifts to and fro in the middle of the map.
        let time = view.time().to_f32();
        let center = vec2(502.0 + 6.0 * (time / 9.0).sin(), 497.5) * TILE_SIDE;
        canvas.set_background(Color::hex(0x7cc8f0));
        canvas.set_camera(&Camera::new(center, vec2(320.0, 180.0)));

        // Only the cells that are on screen are asked for.
        canvas
            .tile_map(MEADOW, uvec2(MAP_SIDE, MAP_SIDE), tile_at)
            .pixelated();
        draw_frogs(canvas, view.beat());

        // `butterfly.json` has the tag `flutter`, and says how long each frame lasts.
        let flight = vec2(110.0 * (0.5 * time).sin(), 8.0 * (2.3 * time).sin() - 28.0);
        canvas
            .animation("butterfly/flutter", center + flight, view.time())
            .pixelated();

        canvas.set_camera(&Camera::SCREEN);
        draw_sign(canvas, "Hop on the beat ♪");
    }
}

fn draw_frogs(canvas: &mut Canvas, beat: Beats) {
    /// From the top left corner of the ground's cell to the middle of a frog's drawing.
    const OFFSET: Vec2 = vec2(8.0, -12.0);

    let screen = canvas.visible();
    let columns = (screen.min.x / TILE_SIDE) as usize..=(screen.max.x / TILE_SIDE) as usize;
    for column in columns.filter(|column| FROG_COLUMNS.contains(&(column % HILLS.len()))) {
        let at = vec2(column as f32, surface(column) as f32) * TILE_SIDE + OFFSET;
        // Some hop on every beat, and some on every other.
        let hop_length = Beats(1.0 + (column % 2) as f64);
        canvas
            .animation("frog/hop", at, Playback::in_beats(beat, hop_length))
            .pixelated();
    }
}

/// A panel that fits its words. `sign.png` is only 18 pixels a side.
fn draw_sign(canvas: &mut Canvas, words: &str) {
    let at = Anchor::Top.of(canvas.visible()) + vec2(0.0, 90.0);
    let area = canvas.text(at, words).size(44.0).measure();
    canvas
        .nine_slice("sign", area.grown(40.0))
        .border(4.0)
        .scale(4.0)
        .tiled()
        .pixelated();
    canvas.text(at, words).size(44.0).color(Color::NIGHT);
}

fn main() -> ExitCode {
    run(PixelArt)
}
