//! Frames that use nothing that the first release lacks, so that this builds with either jam-draw.
//!
//! For each scene it prints the milliseconds of a whole frame, and of the calls on the canvas.

use super::jam_draw::glam::{Vec2, uvec2, vec2};
use super::jam_draw::{Art, Canvas, Color, Gpu, Painter, Rect};
use std::time::Instant;

const FRAMES: usize = 21;
const DISC: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='16' height='16'>\
    <circle cx='8' cy='8' r='8' fill='gold'/></svg>";

/// Spreads things evenly over the screen, by the R2 sequence.
fn place(index: u16, frame: usize) -> Vec2 {
    let share = (vec2(0.754_877_7, 0.569_840_3) * f32::from(index) + 0.001 * frame as f32).fract();
    (share - 0.5) * vec2(1260.0, 700.0)
}

fn sprites(canvas: &mut Canvas, frame: usize) {
    for index in 0..10_000 {
        canvas.sprite("disc", place(index, frame));
    }
}

fn shapes_and_text(canvas: &mut Canvas, frame: usize) {
    for index in 0..250 {
        canvas.circle(place(index, frame), 20.0).color(Color::GOLD);
        let area = Rect::centered(place(index + 250, frame), vec2(60.0, 30.0));
        canvas.rect(area).rounded(6.0);
    }
    for index in 0..50 {
        canvas.text(
            place(index, frame),
            format_args!("Score {frame}, in row {index}"),
        );
    }
}

pub fn main() {
    let mut art = Art::new();
    art.add("disc.svg", DISC.as_bytes()).unwrap();
    let mut painter = Painter::offscreen(&Gpu::headless().unwrap(), art);
    for scene in [sprites, shapes_and_text] {
        let mut whole_frames = Vec::new();
        let mut calls = Vec::new();
        for frame in 0..FRAMES {
            let began = Instant::now();
            scene(painter.begin(uvec2(1280, 720)), frame);
            calls.push(began.elapsed());
            painter.capture().wait().unwrap();
            whole_frames.push(began.elapsed());
        }
        for mut times in [whole_frames, calls] {
            times.sort();
            println!("{}", times[FRAMES / 2].as_secs_f64() * 1e3);
        }
    }
}
