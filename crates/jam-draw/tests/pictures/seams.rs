//! Sprites that are laid side by side as tiles.

use crate::frame::*;
use jam_draw::glam::{Vec2, vec2};
use jam_draw::{Camera, Canvas, Color, Painter, ease};
use std::f32::consts::FRAC_PI_2;

/// Cameras that zoom from a fifth to nine times, and stand between pixels far from the origin.
pub fn wandering_cameras() -> impl Iterator<Item = Camera> {
    (0..24).map(|step| {
        let zoom = 0.2 * 1.18_f32.powi(step);
        let drift = vec2(ease::scatter([step, 0, 0]), ease::scatter([step, 1, 0])) * 16.0;
        Camera::new(3000.0 + drift, Vec2::splat(SIDE as f32 / zoom))
    })
}

/// Asserts that every pixel is `expected`, over red, when `draw_tile` is called for each square of
/// 16 units.
fn assert_seamless(painter: &mut Painter, expected: [u8; 4], draw_tile: fn(&mut Canvas, Vec2)) {
    for camera in wandering_cameras() {
        let image = paint(painter, |canvas| {
            canvas.set_background(Color::hex(0xff0000));
            canvas.set_camera(&camera);
            for row in 160..220 {
                for column in 160..220 {
                    draw_tile(canvas, vec2(column as f32, row as f32) * 16.0);
                }
            }
        });
        assert_eq!(count(&image, expected), 128 * 128, "under {camera:?}");
    }
}

#[test]
fn smooth_tiles_show_no_seam_and_nothing_of_the_next_frame_at_any_zoom() {
    // Its first frame is white, and its second is black.
    let mut painter = painter_of_fixture("tiles.png");

    assert_seamless(&mut painter, WHITE, |canvas, at| {
        canvas.sprite("tiles", at).frame(0, 2, 1);
    });
    assert_seamless(&mut painter, BLACK, |canvas, at| {
        let tile = canvas.sprite("tiles", at).frame(1, 2, 1);
        tile.flip(true).rotate(at.x / 16.0 % 4.0 * FRAC_PI_2);
    });
}

#[test]
fn translucent_tiles_do_not_overlap() {
    let half_blue = png_of(16, 16, |_, _| [0, 0, 255, 128]);
    let mut painter = painter_with(&[("water.png", &half_blue)]);

    assert_seamless(&mut painter, [127, 0, 128, 255], |canvas, at| {
        canvas.sprite("water", at).pixelated();
    });
}

#[test]
fn an_svg_that_fills_its_page_is_a_seamless_tile() {
    let mut painter = painter_of_fixture("hero.svg");

    assert_seamless(&mut painter, [255, 255, 0, 255], |canvas, at| {
        canvas.sprite("hero", at);
    });
}

#[test]
fn a_bitmap_that_slants_has_anti_aliased_edges() {
    let image = paint(&mut painter_of_fixture("tiles.png"), |canvas| {
        canvas.sprite("tiles", MIDDLE).frame(0, 2, 1).rotate(0.3);
    });

    let partly_covered = 128 * 128 - count(&image, WHITE) - count(&image, BLACK);
    assert!(partly_covered >= 3 * 16, "{partly_covered}");
}
