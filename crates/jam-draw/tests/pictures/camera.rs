//! Cameras and windows of any shape.

use crate::frame::painter;
use jam_draw::glam::{Vec2, uvec2, vec2};
use jam_draw::{Anchor, Camera, Rect};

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
