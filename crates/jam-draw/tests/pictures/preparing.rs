//! Compiling every pipeline before the first frame.

use crate::frame::{GPU, MIDDLE, art, paint, trail_through};
use jam_clock::Seconds;
use jam_draw::glam::{Vec2, uvec2};
use jam_draw::jam_trail::{Material, Style, Width};
use jam_draw::{Canvas, Color, Painter};

fn painter_with_a_shader() -> Painter {
    let code = b"fn shade(pixel: Pixel) -> vec4f { return pixel.color.gbra; }";
    let mut art = art();
    art.add("swap.wgsl", code).unwrap();
    Painter::offscreen(&GPU, art)
}

fn own_width() -> Width {
    Width::wgsl(9.0, "fn width(point: TrailPoint) -> f32 { return 9.0; }").unwrap()
}

fn draw_with_everything(canvas: &mut Canvas) {
    canvas.begin_pixel_art(uvec2(64, 64));
    canvas.rect(canvas.visible()).grainy();
    canvas.end_pixel_art();
    canvas.circle(Vec2::ZERO, 350.0).color(Color::NIGHT);
    for _ in 0..2000 {
        canvas.sprite("bar", Vec2::ZERO);
    }
    canvas.sprite("bar", MIDDLE).shader("swap", []);
    canvas
        .sprite("bar", -MIDDLE)
        .flash(Seconds(0.0), Color::WHITE);
    canvas.text(Vec2::ZERO, "Hi");

    let line = trail_through(&[-MIDDLE, MIDDLE]);
    for color in [Color::WHITE, Color::WHITE.alpha(0.5)] {
        for width in [2.0, 60.0] {
            let material = Material::hydration(99.0);
            canvas
                .trail(&line)
                .width(width)
                .material(material)
                .color(color);
        }
        canvas.trail(&line).width(own_width()).color(color);
    }
    canvas.effects().contrast(1.1);
    canvas.effects().bloom(0.1);
    canvas.effects().lights(Color::GOLD);
    canvas.light(Vec2::ZERO, 300.0);
    canvas
        .effects()
        .lights(Color::SKY)
        .bloom(0.5)
        .shader("swap", []);
}

#[test]
fn a_prepared_painter_compiles_nothing_more_and_draws_the_same() {
    let mut unprepared = painter_with_a_shader();
    let mut prepared = painter_with_a_shader();
    prepared.prepare(&[
        Material::hydration(1.0).into(),
        Style::new().width(own_width()),
    ]);

    let expected = paint(&mut unprepared, draw_with_everything);
    let image = paint(&mut prepared, draw_with_everything);

    // Thirteen stock programs, the shader, four for the material and three for the width.
    assert_eq!(unprepared.stats().pipelines_compiled, 21);
    assert_eq!(prepared.stats().pipelines_compiled, 0);
    assert!(image == expected);
}

#[test]
fn a_painter_that_was_prepared_without_effects_compiles_them_when_they_come() {
    let mut painter = painter_with_a_shader();
    painter.prepare_without_effects(&[]);
    let expected = paint(&mut painter_with_a_shader(), draw_with_everything);

    let image = paint(&mut painter, draw_with_everything);

    // All but four stock programs and the shader.
    assert_eq!(painter.stats().pipelines_compiled, 21 - 5);
    assert!(image == expected);
}
