//! What a busy frame costs.

use crate::frame::{MIDDLE, assert_near, begin, paint, painter};
use jam_draw::glam::{Vec2, vec2};
use jam_draw::jam_trail::Trail;
use jam_draw::{Anchor, Burst, Canvas, Color, Particles, Rect, ease};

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
