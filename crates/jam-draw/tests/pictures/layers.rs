//! Layers, clips and masks.

use crate::frame::{
    BLACK, MIDDLE, RED, WHITE, assert_near, count, covered_area, covered_bounds, mistake, paint,
    painter, square, trail_through,
};
use jam_draw::glam::{Vec2, vec2};
use jam_draw::{Anchor, Camera, Canvas, Color, Rect};
use std::f32::consts::{FRAC_PI_2, PI};

/// Something of every kind, in and across the middle of the frame.
fn draw_scene(canvas: &mut Canvas) {
    canvas.circle(MIDDLE, 30.0).color(Color::SKY.alpha(0.5));
    canvas.sprite("bar", vec2(40.0, 50.0)).rotate(0.3);
    canvas
        .circle(vec2(50.0, 70.0), 20.0)
        .color(Color::hex(0x402000))
        .additive(true);
    canvas.text(MIDDLE, "Hi");
    let bend = trail_through(&[vec2(30.0, 90.0), vec2(90.0, 90.0), vec2(60.0, 80.0)]);
    canvas.trail(&bend).color(Color::ROSE.alpha(0.5));
}

fn fill(canvas: &mut Canvas) {
    canvas.rect(canvas.visible());
}

#[test]
fn a_layer_that_is_shown_in_place_looks_as_if_it_were_drawn_directly() {
    let mut painter = painter();
    let direct = paint(&mut painter, |canvas| {
        canvas.set_background(Color::NIGHT);
        draw_scene(canvas);
    });
    let through_layer = paint(&mut painter, |canvas| {
        canvas.set_background(Color::NIGHT);
        let layer = canvas.layer(square(10.3, 15.6, 100.2), draw_scene);
        canvas.picture(layer);
    });
    for (direct, through_layer) in direct.pixels().iter().zip(through_layer.pixels()) {
        assert_near(*through_layer, *direct, 3);
    }
}

#[test]
fn a_layer_shows_only_as_a_picture_and_as_often_as_one_likes() {
    let image = paint(&mut painter(), |canvas| {
        canvas.rect(square(0.0, 0.0, 4.0));
        let layer = canvas.layer(square(500.0, 500.0, 10.0), fill);
        canvas.rect(square(10.0, 0.0, 4.0));
        canvas.picture(layer).at(vec2(30.0, 30.0));
        canvas.picture(layer).at(vec2(80.0, 80.0)).scale(2.0);
    });
    assert_eq!(count(&image, WHITE), 16 + 16 + 100 + 400);
}

#[test]
fn a_picture_is_turned_and_mirrored_about_its_middle() {
    let mut painter = painter();
    let mut corner_after = |angle: f32, factors: Vec2| {
        let image = paint(&mut painter, |canvas| {
            let layer = canvas.layer(square(44.0, 44.0, 40.0), |canvas| {
                canvas.rect(square(44.0, 44.0, 10.0));
            });
            canvas.picture(layer).rotate(angle).stretch(factors);
        });
        covered_bounds(&image)
    };
    assert_eq!(corner_after(FRAC_PI_2, Vec2::ONE), square(74.0, 44.0, 10.0));
    assert_eq!(corner_after(0.0, vec2(1.0, -1.0)), square(44.0, 74.0, 10.0));
}

#[test]
fn a_layer_fades_as_a_whole() {
    let image = paint(&mut painter(), |canvas| {
        canvas.set_opacity(0.5);
        let layer = canvas.layer(canvas.visible(), |canvas| {
            canvas.rect(square(0.0, 0.0, 20.0));
            canvas.rect(square(10.0, 10.0, 20.0));
        });
        canvas.picture(layer);
    });
    assert_eq!(image.pixel(15, 15), image.pixel(5, 5));
    assert_near(image.pixel(5, 5), [128, 128, 128, 255], 1);
}

#[test]
fn a_layer_is_a_small_screen_whose_settings_stay_inside() {
    let image = paint(&mut painter(), |canvas| {
        let before = canvas.visible();
        let map = canvas.layer(square(100.0, 0.0, 20.0), |canvas| {
            canvas.set_camera(&Camera::showing(square(0.0, 0.0, 1000.0)));
            canvas.set_background(Color::hex(0xff0000));
            canvas.rect(square(500.0, 500.0, 500.0));
            canvas.set_opacity(0.0);
        });
        assert_eq!(canvas.visible(), before);
        canvas.picture(map);
    });
    assert_eq!(image.pixel(115, 15), WHITE);
    assert_eq!([WHITE, RED].map(|color| count(&image, color)), [100, 300]);
}

#[test]
fn layers_nest_and_each_has_its_own_effects_and_lights() {
    let mut painter = painter();
    let image = paint(&mut painter, |canvas| {
        canvas.light(vec2(100.0, 100.0), 200.0).strength(9.0);
        canvas.rect(square(90.0, 90.0, 10.0));
        let outer = canvas.layer(square(0.0, 0.0, 60.0), |canvas| {
            canvas.rect(square(0.0, 0.0, 10.0));
            let inner = canvas.layer(square(20.0, 20.0, 20.0), |canvas| {
                canvas.rect(square(20.0, 20.0, 10.0));
                canvas.effects().lights(Color::hex(0xff0000));
            });
            canvas.picture(inner);
        });
        canvas.effects().lights(Color::BLACK);
        canvas.picture(outer);
    });
    assert_eq!([WHITE, RED].map(|color| count(&image, color)), [200, 100]);
    assert_eq!(mistake(&painter), "");
}

