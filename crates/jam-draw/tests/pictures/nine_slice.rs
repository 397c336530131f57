//! Nine-slice panels.

use crate::frame::*;
use jam_draw::glam::{Vec2, vec2};
use jam_draw::{Painter, Rect};

/// Has `panel`, of 6 by 6: red corners of 2 by 2, green sides, and a middle that is one blue column
/// and one white one.
fn panel_painter() -> Painter {
    let is_border = |at: u32| !(2..4).contains(&at);
    let png = png_of(6, 6, |x, y| match (is_border(x), is_border(y)) {
        (true, true) => RED,
        (false, false) if x == 2 => BLUE,
        (false, false) => WHITE,
        _ => GREEN,
    });
    painter_with(&[("panel.png", &png)])
}

fn area(width: f32, height: f32) -> Rect {
    Rect::new(Vec2::splat(10.0), 10.0 + vec2(width, height))
}

#[test]
fn the_corners_keep_their_size_and_the_rest_stretches() {
    let image = paint(&mut panel_painter(), |canvas| {
        let panel = canvas.nine_slice("panel", area(100.0, 50.0));
        panel.scale(3.0).pixelated();
    });

    assert_eq!(count(&image, RED), 4 * 6 * 6);
    assert_eq!(count(&image, GREEN), 2 * 6 * (88 + 38));
    assert_eq!(image.pixel(59, 30), BLUE);
    assert_eq!(image.pixel(60, 30), WHITE);
}

#[test]
fn a_tiled_middle_repeats_and_its_last_copy_is_cut_short() {
    let image = paint(&mut panel_painter(), |canvas| {
        canvas.nine_slice("panel", area(9.0, 9.0)).tiled();
    });

    let row: Vec<_> = (11..18).map(|x| image.pixel(x, 14)).collect();
    assert_eq!(row, [GREEN, BLUE, WHITE, BLUE, WHITE, BLUE, GREEN]);
}

#[test]
fn a_huge_tiled_panel_costs_only_what_is_visible() {
    let mut painter = panel_painter();

    let image = paint(&mut painter, |canvas| {
        let huge = Rect::centered(Vec2::ZERO, Vec2::splat(100_000.0));
        canvas
            .nine_slice("panel", huge)
            .scale(4.0)
            .tiled()
            .pixelated();
    });

    assert_eq!(count(&image, BLUE) + count(&image, WHITE), 128 * 128);
    assert!(painter.stats().triangles <= 2 * 18 * 18);
}

#[test]
fn a_smooth_panel_between_pixels_has_no_gap() {
    let image = paint(&mut panel_painter(), |canvas| {
        let area = Rect::new(vec2(10.3, 10.4), vec2(110.3, 60.4));
        canvas.nine_slice("panel", area).scale(2.7).tiled();
    });

    let is_opaque = |pixel: &&[u8; 4]| pixel[..3].contains(&255);
    assert_eq!(image.pixels().iter().filter(is_opaque).count(), 100 * 50);
}

#[test]
fn a_panel_smaller_than_its_corners_stays_in_its_area() {
    let image = paint(&mut panel_painter(), |canvas| {
        canvas.nine_slice("panel", area(8.0, 8.0)).scale(10.0);
    });

    assert_eq!(count(&image, RED), 8 * 8);
}

#[test]
fn each_side_can_have_its_own_border() {
    let image = paint(&mut panel_painter(), |canvas| {
        let panel = canvas.nine_slice("panel", area(42.0, 6.0));
        panel.borders(2.0, 0.0, 0.0, 0.0).pixelated();
    });

    // The other four columns are each stretched to ten.
    let top_row = [11, 12, 31, 32].map(|x| image.pixel(x, 10));
    assert_eq!(top_row, [RED, GREEN, GREEN, RED]);
}

#[test]
fn borders_that_leave_no_middle_are_reported() {
    let mut painter = panel_painter();
    for width in [3.0, -1.0, f32::NAN] {
        paint(&mut painter, |canvas| {
            canvas.nine_slice("panel", area(50.0, 50.0)).border(width);
        });

        assert!(mistake(&painter).starts_with(r#"the borders of the panel "panel" must"#));
    }
}
