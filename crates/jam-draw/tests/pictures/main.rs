//! What must be true of the pixels, drawn through real wgpu under WebGL2's limits.

mod canvas;
mod trails;

use jam_draw::glam::{Vec2, uvec2};
use jam_draw::{Art, Camera, Canvas, Color, Gpu, Image, Painter, Rect};
use std::sync::LazyLock;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

const SIDE: u32 = 128;

/// Starts a black frame in which a unit is a pixel.
fn begin(painter: &mut Painter) -> &mut Canvas {
    let canvas = painter.begin(uvec2(SIDE, SIDE));
    canvas.set_background(Color::BLACK);
    canvas.set_camera(&Camera::showing(Rect::new(
        Vec2::ZERO,
        Vec2::splat(SIDE as f32),
    )));
    canvas
}

fn paint(painter: &mut Painter, draw: impl FnOnce(&mut Canvas)) -> Image {
    draw(begin(painter));
    painter.capture().wait().unwrap()
}

fn painter() -> Painter {
    Painter::offscreen(&GPU, Art::new())
}

/// Each pixel's middle, and its red from 0 to 1.
fn reds(image: &Image) -> impl Iterator<Item = (Vec2, f32)> {
    (0..SIDE * SIDE).map(|n| {
        (
            uvec2(n % SIDE, n / SIDE).as_vec2() + 0.5,
            f32::from(image.pixel(n % SIDE, n / SIDE)[0]) / 255.0,
        )
    })
}

/// How many pixels' worth of red there is.
fn ink(image: &Image) -> f32 {
    reds(image).map(|(_, red)| red).sum()
}