#[test]
fn a_mask_keeps_what_is_inside_it_and_a_cut_out_the_rest() {
    let mut painter = painter();
    let [inside, outside] = [true, false].map(|keeps_inside| {
        paint(&mut painter, |canvas| {
            let mask = canvas.layer(square(10.0, 30.0, 40.0), |canvas| {
                canvas.circle(vec2(30.0, 50.0), 20.0).color(Color::BLACK);
            });
            let white = canvas.layer(canvas.visible(), fill);
            if keeps_inside {
                canvas.picture(white).mask(mask);
            } else {
                canvas.picture(white).cut_out(mask);
            }
        })
    });
    assert_eq!(covered_bounds(&inside), square(10.0, 30.0, 40.0));
    assert!((covered_area(&inside) / (PI * 400.0) - 1.0).abs() < 0.01);
    for (inside, outside) in inside.pixels().iter().zip(outside.pixels()) {
        assert!(inside[0].abs_diff(255 - outside[0]) <= 1);
    }
}

#[test]
fn a_mask_stays_where_it_is_when_the_picture_moves() {
    let image = paint(&mut painter(), |canvas| {
        let mask = canvas.layer(square(40.0, 40.0, 20.0), fill);
        let white = canvas.layer(square(40.0, 40.0, 20.0), fill);
        canvas.picture(white).at(vec2(60.0, 60.0)).mask(mask);
    });
    assert_eq!(covered_bounds(&image), square(50.0, 50.0, 10.0));
}

#[test]
fn a_clip_confines_everything_and_ends_with_its_closure() {
    let area = square(50.0, 55.0, 36.0);
    let mut painter = painter();
    let whole = paint(&mut painter, draw_scene);
    let clipped = paint(&mut painter, |canvas| {
        canvas.clipped(area, draw_scene);
        canvas.rect(square(0.0, 0.0, 1.0));
    });
    assert_eq!(clipped.pixel(0, 0), WHITE);
    for y in 1..128 {
        for x in 0..128 {
            let is_inside = area.contains(vec2(x as f32, y as f32) + 0.5);
            let expected = if is_inside { whole.pixel(x, y) } else { BLACK };
            assert_eq!(clipped.pixel(x, y), expected);
        }
    }
}

#[test]
fn nested_clips_show_what_both_allow_and_any_area_is_safe() {
    let image = paint(&mut painter(), |canvas| {
        canvas.clipped(square(-50.0, -50.0, 80.0), |canvas| {
            canvas.clipped(square(20.0, 20.0, 900.0), fill);
            canvas.clipped(square(60.0, 60.0, 10.0), fill);
            canvas.clipped(Rect::EMPTY, fill);
            canvas.clipped(square(f32::NAN, 0.0, 10.0), fill);
            canvas.rect(square(25.0, 25.0, 50.0));
        });
    });
    assert_eq!(covered_bounds(&image), square(20.0, 20.0, 10.0));
}

#[test]
fn effects_in_a_clip_change_only_that() {
    let image = paint(&mut painter(), |canvas| {
        canvas.set_background(Color::WHITE);
        canvas.clipped(square(20.0, 30.0, 10.0), |canvas| {
            canvas.effects().grade(Color::BLACK, Color::hex(0xff0000));
        });
    });
    assert_eq!(image.pixel(20, 30), RED);
    assert_eq!(
        [RED, WHITE].map(|color| count(&image, color)),
        [100, 128 * 128 - 100]
    );
}

#[test]
fn a_layer_far_larger_than_any_texture_is_drawn_coarser() {
    let image = paint(&mut painter(), |canvas| {
        let strip = Rect::centered(MIDDLE, vec2(100_000.0, 1000.0));
        let layer = canvas.layer(strip, |canvas| {
            canvas.rect(Rect::new(strip.min, Anchor::Bottom.of(strip)));
        });
        canvas.picture(layer);
    });
    assert_eq!([10, 118].map(|x| image.pixel(x, 64)), [WHITE, BLACK]);
}

#[test]
fn a_layer_from_an_earlier_frame_is_reported() {
    let mut painter = painter();
    let mut kept = None;
    paint(&mut painter, |canvas| {
        kept = Some(canvas.layer(canvas.visible(), fill))
    });

    let image = paint(&mut painter, |canvas| drop(canvas.picture(kept.unwrap())));

    assert_eq!(covered_area(&image), 0.0);
    assert!(mistake(&painter).starts_with("a layer lasts for only one frame"));
}

#[test]
fn layers_without_end_are_reported_before_they_fill_the_memory() {
    let mut painter = painter();
    let canvas = crate::frame::begin(&mut painter);
    let mut drawn = 0;
    for _ in 0..2000 {
        let _ = canvas.layer(canvas.visible(), |_| drawn += 1);
    }
    assert_eq!(drawn, 1000);
    assert!(mistake(&painter).contains("over 1,000 layers"));
}
