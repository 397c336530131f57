//! A fixed low resolution, enlarged by a whole number.

use crate::frame::{
    BLACK, BLUE, RED, WHITE, count, mistake, painter, painter_with, png_of, square,
};
use jam_draw::glam::{UVec2, Vec2, uvec2, vec2};
use jam_draw::{Camera, Canvas, Color, Image, Painter};

const RESOLUTION: UVec2 = uvec2(32, 18);

/// Draws pixel art on blue, in which a unit is a pixel and the origin is at the top left.
fn paint(painter: &mut Painter, window: UVec2, draw: impl FnOnce(&mut Canvas)) -> Image {
    let canvas = painter.begin(window);
    canvas.begin_pixel_art(RESOLUTION);
    canvas.set_background(Color::hex(0x0000ff));
    canvas.set_camera(&Camera::new(
        RESOLUTION.as_vec2() / 2.0,
        RESOLUTION.as_vec2(),
    ));
    draw(canvas);
    painter.capture().wait().unwrap()
}

/// Has the sprite `checks`: red and white, 3 by 3.
fn painter_with_checks() -> Painter {
    let checks = png_of(3, 3, |x, y| [RED, WHITE][(x + y) as usize % 2]);
    painter_with(&[("checks.png", &checks)])
}

#[test]
fn the_image_is_enlarged_by_the_largest_whole_number_that_fits_between_black_bars() {
    let mut painter = painter();
    for (window, scale, corner) in [
        (uvec2(128, 72), 4, uvec2(0, 0)),
        (uvec2(127, 72), 3, uvec2(15, 9)),
        (uvec2(70, 200), 2, uvec2(3, 82)),
    ] {
        let image = paint(&mut painter, window, |canvas| {
            canvas.rect(square(0.0, 0.0, 1.0));
        });
        let block = scale * scale;
        assert_eq!(image.size(), window);
        assert_eq!(image.pixel(corner.x, corner.y), WHITE);
        assert_eq!(count(&image, WHITE), block);
        assert_eq!(count(&image, BLUE), (32 * 18 - 1) * block);
        assert_eq!(count(&image, BLACK), image.pixels().len() - 32 * 18 * block);
    }
}

#[test]
fn a_window_that_is_too_small_still_shows_all_of_it() {
    let image = paint(&mut painter(), uvec2(16, 9), |canvas| {
        canvas.rect(square(30.0, 16.0, 2.0));
    });
    assert_eq!([image.pixel(0, 0), image.pixel(15, 8)], [BLUE, WHITE]);
}

#[test]
fn a_moving_camera_shifts_the_whole_picture_and_changes_nothing_in_it() {
    let mut painter = painter_with_checks();
    // With three units to a pixel, no position is a round number.
    let mut seen_from = |center: Vec2| {
        paint(&mut painter, RESOLUTION, |canvas| {
            canvas.set_camera(&Camera::new(center, RESOLUTION.as_vec2() * 3.0));
            canvas.sprite("checks", vec2(-15.0, 0.0)).scale(3.0);
            canvas.sprite("checks", vec2(1.3, -7.7)).scale(3.0);
            canvas.rect(square(10.2, 5.9, 7.0));
        })
    };
    let at_rest = seen_from(Vec2::ZERO);
    let first_red = |image: &Image| image.pixels().iter().position(|&pixel| pixel == RED);

    let mut last_shift = 0;
    for step in 0..60 {
        let moved = seen_from(Vec2::splat(step as f32 * 0.13));
        let shift = first_red(&at_rest).unwrap() - first_red(&moved).unwrap();
        let kept = at_rest.pixels().len() - shift;
        assert!(
            moved.pixels()[..kept] == at_rest.pixels()[shift..],
            "step {step}"
        );
        assert!(shift >= last_shift, "it never steps back");
        last_shift = shift;
    }
    assert_eq!(last_shift, 3 * 32 + 3, "three rows and three columns");
}

#[test]
fn a_sprite_keeps_every_pixel_wherever_it_is() {
    let mut painter = painter_with_checks();
    for step in 0..16 {
        let image = paint(&mut painter, RESOLUTION, |canvas| {
            canvas.sprite("checks", Vec2::splat(8.0 + step as f32 / 16.0));
        });
        assert_eq!([RED, WHITE].map(|color| count(&image, color)), [5, 4]);
    }
}

#[test]
fn what_follows_the_pixel_art_has_the_windows_resolution_and_screen_space() {
    let image = paint(&mut painter(), uvec2(1280, 720), |canvas| {
        assert_eq!(canvas.pixels(), RESOLUTION);
        canvas.end_pixel_art();
        canvas.end_pixel_art();
        canvas.rect(square(0.0, 0.0, 1.0));
    });
    assert_eq!(image.pixel(640, 360), WHITE);
    assert_eq!(count(&image, WHITE), 1);
}

#[test]
fn scanlines_after_the_pixel_art_keep_to_its_rows() {
    // The scale is 6, and the top bar is one row high.
    let image = paint(&mut painter(), uvec2(192, 110), |canvas| {
        canvas.end_pixel_art();
        canvas.effects().scanlines(1.0);
    });
    for row in 0..18 * 6 {
        let expected = if row % 6 < 4 { BLUE } else { BLACK };
        assert_eq!(image.pixel(9, 1 + row), expected);
    }
}

#[test]
fn a_layer_cannot_end_the_pixel_art_but_a_clip_can() {
    let image = paint(&mut painter(), uvec2(64, 36), |canvas| {
        let layer = canvas.layer(square(0.0, 0.0, 2.0), |canvas| {
            canvas.end_pixel_art();
            canvas.set_background(Color::WHITE);
        });
        canvas.picture(layer);
        canvas.clipped(square(9.0, 9.0, 2.0), Canvas::end_pixel_art);
    });
    assert_eq!(
        [WHITE, BLUE].map(|color| count(&image, color)),
        [16, 64 * 36 - 16]
    );
}

#[test]
fn a_resolution_that_cannot_be_is_reported() {
    let mut painter = painter();
    for resolution in [uvec2(0, 180), uvec2(320, 1_000_000)] {
        painter.begin(uvec2(64, 36)).begin_pixel_art(resolution);
        painter.capture().wait().unwrap();
        assert!(mistake(&painter).starts_with("pixel art cannot be"));
    }
}
