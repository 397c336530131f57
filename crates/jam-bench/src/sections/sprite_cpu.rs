//! The engine's own CPU time for a frame of 100,000 moving sprites, beside macroquad's. With a GPU,
//! this is what limits the number of sprites.
//!
//! Both figures are the drawing thread's CPU time, and leave out the sprites' movement. Ours runs
//! until wgpu has submitted the frame, so it includes the copy into the driver's memory. macroquad's
//! ends with its last `draw_texture`, before any call to OpenGL, so it includes no such copy.

use super::measure::{median, row};
use super::processes::output_of_role;
use super::sprites::{self, AREA, HEIGHT, SIDE, WIDTH};
use jam_desk::Desk;
use jam_engine::draw::{Art, Gpu, Painter};
use jam_engine::prelude::*;
use jam_engine::trail::wgpu;
use rustix::time::{ClockId, clock_gettime};

const COUNT: u32 = 100_000;
/// The first frames grow the buffers, and are not counted.
const WARM_UP_FRAMES: usize = 3;
const FRAMES: usize = 5;
/// The engines take turns, so that both meet the same changes in the machine's speed.
const ROUNDS: usize = 9;

/// The names of the sprites that [`Scene::Varied`] takes in turn. They all look the same.
const NAMES: [&str; 4] = ["disc", "bullet", "enemy_small", "coin"];

#[derive(Clone, Copy, PartialEq)]
pub enum Scene {
    /// One image, upright and at its own size.
    Plain,
    /// Each sprite has its own angle, size and colour. Ours also take four images in turn, while
    /// macroquad keeps to one, since it would need an atlas for more.
    Varied,
}

struct Mover {
    /// From the window's top left corner, as macroquad takes it.
    corner: Vec2,
    angle: f32,
    scale: f32,
    shade: f32,
}

fn movers(frame: usize) -> Vec<Mover> {
    let time = frame as f32 / 60.0;
    let corners = sprites::corners(COUNT, time).zip(0..);
    let mover = |(corner, index)| Mover {
        corner,
        angle: 6.0 * ease::scatter([index, 0, 0]) + time,
        scale: 0.75 + 0.5 * ease::scatter([index, 1, 0]),
        shade: ease::scatter([index, 2, 0]),
    };
    corners.map(mover).collect()
}

/// The milliseconds for which `work` keeps this thread on a CPU.
fn cpu_milliseconds(work: impl FnOnce()) -> f64 {
    let now = || {
        let time = clock_gettime(ClockId::ThreadCPUTime);
        time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
    };
    let began = now();
    work();
    now() - began
}

pub fn run() {
    let desk = Desk::new(48_000).uncapped();
    for (scene, role, what) in [
        (Scene::Plain, "macroquad-plain", "100,000 moving sprites"),
        (
            Scene::Varied,
            "macroquad-varied",
            "The same, each turned, scaled and tinted",
        ),
    ] {
        let mut ours = Vec::new();
        let mut macroquads = Vec::new();
        for _ in 0..ROUNDS {
            ours.push(measure_ours(scene));
            macroquads.push(output_of_role(&desk, role).parse().unwrap());
        }
        let ours = median(ours);
        let macroquads = median(macroquads);
        row(
            what,
            format!("{ours:.2} ms ({:.2} of macroquad's)", ours / macroquads),
            format!("macroquad {macroquads:.2} ms"),
        );
    }
}

/// A texture of the window's size, which stands in for its surface.
pub fn frame_target(gpu: &Gpu) -> wgpu::TextureView {
    let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: WIDTH,
            height: HEIGHT,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

pub fn wait_for(gpu: &Gpu) {
    let until_idle = wgpu::PollType::wait_indefinitely();
    gpu.device().poll(until_idle).unwrap();
    gpu.check().unwrap();
}

fn measure_ours(scene: Scene) -> f64 {
    let mut art = Art::new();
    for name in NAMES {
        art.add(&format!("{name}.png"), &sprites::disc_png())
            .unwrap();
    }
    let gpu = Gpu::headless().unwrap();
    let mut painter = Painter::offscreen(&gpu, art);
    let target = frame_target(&gpu);

    let mut times = Vec::new();
    for frame in 0..WARM_UP_FRAMES + FRAMES {
        let movers = movers(frame);
        times.push(cpu_milliseconds(|| {
            draw_ours(painter.begin(uvec2(WIDTH, HEIGHT)), scene, &movers);
            painter.finish(&target);
        }));
        wait_for(&gpu);
        assert_eq!(painter.stats().triangles, 2 * movers.len());
    }
    median(times.split_off(WARM_UP_FRAMES))
}

fn draw_ours(canvas: &mut Canvas, scene: Scene, movers: &[Mover]) {
    // Our canvas places a sprite's centre, measured from the window's centre.
    if scene == Scene::Plain {
        for mover in movers {
            canvas.sprite("disc", mover.corner - AREA / 2.0);
        }
        return;
    }
    for (mover, name) in movers.iter().zip(NAMES.into_iter().cycle()) {
        canvas
            .sprite(name, mover.corner - AREA / 2.0)
            .rotate(mover.angle)
            .scale(mover.scale)
            .color(Color::rgb(1.0, mover.shade, 1.0));
    }
}

/// A role: draws `scene` with macroquad, and prints the milliseconds for a frame.
pub fn measure_macroquads(scene: Scene) {
    use macroquad::prelude as quad;

    macroquad::Window::from_config(sprites::macroquad_config(), async move {
        let texture = quad::Texture2D::from_rgba8(SIDE, SIDE, &sprites::disc_pixels());
        let mut times = Vec::new();
        for frame in 0..WARM_UP_FRAMES + FRAMES {
            let movers = movers(frame);
            quad::clear_background(quad::BLACK);
            times.push(cpu_milliseconds(|| {
                draw_macroquads(&texture, scene, &movers)
            }));
            quad::next_frame().await;
        }
        println!("{}", median(times.split_off(WARM_UP_FRAMES)));
    });
}

fn draw_macroquads(texture: &macroquad::texture::Texture2D, scene: Scene, movers: &[Mover]) {
    use macroquad::prelude as quad;

    if scene == Scene::Plain {
        for mover in movers {
            quad::draw_texture(texture, mover.corner.x, mover.corner.y, quad::WHITE);
        }
        return;
    }
    for mover in movers {
        let color = quad::Color::new(1.0, mover.shade, 1.0, 1.0);
        let params = quad::DrawTextureParams {
            dest_size: Some(quad::Vec2::splat(f32::from(SIDE) * mover.scale)),
            rotation: mover.angle,
            ..Default::default()
        };
        quad::draw_texture_ex(texture, mover.corner.x, mover.corner.y, color, params);
    }
}
