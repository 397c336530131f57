//! SVG files as editors save them.

use crate::frame::*;
use jam_draw::glam::Vec2;

/// A file of 128 by 128 that holds `content`.
fn svg(content: &str) -> Vec<u8> {
    let file = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128"
            xmlns:xlink="http://www.w3.org/1999/xlink"
            xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape">{content}</svg>"#
    );
    file.into_bytes()
}

#[test]
fn two_sheets_can_both_have_inkscapes_first_layer() {
    let mut painter = painter_with(&[
        ("trees.sheet.svg", &fixture("trees.sheet.svg")),
        ("rocks.sheet.svg", &fixture("rocks.sheet.svg")),
    ]);

    for (name, radius) in [
        ("small-trees", 8),
        ("big-trees", 14),
        ("small-rocks", 8),
        ("big-rocks", 14),
    ] {
        let image = paint_sprite(&mut painter, name);

        assert_eq!(mistake(&painter), "");
        assert_ne!(image.pixel(64 + radius - 2, 64), BLACK);
        assert_eq!(image.pixel(64 + radius + 1, 64), BLACK);
    }
}

#[test]
fn a_layer_is_found_by_the_name_that_inkscape_shows() {
    let sheet = svg(
        r#"<g id="layer2" inkscape:groupmode="layer" inkscape:label="Door">
        <rect width="10" height="20" fill="red"/></g>"#,
    );

    let image = paint_sprite(&mut painter_with(&[("all.sheet.svg", &sheet)]), "Door");

    assert_eq!(covered_bounds(&image).size(), Vec2::new(10.0, 20.0));
}

#[test]
fn a_linked_image_is_reported_once_and_only_for_the_sprite_that_shows_it() {
    let sheet = svg(r#"
        <g id="wall"><rect width="9" height="9"/><image xlink:href="C:\art\brick.png"/></g>
        <g id="poster"><image width="9" height="9" href="poster.png"/></g>
        <g id="door"><rect width="9" height="9"/>
            <g style="display: none"><image xlink:href="sketch.png"/></g></g>"#);
    let mut painter = painter_with(&[("all.sheet.svg", &sheet)]);
    let mut mistake_of = |name| {
        paint_sprite(&mut painter, name);
        mistake(&painter)
    };

    assert_eq!(mistake_of("door"), "");
    assert!(mistake_of("wall").starts_with(r#"all.sheet.svg only links to the image "C:"#));
    assert_eq!(mistake_of("wall"), "");
    assert!(mistake_of("poster").ends_with(r#""poster.png". Embed the image in it."#));
}

#[cfg(feature = "svg-images")]
#[test]
fn a_pasted_bitmap_is_drawn() {
    let mut painter = painter_of_fixture("pasted-bitmap.svg");

    let image = paint_sprite(&mut painter, "pasted-bitmap");

    assert_eq!(count(&image, [255, 0, 255, 255]), 32 * 32);
}

#[cfg(feature = "svg-images")]
#[test]
fn a_damaged_pasted_bitmap_is_reported() {
    let file = String::from_utf8(fixture("pasted-bitmap.svg")).unwrap();
    let damaged = file.replace("PwMFgIkS", "AAAAAAAA");
    let mut painter = painter_with(&[("a.svg", damaged.as_bytes())]);

    paint_sprite(&mut painter, "a");

    assert!(mistake(&painter).starts_with("a.svg has a bitmap in it that is not a readable PNG"));
}

#[cfg(feature = "svg-text")]
mod text {
    use super::svg;
    use crate::frame::*;

    #[test]
    fn text_in_an_svg_is_as_the_canvas_draws_it() {
        let mut painter = painter_of_fixture("logo-with-text.svg");

        let logo = paint(&mut painter, |canvas| {
            canvas.sprite("logo-with-text", MIDDLE.with_x(90.0));
        });
        let word = paint(&mut painter, |canvas| {
            canvas.text(MIDDLE, "Hello").size(36.0);
        });

        let size_error = covered_bounds(&logo).size() - covered_bounds(&word).size();
        assert!(size_error.abs().max_element() <= 1.0, "{size_error}");
        assert!((covered_area(&logo) / covered_area(&word) - 1.0).abs() < 0.03);
    }

    #[test]
    fn a_font_of_the_games_is_found_by_its_family_even_if_it_is_added_later() {
        let sign =
            svg(r#"<text y="99" font-size="99" fill="red" font-family="Jammer Black">H</text>"#);
        // The same font as ours, under a family that only the game has.
        let utf16 = |name: &str| -> Vec<u8> { name.bytes().flat_map(|byte| [0, byte]).collect() };
        let mut font = include_bytes!("../../fonts/Nunito-Black.ttf").to_vec();
        let ours = utf16("Nunito");
        while let Some(at) = font.windows(ours.len()).position(|bytes| bytes == ours) {
            font[at..at + ours.len()].copy_from_slice(&utf16("Jammer"));
        }
        let mut without = painter_with(&[("sign.svg", &sign)]);
        let mut with = painter_with(&[("sign.svg", &sign), ("title.ttf", &font)]);

        let in_ours = paint_sprite(&mut without, "sign");
        let in_theirs = paint_sprite(&mut with, "sign");

        assert!(mistake(&without).contains(r#"the font "Jammer Black", which is not among"#));
        assert_eq!(mistake(&with), "");
        assert!(covered_area(&in_theirs) > 1.2 * covered_area(&in_ours));
    }

    #[test]
    fn a_letter_that_no_font_has_is_reported() {
        let mut painter = painter_with(&[("sign.svg", &svg(r#"<text y="50">Go 日</text>"#))]);

        paint_sprite(&mut painter, "sign");

        assert!(
            mistake(&painter).starts_with(r#"sign.svg has text, and no font has "日" (U+65E5)"#)
        );
    }
}
