//! Flashes and outlines.

use crate::frame::{
    BLACK, BLUE, MIDDLE, RED, WHITE, assert_near, count, covered_bounds, paint, painter, square,
};
use jam_clock::{Beats, Seconds};
use jam_draw::glam::vec2;
use jam_draw::{Canvas, Color, Rect};

const PURE_RED: Color = Color::hex(0xff0000);
const PURE_BLUE: Color = Color::hex(0x0000ff);

/// Draws something red on the pixel (80, 64), which flashes white at a given time.
type Flasher = fn(&mut Canvas, Seconds);

const FLASHERS: [Flasher; 4] = [
    |canvas, start| drop(canvas.sprite("bar", MIDDLE).flash(start, Color::WHITE)),
    |canvas, start| {
        drop(
            canvas
                .circle(MIDDLE, 30.0)
                .color(PURE_RED)
                .flash(start, Color::WHITE),
        )
    },
    |canvas, start| {
        let layer = canvas.layer(canvas.visible(), |canvas| canvas.set_background(PURE_RED));
        canvas.picture(layer).flash(start, Color::WHITE);
    },
    |canvas, start| {
        canvas.set_background(PURE_RED);
        canvas.effects().flash(start, Color::WHITE);
    },
];

/// Starts ten flashes a second for two seconds, on each flasher in turn. Returns the times at which
/// the screen got brighter.
fn strobe(reduced_motion: bool) -> Vec<f64> {
    let mut painter = painter();
    let mut onsets = Vec::new();
    let mut last_green = 0;
    for frame in 0..80 {
        let now = f64::from(frame) / 40.0;
        let flash = frame / 4;
        let image = paint(&mut painter, |canvas| {
            canvas.set_reduced_motion(reduced_motion);
            canvas.set_time(Seconds(now), Beats(0.0));
            FLASHERS[flash as usize % FLASHERS.len()](canvas, Seconds(f64::from(flash * 4) / 40.0));
        });
        let [_, green, ..] = image.pixel(80, 64);
        if green > last_green {
            onsets.push(now);
        }
        last_green = green;
    }
    onsets
}

#[test]
fn a_flash_is_full_at_its_start_and_gone_a_fifth_of_a_second_later() {
    let half_way = [255, 128, 128, 255];
    for reduced_motion in [false, true] {
        for flasher in FLASHERS {
            let mut painter = painter();
            for (now, color) in [(4.9, RED), (5.0, WHITE), (5.1, half_way), (5.2, RED)] {
                let image = paint(&mut painter, |canvas| {
                    canvas.set_reduced_motion(reduced_motion);
                    canvas.set_time(Seconds(now), Beats(0.0));
                    flasher(canvas, Seconds(5.0));
                });
                assert_near(image.pixel(80, 64), color, 1);
            }
        }
    }
}

#[test]
fn a_flashing_sprite_keeps_its_shape() {
    let image = paint(&mut painter(), |canvas| FLASHERS[0](canvas, Seconds(0.0)));
    assert_eq!(
        covered_bounds(&image),
        Rect::new(vec2(64.0, 59.0), vec2(104.0, 69.0))
    );
}

#[test]
fn reduced_motion_lets_three_flashes_a_second_through() {
    assert_eq!(strobe(false).len(), 20);

    let onsets = strobe(true);

    assert!(onsets.len() >= 5, "{onsets:?}");
    for four in onsets.windows(4) {
        assert!(four[3] - four[0] > 1.0, "{onsets:?}");
    }
}

#[test]
fn a_time_that_is_no_number_does_not_stop_later_flashes() {
    let mut painter = painter();
    for (now, color) in [(f64::NAN, RED), (f64::INFINITY, RED), (1.0, WHITE)] {
        let image = paint(&mut painter, |canvas| {
            canvas.set_reduced_motion(true);
            canvas.set_time(Seconds(now), Beats(0.0));
            FLASHERS[0](canvas, Seconds(now));
        });
        assert_eq!(image.pixel(80, 64), color);
    }
}

#[test]
fn an_outline_surrounds_a_sprite_evenly_however_that_is_stretched() {
    let image = paint(&mut painter(), |canvas| {
        let bar = canvas.sprite("bar", vec2(20.0, 64.0));
        bar.stretch(vec2(2.0, 1.0)).outline(5.0, PURE_BLUE);
    });
    // The bar covers x from 20 to 100, and y from 59 to 69.
    assert_eq!(image.pixel(60, 64), RED);
    for (x, y) in [(16, 64), (103, 64), (60, 55), (60, 72)] {
        assert_eq!(image.pixel(x, y), BLUE, "{x} {y}");
    }
    for (x, y) in [(13, 64), (106, 64), (60, 52), (60, 75), (15, 54)] {
        assert_eq!(image.pixel(x, y), BLACK, "{x} {y}");
    }
}

#[test]
fn the_outline_of_pixel_art_is_whole_pixels_with_square_corners() {
    let image = paint(&mut painter(), |canvas| {
        let red_pixel = canvas.sprite("strip", MIDDLE).frame(0, 2, 1);
        red_pixel.scale(4.0).pixelated().outline(4.0, PURE_BLUE);
    });
    assert_eq!(count(&image, RED), 4 * 4);
    assert_eq!(count(&image, BLUE), 12 * 12 - 4 * 4);
    assert_eq!(count(&image, BLACK), 128 * 128 - 12 * 12);
}

#[test]
fn an_outline_shows_when_its_sprite_is_just_off_screen() {
    let image = paint(&mut painter(), |canvas| {
        canvas
            .sprite("bar", vec2(130.0, 64.0))
            .outline(5.0, PURE_BLUE);
    });
    assert_eq!(image.pixel(127, 64), BLUE);
}

#[test]
fn a_layer_has_one_outline_around_all_that_is_in_it() {
    let image = paint(&mut painter(), |canvas| {
        let layer = canvas.layer(canvas.visible(), |canvas| {
            canvas.rect(square(20.0, 20.0, 20.0));
            canvas.rect(square(30.0, 20.0, 20.0));
        });
        canvas.picture(layer).pixelated().outline(1.0, PURE_BLUE);
    });
    assert_eq!(count(&image, WHITE), 30 * 20);
    assert_eq!(count(&image, BLUE), 32 * 22 - 30 * 20);
}
