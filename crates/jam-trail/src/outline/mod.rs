//! A span as it is drawn at one scale.
//!
//! An outline has only the points that can be told apart at that scale (see [`simplify`]). Its
//! segments are grouped into *chunks*, the unit in which a trail is culled, uploaded and drawn. A
//! tree of bounding boxes finds the chunks in view (see [`box_tree`]).
//!
//! It is built as the span grows, at a constant cost for each point.

mod box_tree;
mod simplify;

use crate::Rect;
use crate::trail::{Point, Span};
use box_tree::{BoxTree, Node};
use simplify::Simplifier;

/// Segments in a chunk. With a header and a neighbouring point at each end, their 13 points fill
/// the 16 texels of a slot on the GPU.
pub(crate) const CHUNK_SEGMENTS: usize = 12;

#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    simplifier: Simplifier,
    /// Has a leaf for each chunk.
    boxes: BoxTree,
    /// How many of the span's points had expired at the last restart.
    expired: usize,
    /// How many of the span's points have been taken in since then.
    taken: usize,
}

impl Outline {
    /// Empties the outline, so that [`catch_up`](Self::catch_up) builds it anew. It will stray
    /// about `tolerance` from the span at most, and have segments no longer than `max_segment`.
    pub fn restart(&mut self, span: &Span, tolerance: f32, max_segment: f32) {
        self.simplifier.restart(tolerance, max_segment);
        self.boxes.clear();
        self.expired = span.expired;
        self.taken = 0;
    }

    /// Takes in the points that the span has gained. Returns the first chunk that has changed, if
    /// any has.
    pub fn catch_up(&mut self, span: &Span) -> Option<usize> {
        if span.points.len() <= self.taken {
            return None;
        }
        // The last point may move. A chunk's data on the GPU includes the point after its end, so
        // the earliest segment to be affected starts two points before the last.
        let first_changed = self.points().len().saturating_sub(3) / CHUNK_SEGMENTS;

        for &point in span.points.iter_from(self.taken) {
            self.simplifier.push(point);
        }
        self.taken = span.points.len();

        let points = self.simplifier.points();
        let segments = points.len().saturating_sub(1);
        // A lone point is drawn as a dot, so it needs a chunk too.
        let chunk_count = segments.div_ceil(CHUNK_SEGMENTS).max(1);
        self.boxes.refit(first_changed, chunk_count, |chunk| {
            Node::around(chunk_of(points, chunk))
        });
        Some(first_changed)
    }

    /// The tolerance that it was built with, or 0 if it has never been built.
    pub fn tolerance(&self) -> f32 {
        self.simplifier.tolerance()
    }

    /// Whether `span` has dropped points from its front since the last restart. The outline must
    /// then be restarted before it can catch up.
    pub fn has_expired_points(&self, span: &Span) -> bool {
        self.expired != span.expired
    }

    /// The points that were kept. The last may still move; the others are final.
    pub fn points(&self) -> &[Point] {
        self.simplifier.points()
    }

    pub fn chunk_count(&self) -> usize {
        self.boxes.leaf_count()
    }

    /// A chunk's points. It shares the first and the last with its neighbours.
    pub fn chunk(&self, chunk: usize) -> &[Point] {
        chunk_of(self.points(), chunk)
    }

    /// Calls `visit` with each chunk, in order, that touches `view` and has a point no older than
    /// `oldest`.
    pub fn visit_visible(&self, view: Rect, oldest: f32, visit: &mut impl FnMut(usize)) {
        self.boxes.visit_leaves(view, oldest, visit);
    }
}

/// The points of chunk number `chunk`.
fn chunk_of(points: &[Point], chunk: usize) -> &[Point] {
    let start = chunk * CHUNK_SEGMENTS;
    let end = points.len().min(start + CHUNK_SEGMENTS + 1);
    &points[start..end]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Trail;
    use glam::{Vec2, vec2};

    /// A wave of 5,000 points with loops and hairpins in it, outlined a few points at a time.
    fn outlined_wave(tolerance: f32) -> (Trail, Outline) {
        let mut trail = Trail::new();
        let mut outline = Outline::default();
        outline.restart(&trail.spans[0], tolerance, tolerance * 160.0);
        for step in 0..5000 {
            let t = step as f32 * 0.02;
            let at = vec2(3.0 * t + 9.0 * t.cos(), 7.0 * (t * 0.3).sin() * t.sin());
            trail.push(at, step);
            if step % 7 == 0 {
                outline.catch_up(&trail.spans[0]);
            }
        }
        outline.catch_up(&trail.spans[0]);
        (trail, outline)
    }

    fn distance_to_segment(point: Vec2, start: Vec2, end: Vec2) -> f32 {
        let part = (point - start).dot(end - start) / start.distance_squared(end);
        point.distance(start.lerp(end, part.clamp(0.0, 1.0)))
    }

    #[test]
    fn an_outline_has_far_fewer_points_and_stays_within_its_tolerance() {
        for (tolerance, max_points) in [(0.02, 700), (0.5, 150), (20.0, 4)] {
            let (trail, outline) = outlined_wave(tolerance);
            let original = &trail.spans[0].points;
            let kept = outline.points();

            assert!(kept.len() <= max_points, "{} points", kept.len());
            assert_eq!(kept.last(), original.last());
            for point in original.iter_from(0) {
                // The segment that stands for a point is the one that spans its time.
                let end = kept.partition_point(|kept| kept.time < point.time).max(1);
                let error = distance_to_segment(point.at, kept[end - 1].at, kept[end].at);
                assert!(error <= 1.15 * tolerance);
            }
        }
    }

    #[test]
    fn culling_finds_exactly_the_chunks_in_view() {
        let (_, outline) = outlined_wave(0.002);
        let view = Rect::new(vec2(100.0, -2.0), vec2(130.0, 2.0));
        let mut expected = Vec::new();
        for chunk in 0..outline.chunk_count() {
            let bounds = Rect::around(outline.chunk(chunk).iter().map(|point| point.at));
            if bounds.overlaps(view) {
                expected.push(chunk);
            }
        }

        let mut found = Vec::new();
        outline.visit_visible(view, f32::MIN, &mut |chunk| found.push(chunk));

        assert_eq!(found, expected);
        assert!(!found.is_empty());
        assert!(outline.boxes.height() > 2, "the tree has inner levels");
    }
}
