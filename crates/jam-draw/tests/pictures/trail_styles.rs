//! Widths, materials and time.

use crate::frame::{SIDE, coverage, paint, painter, trail_through};
use jam_clock::Seconds;
use jam_draw::glam::vec2;
use jam_draw::jam_trail::{Branch, Material, Trail, Width};
use jam_draw::{Color, Image, Painter};

/// A trail along the middle row. It is at the left edge at time 0, and `length` long at time 1.
fn horizontal_trail(length: f32) -> Trail {
    trail_through(&[vec2(0.0, 64.0), vec2(length, 64.0)])
}

/// How many pixels of column `x` are covered: the width there of a horizontal trail.
fn width_at(image: &Image, x: u32) -> f32 {
    (0..SIDE).map(|y| coverage(image, x, y)).sum()
}

fn paint_with_width(painter: &mut Painter, trail: &Trail, width: impl Into<Width>) -> Image {
    paint(painter, |canvas| {
        canvas.trail(trail).width(width);
    })
}

#[track_caller]
fn assert_width_at(image: &Image, x: u32, expected: f32) {
    let width = width_at(image, x);
    assert!((width - expected).abs() < 0.5, "{width} for {expected}");
}

/// Draws a pink trail, 20 wide, as it is at time 2.
fn paint_with_material(painter: &mut Painter, trail: &Trail, material: Material) -> Image {
    paint(painter, |canvas| {
        canvas
            .trail(trail)
            .width(20.0)
            .material(material)
            .color(Color::hex(0xff8080))
            .at_time(2.0);
    })
}

#[test]
fn width_is_true_and_a_hairline_does_not_shimmer_as_it_moves() {
    let mut painter = painter();
    for width in [0.1_f32, 0.4, 0.9, 1.0, 2.5, 17.3] {
        let tolerance = 0.03 + 0.01 * width.min(1.0);
        for shift in [0.0, 0.25, 0.5, 0.8] {
            let slope = trail_through(&[vec2(-10.0, 60.0 + shift), vec2(140.0, 66.0 + shift)]);

            let image = paint_with_width(&mut painter, &slope, width);

            for x in 0..SIDE {
                let drawn = width_at(&image, x);
                assert!((drawn - width).abs() < tolerance, "{drawn} for {width}");
            }
        }
    }
}

#[test]
fn a_tapered_width_is_in_proportion_to_the_distance_from_the_tip() {
    let trail = horizontal_trail(100.0);

    let image = paint_with_width(&mut painter(), &trail, Width::tapered(20.0, 200.0));

    // The centres of these columns are 79.5 and 24.5 from the tip.
    assert_width_at(&image, 20, 7.95);
    assert_width_at(&image, 75, 2.45);
}

#[test]
fn a_wgsl_width_is_what_its_function_returns() {
    let trail = horizontal_trail(100.0);
    let source = "fn width(point: TrailPoint) -> f32 { return point.distance / 10.0; }";

    let image = paint_with_width(&mut painter(), &trail, Width::wgsl(12.0, source).unwrap());

    assert_width_at(&image, 20, 2.05);
    assert_width_at(&image, 75, 7.55);
}

#[test]
fn a_botanical_trail_thickens_with_the_tips_that_it_carries() {
    let mut painter = painter();
    let mut trail = horizontal_trail(100.0);
    let one_tip = paint_with_width(&mut painter, &trail, Width::botanical(6.0, 50.0));

    for _ in 0..3 {
        trail.fork(Branch::MAIN);
    }
    let four_tips = paint_with_width(&mut painter, &trail, Width::botanical(6.0, 50.0));

    // 4^(1 / 2.1) = 1.935
    for x in [20, 75] {
        assert_width_at(&four_tips, x, width_at(&one_tip, x) * 1.935);
    }
}

#[test]
fn time_reveals_a_trail_and_fades_its_old_end() {
    let trail = horizontal_trail(128.0);

    let image = paint(&mut painter(), |canvas| {
        canvas.trail(&trail).fade_over(Seconds(0.5)).at_time(0.75);
    });

    // The trail has grown to x = 96, and has faded out before x = 32.
    let red_at = |x| image.pixel(x, 64)[0];
    assert_eq!(red_at(20), 0);
    assert!(red_at(64).abs_diff(129) < 3, "{}", red_at(64));
    assert!(red_at(95) > 250, "{}", red_at(95));
    assert_eq!(red_at(110), 0);
}

#[test]
fn a_gradient_is_half_way_at_half_its_length_from_the_tip() {
    // The centre of the first column is 119.5 from the tip.
    let gradient = Material::gradient(Color::BLACK, 2.0 * 119.5);

    let image = paint_with_material(&mut painter(), &horizontal_trail(120.0), gradient);

    assert_eq!(image.pixel(0, 64)[0], 128);
}

#[test]
fn a_glow_paints_beyond_the_edge() {
    let image = paint_with_material(&mut painter(), &horizontal_trail(120.0), Material::glow());

    // The edge is at y = 74.
    assert!(image.pixel(60, 80)[0] > 20);
}

#[test]
fn a_wgsl_material_is_what_its_function_returns() {
    let source = "fn material(point: TrailPoint) -> vec4f {
        return vec4f(0.0, 0.0, 1.0, point.coverage);
    }";
    let blue = Material::wgsl(0.0, source).unwrap();

    let image = paint_with_material(&mut painter(), &horizontal_trail(120.0), blue);

    assert_eq!(image.pixel(60, 64), [0, 0, 255, 255]);
}

#[test]
fn hydration_is_cyan_at_a_wet_tip_and_in_a_pulse() {
    const NEAR_TIP: u32 = 115;
    const FAR_FROM_TIP: u32 = 30;
    let is_cyan = |image: &Image, x| {
        let [red, _, blue, _] = image.pixel(x, 68);
        blue > red
    };
    let mut painter = painter();
    let mut trail = horizontal_trail(120.0);

    let wet = paint_with_material(&mut painter, &trail, Material::hydration(40.0));
    trail.params_mut(Branch::MAIN).wetness = 0.0;
    // By time 2, it has run from x = 120 to x = 30.
    trail.pulse(Branch::MAIN, 1.0, 90.0);
    let dry_with_pulse = paint_with_material(&mut painter, &trail, Material::hydration(40.0));

    assert!(is_cyan(&wet, NEAR_TIP));
    assert!(!is_cyan(&wet, FAR_FROM_TIP));
    assert!(!is_cyan(&dry_with_pulse, NEAR_TIP));
    assert!(is_cyan(&dry_with_pulse, FAR_FROM_TIP));
}

#[test]
fn faulty_wgsl_is_refused_with_its_line() {
    let source = "fn material(point: TrailPoint) -> vec4f {
        return point.colour;
    }";

    let error = Material::wgsl(0.0, source).unwrap_err().to_string();

    assert!(error.contains("colour"), "{error}");
    assert!(error.contains(":2:"), "{error}");
}

#[test]
fn wgsl_that_lacks_its_function_is_refused() {
    assert!(Width::wgsl(1.0, "").is_err());
}
