//! A tile map of a million cells, beside one that only fills the screen. Both show the same.

use super::measure::{median, row, timed};
use super::sprite_cpu::{frame_target, wait_for};
use super::sprites::{HEIGHT, SIDE, WIDTH, disc_png};
use jam_engine::draw::{Art, Gpu, Painter, Tile, Tileset};
use jam_engine::prelude::*;

const FRAMES: usize = 61;
const TILES: Tileset = Tileset::new("disc", SIDE as u32, SIDE as u32);

pub fn run() {
    let mut art = Art::new();
    art.add("disc.png", &disc_png()).unwrap();
    let gpu = Gpu::headless().unwrap();
    let target = frame_target(&gpu);
    let mut painter = Painter::offscreen(&gpu, art);

    let screen = uvec2(WIDTH, HEIGHT);
    let screenful = screen / u32::from(SIDE);
    let sizes = [screenful, uvec2(1000, 1000)];
    // For each size: the calls, and the whole frames.
    let mut times = [(); 2].map(|()| (Vec::new(), Vec::new()));
    for _ in 0..FRAMES {
        for (size, (calls, frames)) in sizes.into_iter().zip(&mut times) {
            let top_left = -size.as_vec2() * f32::from(SIDE) / 2.0;
            let call = timed(|| {
                let canvas = painter.begin(screen);
                canvas
                    .tile_map(TILES, size, |_, _| Some(Tile::new(0)))
                    .at(top_left);
            });
            let rest = timed(|| {
                painter.finish(&target);
                wait_for(&gpu);
            });
            calls.push(call.seconds * 1e3);
            frames.push((call.seconds + rest.seconds) * 1e3);
        }
    }
    for (size, (calls, frames)) in sizes.into_iter().zip(times) {
        let figures = format!(
            "{:.3} ms for the call, {:.1} ms in all",
            median(calls),
            median(frames)
        );
        row(format!("A map of {}×{}", size.x, size.y), figures, "");
    }
}
