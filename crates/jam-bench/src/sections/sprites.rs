//! 10,000 moving sprites in a real window, beside macroquad. Mesa's llvmpipe draws both.

use super::{ROLE, output_of, quantile, row};
use jam_desk::{Desk, TempDir};
use jam_engine::app::Assets;
use jam_engine::draw::{Art, Gpu, Painter};
use jam_engine::prelude::*;

const SIDE: u16 = 16;
const SECONDS: f64 = 4.0;

/// A disc with a soft edge.
fn pixels() -> Vec<u8> {
    let alpha = |at: u16| {
        (8.0 - vec2((at % SIDE).into(), (at / SIDE).into()).distance(Vec2::splat(7.5))) * 255.0
    };
    (0..SIDE * SIDE)
        .flat_map(|at| [at as u8, 200, 90, alpha(at) as u8])
        .collect()
}

fn png() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIDE.into(), SIDE.into());
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&pixels())
        .unwrap();
    bytes
}

/// From the top left corner of 1280×720.
fn places(count: u16, time: f32) -> impl Iterator<Item = Vec2> {
    let place = move |n: f32| {
        (vec2(0.754_877_7, 0.569_840_3) * n + vec2(0.05, 0.03) * time).fract() * vec2(1264.0, 704.0)
    };
    (0..count).map(f32::from).map(place)
}

struct Swarm(u16);

fn draw(canvas: &mut Canvas, count: u16, time: f32) {
    places(count, time).for_each(|at| _ = canvas.sprite("disc", at - vec2(632.0, 352.0)));
}

impl Game for Swarm {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Swarm").assets(Assets::folder(
            std::env::var_os("JAM_BENCH_ASSETS").unwrap(),
        ))
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        draw(canvas, self.0, view.time().to_f32());
    }
}

pub fn draw_ours(count: u16) -> ExitCode {
    jam_engine::prelude::run(Swarm(count))
}

/// Prints the frames a second.
pub fn draw_macroquads(count: u16) {
    use macroquad::prelude as quad;
    let mut window = quad::Conf {
        window_width: 1280,
        window_height: 720,
        ..Default::default()
    };
    window.platform.swap_interval = Some(0);
    // Large enough for one draw call, which is its best case.
    let (draw_call_vertex_capacity, draw_call_index_capacity) = (41_000, 61_000);
    let conf = macroquad::conf::Conf {
        draw_call_vertex_capacity,
        draw_call_index_capacity,
        ..window.into()
    };
    macroquad::Window::from_config(conf, async move {
        let (texture, mut frames) = (quad::Texture2D::from_rgba8(SIDE, SIDE, &pixels()), 0);
        while quad::get_time() < 1.0 + SECONDS {
            quad::clear_background(quad::BLACK);
            places(count, quad::get_time() as f32)
                .for_each(|at| quad::draw_texture(&texture, at.x, at.y, quad::WHITE));
            frames += u32::from(quad::get_time() > 1.0);
            quad::next_frame().await;
        }
        println!("{}", f64::from(frames) / SECONDS);
    });
}

pub fn run() {
    let (desk, folder) = (Desk::new(48_000), TempDir::new().unwrap());
    std::fs::write(folder.path().join("disc.png"), png()).unwrap();
    let round = |scene: &str| {
        let launch = desk.launch(
            std::env::current_exe().unwrap(),
            &format!("--size 1280x720 --fps 1000 --seconds {SECONDS}"),
        );
        let end = launch
            .env(ROLE, format!("our-{scene}"))
            .env("JAM_BENCH_ASSETS", folder.path())
            .run()
            .finish();
        [
            end["fps"].as_f64().unwrap(),
            output_of(&desk, &format!("macroquad-{scene}"))
                .parse()
                .unwrap(),
        ]
    };
    let [[ours, theirs], empty] = ["sprites", "nothing"].map(|scene| {
        let rounds = [scene; 3].map(round);
        [0, 1].map(|engine| 1e3 / quantile(rounds.iter().map(|round| round[engine]), 0.5))
    });

    let mut art = Art::new();
    art.add("disc.png", &png()).unwrap();
    let mut painter = Painter::offscreen(&Gpu::headless().unwrap(), art);
    draw(painter.begin(uvec2(1280, 720)), 10_000, 0.0);
    painter.capture().wait().unwrap();
    let ours = format!("{ours:.1} ms, {} draw call", painter.stats().draw_calls);
    row(
        "A frame of 10,000 sprites at 1280×720",
        ours,
        format!("macroquad {theirs:.1} ms"),
    );
    row(
        "An empty frame",
        format!("{:.1} ms", empty[0]),
        format!("macroquad {:.1} ms", empty[1]),
    );
}
