//! What a `Canvas` draws: shapes, gradients, sprites and text.
//!
//! The origin is the middle of the screen, y points down, and the screen's shorter side is 720
//! units long. Angles are in radians. What is drawn later lies on top.

use jam_engine::prelude::*;

/// The heights of the row of shapes and of the row of sprites.
const UPPER_ROW: f32 = -120.0;
const LOWER_ROW: f32 = 100.0;

struct Shapes;

impl Game for Shapes {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Shapes").assets(assets!("examples/assets"))
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let time = view.time().to_f32();
        draw_landscape(canvas, time);
        draw_sun(canvas, view.beat().pulse());
        draw_turning_shapes(canvas, time);
        draw_sprites(canvas, time);
        draw_text(canvas);
    }
}

/// A sky that fills the window, and rolling hills.
fn draw_landscape(canvas: &mut Canvas, time: f32) {
    const STEPS: u32 = 80;

    let screen = canvas.visible();
    canvas
        .rect(screen)
        .gradient(Color::NIGHT, Color::hex(0x5b3a78));

    // A band is the area between two curves. It takes pairs of an upper and a lower point.
    let mut hills = Vec::new();
    for step in 0..=STEPS {
        let x = screen.min.x + screen.size().x * step as f32 / STEPS as f32;
        let top = 250.0 + 30.0 * (x / 90.0 + time).sin();
        hills.push([vec2(x, top), vec2(x, screen.max.y)]);
    }
    canvas.band(hills).gradient(Color::MINT, Color::NIGHT);
}

/// A disc that throbs on the beat, in a glow.
fn draw_sun(canvas: &mut Canvas, pulse: f32) {
    let center = vec2(-420.0, UPPER_ROW);
    // A soft edge and additive blending make a glow.
    canvas
        .circle(center, 150.0)
        .color(Color::GOLD)
        .soft()
        .additive(true);
    canvas
        .circle(center, 50.0 + 10.0 * pulse)
        .color(Color::GOLD);
}

fn draw_turning_shapes(canvas: &mut Canvas, time: f32) {
    const TENTH_OF_A_TURN: f32 = 0.628;

    // A rounded square.
    let square = Rect::centered(vec2(-140.0, UPPER_ROW), Vec2::splat(130.0));
    canvas
        .rect(square)
        .rounded(24.0)
        .rotate(time)
        .gradient(Color::SKY, Color::ROSE)
        .outline(5.0, Color::WHITE);

    // A star, whose ten corners are far and near in turn. A polygon may be concave.
    let center = vec2(140.0, UPPER_ROW);
    let mut star = Vec::new();
    for corner in 0..10 {
        let angle = corner as f32 * TENTH_OF_A_TURN - time;
        let radius = if corner % 2 == 0 { 90.0 } else { 40.0 };
        star.push(center + Vec2::from_angle(angle) * radius);
    }
    canvas.polygon(star).color(Color::ROSE);

    // Part of a ring.
    let start_angle = time;
    let sweep = 4.5;
    canvas
        .arc(vec2(420.0, UPPER_ROW), 70.0, start_angle, sweep)
        .width(18.0)
        .color(Color::SKY);
}

/// A sprite is named after its file, wherever in the assets that lies.
fn draw_sprites(canvas: &mut Canvas, time: f32) {
    // `art/ship.svg`. An SVG is sharp at any size.
    canvas
        .sprite("ship", vec2(-420.0, LOWER_ROW))
        .scale(3.0)
        .rotate(0.3 * time.sin());

    // `art/hero.png` is a sprite sheet of 6 columns and 1 row. Frames 1 to 4 are a run.
    let frames_per_second = 10.0;
    let frame = 1 + (time * frames_per_second) as u32 % 4;
    canvas
        .sprite("hero", vec2(420.0, LOWER_ROW))
        .frame(frame, 6, 1)
        .scale(8.0)
        .pixelated();
}

fn draw_text(canvas: &mut Canvas) {
    let words = "Text wraps, takes an outline, and is sharp in any window.";
    canvas
        .text(vec2(0.0, LOWER_ROW), words)
        .font("black")
        .size(40.0)
        .wrap(560.0)
        .outline(5.0, Color::NIGHT);

    // An anchor keeps text at the window's edge, whatever its shape.
    canvas
        .text(Anchor::Top, "Anchored to the screen")
        .backdrop(Color::BLACK.alpha(0.4));
}

fn main() -> ExitCode {
    run(Shapes)
}
