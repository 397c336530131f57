//! What each effect adds to a frame of 1280×720, and what compiling them all adds to loading. With
//! no GPU, this measures the pixels filled.

use super::measure::{median, row, timed};
use super::sprite_cpu::{frame_target, wait_for};
use super::sprites::{HEIGHT, WIDTH};
use jam_engine::draw::{Art, Gpu, Painter};
use jam_engine::prelude::*;

const FRAMES: usize = 41;
const LIGHTS: u16 = 20;
const INVERT: &str = "fn shade(pixel: Pixel) -> vec4f { return vec4f(1 - pixel.color.rgb, 1); }";

struct Case {
    what: &'static str,
    draw: fn(&mut Canvas),
}

const CASES: [Case; 7] = [
    Case {
        what: "A frame with only a background",
        draw: |_| {},
    },
    Case {
        what: "With a grade, a vignette and scanlines",
        draw: |canvas| {
            let graded = canvas.effects().grade(Color::NIGHT, Color::GOLD);
            graded.vignette(0.5).scanlines(0.2);
        },
    },
    Case {
        what: "With 20 lights",
        draw: |canvas| {
            add_lights(canvas);
            canvas.effects().lights(Color::NIGHT);
        },
    },
    Case {
        what: "With bloom",
        draw: |canvas| drop(canvas.effects().bloom(1.0)),
    },
    Case {
        what: "With all of those",
        draw: |canvas| {
            add_lights(canvas);
            canvas
                .effects()
                .lights(Color::NIGHT)
                .bloom(1.0)
                .vignette(0.5)
                .grade(Color::NIGHT, Color::GOLD)
                .scanlines(0.2);
        },
    },
    Case {
        what: "With a shader that inverts the frame",
        draw: |canvas| drop(canvas.effects().shader("invert", [])),
    },
    Case {
        what: "As pixel art of 320×180",
        draw: |canvas| canvas.begin_pixel_art(uvec2(320, 180)),
    },
];

fn add_lights(canvas: &mut Canvas) {
    for index in 0..LIGHTS {
        let direction = Vec2::from_angle(f32::from(index));
        canvas.light(direction * vec2(500.0, 250.0), 200.0);
    }
}

pub fn run() {
    let mut art = Art::new();
    art.add("invert.wgsl", INVERT.as_bytes()).unwrap();
    let gpu = Gpu::headless().unwrap();
    let target = frame_target(&gpu);

    let mut painter = Painter::offscreen(&gpu, art);
    let preparing = timed(|| {
        painter.prepare(&[]);
        wait_for(&gpu);
    });
    let milliseconds = preparing.seconds * 1e3;
    row(
        "Compiling, while the game loads",
        format!("{milliseconds:.0} ms"),
        "",
    );

    for Case { what, draw } in CASES {
        let mut times = Vec::new();
        for _ in 0..FRAMES {
            let frame = timed(|| {
                draw(painter.begin(uvec2(WIDTH, HEIGHT)));
                painter.finish(&target);
                wait_for(&gpu);
            });
            times.push(frame.seconds * 1e3);
        }
        let first = times[0];
        let usual = median(times);
        row(what, format!("{usual:.1} ms, the first {first:.1} ms"), "");
    }
}
