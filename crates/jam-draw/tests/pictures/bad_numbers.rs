//! NaN and infinity, given to what remembers something from frame to frame.

use crate::frame::*;
use jam_draw::glam::{Vec2, uvec2, vec2};
use jam_draw::jam_trail::{Branch, Trail};
use jam_draw::{Burst, Canvas, Color, Particles, Rect, Tile, Tileset, ease};

const BAD_NUMBERS: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

#[test]
fn a_frame_of_bad_numbers_leaves_nothing_behind() {
    let trail = trail_through(&[vec2(10.0, 10.0), vec2(60.0, 30.0), vec2(100.0, 10.0)]);
    // With 1 for every number, this draws something of each kind.
    let draw = |canvas: &mut Canvas, number: f32| {
        let area = Rect::centered(MIDDLE, Vec2::splat(30.0 * number));
        for name in ["bar", "strip"] {
            canvas.sprite(name, MIDDLE).scale(number);
            canvas.sprite(name, MIDDLE * number).rotate(number);
        }
        canvas.nine_slice("bar", area).tiled();
        canvas
            .nine_slice("bar", canvas.visible())
            .border(0.0)
            .scale(number)
            .color(Color::GOLD.alpha(0.1));
        let tiles = Tileset::new("strip", 1, 1);
        canvas
            .tile_map(tiles, uvec2(9, 9), |_, _| Some(Tile::new(0)))
            .scale(number);
        canvas.text(MIDDLE, "a").size(32.0 * number);
        canvas.text(MIDDLE, "b c").wrap(number).fit(99.0 * number);
        canvas.text(MIDDLE, "d").outline(number, Color::GOLD);
        canvas.text(MIDDLE, "e").rotate(number);
        canvas.trail(&trail).stretch(Vec2::splat(number));
        canvas.trail(&trail).width(number);
        canvas.set_opacity(number);
    };
    let expected = paint(&mut painter(), |canvas| draw(canvas, 1.0));

    let mut painter = painter();
    for bad in BAD_NUMBERS {
        paint(&mut painter, |canvas| draw(canvas, bad));

        assert!(
            paint(&mut painter, |canvas| draw(canvas, 1.0)) == expected,
            "{bad}"
        );
    }
}

#[test]
fn bad_particles_take_no_room_and_a_bad_step_harms_no_good_one() {
    let mut painter = painter();
    let good = Burst::dots(4.0).life(10.0);
    for bad in BAD_NUMBERS {
        let mut particles = Particles::default();
        particles.emit(Vec2::splat(bad), 9999.0, good);
        for burst in [
            good.speed(bad),
            good.life(-bad.abs()),
            good.drag(bad),
            good.gravity(Vec2::splat(bad)),
        ] {
            particles.emit(Vec2::ZERO, 9999.0, burst);
        }

        particles.emit(MIDDLE, 1.0, good);
        particles.update(bad);
        particles.update(0.1);

        let image = paint(&mut painter, |canvas| particles.draw(canvas));
        assert!(
            covered_bounds(&image).center().distance(MIDDLE) < 1.0,
            "{bad}"
        );
    }
}

#[test]
fn easing_gives_a_number_for_anything() {
    let curves = [
        ease::slow_in,
        ease::slow_out,
        ease::smooth,
        ease::overshoot,
        ease::arc,
    ];
    for curve in curves {
        assert_eq!(curve(f32::NAN), curve(0.0));
    }
    // A stretch of no length is over as soon as it is reached.
    assert_eq!(ease::progress(2.0, 2.0, 2.0), 1.0);
    for bad in BAD_NUMBERS {
        let shares = [
            ease::progress(bad, 0.0, 1.0),
            ease::progress(bad, 0.0, bad),
            ease::approach(1.0, bad),
            ease::approach(bad, 1.0),
            ease::approach(bad, bad),
        ];
        assert!(
            shares.iter().all(|share| (0.0..=1.0).contains(share)),
            "{shares:?}"
        );
    }
}

#[test]
fn a_trail_is_drawn_as_before_after_a_bad_pulse_or_weight() {
    let points = [vec2(10.0, 10.0), MIDDLE];
    let draw = |trail: &Trail, painter: &mut _| paint(painter, |canvas| _ = canvas.trail(trail));
    let mut painter = painter();
    let expected = draw(&trail_through(&points), &mut painter);

    for bad in BAD_NUMBERS {
        let mut trail = trail_through(&points);
        trail.pulse(Branch::MAIN, bad, 1.0);
        trail.pulse(Branch::MAIN, -1.0, bad);
        let good = *trail.params_mut(Branch::MAIN);
        trail.params_mut(Branch::MAIN).weight = bad;
        trail.params_mut(Branch::MAIN).width = bad;
        draw(&trail, &mut painter);
        *trail.params_mut(Branch::MAIN) = good;

        assert!(draw(&trail, &mut painter) == expected, "{bad}");
    }
}
