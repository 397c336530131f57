//! 10,000 moving sprites in a real window, beside macroquad. Mesa's llvmpipe draws both.

use super::measure::{median, row};
use super::processes::{ROLE_VARIABLE, output_of_role, this_program};
use jam_desk::{Desk, TempDir};
use jam_engine::app::Assets;
use jam_engine::draw::{Art, Gpu, Painter};
use jam_engine::prelude::*;
use std::path::Path;

pub const COUNT: u32 = 10_000;
/// A sprite's width and height, in pixels.
pub const SIDE: u16 = 16;
pub const WIDTH: u32 = 1280;
pub const HEIGHT: u32 = 720;
/// The area in which a sprite's top left corner can lie, if all of it is to be in the window.
pub const AREA: Vec2 = vec2(WIDTH as f32 - SIDE as f32, HEIGHT as f32 - SIDE as f32);

/// How long frames are counted in each round.
const SECONDS: f64 = 4.0;
const ROUNDS: usize = 3;
/// The environment variable that tells our game where its sprite is.
const ASSETS_VARIABLE: &str = "JAM_BENCH_ASSETS";

/// Milliseconds for each frame.
struct FrameTimes {
    ours: f64,
    macroquad: f64,
}

pub fn run() {
    let desk = Desk::new(48_000).uncapped();
    let assets = TempDir::new().unwrap();
    std::fs::write(assets.path().join("disc.png"), disc_png()).unwrap();

    let full = measure(&desk, assets.path(), "sprites");
    let empty = measure(&desk, assets.path(), "nothing");
    row(
        "A frame of 10,000 sprites at 1280×720",
        format!("{:.1} ms, {} draw call", full.ours, count_draw_calls()),
        format!("macroquad {:.1} ms", full.macroquad),
    );
    row(
        "An empty frame",
        format!("{:.1} ms", empty.ours),
        format!("macroquad {:.1} ms", empty.macroquad),
    );
}

/// Lets the engines take turns at the roles `our-SCENE` and `macroquad-SCENE`.
fn measure(desk: &Desk, assets: &Path, scene: &str) -> FrameTimes {
    let flags = format!("--size {WIDTH}x{HEIGHT} --fps 1000 --seconds {SECONDS}");
    let mut our_fps = Vec::new();
    let mut macroquad_fps = Vec::new();
    for _ in 0..ROUNDS {
        let last_event = desk
            .launch(this_program(), &flags)
            .env(ROLE_VARIABLE, format!("our-{scene}"))
            .env(ASSETS_VARIABLE, assets)
            .run()
            .finish();
        our_fps.push(last_event["fps"].as_f64().unwrap());

        let printed = output_of_role(desk, &format!("macroquad-{scene}"));
        macroquad_fps.push(printed.parse().unwrap());
    }
    FrameTimes {
        ours: 1e3 / median(our_fps),
        macroquad: 1e3 / median(macroquad_fps),
    }
}

/// Draws one frame of the sprites with no window, and asks how many draw calls it took.
fn count_draw_calls() -> usize {
    let mut art = Art::new();
    art.add("disc.png", &disc_png()).unwrap();
    let mut painter = Painter::offscreen(&Gpu::headless().unwrap(), art);
    draw_sprites(painter.begin(uvec2(WIDTH, HEIGHT)), COUNT, 0.0);
    painter.capture().wait().unwrap();
    painter.stats().draw_calls
}

/// The sprite, as RGBA bytes: a disc with a soft edge.
pub fn disc_pixels() -> Vec<u8> {
    let radius = f32::from(SIDE) / 2.0;
    let centre = Vec2::splat(radius - 0.5);
    let mut bytes = Vec::new();
    for y in 0..SIDE {
        for x in 0..SIDE {
            let red = (y * SIDE + x) as u8;
            // The cast clamps, so alpha goes from 255 to 0 over the outermost pixel.
            let alpha = ((radius - vec2(x.into(), y.into()).distance(centre)) * 255.0) as u8;
            bytes.extend([red, 200, 90, alpha]);
        }
    }
    bytes
}

pub fn disc_png() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIDE.into(), SIDE.into());
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&disc_pixels()).unwrap();
    writer.finish().unwrap();
    bytes
}

/// Each sprite's top left corner at `time`, in pixels from the window's top left corner.
pub fn corners(count: u32, time: f32) -> impl Iterator<Item = Vec2> {
    /// The step of the R2 sequence, whose multiples spread evenly over a square.
    const SPREAD: Vec2 = vec2(0.754_877_7, 0.569_840_3);
    /// In window sizes a second.
    const VELOCITY: Vec2 = vec2(0.05, 0.03);
    (0..count).map(move |index| (SPREAD * index as f32 + VELOCITY * time).fract() * AREA)
}

fn draw_sprites(canvas: &mut Canvas, count: u32, time: f32) {
    for corner in corners(count, time) {
        // Our canvas places a sprite's centre, measured from the window's centre.
        canvas.sprite("disc", corner - AREA / 2.0);
    }
}

/// A game that only draws sprites.
struct Swarm {
    count: u32,
}

impl Game for Swarm {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        let folder = std::env::var_os(ASSETS_VARIABLE).unwrap();
        Setup::new("Swarm").assets(Assets::folder(folder))
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        draw_sprites(canvas, self.count, view.time().to_f32());
    }
}

/// A role: draws `count` sprites with jam-engine, which logs the frame rate.
pub fn draw_ours(count: u32) -> ExitCode {
    jam_engine::prelude::run(Swarm { count })
}

pub fn macroquad_config() -> macroquad::conf::Conf {
    let mut window = macroquad::window::Conf {
        window_width: WIDTH as i32,
        window_height: HEIGHT as i32,
        ..Default::default()
    };
    // No vsync.
    window.platform.swap_interval = Some(0);
    macroquad::conf::Conf {
        // Large enough for 10,000 sprites in one draw call, which is its best case.
        draw_call_vertex_capacity: 41_000,
        draw_call_index_capacity: 61_000,
        ..window.into()
    }
}

/// A role: draws `count` sprites with macroquad, and prints the frame rate.
pub fn draw_macroquads(count: u32) {
    use macroquad::prelude as quad;
    /// Frames are not counted until this long after the start.
    const WARM_UP_SECONDS: f64 = 1.0;

    macroquad::Window::from_config(macroquad_config(), async move {
        let texture = quad::Texture2D::from_rgba8(SIDE, SIDE, &disc_pixels());
        let mut frames = 0_u32;
        while quad::get_time() < WARM_UP_SECONDS + SECONDS {
            quad::clear_background(quad::BLACK);
            for corner in corners(count, quad::get_time() as f32) {
                quad::draw_texture(&texture, corner.x, corner.y, quad::WHITE);
            }
            if quad::get_time() > WARM_UP_SECONDS {
                frames += 1;
            }
            quad::next_frame().await;
        }
        println!("{}", f64::from(frames) / SECONDS);
    });
}
