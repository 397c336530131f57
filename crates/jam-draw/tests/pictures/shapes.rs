//! Shapes, and how things blend.

use crate::frame::{MIDDLE, covered_area, paint, painter};
use jam_draw::glam::{Vec2, vec2};
use jam_draw::{Canvas, Color, Painter, Rect};
use std::f32::consts::PI;

/// Checks that `draw` covers `expected` pixels, to within 1.5%.
#[track_caller]
fn assert_area(painter: &mut Painter, expected: f32, draw: impl FnOnce(&mut Canvas)) {
    let area = covered_area(&paint(painter, draw));
    assert!(
        (area / expected - 1.0).abs() < 0.015,
        "{area} for {expected}"
    );
}

#[test]
fn shapes_cover_their_true_areas() {
    let painter = &mut painter();
    let square = Rect::centered(MIDDLE, Vec2::splat(60.0));
    let letter_l = [
        vec2(10.0, 10.0),
        vec2(10.0, 90.0),
        vec2(90.0, 90.0),
        vec2(90.0, 70.0),
        vec2(30.0, 70.0),
        vec2(30.0, 10.0),
    ];

    assert_area(painter, PI * 40.0 * 40.0, |canvas| {
        canvas.circle(MIDDLE, 40.0);
    });
    assert_area(painter, 2.0 * PI * 40.0 * 0.5, |canvas| {
        canvas.ring(MIDDLE, 40.0).width(0.5);
    });
    assert_area(painter, PI * 40.0 * 6.0, |canvas| {
        canvas.arc(MIDDLE, 40.0, 1.0, -PI).width(6.0);
    });
    // The square, less four corners of 10 by 10, plus a circle of radius 10.
    assert_area(painter, 3600.0 - 400.0 + PI * 100.0, |canvas| {
        canvas.rect(square).rounded(10.0).rotate(0.4);
    });
    assert_area(painter, 3600.0 / 2.0, |canvas| {
        canvas.rect(square).gradient(Color::WHITE, Color::BLACK);
    });
    // 100 long, and its two round ends make a circle of radius 5.
    assert_area(painter, 100.0 * 10.0 + PI * 25.0, |canvas| {
        canvas.line(vec2(20.0, 20.0), vec2(80.0, 100.0)).width(10.0);
    });
    assert_area(painter, 20.0 * 80.0 + 60.0 * 20.0, |canvas| {
        canvas.polygon(letter_l);
    });
}

#[test]
fn later_things_lie_on_top_and_additive_things_add() {
    let image = paint(&mut painter(), |canvas| {
        canvas.rect(canvas.visible()).color(Color::hex(0x0000ff));
        canvas.circle(MIDDLE, 30.0).color(Color::hex(0x800000));
        canvas
            .circle(MIDDLE, 10.0)
            .color(Color::hex(0x404000))
            .additive(true);
    });

    assert_eq!(image.pixel(2, 64), [0, 0, 0xff, 255]);
    assert_eq!(image.pixel(44, 64), [0x80, 0, 0, 255]);
    assert_eq!(image.pixel(64, 64), [0x80 + 0x40, 0x40, 0, 255]);
}

#[test]
fn non_finite_and_empty_things_draw_nothing() {
    let image = paint(&mut painter(), |canvas| {
        for bad in [f32::NAN, f32::INFINITY] {
            canvas.circle(Vec2::splat(bad), 5.0);
            canvas.sprite("bar", MIDDLE).scale(bad);
            canvas.polygon([MIDDLE, Vec2::ZERO, vec2(0.0, bad)]);
            canvas.text(vec2(bad, 0.0), "x");
        }
        canvas.polygon([]);
        canvas.polyline([MIDDLE]);
        canvas.text(MIDDLE, "");
    });

    assert_eq!(covered_area(&image), 0.0);
}
