//! The stock effects on the whole frame: lights, bloom, the grade, the vignette and scanlines.

use crate::frame::{
    BLACK, MIDDLE, SIDE, WHITE, assert_near, count, coverage, mistake, paint, painter, square,
};
use jam_draw::glam::{Vec2, uvec2, vec2};
use jam_draw::{Canvas, Color, Effects, Image};
use std::f32::consts::FRAC_PI_2;

const GREY: Color = Color::hex(0x646464);

/// A frame of one colour, with some effects.
fn plain_with(color: Color, effects: impl FnOnce(Effects) -> Effects) -> Image {
    paint(&mut painter(), |canvas| {
        canvas.set_background(color);
        effects(canvas.effects());
    })
}

/// A grey frame in the dark, with the lights that `add_lights` adds.
fn lit_by(add_lights: impl FnOnce(&mut Canvas)) -> Image {
    paint(&mut painter(), |canvas| {
        canvas.set_background(GREY);
        add_lights(canvas);
        canvas.effects().lights(Color::BLACK);
    })
}

#[test]
fn effects_that_change_nothing_take_no_pass() {
    let mut painter = painter();
    paint(&mut painter, |canvas| {
        canvas
            .effects()
            .bloom(0.0)
            .vignette(f32::NAN)
            .saturation(1.0)
            .flash(None, GREY);
    });
    assert_eq!(painter.stats().offscreen_passes, 0);
}

#[test]
fn ambient_light_multiplies_the_scene_and_white_leaves_it_as_it_is() {
    let orange = Color::rgb(1.0, 0.5, 0.0);
    let dusk = plain_with(GREY, |effects| effects.lights(orange));
    let noon = plain_with(GREY, |effects| effects.lights(Color::WHITE));
    assert_near(dusk.pixel(9, 9), [100, 50, 0, 255], 1);
    assert_eq!(noon.pixel(9, 9), GREY.to_bytes());
}

#[test]
fn a_light_shows_the_true_colour_at_its_centre_and_fades_to_nothing_at_its_radius() {
    let image = lit_by(|canvas| {
        canvas.light(vec2(40.0, 30.0), 30.0);
    });
    assert_near(image.pixel(40, 30), GREY.to_bytes(), 1);
    for x in 40..70 {
        assert!(coverage(&image, x + 1, 30) <= coverage(&image, x, 30));
    }
    // Half way out it is (1 - 0.5²)³ as bright.
    assert_near(image.pixel(54, 30), [45, 45, 45, 255], 2);
    assert_eq!(image.pixel(71, 30), BLACK);
    assert_eq!(image.pixel(40, 98), BLACK);
}

#[test]
fn lights_at_the_vertices_of_small_tiles_look_like_those_of_each_pixel_and_take_no_pass() {
    let ambient = Color::rgb(0.2, 0.3, 0.5);
    let scene = |canvas: &mut Canvas| {
        canvas.set_background(GREY);
        // The lowest quarter shows the background, and has no light.
        for tile in 0..32 * 24 {
            let corner = 4.0 * vec2((tile % 32) as f32, (tile / 32) as f32);
            canvas.rect(square(corner.x, corner.y, 4.0)).color(GREY);
        }
        canvas.light(vec2(40.0, 40.0), 50.0).color(Color::GOLD);
        canvas.light(vec2(140.0, 30.0), 60.0).cone(3.0, 2.0);
        canvas.light(MIDDLE, f32::INFINITY).strength(0.0);
    };
    let mut painter = painter();
    let by_pixel = paint(&mut painter, |canvas| {
        scene(canvas);
        canvas.effects().lights(ambient);
    });
    let by_vertex = paint(&mut painter, |canvas| {
        scene(canvas);
        canvas.light_vertices(ambient);
    });

    assert_eq!(painter.stats().offscreen_passes, 0);
    assert!(by_vertex.pixel(40, 40)[0] > 110);
    for (x, y) in (0..16 * 16).map(|index| (index % 16 * 8, index / 16 * 8)) {
        assert_near(by_vertex.pixel(x, y), by_pixel.pixel(x, y), 6);
    }
}

#[test]
fn lights_add_up_to_twice_the_scenes_colour_and_a_bad_one_spoils_no_other() {
    let image = lit_by(|canvas| {
        canvas.light(MIDDLE, 60.0).color(Color::hex(0xffff00));
        canvas
            .light(MIDDLE, 60.0)
            .color(Color::hex(0xff0000))
            .strength(5.0);
        canvas.light(MIDDLE, 60.0).strength(f32::NAN);
        canvas.light(Vec2::NAN, 60.0);
        canvas.light(MIDDLE, f32::INFINITY);
    });
    assert_near(image.pixel(64, 64), [200, 100, 0, 255], 1);
}

#[test]
fn a_cone_shines_only_the_way_it_points() {
    let downwards = FRAC_PI_2;
    let image = lit_by(|canvas| {
        canvas.light(MIDDLE, 60.0).cone(downwards, 1.0);
    });
    assert!(coverage(&image, 64, 80) > 0.3);
    for (x, y) in [(64, 48), (48, 64), (80, 64), (80, 80)] {
        assert_eq!(image.pixel(x, y), BLACK);
    }
}

