//! Text.

use crate::frame::{MIDDLE, begin, covered_bounds, paint, painter};
use jam_draw::{Canvas, Color};

fn width(canvas: &mut Canvas, text: &str) -> f32 {
    canvas.text(MIDDLE, text).measure().size().x
}

#[test]
fn a_capital_is_centred_on_its_place() {
    let image = paint(&mut painter(), |canvas| {
        canvas.text(MIDDLE, "H").size(60.0);
    });

    assert!(covered_bounds(&image).center().distance(MIDDLE) <= 1.0);
}

#[test]
fn an_outline_adds_its_width_on_every_side() {
    let mut painter = painter();

    let plain = paint(&mut painter, |canvas| {
        canvas.text(MIDDLE, "H").size(60.0);
    });
    let outlined = paint(&mut painter, |canvas| {
        canvas
            .text(MIDDLE, "H")
            .size(60.0)
            .outline(5.0, Color::WHITE);
    });

    let growth = covered_bounds(&outlined).size() - covered_bounds(&plain).size();
    assert!((growth - 2.0 * 5.0).abs().max_element() <= 1.0, "{growth}");
}

#[test]
fn letters_are_kerned() {
    let mut painter = painter();
    let canvas = begin(&mut painter);

    let together = width(canvas, "AV");
    let apart = width(canvas, "A") + width(canvas, "V");

    assert!(together < apart - 0.5);
}

#[test]
fn digits_are_equally_wide() {
    let mut painter = painter();
    let canvas = begin(&mut painter);

    assert_eq!(width(canvas, "1111"), width(canvas, "8080"));
}

#[test]
fn text_wraps_after_the_last_word_that_fits() {
    let mut painter = painter();
    let canvas = begin(&mut painter);
    let room = width(canvas, "one two") + 1.0;

    let wrapped = canvas.text(MIDDLE, "one two one").wrap(room).measure();

    assert_eq!(wrapped, canvas.text(MIDDLE, "one two\none").measure());
}
