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
