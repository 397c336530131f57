//! Placing quads so that neighbours meet with no gap and no overlap.
//!
//! A quad is a corner and two sides. In floating point, a corner plus a side is seldom exactly the
//! next quad's corner, and now and then the centre of a pixel falls between the two. Sums are exact
//! for points on a fine grid, so every corner is moved to one.

use super::mesh::Quad;
use super::viewport::Viewport;
use crate::Rect;
use glam::{Vec2, vec2};

/// A sine or a cosine below this is a quarter turn's, but for rounding.
const QUARTER_TURN_SLACK: f32 = 1e-5;

/// Moves a point to the nearest 64th of a pixel.
pub(super) fn snap(pixel: Vec2) -> Vec2 {
    /// From 2¹⁷ to 2¹⁸, an `f32` counts in 64ths. Adding this rounds, and is faster than `round`.
    const SHIFT: f32 = (3 << 16) as f32;
    (pixel + SHIFT) - SHIFT
}

/// Whether the unit vector `rotation` leaves a sprite's edges along the rows and columns of pixels.
pub(super) fn is_upright(rotation: Vec2) -> bool {
    rotation.abs().min_element() < QUARTER_TURN_SLACK
}

/// The quad of a sprite that covers `bounds` around its pivot, and [is upright](is_upright).
#[inline(always)]
pub(super) fn upright_quad(
    viewport: Viewport,
    pivot: Vec2,
    bounds: Rect,
    scale: Vec2,
    rotation: Vec2,
) -> Quad {
    // Most are not turned at all. This gives the same corners as the rest, in a third of the steps.
    if rotation == Vec2::X {
        let corner = snap(viewport.to_pixels(pivot + bounds.min * scale));
        let size = snap(viewport.to_pixels(pivot + bounds.max * scale)) - corner;
        return Quad {
            corner,
            across: size.with_y(0.0),
            down: size.with_x(0.0),
        };
    }

    // The cast rounds each part to -1, 0 or 1.
    let rotation = (rotation * 1.5).as_ivec2().as_vec2();
    // Two tiles get the same number for a shared corner in the world, and so the same pixel.
    let to_pixels = |point: Vec2| snap(viewport.to_pixels(pivot + rotation.rotate(point * scale)));
    let corner = to_pixels(bounds.min);
    Quad {
        corner,
        across: to_pixels(vec2(bounds.max.x, bounds.min.y)) - corner,
        down: to_pixels(vec2(bounds.min.x, bounds.max.y)) - corner,
    }
}

/// The part of `quad` from `start` to `end`, which are shares of its sides. Parts that share a side
/// meet exactly, however the quad is turned.
pub(super) fn part_of(quad: Quad, start: Vec2, end: Vec2) -> Quad {
    let left = snap(quad.across * start.x);
    let top = snap(quad.down * start.y);
    Quad {
        corner: snap(quad.corner) + left + top,
        across: snap(quad.across * end.x) - left,
        down: snap(quad.down * end.y) - top,
    }
}
