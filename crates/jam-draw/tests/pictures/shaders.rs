//! A game's own shaders, on sprites, on shapes and on the whole frame.

use crate::frame::{
    BLACK, BLUE, GREEN, MIDDLE, RED, WHITE, art, assert_near, count, covered_area, mistake, paint,
    painter, square,
};
use jam_clock::{Beats, Seconds};
use jam_draw::glam::{Vec2, vec2};
use jam_draw::{Art, Camera, Color, Painter, Rect};
use std::f32::consts::FRAC_PI_2;

/// The test art, and the shader `test` that returns `color`.
fn art_returning(color: &str) -> Art {
    let code = format!("fn shade(pixel: Pixel) -> vec4f {{ return {color}; }}");
    let mut art = art();
    art.add("shaders/test.wgsl", code.as_bytes()).unwrap();
    art
}

fn painter_returning(color: &str) -> Painter {
    let mut painter = painter();
    painter.set_art(art_returning(color));
    painter
}

/// Why `code` is refused.
fn error_of(code: &str) -> String {
    let added = Art::new().add("fx/bad.wgsl", code.as_bytes());
    added.unwrap_err().to_string()
}

#[test]
fn a_shader_that_changes_nothing_gives_the_plain_picture() {
    let mut painter = painter_returning("pixel.color");
    let tint = Color::rgb(0.8, 0.5, 1.0).alpha(0.6);
    for additive in [false, true] {
        let [plain, shaded] = [false, true].map(|is_shaded| {
            paint(&mut painter, |canvas| {
                canvas.set_background(Color::NIGHT);
                let mut sprite = canvas.sprite("bar", vec2(20.3, 20.0));
                if is_shaded {
                    sprite = sprite.shader("test", []);
                }
                sprite.rotate(0.4).color(tint).additive(additive);

                let mut disc = canvas.circle(vec2(80.0, 80.0), 25.0);
                if is_shaded {
                    disc = disc.shader("test", []);
                }
                disc.gradient(tint, Color::GOLD).additive(additive);
            })
        });
        for (plain, shaded) in plain.pixels().iter().zip(shaded.pixels()) {
            assert_near(*shaded, *plain, 3);
        }
    }
}

#[test]
fn uv_runs_across_a_shape_and_turns_with_it() {
    let mut painter = painter_returning("vec4f(pixel.uv, 0.0, 1.0)");
    let area = square(14.0, 14.0, 100.0);

    let upright = paint(&mut painter, |canvas| {
        canvas.rect(area).shader("test", []);
    });
    let turned = paint(&mut painter, |canvas| {
        canvas.rect(area).rotate(FRAC_PI_2).shader("test", []);
    });

    // A fifth of the way across, and four fifths of the way down.
    assert_near(upright.pixel(34, 94), [51, 204, 0, 255], 2);
    assert_near(turned.pixel(34, 34), [51, 204, 0, 255], 2);
}

#[test]
fn position_and_size_are_in_the_cameras_units() {
    let mut painter = painter_returning("vec4f(pixel.position - 1000.0, pixel.size.x, 1.0)");
    let image = paint(&mut painter, |canvas| {
        canvas.set_camera(&Camera::showing(square(1000.0, 1000.0, 1.0)));
        canvas.rect(square(1000.0, 1000.0, 0.6)).shader("test", []);
    });
    assert_near(image.pixel(32, 64), [64, 128, 153, 255], 2);
}

#[test]
fn each_sprite_has_its_own_numbers_and_all_share_one_draw_call() {
    let mut painter =
        painter_returning("vec4f(pixel.numbers[0], pixel.numbers[1], pixel.numbers[7], 1.0)");
    let last_only = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let image = paint(&mut painter, |canvas| {
        canvas.sprite("bar", vec2(10.0, 20.0)).shader("test", [1.0]);
        canvas
            .sprite("bar", vec2(10.0, 40.0))
            .shader("test", [0.0, 1.0]);
        canvas
            .sprite("bar", vec2(10.0, 60.0))
            .shader("test", last_only);
    });
    assert_eq!([20, 40, 60].map(|y| image.pixel(30, y)), [RED, GREEN, BLUE]);
    assert_eq!(painter.stats().draw_calls, 1);
}

