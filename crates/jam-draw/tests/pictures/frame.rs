//! The small frame that the tests draw, things to draw on it, and ways to measure it.
//!
//! Tests draw in white or red on black, so a pixel's red says how much of it is covered.

use jam_draw::glam::{Vec2, uvec2, vec2};
use jam_draw::jam_trail::Trail;
use jam_draw::{Art, Camera, Canvas, Color, Gpu, Image, Painter, Rect};
use std::sync::LazyLock;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

/// The frame's width and height.
pub const SIDE: u32 = 128;
pub const MIDDLE: Vec2 = vec2(64.0, 64.0);

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Has the sprite `bar`: red, 40 by 10, reaching right from its pivot.
const SHEET: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="300" height="300">
    <g transform="translate(50 0)">
        <g id="bar" transform="translate(100 200)">
            <rect y="-5" width="40" height="10" fill="red"/>
        </g>
    </g>
</svg>"#;

/// The sprite `strip`: one red pixel, and one half-transparent green pixel.
fn strip_png() -> Vec<u8> {
    png_of(2, 1, |x, _| [RED, [0, 255, 0, 128]][x as usize])
}

/// A PNG whose pixels are `pixel_at` each column and row.
pub fn png_of(width: u32, height: u32, pixel_at: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut pixels = Vec::new();
    for y in 0..height {
        for x in 0..width {
            pixels.push(pixel_at(x, y));
        }
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(pixels.as_flattened()).unwrap();
    writer.finish().unwrap();
    bytes
}

/// The sprites `bar` and `strip`.
pub fn art() -> Art {
    let mut art = Art::new();
    art.add("art/all.sheet.svg", SHEET.as_bytes()).unwrap();
    art.add("art/strip.PNG", &strip_png()).unwrap();
    art
}

/// A painter that has [`art`].
pub fn painter() -> Painter {
    Painter::offscreen(&GPU, art())
}

/// A painter that has only `files`, each a name and its bytes.
pub fn painter_with(files: &[(&str, &[u8])]) -> Painter {
    let mut art = Art::new();
    for (file, bytes) in files {
        art.add(file, bytes).unwrap();
    }
    Painter::offscreen(&GPU, art)
}

/// A file from the workspace's `fixtures/assets`.
pub fn fixture(file: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/assets");
    std::fs::read(format!("{folder}/{file}")).unwrap()
}

/// A painter that has only that file.
pub fn painter_of_fixture(file: &str) -> Painter {
    painter_with(&[(file, &fixture(file))])
}

/// Draws one sprite in the middle of a frame.
pub fn paint_sprite(painter: &mut Painter, name: &str) -> Image {
    paint(painter, |canvas| {
        canvas.sprite(name, MIDDLE);
    })
}

/// What the latest frame reported. Empty if nothing.
pub fn mistake(painter: &Painter) -> String {
    let mistake = painter.mistake();
    mistake.map(ToString::to_string).unwrap_or_default()
}

/// How many pixels have exactly `color`.
pub fn count(image: &Image, color: [u8; 4]) -> usize {
    let pixels = image.pixels().iter();
    pixels.filter(|&&pixel| pixel == color).count()
}

/// A trail through `points`. Each point's time is its index.
pub fn trail_through(points: &[Vec2]) -> Trail {
    let mut trail = Trail::new();
    for (index, &at) in points.iter().enumerate() {
        trail.push(at, index as f64);
    }
    trail
}

/// Starts a black frame in which a unit is a pixel, and the origin is at the top left.
pub fn begin(painter: &mut Painter) -> &mut Canvas {
    let canvas = painter.begin(uvec2(SIDE, SIDE));
    canvas.set_background(Color::BLACK);
    let area = Rect::new(Vec2::ZERO, Vec2::splat(SIDE as f32));
    canvas.set_camera(&Camera::showing(area));
    canvas
}

/// Draws one such frame, and reads it back.
pub fn paint(painter: &mut Painter, draw: impl FnOnce(&mut Canvas)) -> Image {
    draw(begin(painter));
    painter.capture().wait().unwrap()
}

/// How much of a pixel is covered, from 0 to 1.
pub fn coverage(image: &Image, x: u32, y: u32) -> f32 {
    let [red, ..] = image.pixel(x, y);
    f32::from(red) / 255.0
}

/// Each pixel's centre and its coverage.
pub fn coverages(image: &Image) -> Vec<(Vec2, f32)> {
    let mut pixels = Vec::new();
    for y in 0..SIDE {
        for x in 0..SIDE {
            let center = uvec2(x, y).as_vec2() + 0.5;
            pixels.push((center, coverage(image, x, y)));
        }
    }
    pixels
}

/// The area that is covered, in pixels.
pub fn covered_area(image: &Image) -> f32 {
    coverages(image).iter().map(|(_, coverage)| coverage).sum()
}

/// The rectangle around the pixels that are more than half covered.
pub fn covered_bounds(image: &Image) -> Rect {
    let mut centers = Rect::EMPTY;
    for (center, coverage) in coverages(image) {
        if coverage > 0.5 {
            centers = centers.including(center);
        }
    }
    centers.grown(0.5)
}

/// The square of `side` whose top left corner is at (`left`, `top`).
pub fn square(left: f32, top: f32, side: f32) -> Rect {
    let min = vec2(left, top);
    let max = min + side;
    Rect { min, max }
}

/// Asserts that no channel of `pixel` is further than `tolerance` from that of `expected`.
#[track_caller]
pub fn assert_near(pixel: [u8; 4], expected: [u8; 4], tolerance: u8) {
    let mut channels = pixel.into_iter().zip(expected);
    let is_near = channels.all(|(one, other)| one.abs_diff(other) <= tolerance);
    assert!(is_near, "{pixel:?} is not {expected:?}");
}
