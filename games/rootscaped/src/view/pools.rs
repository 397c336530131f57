//! The pools of water.

use super::animation_time;
use super::ground::{Ground, is_distant};
use super::lights;
use crate::rules::disc::{Disc, indices_between};
use jam_engine::prelude::*;

/// How fast a pool drains, in whole pools a second.
const DRAIN_RATE: f32 = 3.0;
/// How fast it wells up again in Zen.
const REFILL_RATE: f32 = 4.0;
/// The radius of the hollow in its sprite, in pixels.
const EMPTY_SPRITE_RADIUS: f32 = 36.0;
/// Half the width and height of the water in each sprite, in pixels.
const MEDIUM_SPRITE_RADII: Vec2 = vec2(50.0, 36.0);
const SMALL_SPRITE_RADII: Vec2 = vec2(38.0, 33.0);
const SPARKLES_PER_POOL: i32 = 3;
/// How far even the smallest pool lights the soil.
const LIGHT_REACH: f32 = 6.0;

/// One pool as it looks in this frame.
struct Pool {
    /// Its index among the earth's pools, which also sets it apart in shape and timing.
    index: usize,
    center: Vec2,
    radius: f32,
    /// From 0, empty, to 1, full.
    level: f32,
}

/// Adds the light of those in or near the view, and draws the hollows of those that are empty.
pub fn light_soil(ground: &Ground, canvas: &mut Canvas) {
    if is_distant(canvas) {
        return;
    }
    let area = canvas.visible();
    let time = animation_time(ground.time);
    for index in indices_between(&ground.run.earth.pools, area.min.y, area.max.y) {
        let pool = Pool::new(index, ground);
        let shimmer = 1.0 + 0.06 * (time * 1.7 + index as f32).sin();
        let level = pool.level * (0.4 + 0.6 * ground.closeness);
        lights::add_water(
            canvas,
            pool.center,
            LIGHT_REACH + 3.0 * pool.radius * shimmer,
            level,
        );
        pool.draw_hollow(canvas);
    }
}

/// Draws those that the current camera shows.
pub fn draw(ground: &Ground, canvas: &mut Canvas) {
    let area = canvas.visible();
    let time = animation_time(ground.time);
    let indices = indices_between(&ground.run.earth.pools, area.min.y, area.max.y);
    let pools = indices.map(|index| Pool::new(index, ground));

    if is_distant(canvas) {
        for pool in pools {
            pool.draw_water(canvas, time);
        }
        return;
    }
    // All the glows come first, so that none lies over a neighbouring pool.
    for pool in pools.clone() {
        pool.draw_glow(canvas, time);
    }
    for pool in pools {
        pool.draw_water(canvas, time);
        pool.draw_sparkles(canvas, time);
    }
}

impl Pool {
    fn new(index: usize, ground: &Ground) -> Self {
        let Disc { center, radius } = ground.run.earth.pools[index];
        Self {
            index,
            center: ground.stretched(center),
            radius,
            level: water_level(index, ground),
        }
    }

    /// Every second pool is mirrored, for variety.
    fn is_flipped(&self) -> bool {
        self.index.is_multiple_of(2)
    }

    fn draw_glow(&self, canvas: &mut Canvas, time: f32) {
        let pulse = 1.0 + 0.08 * (time * 1.7 + self.index as f32).sin();
        canvas
            .circle(self.center, 2.3 * self.radius * pulse * self.level)
            .soft()
            .color(Color::hex(0x35c4f0).alpha(0.5))
            .additive(true);
    }

    /// Draws the dry hollow, unless the water hides it.
    fn draw_hollow(&self, canvas: &mut Canvas) {
        if self.level < 1.0 {
            canvas
                .sprite("pool-empty", self.center)
                .scale(self.radius / EMPTY_SPRITE_RADIUS)
                .flip(self.is_flipped())
                .alpha(0.6);
        }
    }

    fn draw_water(&self, canvas: &mut Canvas, time: f32) {
        let is_medium = self.index.is_multiple_of(3);
        let sprite = if is_medium {
            "pool-medium"
        } else {
            "pool-small"
        };
        let sprite_radii = if is_medium {
            MEDIUM_SPRITE_RADII
        } else {
            SMALL_SPRITE_RADII
        };
        // It gets wider as it gets lower, and the other way round.
        let slosh = 1.0 + 0.025 * vec2(1.0, -1.0) * (time * 2.3 + self.index as f32).sin();
        // As it drains, it sinks towards the bottom of the hollow.
        let sinking = vec2(0.0, 0.5 * self.radius * (1.0 - self.level));
        canvas
            .sprite(sprite, self.center + sinking)
            .stretch(self.radius * self.level * slosh / sprite_radii)
            .flip(self.is_flipped());
    }

    /// Each sparkle grows and shrinks in two seconds, and then moves to a new place on the rim.
    fn draw_sparkles(&self, canvas: &mut Canvas, time: f32) {
        let index = self.index as i32;
        for sparkle in 0..SPARKLES_PER_POOL {
            let cycles = time * 0.5 + ease::scatter([index, sparkle, 0]);
            let angle = 6.3 * ease::scatter([index, sparkle, cycles as i32]);
            let position = self.center + Vec2::from_angle(angle) * self.radius * 1.45;
            canvas
                .sprite("sparkle", position)
                .scale(0.03 * self.level * ease::arc(cycles.fract()));
        }
    }
}

/// How full a pool looks. It drains in a moment, and in Zen it wells up again.
fn water_level(index: usize, ground: &Ground) -> f32 {
    let Some(drunk_at) = ground.run.drunk_at[index] else {
        return 1.0;
    };
    let since_drunk = (ground.time - drunk_at).to_f32();
    let draining = 1.0 - ease::slow_out(since_drunk * DRAIN_RATE);
    if !ground.run.is_zen {
        return draining;
    }
    let since_refilled = since_drunk - ground.numbers.water.zen_refill;
    draining.max(ease::overshoot(since_refilled * REFILL_RATE))
}