#[test]
fn a_light_that_nothing_shows_is_reported() {
    let mut painter = painter();
    paint(&mut painter, |canvas| {
        canvas.effects().lights(Color::BLACK);
        canvas.light(MIDDLE, 60.0);
    });
    assert!(mistake(&painter).contains("canvas.effects().lights(ambient)"));
}

#[test]
fn what_is_drawn_after_the_effects_is_not_changed_by_them() {
    let image = paint(&mut painter(), |canvas| {
        canvas.rect(square(0.0, 0.0, 10.0));
        canvas.effects().lights(Color::BLACK);
        canvas.rect(square(20.0, 0.0, 10.0));
    });
    assert_eq!(image.pixel(25, 5), WHITE);
    assert_eq!(count(&image, BLACK), (SIDE * SIDE - 100) as usize);
}

#[test]
fn a_background_that_is_set_after_the_effects_still_lies_behind_everything() {
    let image = paint(&mut painter(), |canvas| {
        canvas.effects().grade(Color::BLACK, GREY);
        canvas.set_background(Color::WHITE);
    });
    assert_eq!(image.pixel(9, 9), GREY.to_bytes());
}

#[test]
fn bloom_spreads_a_bright_colour_evenly_and_leaves_a_dim_one() {
    let glow_of = |color: Color, ambient: Color| {
        paint(&mut painter(), |canvas| {
            canvas.rect(square(56.0, 56.0, 16.0)).color(color);
            canvas.effects().lights(ambient).bloom(1.0);
        })
    };
    let bright = glow_of(Color::hex(0xff0000), Color::WHITE);
    let [red, green, ..] = bright.pixel(75, 64);
    assert!(red > 40 && green == 0, "{red} {green}");
    assert!(coverage(&bright, 85, 64) < coverage(&bright, 75, 64));
    for (x, y) in [(52, 64), (64, 52), (64, 75)] {
        assert_near(bright.pixel(x, y), bright.pixel(75, 64), 2);
    }
    assert_eq!(bright.pixel(2, 2), BLACK);

    assert_eq!(glow_of(GREY, Color::WHITE).pixel(75, 64), BLACK);
    assert_eq!(
        glow_of(Color::WHITE, GREY).pixel(75, 64),
        BLACK,
        "it is in the dark"
    );
}

#[test]
fn a_glow_looks_the_same_at_any_resolution() {
    let mut painter = painter();
    let [small, large] = [360, 1080].map(|side| {
        let canvas = painter.begin(uvec2(side, side));
        canvas.set_background(Color::BLACK);
        canvas.circle(Vec2::ZERO, 40.0);
        canvas.effects().bloom(1.0);
        let image = painter.capture().wait().unwrap();
        // 60 units from the middle, of 720.
        image.pixel(side * 420 / 720, side / 2)
    });
    assert!(small[0] > 20, "{small:?}");
    assert_near(large, small, 4);
}

#[test]
fn the_grade_moves_black_and_white_and_sets_saturation_and_contrast() {
    let grade = |color| plain_with(color, |effects| effects.grade(Color::NIGHT, Color::GOLD));
    assert_eq!(grade(Color::BLACK).pixel(9, 9), Color::NIGHT.to_bytes());
    assert_eq!(grade(Color::WHITE).pixel(9, 9), Color::GOLD.to_bytes());

    let green_as_grey = plain_with(Color::hex(0x00ff00), |effects| effects.saturation(0.0));
    assert_near(green_as_grey.pixel(9, 9), [182, 182, 182, 255], 1);

    let harder = plain_with(Color::rgb(0.4, 0.5, 0.7), |effects| effects.contrast(2.0));
    assert_near(harder.pixel(9, 9), [77, 128, 230, 255], 2);
}

#[test]
fn a_vignette_darkens_the_corners_and_not_the_middle() {
    let image = plain_with(Color::WHITE, |effects| effects.vignette(0.5));
    assert_eq!(image.pixel(64, 64), WHITE);
    for (x, y) in [(0, 0), (127, 0), (0, 127), (127, 127)] {
        assert_near(image.pixel(x, y), [128, 128, 128, 255], 1);
    }
}

#[test]
fn scanlines_are_whole_rows_at_an_even_spacing() {
    let mut painter = painter();
    // 720 rows make 240 lines of three. 770 rows would make lines of 3.2.
    for height in [720, 770] {
        let canvas = painter.begin(uvec2(height, height));
        canvas.set_background(Color::WHITE);
        canvas.effects().scanlines(1.0);
        let image = painter.capture().wait().unwrap();
        for y in 0..height {
            assert_eq!(image.pixel(9, y), [WHITE, WHITE, BLACK][y as usize % 3]);
        }
    }
}

#[test]
fn every_effect_works_in_a_window_of_any_shape() {
    let mut painter = painter();
    for size in [uvec2(1, 1), uvec2(2048, 1), uvec2(3, 900)] {
        let canvas = painter.begin(size);
        canvas.set_background(GREY);
        canvas.light(Vec2::ZERO, 100.0).strength(0.0);
        canvas
            .effects()
            .lights(Color::WHITE)
            .bloom(1.0)
            .saturation(0.5);
        let image = painter.capture().wait().unwrap();
        assert_near(image.pixel(0, 0), GREY.to_bytes(), 1);
    }
}
