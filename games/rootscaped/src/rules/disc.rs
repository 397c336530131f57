//! The shape of everything that a tip can touch: pools, rocks and the parts of bugs.

use jam_engine::prelude::*;
use std::ops::Range;

/// No disc has a larger radius than this.
const MAX_RADIUS: f32 = 10.0;
/// The share of a hazard's radius that stops a root. A root that only grazes the art goes on.
const HITBOX_SCALE: f32 = 0.9;

/// A filled circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    pub center: Vec2,
    pub radius: f32,
}

impl Disc {
    /// Where a point that moves from `from` to `to` first touches the disc: 0 at `from`, 1 at `to`.
    ///
    /// This is a ray-circle intersection, so no step is long enough to jump over the disc. The
    /// point is on the circle when `|offset + t × step|² = radius²`. That is the quadratic
    /// `a t² - 2 b t + c = 0`, whose smaller root is `t = (b - √(b² - a c)) / a`.
    pub fn first_touch(self, from: Vec2, to: Vec2) -> Option<f32> {
        let offset = from - self.center;
        let step = to - from;
        let a = step.length_squared();
        let b = -offset.dot(step);
        let c = offset.length_squared() - self.radius * self.radius;

        let starts_inside = c <= 0.0;
        if starts_inside {
            return Some(0.0);
        }
        let is_approaching = b > 0.0;
        let discriminant = b * b - a * c;
        if is_approaching && discriminant >= 0.0 {
            let t = (b - discriminant.sqrt()) / a;
            if t <= 1.0 {
                return Some(t);
            }
        }
        None
    }

    /// Whether a point that moves from `from` to `to` touches the disc on the way.
    pub fn is_touched(self, from: Vec2, to: Vec2) -> bool {
        self.first_touch(from, to).is_some()
    }

    /// Whether there is at least `gap` between the edges of the two discs.
    pub fn is_clear_of(self, other: Self, gap: f32) -> bool {
        let min_distance = self.radius + other.radius + gap;
        self.center.distance_squared(other.center) >= min_distance * min_distance
    }

    /// The same disc with `margin` added to its radius.
    pub fn grown(self, margin: f32) -> Self {
        Self {
            radius: self.radius + margin,
            ..self
        }
    }

    /// The part of a rock or a bug that stops a root.
    pub fn hitbox(self) -> Self {
        Self {
            radius: self.radius * HITBOX_SCALE,
            ..self
        }
    }
}

/// The indices of the discs that could reach between two depths. `discs` must be sorted by depth.
pub fn indices_between(discs: &[Disc], top: f32, bottom: f32) -> Range<usize> {
    let start = discs.partition_point(|disc| disc.center.y < top - MAX_RADIUS);
    let end = discs.partition_point(|disc| disc.center.y <= bottom + MAX_RADIUS);
    start..end
}

/// The discs that could reach between two depths. `discs` must be sorted by depth.
pub fn discs_between(discs: &[Disc], top: f32, bottom: f32) -> &[Disc] {
    &discs[indices_between(discs, top, bottom)]
}
