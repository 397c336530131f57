//! The seed, and the sprout that stands above it until the tree grows.

use crate::rules::tip::SEED_POSITION;
use jam_engine::prelude::*;

/// An age at which the sprout has finished growing.
pub const FULL_GROWN: f32 = 9.0;
/// Where the stem starts.
const STEM_FOOT: Vec2 = vec2(0.0, 0.6);
/// From the foot of the grown stem to where its leaves join it, in the sprites' pixels.
const STEM_TOP: Vec2 = vec2(1.0, -53.0);

/// Draws the sprout `age` seconds after it began to grow. It shrinks away as `replaced` goes from 0
/// to 1.
pub fn draw(canvas: &mut Canvas, age: f32, replaced: f32, view: &View) {
    let scale = 0.075 * (1.0 - ease::smooth(replaced));
    // The stem rises first, and then the leaves open. Both go from 0 to 1.
    let risen = ease::slow_out((age - 0.2) / 1.6);
    let opened = ease::overshoot((age - 1.0) / 1.2);
    let sway = if view.reduced_motion() {
        0.0
    } else {
        0.07 * (view.time().0 * 1.3).sin() as f32
    };

    canvas
        .sprite("seed", SEED_POSITION + vec2(0.0, 0.3))
        .scale(0.45 * scale)
        .rotate(0.3);
    canvas
        .sprite("sprout-stem", STEM_FOOT)
        .stretch(scale * vec2(1.0, 1.25 * risen))
        .rotate(sway);

    let stem = Vec2::from_angle(sway).rotate(STEM_TOP * vec2(1.0, risen));
    let top = STEM_FOOT + stem * scale;
    for side in [1.0, -1.0] {
        // The left leaf is the smaller one.
        let leaf_size = if side > 0.0 { 1.0 } else { 0.8 };
        let leaf_scale = scale * leaf_size * (0.3 * risen + 0.7 * opened);
        canvas
            .sprite("sprout-leaf", top)
            .stretch(leaf_scale * vec2(side, 1.0))
            .rotate(2.0 * sway - side * (1.3 - opened));
    }
}
