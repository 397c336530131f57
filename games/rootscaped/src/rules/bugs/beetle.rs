//! A beetle wanders around its home on a Lissajous curve: it swings from side to side at one
//! frequency, and up and down at another.

use super::{Bug, Part};
use jam_engine::libm::{cosf, sinf};
use jam_engine::prelude::*;

/// How far it swings from its home along each axis.
pub const AMPLITUDE: Vec2 = vec2(5.0, 4.0);
/// How fast it swings along each axis, in radians a beat.
const FREQUENCY: Vec2 = vec2(0.37, 0.23);
const RADIUS: f32 = 1.2;

/// The beetle as it is on `beat`.
pub fn part(beetle: &Bug, beat: f32) -> Part {
    let x_frequency = beetle.facing * FREQUENCY.x;
    let x_angle = x_frequency * beat + beetle.phase;
    let y_angle = FREQUENCY.y * beat + 2.0 * beetle.phase;

    let offset = vec2(AMPLITUDE.x * sinf(x_angle), AMPLITUDE.y * cosf(y_angle));
    // It points the way that it moves, which is the derivative of the offset.
    let velocity = vec2(
        x_frequency * AMPLITUDE.x * cosf(x_angle),
        -FREQUENCY.y * AMPLITUDE.y * sinf(y_angle),
    );
    Part::single(beetle.home + offset, RADIUS, velocity)
}
