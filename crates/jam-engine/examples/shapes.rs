//! Shapes, gradients, sprites and text.
use jam_engine::prelude::*;

struct Shapes;

impl Game for Shapes {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Shapes").assets(assets!("examples/assets"))
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let (screen, time, pulse) = (canvas.visible(), view.time().to_f32(), view.beat().pulse());
        canvas
            .rect(screen)
            .gradient(Color::NIGHT, Color::hex(0x5b3a78));
        let hill = |x: f32| {
            [
                vec2(x, 250.0 + 30.0 * (x / 90.0 + time).sin()),
                vec2(x, screen.max.y),
            ]
        };
        let across = (0..=80).map(|step| screen.min.x + screen.size().x * step as f32 / 80.0);
        canvas
            .band(across.map(hill))
            .gradient(Color::MINT, Color::NIGHT);

        canvas
            .circle(vec2(-420.0, -120.0), 150.0)
            .color(Color::GOLD)
            .soft()
            .additive(true);
        canvas
            .circle(vec2(-420.0, -120.0), 50.0 + 10.0 * pulse)
            .color(Color::GOLD);
        let card = Rect::centered(vec2(-140.0, -120.0), Vec2::splat(130.0));
        canvas
            .rect(card)
            .rounded(24.0)
            .rotate(time)
            .gradient(Color::SKY, Color::ROSE)
            .outline(5.0, Color::WHITE);
        let spike = |n: u8| {
            Vec2::from_angle(f32::from(n) * 0.628 - time) * if n % 2 == 1 { 40.0 } else { 90.0 }
        };
        canvas
            .polygon((0..10).map(|n| vec2(140.0, -120.0) + spike(n)))
            .color(Color::ROSE);
        canvas
            .arc(vec2(420.0, -120.0), 70.0, time, 4.5)
            .width(18.0)
            .color(Color::SKY);

        // A sprite is named after its file. An SVG is sharp at any size.
        canvas
            .sprite("ship", vec2(-420.0, 100.0))
            .scale(3.0)
            .rotate(0.3 * time.sin());
        canvas
            .sprite("hero", vec2(420.0, 100.0))
            .frame(1 + (time * 10.0) as u32 % 4, 6, 1)
            .scale(8.0)
            .pixelated();
        let words = "Text wraps, takes an outline, and is sharp in any window.";
        canvas
            .text(vec2(0.0, 100.0), words)
            .font("black")
            .size(40.0)
            .wrap(560.0)
            .outline(5.0, Color::NIGHT);
        canvas
            .text(Anchor::Top, "Anchored to the screen")
            .backdrop(Color::BLACK.alpha(0.4));
    }
}

fn main() -> ExitCode {
    run(Shapes)
}
