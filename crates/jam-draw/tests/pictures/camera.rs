//! Cameras and windows of any shape.

use crate::frame::{MIDDLE, paint, painter, trail_through};
use jam_clock::{Beats, Seconds};
use jam_draw::glam::{Vec2, uvec2, vec2};
use jam_draw::jam_trail::{Branch, Material, Trail};
use jam_draw::{Anchor, Camera, Canvas, Color, Rect};

#[test]
fn a_camera_fits_its_area_in_any_window_and_anchors_ignore_it() {
    let mut painter = painter();
    let camera = Camera::new(vec2(500.0, 0.0), Vec2::splat(10.0));
    for (window, shown) in [
        (uvec2(200, 100), vec2(20.0, 10.0)),
        (uvec2(100, 400), vec2(10.0, 40.0)),
        // A window with no pixels counts as one pixel.
        (uvec2(0, 0), vec2(10.0, 10.0)),
    ] {
        let canvas = painter.begin(window);
        let corner_text = canvas.text(Anchor::BottomRight, "x").measure();

        canvas.set_camera(&camera);

        assert_eq!(canvas.visible(), Rect::centered(camera.center, shown));
        assert_eq!(canvas.text(Anchor::BottomRight, "x").measure(), corner_text);
        painter.capture().wait().unwrap();
    }
}

#[test]
fn no_bad_number_stays_in_a_camera() {
    let start = Camera::new(vec2(5.0, 5.0), Vec2::splat(10.0));
    let mut painter = painter();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut camera = start;
        camera.frame(Rect::around([]), 0.1, 0.016);
        camera.frame(
            Rect::centered(Vec2::splat(bad), Vec2::splat(bad)),
            0.1,
            0.016,
        );
        camera.follow(vec2(bad, 0.0), 0.1, 0.016);
        camera.shake(bad);
        camera.settle(bad);
        camera = camera.mix(Camera::new(Vec2::splat(bad), Vec2::splat(bad)), 0.5);
        assert_eq!(camera, start);

        camera.follow(Vec2::ZERO, bad, bad);
        camera.follow(Vec2::ZERO, 0.1, bad);
        camera = camera.mix(Camera::SCREEN, bad);
        let canvas = painter.begin(uvec2(100, 100));
        canvas.set_camera(&camera);
        assert!(canvas.visible().size().is_finite(), "{camera:?}");
    }
}

#[test]
fn a_camera_recovers_from_bad_fields_and_from_a_size_of_nothing() {
    let area = Rect::new(Vec2::ZERO, Vec2::splat(10.0));
    let mut camera = Camera::new(Vec2::NAN, Vec2::INFINITY);
    camera.frame(area, 0.1, 0.016);
    assert_eq!(camera, Camera::showing(area));

    let half_way = Camera::new(Vec2::ZERO, Vec2::ZERO).mix(camera, 0.5);
    assert_eq!(half_way.size, Vec2::splat(5.0));
    assert_eq!(Camera::showing(Rect::EMPTY), Camera::SCREEN);
}

#[test]
fn to_world_undoes_to_screen() {
    let camera = Camera::new(vec2(500.0, 20.0), vec2(16.0, 9.0));
    let point = vec2(503.0, 18.0);
    let mut painter = painter();
    let canvas = painter.begin(uvec2(300, 400));
    canvas.set_camera(&camera);
    let back = camera.to_world(canvas.to_screen(point), vec2(3.0, 4.0));
    assert!(back.distance(point) < 1e-3, "{back}");
}

/// Draws one of everything, with `number` wherever a number can go. 1 is an ordinary value for all.
fn draw_with(canvas: &mut Canvas, trail: &Trail, number: f32) {
    let color = Color::rgb(number, 0.5, 0.5);
    canvas.set_time(Seconds(number.into()), Beats(number.into()));
    canvas
        .sprite("bar", MIDDLE)
        .scale(number)
        .rotate(number)
        .color(color);
    canvas.sprite("bar", MIDDLE * number).outline(number, color);
    canvas.sprite("bar", MIDDLE).stretch(vec2(1.0, number));
    let stroke = canvas
        .trail(trail)
        .material(Material::hydration(40.0 * number));
    stroke
        .width(9.0 * number)
        .stretch(vec2(1.0, number))
        .at_time(number);
    let area = Rect::centered(MIDDLE, Vec2::splat(40.0 * number));
    let layer = canvas.layer(area, |canvas| canvas.set_background(color.alpha(0.2)));
    canvas.picture(layer).scale(number).rotate(number);
    canvas
        .light(MIDDLE, 90.0 * number)
        .cone(number, 5.0 * number);
    canvas
        .effects()
        .lights(color)
        .bloom(number)
        .contrast(number);
}

#[test]
fn a_frame_full_of_bad_numbers_leaves_no_trace_in_the_next() {
    let mut trail = trail_through(&[vec2(10.0, 10.0), vec2(90.0, 30.0)]);
    let expected = paint(&mut painter(), |canvas| draw_with(canvas, &trail, 1.0));

    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut painter = painter();
        trail.pulse(Branch::MAIN, bad, 10.0);
        trail.pulse(Branch::MAIN, 0.5, bad);
        paint(&mut painter, |canvas| {
            draw_with(canvas, &trail, bad);
            canvas.set_camera(&Camera::new(Vec2::splat(bad), MIDDLE));
            draw_with(canvas, &trail, 1.0);
            canvas.set_camera(&Camera::new(MIDDLE, Vec2::splat(bad)));
            canvas.set_opacity(bad);
            draw_with(canvas, &trail, 1.0);
        });

        let next = paint(&mut painter, |canvas| draw_with(canvas, &trail, 1.0));

        assert!(next == expected, "after {bad}");
    }
}
