//! Lights in the dark, with bloom, a colour grade and a vignette.

use jam_engine::prelude::*;
use std::f32::consts::FRAC_PI_2;

const AMBIENT: Color = Color::hex(0x2c3058);
const STONE: Color = Color::hex(0x8d8a94);
const SLAB_SIZE: Vec2 = vec2(96.0, 64.0);

/// Each takes its turn to flare, one on each beat.
const CRYSTALS: [(Vec2, Color); 4] = [
    (vec2(-440.0, -190.0), Color::ROSE),
    (vec2(430.0, -200.0), Color::SKY),
    (vec2(450.0, 200.0), Color::GOLD),
    (vec2(-420.0, 210.0), Color::MINT),
];
/// Half the width and half the height of the ellipse that the ship flies.
const ORBIT: Vec2 = vec2(220.0, 130.0);

struct Lights;

impl Game for Lights {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Lights")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        draw_floor(canvas);
        for (index, (at, color)) in CRYSTALS.into_iter().enumerate() {
            let is_its_turn = view.beat().0.rem_euclid(4.0) as usize == index;
            let flare = if is_its_turn {
                view.beat().pulse()
            } else {
                0.0
            };
            draw_crystal(canvas, at, color);
            canvas
                .light(at, 330.0)
                .color(color)
                .strength(1.0 + 0.6 * flare);
        }

        let angle = view.time().to_f32() * 0.7;
        let ship = Vec2::from_angle(angle) * ORBIT;
        let heading = (Vec2::from_angle(angle + FRAC_PI_2) * ORBIT).to_angle();
        canvas.sprite("ship", ship).rotate(heading).scale(1.6);
        canvas.light(ship, 110.0).strength(0.7);
        canvas
            .light(ship, 620.0)
            .cone(heading, 0.8)
            .color(Color::hex(0xfff0c8));

        canvas
            .effects()
            .lights(AMBIENT)
            .bloom(0.8)
            .vignette(0.5)
            .grade(Color::hex(0x080418), Color::hex(0xfff6e6));

        // What follows the effects is not darkened.
        canvas.text(Anchor::Top, format_args!("Bar {}", view.music().bar()));
    }
}

/// Slabs of stone in staggered rows, with rocks and drones lying about.
fn draw_floor(canvas: &mut Canvas) {
    canvas.set_background(Color::hex(0x3c3a48));
    let reach = (canvas.visible().max / SLAB_SIZE).as_ivec2() + 1;
    for row in -reach.y..=reach.y {
        for column in -reach.x..=reach.x {
            let random = |salt| ease::scatter([column, row, salt]);
            let stagger = 0.5 * (row % 2) as f32;
            let center = vec2(column as f32 + stagger, row as f32) * SLAB_SIZE;
            canvas
                .rect(Rect::centered(center, SLAB_SIZE - 5.0))
                .rounded(7.0)
                .color(STONE.mix(Color::BLACK, 0.25 * random(0)));
            if random(1) < 0.12 {
                let name = if random(2) < 0.4 { "drone" } else { "rock" };
                canvas.sprite(name, center).rotate(6.0 * random(3));
            }
        }
    }
}

fn draw_crystal(canvas: &mut Canvas, at: Vec2, color: Color) {
    let top = at + vec2(0.0, -44.0);
    let bottom = at + vec2(0.0, 44.0);
    let side = vec2(26.0, 0.0);
    let lit_side = color.mix(Color::WHITE, 0.7);
    canvas
        .polygon([top, at + side, bottom, at - side])
        .color(color);
    canvas.polygon([top, bottom, at - side]).color(lit_side);
}

fn main() -> ExitCode {
    run(Lights)
}
