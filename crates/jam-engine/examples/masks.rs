//! Layers that are drawn offscreen: a lens with a mask, a map, and a line of news in a clip.

use jam_engine::prelude::*;

const WORLD_SIZE: Vec2 = vec2(2400.0, 1350.0);
const LENS_RADIUS: f32 = 200.0;
const MAP_SIZE: Vec2 = vec2(320.0, 180.0);
const PANEL: Color = Color::hex(0x0e1020);

struct Masks;

impl Game for Masks {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Masks").assets(assets!("examples/assets"))
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let time = view.time().to_f32();
        let lens = vec2(260.0 * (0.6 * time).sin() - 170.0, 70.0 * time.cos() - 40.0);
        draw_field(canvas, "rock");
        draw_lens(canvas, lens);
        draw_map(canvas, lens);
        draw_news(canvas, time);
    }
}

/// The same sprite, scattered over the whole world.
fn draw_field(canvas: &mut Canvas, sprite: &str) {
    canvas.set_background(Color::hex(0x23284a));
    for index in 0..260 {
        let random = |salt| ease::scatter([index, salt, 0]);
        let at = (vec2(random(0), random(1)) - 0.5) * WORLD_SIZE;
        canvas.sprite(sprite, at).scale(0.8 + random(2));
    }
}

/// Shows what hides in the rocks. The mask cuts the square layer to a disc.
fn draw_lens(canvas: &mut Canvas, center: Vec2) {
    let area = Rect::centered(center, Vec2::splat(2.0 * LENS_RADIUS));
    let x_ray = canvas.layer(area, |canvas| {
        draw_field(canvas, "drone");
        canvas
            .effects()
            .grade(Color::hex(0x00301c), Color::hex(0xd8ffe8))
            .scanlines(0.3);
    });
    let disc = canvas.layer(area, |canvas| {
        canvas.circle(center, LENS_RADIUS);
    });
    canvas.picture(x_ray).mask(disc);
    canvas
        .ring(center, LENS_RADIUS)
        .width(10.0)
        .color(Color::MINT);
}

/// The whole world in a corner. A camera in a layer fits the layer, and not the window.
fn draw_map(canvas: &mut Canvas, lens: Vec2) {
    let screen = canvas.visible();
    let corner = Anchor::TopRight.of(screen.grown(-24.0));
    let area = Anchor::TopRight.rect(corner, MAP_SIZE);
    let map = canvas.layer(area, |canvas| {
        canvas.set_camera(&Camera::new(Vec2::ZERO, WORLD_SIZE));
        draw_field(canvas, "rock");
        canvas.rect(screen).color(Color::WHITE.alpha(0.15));
        canvas
            .ring(lens, LENS_RADIUS)
            .width(30.0)
            .color(Color::MINT);
    });
    canvas.rect(area.grown(8.0)).rounded(10.0).color(PANEL);
    canvas.picture(map);
}

/// Text that slides through a slot.
fn draw_news(canvas: &mut Canvas, time: f32) {
    let slot = Rect::centered(vec2(0.0, canvas.visible().max.y - 60.0), vec2(620.0, 60.0));
    canvas.rect(slot.grown(8.0)).rounded(14.0).color(PANEL);
    canvas.clipped(slot, |canvas| {
        let slide = vec2(800.0 - (130.0 * time) % 1600.0, 0.0);
        let news = "Scanner online. Every rock in this sector has a drone inside it.";
        canvas.text(slot.center() + slide, news).color(Color::GOLD);
    });
}

fn main() -> ExitCode {
    run(Masks)
}
