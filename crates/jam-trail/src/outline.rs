//! A span as it is drawn at one scale: only the points that matter, in chunks, under a pyramid of bounding boxes.
//!
//! It is built as the span grows, at a constant cost for each point. A point is dropped while one straight line from
//! the last kept point still passes within the tolerance of it and of all those dropped before it.

use crate::Rect;
use crate::trail::{Point, Span};
use glam::Vec2;

/// Segments in a chunk.
pub(crate) const CHUNK: usize = 12;
/// Boxes under each box of the pyramid.
const FAN: usize = 8;

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Rect,
    newest: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    /// The last may still move; the others are final.
    pub points: Vec<Point>,
    /// Zero until it is first built.
    pub tolerance: f32,
    /// Width and colour are exact only at points, so segments are kept shorter than this.
    longest: f32,
    /// How many of the span's points had expired when it was built, and how many it has taken since.
    pub expired: usize,
    taken: usize,
    /// Whether the last point may still move, and how far from the one before the dropped points reach.
    reach: Option<f32>,
    /// The directions between which the last segment may swing.
    cone: Option<[Vec2; 2]>,
    /// The first level has a box for each chunk, and the last has one box.
    pyramid: Vec<Vec<Node>>,
}

impl Outline {
    pub fn restart(&mut self, span: &Span, tolerance: f32, longest: f32) {
        self.points.clear();
        self.pyramid.iter_mut().for_each(Vec::clear);
        (
            self.tolerance,
            self.longest,
            self.expired,
            self.taken,
            self.reach,
        ) = (tolerance, longest, span.expired, 0, None);
    }

    /// Takes in the points that the span has gained. Returns the first chunk that has changed, if any has.
    pub fn catch_up(&mut self, span: &Span) -> Option<usize> {
        let new = span
            .points
            .get(self.taken..)
            .filter(|new| !new.is_empty())?;
        // A chunk also holds the point after its end.
        let first = self.points.len().saturating_sub(3) / CHUNK;
        new.iter().for_each(|&point| self.take(point));
        self.taken = span.points.len();
        self.refit(first);
        Some(first)
    }

    pub fn chunks(&self) -> usize {
        self.pyramid.first().map_or(0, Vec::len)
    }

    /// A chunk's points. It shares the first and the last with its neighbours.
    pub fn chunk(&self, chunk: usize) -> &[Point] {
        &self.points[chunk * CHUNK..self.points.len().min((chunk + 1) * CHUNK + 1)]
    }

    /// Calls `visit` with each chunk, in order, that touches `view` and has a point newer than `oldest`.
    pub fn visible(&self, view: Rect, oldest: f32, visit: &mut impl FnMut(usize)) {
        if self.chunks() > 0 {
            self.descend(self.pyramid.len() - 1, 0, view, oldest, visit);
        }
    }

    fn descend(
        &self,
        level: usize,
        index: usize,
        view: Rect,
        oldest: f32,
        visit: &mut impl FnMut(usize),
    ) {
        match self.pyramid[level].get(index) {
            Some(node) if node.newest < oldest || !node.bounds.overlaps(view) => {}
            Some(_) if level == 0 => visit(index),
            Some(_) => (0..FAN).for_each(|child| {
                self.descend(level - 1, index * FAN + child, view, oldest, visit)
            }),
            None => {}
        }
    }

    fn take(&mut self, point: Point) {
        if let (Some(reach), [.., anchor, tip]) = (self.reach, &mut self.points[..]) {
            let offset = point.at - anchor.at;
            let length = offset.length();
            let in_cone = self.cone.is_none_or(|[from, to]| {
                from.perp_dot(offset) >= 0.0 && offset.perp_dot(to) >= 0.0
            });
            if in_cone
                && length >= reach - self.tolerance / 2.0
                && length <= self.longest
                && length > 0.0
            {
                *tip = point;
                return self.narrow(offset, length, reach);
            }
        }
        let Some(&anchor) = self.points.last() else {
            return self.points.push(point);
        };
        let offset = point.at - anchor.at;
        let length = offset.length();
        if length > self.longest {
            self.subdivide(anchor, point, length);
            self.reach = None;
        } else {
            self.cone = None;
            self.narrow(offset, length, 0.0);
        }
        self.points.push(point);
    }

    fn narrow(&mut self, offset: Vec2, length: f32, reach: f32) {
        self.reach = Some(reach.max(length));
        if length > self.tolerance {
            let sin = self.tolerance / length;
            let cos = (1.0 - sin * sin).sqrt();
            let [from, to] = [-sin, sin].map(|sin| Vec2::new(cos, sin).rotate(offset / length));
            self.cone = Some(self.cone.map_or([from, to], |[old_from, old_to]| {
                [
                    if old_from.perp_dot(from) > 0.0 {
                        from
                    } else {
                        old_from
                    },
                    if to.perp_dot(old_to) > 0.0 {
                        to
                    } else {
                        old_to
                    },
                ]
            }));
        }
    }