#[test]
fn a_shader_sees_the_time_the_beat_and_the_bar() {
    let color_at_one_moment = |color: &str| {
        let image = paint(&mut painter_returning(color), |canvas| {
            canvas.set_time(Seconds(2.0), Beats(7.5));
            canvas.set_bar(3, Beats(1.5), Beats(3.0));
            canvas.set_reduced_motion(true);
            canvas.effects().shader("test", []);
        });
        image.pixel(5, 5)
    };
    let tenths = color_at_one_moment("vec4f(pixel.time, pixel.beat, pixel.bar, 10.0) / 10.0");
    assert_near(tenths, [51, 191, 89, 255], 1);
    let rest = "vec4f(pixel.pulse, pixel.beat_in_bar / 10.0, f32(pixel.reduced_motion), 1.0)";
    assert_near(color_at_one_moment(rest), [32, 38, 255, 255], 1);
}

#[test]
fn a_shape_keeps_its_smooth_edge_and_its_fade_whatever_the_shader_returns() {
    let mut painter = painter_returning("vec4f(1.0)");
    let image = paint(&mut painter, |canvas| {
        canvas.set_opacity(0.5);
        canvas.circle(MIDDLE, 20.0).shader("test", []);
    });
    let half_a_disc = std::f32::consts::PI * 200.0;
    assert!((covered_area(&image) / half_a_disc - 1.0).abs() < 0.02);
}

#[test]
fn a_sprites_image_ends_at_its_edge_and_never_shows_its_neighbour() {
    // The left frame of `strip` is red. The green one lies next to it.
    let mut painter = painter_returning("image(pixel.uv + vec2f(0.5, 0.0))");
    let image = paint(&mut painter, |canvas| {
        canvas.sprite("strip", -MIDDLE).frame(1, 2, 1);
        canvas
            .sprite("strip", MIDDLE)
            .frame(0, 2, 1)
            .scale(40.0)
            .shader("test", []);
    });
    assert_eq!(count(&image, RED), 20 * 40);
    assert_eq!(count(&image, BLACK), 128 * 128 - 20 * 40);
}

#[test]
fn a_shader_on_the_frame_reads_what_was_drawn_before_it_and_not_after() {
    let mut painter = painter_returning("image(1.0 - pixel.uv).gbra");
    let image = paint(&mut painter, |canvas| {
        canvas
            .rect(square(0.0, 0.0, 10.0))
            .color(Color::hex(0xff0000));
        canvas.effects().shader("test", []);
        canvas.rect(square(20.0, 0.0, 10.0));
    });
    assert_eq!(image.pixel(118, 118), BLUE);
    assert_eq!(count(&image, BLUE), 100);
    assert_eq!(image.pixel(25, 5), WHITE);
}

#[test]
fn a_second_shader_gets_what_the_first_has_made() {
    let mut painter = painter_returning("pixel.color.gbra");
    let image = paint(&mut painter, |canvas| {
        canvas.set_background(Color::hex(0xff0000));
        canvas.effects().shader("test", []).shader("test", []);
    });
    assert_eq!(count(&image, GREEN), 128 * 128);
}

#[test]
fn only_a_shader_that_has_changed_is_compiled_again() {
    let mut painter = painter_returning("vec4f(1.0, 0.0, 0.0, 1.0)");
    let mut color_and_compilations = |art: Art| {
        painter.set_art(art);
        let image = paint(&mut painter, |canvas| {
            canvas.rect(square(0.0, 0.0, 10.0)).shader("test", []);
        });
        (image.pixel(5, 5), painter.stats().pipelines_compiled)
    };
    let blue = "vec4f(0.0, 0.0, 1.0, 1.0)";
    assert_eq!(color_and_compilations(art_returning(blue)).0, BLUE);
    assert_eq!(color_and_compilations(art_returning(blue)), (BLUE, 0));
    assert_eq!(
        color_and_compilations(art_returning("vec4f(1.0)")),
        (WHITE, 1)
    );
}

#[test]
fn a_shader_that_the_driver_refuses_is_reported_and_the_last_good_one_stays() {
    let mut painter = painter_returning("vec4f(0.0, 0.0, 1.0, 1.0)");
    // This is valid WGSL, but no pipeline can be made without a value for `glow`.
    let code = "override glow: f32; fn shade(pixel: Pixel) -> vec4f { return vec4f(glow); }";
    let mut art = Art::new();
    art.add("shaders/test.wgsl", code.as_bytes()).unwrap();
    painter.set_art(art);

    let image = paint(&mut painter, |canvas| {
        canvas.rect(square(0.0, 0.0, 10.0)).shader("test", []);
    });

    assert_eq!(image.pixel(5, 5), BLUE);
    assert!(mistake(&painter).starts_with("the graphics driver refused shaders/test.wgsl: "));
}

