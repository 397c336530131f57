//! What a busy frame costs.

use crate::frame::{
    BLUE, GPU, MIDDLE, RED, assert_near, begin, paint, paint_sprite, painter, painter_with, png_of,
};
use jam_draw::glam::{Vec2, vec2};
use jam_draw::jam_trail::Trail;
use jam_draw::{Anchor, Art, Burst, Canvas, Color, Painter, Particles, Rect, ease};

/// A scene with something of every kind.
struct Scene {
    particles: Particles,
    trail: Trail,
}

impl Scene {
    fn new() -> Self {
        let mut particles = Particles::default();
        particles.emit(MIDDLE, 50.0, Burst::confetti(3.0).speed(5.0).life(9.0));
        let mut trail = Trail::new();
        for step in 0..50 {
            trail.push(Vec2::splat(step as f32), step);
        }
        Self { particles, trail }
    }

    fn update_and_draw(&mut self, canvas: &mut Canvas) {
        for y in 0..100 {
            for x in 0..100 {
                canvas.sprite("bar", vec2(x as f32, y as f32)).scale(0.1);
            }
        }
        canvas.polygon([Vec2::ZERO, vec2(9.0, 3.0), vec2(4.0, 4.0), vec2(3.0, 9.0)]);
        canvas
            .text(Anchor::Top, format_args!("score {}", 12))
            .outline(2.0, Color::BLACK)
            .wrap(60.0);
        self.particles.update(0.01);
        self.particles.draw(canvas);
        canvas.trail(&self.trail);
    }
}

#[test]
fn a_busy_frame_takes_three_draw_calls_and_allocates_nothing() {
    let mut painter = painter();
    let mut scene = Scene::new();
    // The first frames fill the atlas and grow the buffers.
    for _ in 0..3 {
        paint(&mut painter, |canvas| scene.update_and_draw(canvas));
    }

    assert_no_alloc::assert_no_alloc(|| scene.update_and_draw(begin(&mut painter)));

    // The swarm of sprites, the small shapes and the text, and the trail.
    assert_eq!(painter.stats().draw_calls, 3);
    assert_eq!(assert_no_alloc::violation_count(), 0);
}

#[test]
fn sprites_small_shapes_and_text_share_one_draw_call_in_any_order() {
    let mut painter = painter();
    paint(&mut painter, |canvas| {
        for _ in 0..2000 {
            canvas.sprite("bar", MIDDLE);
            canvas.circle(MIDDLE, 3.0);
            canvas.text(MIDDLE, "7").size(9.0);
        }
    });
    assert_eq!(painter.stats().draw_calls, 1);
}

#[test]
fn a_swarm_of_sprites_looks_the_same_as_if_they_were_drawn_a_few_at_a_time() {
    let mut painter = painter();
    // Over 16 rows of the data texture, and so more than one upload.
    let [swarm, few_at_a_time] = [12_000, 100].map(|in_a_row| {
        paint(&mut painter, |canvas| {
            for index in 0..12_000 {
                let random = |salt| ease::scatter([index, salt, 0]);
                canvas
                    .sprite("bar", vec2(random(0), random(1)) * 128.0)
                    .scale(0.1)
                    .rotate(random(2) * 6.0)
                    .color(Color::WHITE.mix(Color::BLACK, random(3)).alpha(0.5));
                // A shape ends the run of quads. This one has no area.
                if (index + 1) % in_a_row == 0 {
                    canvas.rect(Rect::new(MIDDLE, MIDDLE));
                }
            }
        })
    });
    for (one, other) in swarm.pixels().iter().zip(few_at_a_time.pixels()) {
        assert_near(*one, *other, 1);
    }
}

#[test]
fn a_steady_frame_with_layers_and_effects_allocates_nothing() {
    let draw = |canvas: &mut Canvas| {
        let layer = canvas.layer(canvas.visible(), |canvas| {
            canvas.sprite("bar", MIDDLE).outline(2.0, Color::GOLD);
        });
        canvas.clipped(canvas.visible(), |canvas| {
            drop(canvas.picture(layer).mask(layer))
        });
        canvas.light(MIDDLE, 50.0);
        canvas.effects().lights(Color::NIGHT).bloom(1.0);
    };
    let mut painter = painter();
    paint(&mut painter, draw);

    assert_no_alloc::assert_no_alloc(|| draw(begin(&mut painter)));

    assert_eq!(assert_no_alloc::violation_count(), 0);
}

#[test]
fn names_that_differ_in_any_one_letter_are_never_mixed_up() {
    // For each length, a name of only `a`, and the same with a `b` in each place.
    let mut names = Vec::new();
    for length in [1, 2, 3, 4, 7, 8, 15, 16, 17, 24] {
        names.push("a".repeat(length));
        for place in 0..length {
            names.push(format!(
                "{}b{}",
                "a".repeat(place),
                "a".repeat(length - place - 1)
            ));
        }
    }
    let mut art = Art::new();
    for (name, red) in names.iter().zip(1..) {
        let png = png_of(1, 1, |_, _| [red, 0, 0, 255]);
        art.add(&format!("{name}.png"), &png).unwrap();
    }
    let mut painter = Painter::offscreen(&GPU, art);

    for _ in ["with nothing remembered", "again"] {
        let image = paint(&mut painter, |canvas| {
            for (x, name) in names.iter().enumerate() {
                canvas.sprite(name, vec2(x as f32, 0.0) + 0.5);
            }
        });
        for x in 0..names.len() as u32 {
            assert_eq!(image.pixel(x, 0), [x as u8 + 1, 0, 0, 255]);
        }
    }
}

#[test]
fn what_was_drawn_before_does_not_change_how_a_sprite_looks() {
    let draw = |canvas: &mut Canvas, scale: f32| {
        canvas.sprite("bar", vec2(4.0, 30.0)).scale(scale);
        canvas
            .sprite("bar", vec2(4.0, 80.0))
            .scale(scale)
            .rotate(0.2);
    };
    let mut used = painter();
    for scale in [0.3, 3.0, 1.0, 0.35, 2.9, 0.9] {
        let fresh = paint(&mut painter(), |canvas| draw(canvas, scale));
        let image = paint(&mut used, |canvas| draw(canvas, scale));
        for (one, other) in image.pixels().iter().zip(fresh.pixels()) {
            assert_near(*one, *other, 2);
        }
    }
}

#[test]
fn new_art_replaces_what_a_name_meant() {
    let mut painter = painter_with(&[("dot.png", &png_of(4, 4, |_, _| RED))]);
    assert_eq!(paint_sprite(&mut painter, "dot").pixel(64, 64), RED);

    let mut art = Art::new();
    art.add("other.png", &png_of(4, 4, |_, _| RED)).unwrap();
    art.add("dot.png", &png_of(4, 4, |_, _| BLUE)).unwrap();
    painter.set_art(art);

    assert_eq!(paint_sprite(&mut painter, "dot").pixel(64, 64), BLUE);
    assert_eq!(paint_sprite(&mut painter, "other").pixel(64, 64), RED);
}
