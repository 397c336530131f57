//! What a busy frame costs.

use crate::frame::{MIDDLE, begin, paint, painter};
use jam_draw::glam::{Vec2, vec2};
use jam_draw::jam_trail::Trail;
use jam_draw::{Anchor, Burst, Canvas, Color, Particles};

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
fn sprites_small_shapes_and_text_share_one_draw_call_and_a_steady_frame_allocates_nothing() {
    let mut painter = painter();
    let mut scene = Scene::new();
    // The first frames fill the atlas and grow the buffers.
    for _ in 0..3 {
        paint(&mut painter, |canvas| scene.update_and_draw(canvas));
    }

    assert_no_alloc::assert_no_alloc(|| scene.update_and_draw(begin(&mut painter)));

    assert_eq!(painter.stats().draw_calls, 2, "one is for the trail");
    assert_eq!(assert_no_alloc::violation_count(), 0);
}