#[test]
fn a_misspelt_shader_is_reported_and_the_thing_is_drawn_plain() {
    let mut painter = painter_returning("vec4f(0.0)");
    let image = paint(&mut painter, |canvas| {
        canvas.sprite("bar", MIDDLE).shader("tset", []);
    });
    assert_eq!(image.pixel(80, 64), RED);
    let expected = r#"no shader is named "tset". Did you mean "test"?"#;
    assert_eq!(mistake(&painter), expected);
}

#[test]
fn what_is_off_screen_leaves_its_shader_to_nothing_else() {
    let mut painter = painter_returning("vec4f(0.0, 0.0, 1.0, 1.0)");
    let far_away = Vec2::splat(-500.0);
    let image = paint(&mut painter, |canvas| {
        canvas.sprite("bar", far_away).shader("test", []);
        canvas.circle(MIDDLE, 10.0);
        canvas.circle(far_away, 10.0).shader("test", []);
        canvas.sprite("bar", vec2(10.0, 10.0));
        let layer = canvas.layer(Rect::EMPTY, |_| {});
        canvas.picture(layer).shader("test", []);
        canvas.sprite("bar", vec2(10.0, 100.0));
    });
    assert_eq!(count(&image, BLUE), 0);
}

#[test]
fn an_error_gives_the_files_own_line() {
    let start = "// A comment.\r\nfn shade(pixel: Pixel) -> vec4f {\r\n";
    for (line_3, cause) in [
        ("return pixel.colour; }", "colour"),
        ("return pixel.color }", "expected `;`"),
        ("return pixel.color * pixel.uv; }", "Multiply"),
        (
            "return vec4f(ldexp(pixel.time, 2)); }",
            "WebGL2 does not have",
        ),
        ("return pixel.color;", "a `}` is missing"),
        (
            "return pixel.color; } @group(3) @binding(0) var<uniform> mine: vec4f;",
            "cannot have bindings",
        ),
    ] {
        let error = error_of(&format!("\u{feff}{start}    {line_3}\r\n"));
        assert!(error.starts_with("fx/bad.wgsl:3: "), "{error}");
        assert!(error.contains(cause), "{error}");
        assert!(error.ends_with(&format!("`{line_3}`")), "{error}");
    }
}

#[test]
fn a_wrong_signature_is_told_the_right_one() {
    let signature = "`fn shade(pixel: Pixel) -> vec4f`";
    for code in [
        "fn shade(uv: vec2f) -> vec4f { return vec4f(1.0); }",
        "fn shade() -> vec4f { return vec4f(1.0); }",
        "fn shade(pixel: Pixel) -> vec3f { return vec3f(1.0); }",
        "fn shade(pixel: Pixel) -> f32 { return 1.0; }",
        "fn shade(pixel: Pixel) {}",
        "fn shader(pixel: Pixel) -> vec4f { return vec4f(1.0); }",
        "",
    ] {
        let error = error_of(code);
        assert!(error.contains(signature), "{code}: {error}");
    }
}

#[test]
fn wgsl_for_a_trail_may_lie_among_the_assets_until_it_is_drawn_with() {
    let material = "fn material(point: TrailPoint) -> vec4f { return point.color; }";
    let mut art = art();
    art.add("stripes.wgsl", material.as_bytes()).unwrap();
    let mut painter = painter();
    painter.set_art(art);

    paint(&mut painter, |canvas| {
        canvas.sprite("bar", MIDDLE).shader("stripes", []);
    });

    assert!(mistake(&painter).starts_with("stripes.wgsl has no function `shade`"));
}

#[test]
fn drawing_with_a_shader_that_never_compiled_reports_why() {
    let mut art = art();
    let code = b"fn shade(pixel: Pixel) -> vec4f { return red; }";
    let error = art.add("broken.wgsl", code).unwrap_err();
    let mut painter = painter();
    painter.set_art(art);

    paint(&mut painter, |canvas| {
        canvas.sprite("bar", MIDDLE).shader("broken", []);
    });

    assert_eq!(painter.mistake(), Some(&error));
}
