//! Sprites, their files and the atlas.

use crate::frame::{MIDDLE, art, covered_bounds, paint, painter};
use jam_draw::glam::vec2;
use jam_draw::{Canvas, Rect};
use std::f32::consts::FRAC_PI_2;

#[test]
fn a_sheet_sprite_turns_and_mirrors_about_its_pivot() {
    let mut painter = painter();

    let plain = paint(&mut painter, |canvas| {
        canvas.sprite("bar", MIDDLE).flip(false);
    });
    let turned = paint(&mut painter, |canvas| {
        canvas.sprite("bar", MIDDLE).rotate(FRAC_PI_2);
    });
    let mirrored = paint(&mut painter, |canvas| {
        canvas.sprite("bar", MIDDLE).flip(true);
    });

    let right_of_middle = Rect::new(vec2(64.0, 59.0), vec2(104.0, 69.0));
    let below_middle = Rect::new(vec2(59.0, 64.0), vec2(69.0, 104.0));
    let left_of_middle = Rect::new(vec2(24.0, 59.0), vec2(64.0, 69.0));
    assert_eq!(covered_bounds(&plain), right_of_middle);
    assert_eq!(covered_bounds(&turned), below_middle);
    assert_eq!(covered_bounds(&mirrored), left_of_middle);
}

#[test]
fn an_svg_sprite_is_sharp_when_large_even_if_it_was_small_before() {
    let mut painter = painter();
    paint(&mut painter, |canvas| {
        canvas.sprite("bar", MIDDLE);
    });

    let image = paint(&mut painter, |canvas| {
        canvas.sprite("bar", MIDDLE).scale(8.0);
    });

    // The bar's left edge lies between these two pixels.
    assert_eq!(image.pixel(63, 64)[0], 0);
    assert_eq!(image.pixel(64, 64)[0], 255);
}

#[test]
fn pixel_art_frames_do_not_bleed() {
    let mut painter = painter();
    let red = [255, 0, 0, 255];
    let half_green = [0, 128, 0, 255];
    // There are two frames, so number 3 wraps round to the second.
    for (frame, color) in [(0, red), (3, half_green)] {
        let image = paint(&mut painter, |canvas| {
            canvas
                .sprite("strip", MIDDLE)
                .frame(frame, 2, 1)
                .scale(40.0)
                .pixelated();
        });

        let exact_pixels = image.pixels().iter().filter(|&&pixel| pixel == color);
        assert_eq!(exact_pixels.count(), 40 * 40);
    }
}

#[test]
fn a_full_atlas_is_cleared_and_drawing_goes_on() {
    let mut painter = painter();
    let draw_small_bar = |canvas: &mut Canvas| {
        canvas.sprite("bar", MIDDLE);
    };
    let before = paint(&mut painter, draw_small_bar);

    // Each number of columns needs a new and very large raster.
    for columns in 1..24 {
        let image = paint(&mut painter, |canvas| {
            canvas
                .sprite("bar", MIDDLE)
                .frame(0, columns, 1)
                .scale(150.0);
        });
        assert_eq!(image.pixel(70, 64), [255, 0, 0, 255]);
    }

    assert_eq!(paint(&mut painter, draw_small_bar), before);
}

#[test]
fn an_unknown_sprite_is_reported_with_the_nearest_name() {
    let mut painter = painter();

    paint(&mut painter, |canvas| {
        canvas.sprite("bra", MIDDLE);
    });

    assert_eq!(
        painter.mistake().unwrap().to_string(),
        r#"no sprite is named "bra". Did you mean "bar"?"#
    );
}

#[test]
fn a_damaged_file_is_refused_by_name() {
    for file in ["a.png", "a.svg", "a.sheet.svg", "a.ttf"] {
        let error = art().add(file, b"nonsense").unwrap_err().to_string();

        assert!(error.starts_with(&format!("{file} is not a")), "{error}");
    }
}

#[test]
fn a_name_that_two_sprites_share_is_an_error_only_when_it_is_asked_for() {
    let empty_svg = br#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>"#;
    let mut art = art();
    art.add("hud/bar.svg", empty_svg).unwrap();
    let mut painter = painter();
    painter.set_art(art);

    paint(&mut painter, |canvas| {
        canvas.sprite("all/bar", MIDDLE);
    });
    assert_eq!(painter.mistake(), None);

    paint(&mut painter, |canvas| {
        canvas.sprite("bar", MIDDLE);
    });
    assert_eq!(
        painter.mistake().unwrap().to_string(),
        r#"more than one sprite is named "bar". Ask for "all/bar" or "hud/bar"."#
    );
}