    /// Cuts a long segment into pieces that double in length from each end, so that even one to a very distant point
    /// is precise near its ends and takes few pieces.
    fn subdivide(&mut self, from: Point, to: Point, length: f32) {
        let steps = (0..64)
            .take_while(|&step| self.longest * (step as f32).exp2() < length)
            .count();
        let part = |step: usize| self.longest / 2.0 * (step as f32).exp2() / length;
        let between = |from: Point, to: Point, part: f32| Point {
            at: from.at + (to.at - from.at) * part,
            distance: from.distance + (to.distance - from.distance) * part,
            time: from.time + (to.time - from.time) * part,
        };
        let outwards = (0..steps).map(|step| between(from, to, part(step)));
        for point in outwards.chain((0..steps).rev().map(|step| between(to, from, part(step)))) {
            if point.at != to.at && self.points.last().is_none_or(|last| last.at != point.at) {
                self.points.push(point);
            }
        }
    }

    fn refit(&mut self, mut first: usize) {
        let mut count = self.points.len().saturating_sub(1).div_ceil(CHUNK).max(1);
        for level in 0.. {
            if level == self.pyramid.len() {
                self.pyramid.push(Vec::new());
            }
            first = first.min(self.pyramid[level].len());
            self.pyramid[level].truncate(first);
            for index in first..count {
                let mut node = Node {
                    bounds: Rect::EMPTY,
                    newest: f32::MIN,
                };
                let mut add = |at, time| {
                    node = Node {
                        bounds: node.bounds.including(at),
                        newest: node.newest.max(time),
                    }
                };
                if level == 0 {
                    self.chunk(index)
                        .iter()
                        .for_each(|point| add(point.at, point.time));
                } else {
                    for child in self.pyramid[level - 1].iter().skip(index * FAN).take(FAN) {
                        [child.bounds.min, child.bounds.max]
                            .into_iter()
                            .for_each(|at| add(at, child.newest));
                    }
                }
                self.pyramid[level].push(node);
            }
            if count == 1 && level + 1 == self.pyramid.len() {
                return;
            }
            (first, count) = (first / FAN, count.div_ceil(FAN));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Trail;
    use glam::vec2;

    /// A wave with loops and hairpins in it, outlined a few points at a time.
    fn outlined(tolerance: f32) -> (Trail, Outline) {
        let (mut trail, mut outline) = (Trail::new(), Outline::default());
        outline.restart(&trail.spans[0], tolerance, tolerance * 160.0);
        for step in 0..5000 {
            let t = step as f32 * 0.02;
            trail.push(
                vec2(3.0 * t + 9.0 * t.cos(), 7.0 * (t * 0.3).sin() * t.sin()),
                step,
            );
            if step % 7 == 0 || step == 4999 {
                outline.catch_up(&trail.spans[0]);
            }
        }
        (trail, outline)
    }

    #[test]
    fn an_outline_has_far_fewer_points_and_stays_within_its_tolerance() {
        for (tolerance, most) in [(0.02, 700), (0.5, 150), (20.0, 4)] {
            let (trail, outline) = outlined(tolerance);
            assert!(
                outline.points.len() <= most,
                "{} points",
                outline.points.len()
            );
            assert_eq!(outline.points.last(), trail.spans[0].points.last());
            for point in &trail.spans[0].points {
                let after = outline
                    .points
                    .partition_point(|kept| kept.time < point.time)
                    .max(1);
                let (a, b) = (outline.points[after - 1].at, outline.points[after].at);
                let nearest = a.lerp(
                    b,
                    ((point.at - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0),
                );
                assert!(nearest.distance(point.at) <= 1.15 * tolerance);
            }
        }
    }

    #[test]
    fn culling_finds_exactly_the_chunks_in_view() {
        let (_, outline) = outlined(0.002);
        let view = Rect::new(vec2(100.0, -2.0), vec2(130.0, 2.0));
        let mut found = Vec::new();
        outline.visible(view, f32::MIN, &mut |chunk| found.push(chunk));
        let touches = |&chunk: &usize| {
            Rect::around(outline.chunk(chunk).iter().map(|point| point.at)).overlaps(view)
        };
        assert_eq!(
            found,
            (0..outline.chunks()).filter(touches).collect::<Vec<_>>()
        );
        assert!(!found.is_empty() && outline.pyramid.len() > 2);
    }
}
