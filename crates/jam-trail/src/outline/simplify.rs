//! Line simplification, one point at a time, by the cone intersection ("sleeve") method.
//!
//! The last segment runs from the *anchor*, the last point that is final, to the *tip*. A new point
//! replaces the tip if the segment to it still passes within the tolerance of every point that was
//! dropped since the anchor. Otherwise the tip becomes final, and is the next anchor.
//!
//! The dropped points need not be kept. Seen from the anchor, a point at distance `d` allows the
//! directions within `asin(tolerance / d)` of its own: a cone. One cone, the intersection of them
//! all, answers for every dropped point.

use crate::trail::Point;
use glam::{Vec2, vec2};

/// The most pieces that each half of a long segment is cut into.
const MAX_DOUBLINGS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Simplifier {
    /// The points that were kept.
    points: Vec<Point>,
    /// How far the line may stray from a dropped point.
    tolerance: f32,
    /// Width and colour are exact only at points, so segments are kept shorter than this.
    max_segment: f32,
    /// Where the tip may move to. `None` if the last point is final.
    sleeve: Option<Sleeve>,
}

impl Simplifier {
    /// Forgets all points, and sets the limits for those to come.
    pub fn restart(&mut self, tolerance: f32, max_segment: f32) {
        self.points.clear();
        self.tolerance = tolerance;
        self.max_segment = max_segment;
        self.sleeve = None;
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn tolerance(&self) -> f32 {
        self.tolerance
    }

    /// Extends the line to `point`.
    pub fn push(&mut self, point: Point) {
        if !self.try_moving_tip(point) {
            self.start_segment(point);
        }
    }

    /// Replaces the tip by `point` if the line stays within its limits. Returns whether it did.
    fn try_moving_tip(&mut self, point: Point) -> bool {
        let Some(sleeve) = &mut self.sleeve else {
            return false;
        };
        let [.., anchor, tip] = &mut self.points[..] else {
            return false;
        };
        let offset = point.at - anchor.at;
        let length = offset.length();

        let is_in_cone = sleeve.cone.is_none_or(|cone| cone.contains(offset));
        // A line that turns back on itself stays in the cone, but would lose its far end.
        let goes_onward = length >= sleeve.reach - self.tolerance / 2.0;
        let has_valid_length = length > 0.0 && length <= self.max_segment;
        if !(is_in_cone && goes_onward && has_valid_length) {
            return false;
        }
        *tip = point;
        sleeve.include(offset, length, self.tolerance);
        true
    }

    /// Makes the last point final, and adds a segment from it to `point`.
    fn start_segment(&mut self, point: Point) {
        if let Some(&anchor) = self.points.last() {
            let offset = point.at - anchor.at;
            let length = offset.length();
            if length > self.max_segment {
                self.subdivide(anchor, point, length);
                self.sleeve = None;
            } else {
                let mut sleeve = Sleeve::default();
                sleeve.include(offset, length, self.tolerance);
                self.sleeve = Some(sleeve);
            }
        }
        self.points.push(point);
    }

    /// Adds points between `start` and `end`, which are `length` apart. The pieces double in length
    /// from each end towards the middle, so that even a segment to a very distant point is precise
    /// near its ends and takes few pieces.
    fn subdivide(&mut self, start: Point, end: Point, length: f32) {
        let mut cuts = 0;
        while cuts < MAX_DOUBLINGS && self.max_segment * (cuts as f32).exp2() < length {
            cuts += 1;
        }
        // Cut number `n` lies `first_piece * 2^n` from its end.
        let first_piece = self.max_segment / 2.0;
        let part_at = |cut: usize| first_piece * (cut as f32).exp2() / length;

        for cut in 0..cuts {
            self.push_cut(lerp(start, end, part_at(cut)), end);
        }
        // Measuring these from `end` keeps them precise when `start` is very far away.
        for cut in (0..cuts).rev() {
            self.push_cut(lerp(end, start, part_at(cut)), end);
        }
    }

    /// Adds a point on the way to `end`, unless rounding has put it on top of a neighbour.
    fn push_cut(&mut self, cut: Point, end: Point) {
        let repeats_last = self.points.last().is_some_and(|last| last.at == cut.at);
        if !repeats_last && cut.at != end.at {
            self.points.push(cut);
        }
    }
}

/// The point `part` of the way from `from` to `to`.
fn lerp(from: Point, to: Point, part: f32) -> Point {
    Point {
        at: from.at + (to.at - from.at) * part,
        distance: from.distance + (to.distance - from.distance) * part,
        time: from.time + (to.time - from.time) * part,
    }
}

/// What the points since the anchor demand of the last segment.
#[derive(Clone, Copy, Debug, Default)]
struct Sleeve {
    /// The distance from the anchor to the farthest of them.
    reach: f32,
    /// The directions that it may take. `None`, for any, while all of the points lie within the
    /// tolerance of the anchor.
    cone: Option<Cone>,
}

impl Sleeve {
    /// Adds the demands of the point at `offset` from the anchor. `length` is that offset's length.
    fn include(&mut self, offset: Vec2, length: f32, tolerance: f32) {
        self.reach = self.reach.max(length);
        if length > tolerance {
            let allowed = Cone::around(offset / length, tolerance / length);
            self.cone = match self.cone {
                Some(cone) => Some(cone.intersection(allowed)),
                None => Some(allowed),
            };
        }
    }
}

/// The directions between two unit vectors that are less than half a turn apart.
///
/// Directions are compared by the cross product: `a.perp_dot(b)` is positive if `b` has the greater
/// angle.
#[derive(Clone, Copy, Debug)]
struct Cone {
    /// The edge with the smaller angle.
    low: Vec2,
    /// The edge with the greater angle.
    high: Vec2,
}

impl Cone {
    /// The cone that reaches `asin(sin)` to each side of the unit vector `axis`.
    fn around(axis: Vec2, sin: f32) -> Self {
        let cos = (1.0 - sin * sin).sqrt();
        Self {
            low: vec2(cos, -sin).rotate(axis),
            high: vec2(cos, sin).rotate(axis),
        }
    }

    fn contains(self, direction: Vec2) -> bool {
        self.low.perp_dot(direction) >= 0.0 && direction.perp_dot(self.high) >= 0.0
    }

    /// The directions that are in both cones, which must overlap.
    fn intersection(mut self, other: Self) -> Self {
        if self.low.perp_dot(other.low) > 0.0 {
            self.low = other.low;
        }
        if other.high.perp_dot(self.high) > 0.0 {
            self.high = other.high;
        }
        self
    }
}
