//! A trail covers the pixels that it should, each once.

use crate::frame::{MIDDLE, coverages, covered_area, paint, painter, trail_through};
use jam_draw::glam::{Vec2, vec2};
use jam_draw::jam_trail::{Branch, Trail};
use jam_draw::{Canvas, Color, Image};

/// The width of a trail that is given none.
const DEFAULT_WIDTH: f32 = 8.0;

/// The distance from `point` to the nearest of some polylines.
fn distance_to_lines(point: Vec2, lines: &[&[Vec2]]) -> f32 {
    let mut nearest = f32::MAX;
    for line in lines {
        for segment in line.windows(2) {
            let start = segment[0];
            let chord = segment[1] - start;
            let part = ((point - start).dot(chord) / chord.length_squared()).clamp(0.0, 1.0);
            nearest = nearest.min(point.distance(start + chord * part));
        }
    }
    nearest
}

/// Checks every pixel against the true stroke along `lines`: it is `alpha` well inside, nothing
/// well outside, and never more than `alpha`.
#[track_caller]
fn assert_stroke(image: &Image, lines: &[&[Vec2]], width: f32, alpha: f32) {
    /// Pixels this near to the edge are anti-aliased.
    const EDGE: f32 = 0.75;
    const ROUNDING: f32 = 0.01;
    for (center, coverage) in coverages(image) {
        let outside = distance_to_lines(center, lines) - width / 2.0;
        let least = if outside < -EDGE { alpha } else { 0.0 };
        let most = if outside > EDGE { 0.0 } else { alpha };
        assert!(
            (least - ROUNDING..=most + ROUNDING).contains(&coverage),
            "{coverage} at {center}, {outside} px outside"
        );
    }
}

/// Long segments that turn right back on themselves.
fn hairpins() -> Vec<Vec2> {
    vec![
        vec2(20.0, 30.0),
        vec2(100.0, 31.0),
        vec2(22.0, 34.0),
        vec2(60.5, 64.5),
        vec2(60.5, 100.5),
        vec2(60.5, 98.0),
        vec2(110.0, 20.0),
    ]
}

/// Very short segments, in loops that grow as they drift to the right.
fn knots() -> Vec<Vec2> {
    let mut points = Vec::new();
    for step in 0..400 {
        let n = step as f32;
        let center = vec2(20.0 + n * 0.22, 64.0);
        points.push(center + Vec2::from_angle(n * 0.11) * n * 0.04);
    }
    points
}

/// Segments that cross each other at all angles.
fn scribble() -> Vec<Vec2> {
    let mut points = Vec::new();
    for step in 0..60 {
        let n = step as f32;
        let direction = vec2((n * 2.4).sin(), (n * n).cos());
        points.push(MIDDLE + direction * (3.0 + n * 0.7));
    }
    points
}

#[test]
fn hairpins_knots_and_crossings_have_no_gap_spike_or_darker_spot() {
    let mut painter = painter();
    for line in [hairpins(), knots(), scribble()] {
        let trail = trail_through(&line);
        for alpha in [1.0, 0.5] {
            for width in [3.0, 24.0] {
                let image = paint(&mut painter, |canvas| {
                    let color = Color::WHITE.alpha(alpha);
                    canvas.trail(&trail).width(width).color(color);
                });

                assert_stroke(&image, &[&line], width, alpha);
            }
        }
    }
}

#[test]
fn forks_have_no_gap_spike_or_darker_spot() {
    let top = vec2(64.0, 10.0);
    let fork = vec2(64.0, 60.0);
    let tips = [vec2(20.0, 110.0), vec2(70.0, 115.0), vec2(110.0, 30.0)];
    let mut trail = trail_through(&[top, fork]);
    let second = trail.fork(Branch::MAIN);
    let third = trail.fork(Branch::MAIN);
    trail.grow(Branch::MAIN, tips[0], 2.0);
    trail.grow(second, tips[1], 2.0);
    trail.grow(third, tips[2], 2.0);
    let lines: [&[Vec2]; 3] = [&[top, fork, tips[0]], &[fork, tips[1]], &[fork, tips[2]]];

    for alpha in [1.0, 0.5] {
        let image = paint(&mut painter(), |canvas| {
            let color = Color::WHITE.alpha(alpha);
            canvas.trail(&trail).width(14.0).color(color);
        });

        assert_stroke(&image, &lines, 14.0, alpha);
    }
}

#[test]
fn stretching_moves_the_points_and_keeps_the_width() {
    let line = [vec2(1.0, 200.0), vec2(5.0, 900.0), vec2(11.0, 400.0)];
    let factors = vec2(10.0, 0.1);

    let image = paint(&mut painter(), |canvas| {
        canvas.trail(&trail_through(&line)).stretch(factors);
    });

    let stretched = line.map(|point| point * factors);
    assert_stroke(&image, &[&stretched], DEFAULT_WIDTH, 1.0);
}

#[test]
fn two_translucent_trails_do_blend_with_each_other() {
    let horizontal = trail_through(&[vec2(0.0, 64.0), vec2(128.0, 64.0)]);
    let vertical = trail_through(&[vec2(64.0, 0.0), vec2(64.0, 128.0)]);

    let image = paint(&mut painter(), |canvas| {
        canvas.trail(&horizontal).color(Color::WHITE.alpha(0.5));
        canvas.trail(&vertical).color(Color::WHITE.alpha(0.5));
    });

    // A half, and a half of the rest, is three quarters of 255.
    let [red, ..] = image.pixel(64, 64);
    assert!(red.abs_diff(191) <= 1);
}

#[test]
fn repeated_distant_and_non_finite_points_do_no_harm() {
    let start = vec2(20.0, 40.0);
    let corner = vec2(60.0, 64.0);
    let trail = trail_through(&[
        start,
        start,
        Vec2::NAN,
        corner,
        Vec2::INFINITY,
        corner,
        vec2(1e9, 64.0),
        Vec2::MAX,
    ]);

    let image = paint(&mut painter(), |canvas| {
        canvas.trail(&trail);
    });

    let visible_part = [start, corner, vec2(200.0, 64.0)];
    assert_stroke(&image, &[&visible_part], DEFAULT_WIDTH, 1.0);
}

#[test]
fn an_empty_trail_draws_nothing_and_a_lone_point_draws_a_dot() {
    let mut painter = painter();

    let empty = paint(&mut painter, |canvas| {
        canvas.trail(&Trail::new());
    });
    let dot = paint(&mut painter, |canvas| {
        canvas.trail(&trail_through(&[vec2(60.0, 64.0)]));
    });

    assert_eq!(covered_area(&empty), 0.0);
    // A disc of radius 4.
    assert!((covered_area(&dot) - 50.3).abs() < 1.5);
}

#[test]
fn a_trail_drawn_as_it_grows_ends_up_as_one_drawn_once() {
    let mut spiral = Trail::new();
    let mut watching_painter = painter();
    for step in 0..900 {
        let n = step as f32;
        let radius = 10.0 + n * 0.05;
        spiral.push(MIDDLE + Vec2::from_angle(n * 0.02) * radius, step);
        if step % 37 == 0 {
            paint(&mut watching_painter, |canvas| {
                canvas.trail(&spiral).width(1.0 + n);
            });
        }
    }
    let draw_spiral = |canvas: &mut Canvas| {
        canvas.trail(&spiral).width(5.0);
    };

    let watched = paint(&mut watching_painter, draw_spiral);
    let drawn_once = paint(&mut painter(), draw_spiral);

    assert_eq!(watched, drawn_once);
}
