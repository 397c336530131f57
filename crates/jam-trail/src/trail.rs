//! The points of a trail, and how its branches hang together.
//!
//! The user sees *branches*: the ends that can grow. Inside, a trail is a tree of *spans*: runs of
//! points with no fork in them. A fork closes one span and opens two, one for each branch.
//!
//! ```text
//!              span 1 (the main branch grows on here)
//!   span 0   /
//!  ---------+
//!            \ span 2 (the new branch)
//! ```

use crate::points::Points;
use crate::{Color, Rect};
use glam::{Vec2, Vec4};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

/// Points further out than this are ignored: their squares would overflow.
const MAX_COORDINATE: f32 = 1e15;
/// Pulses that can travel at once. One more replaces the oldest.
const MAX_PULSES: usize = 64;
/// A ribbon drops at least this many expired points at a time.
const MIN_POINTS_DROPPED: usize = 16;

/// One growing end of a [`Trail`]. Using it with another trail is a mistake, and may panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Branch(u32);

impl Branch {
    /// The branch that every trail starts with.
    pub const MAIN: Self = Self(0);

    /// Its index in `Trail::branches`.
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// What can change about a branch without touching its points.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BranchParams {
    /// Multiplies the style's width; 1 by default.
    pub width: f32,
    /// Multiplies the style's colour; white by default.
    pub color: Color,
    /// The weight of its tip; 1 by default. The *load* at a point is the sum of the weights of all
    /// tips beyond it, and a botanical width grows with the load. Raise the weight from 0 to
    /// thicken the parent smoothly after a fork.
    pub weight: f32,
    /// From 1, wet, which is the default, through 0, dry, to -1, dead. A stretch that leads to
    /// several tips is as wet as the wettest of them.
    pub wetness: f32,
    /// For your own WGSL, which reads it as `point.custom`.
    pub custom: Vec4,
}

impl Default for BranchParams {
    fn default() -> Self {
        Self {
            width: 1.0,
            color: Color::WHITE,
            weight: 1.0,
            wetness: 1.0,
            custom: Vec4::ZERO,
        }
    }
}

/// What a trail keeps for each [`Branch`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct BranchState {
    /// The span that its next point is added to.
    pub open_span: usize,
    pub params: BranchParams,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    pub at: Vec2,
    /// Along the trail, from its start.
    pub distance: f32,
    /// Since the trail's epoch.
    pub time: f32,
}

/// The stretch between two forks. It starts with a copy of its parent's last point.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    /// The span that it forked from, which always has a lower index.
    pub parent: Option<usize>,
    /// The branch that grew it.
    pub branch: Branch,
    pub points: Points,
    /// How many points have expired from its front. Only a ribbon's points expire.
    pub expired: usize,
    /// The rectangle around its points.
    pub bounds: Rect,
}

impl Span {
    /// The distance along the trail at which it starts, or 0 if it has no point.
    pub fn start_distance(&self) -> f32 {
        self.points.first().map_or(0.0, |point| point.distance)
    }

    /// The distance along the trail at which it ends, or 0 if it has no point.
    pub fn end_distance(&self) -> f32 {
        self.points.last().map_or(0.0, |point| point.distance)
    }

    /// Whether it has a point that is not just the copy of its parent's last.
    pub fn has_own_points(&self) -> bool {
        let inherited = if self.parent.is_some() { 1 } else { 0 };
        self.points.len() > inherited
    }

    /// Drops the older half of the points if all of them are older than `cutoff`. Waiting for a
    /// half keeps the cost for each point constant.
    fn expire_before(&mut self, cutoff: f64) {
        let half = self.points.len() / 2;
        let is_old = |point: &Point| f64::from(point.time) < cutoff;
        if half >= MIN_POINTS_DROPPED && self.points.iter_from(half).next().is_some_and(is_old) {
            self.points = self.points.iter_from(half).copied().collect();
            self.expired += half;
            self.bounds = Rect::around(self.points.iter_from(0).map(|point| point.at));
        }
    }
}

/// A spot of light that travels from a tip back to the trail's start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pulse {
    /// The span that it set out from.
    pub span: usize,
    /// The distance along the trail that it set out from.
    pub start_distance: f32,
    /// When it set out, in the user's time, not relative to the epoch.
    pub start_time: f64,
    pub speed: f32,
}

/// A number that no other trail has, under which a renderer caches this one.
pub(crate) struct TrailId(pub u64);

impl TrailId {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The number is left out, so that two trails that have grown alike are printed alike.
impl std::fmt::Debug for TrailId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("TrailId")
    }
}

/// A copy of a trail can grow differently from its original, so it gets a new id.
impl Clone for TrailId {
    fn clone(&self) -> Self {
        Self::new()
    }
}

/// An append-only chain of points that may fork.
///
/// Each point has a time, in any unit that you keep to: seconds or beats. Points that repeat the
/// one before, or are not finite, are ignored.
#[derive(Clone, Debug)]
pub struct Trail {
    pub(crate) id: TrailId,
    pub(crate) spans: Vec<Span>,
    pub(crate) branches: Vec<BranchState>,
    /// Newest first.
    pub(crate) pulses: VecDeque<Pulse>,
    /// The time of the first point. Times are kept relative to it, so that `f32` is enough.
    pub(crate) epoch: Option<f64>,
    /// How long a ribbon keeps its points.
    lifetime: Option<f64>,
    length: f64,
}

impl Default for Trail {
    fn default() -> Self {
        Self::new()
    }
}

impl Trail {
    /// A trail with one branch and no point.
    pub fn new() -> Self {
        let mut trail = Self {
            id: TrailId::new(),
            spans: Vec::new(),
            branches: Vec::new(),
            pulses: VecDeque::new(),
            epoch: None,
            lifetime: None,
            length: 0.0,
        };
        trail.add_branch();
        trail
    }

    /// A trail whose points are forgotten `lifetime` after their time. Draw it
    /// [fading](crate::Style::fade_over) over the same lifetime.
    pub fn ribbon(lifetime: impl Into<f64>) -> Self {
        Self {
            lifetime: Some(lifetime.into()),
            ..Self::new()
        }
    }

    /// Adds a point to the end of the main branch.
    pub fn push(&mut self, at: Vec2, time: impl Into<f64>) {
        self.grow(Branch::MAIN, at, time);
    }

    /// Adds a point to the end of `branch`.
    pub fn grow(&mut self, branch: Branch, at: Vec2, time: impl Into<f64>) {
        let time = time.into();
        let span = &mut self.spans[self.branches[branch.index()].open_span];

        // The comparison is false for NaN too.
        let is_in_range = at.abs().cmplt(Vec2::splat(MAX_COORDINATE)).all();
        if !is_in_range || !time.is_finite() {
            return;
        }
        let step = match span.points.last() {
            Some(last) if last.at == at => return,
            Some(last) => last.at.distance(at),
            None => 0.0,
        };

        let epoch = *self.epoch.get_or_insert(time);
        let since_epoch = time - epoch;
        let distance = span.end_distance() + step;
        span.points.push(Point {
            at,
            distance,
            time: since_epoch as f32,
        });
        span.bounds = span.bounds.including(at);
        self.length += f64::from(step);

        if let Some(lifetime) = self.lifetime {
            span.expire_before(since_epoch - lifetime);
        }
    }

    /// Starts a branch at the present end of `branch`, with a copy of its parameters. Both can
    /// grow on.
    pub fn fork(&mut self, branch: Branch) -> Branch {
        let parent = self.branches[branch.index()];
        let child = self.next_branch();

        let continued_span = self.add_span(Some(parent.open_span), branch);
        self.branches[branch.index()].open_span = continued_span;

        let child_span = self.add_span(Some(parent.open_span), child);
        self.branches.push(BranchState {
            open_span: child_span,
            params: parent.params,
        });
        child
    }

    /// Starts a branch that is joined to nothing, and has no point yet.
    pub fn add_branch(&mut self) -> Branch {
        let branch = self.next_branch();
        let open_span = self.add_span(None, branch);
        self.branches.push(BranchState {
            open_span,
            params: BranchParams::default(),
        });
        branch
    }

    /// A branch's parameters, to change.
    pub fn params_mut(&mut self, branch: Branch) -> &mut BranchParams {
        &mut self.branches[branch.index()].params
    }

    /// Sends a pulse from the present end of `branch` back to the trail's start, at `speed` units
    /// of length in each unit of time. It is ignored if either number is not finite.
    pub fn pulse(&mut self, branch: Branch, time: impl Into<f64>, speed: f32) {
        let start_time: f64 = time.into();
        if !start_time.is_finite() || !speed.is_finite() {
            return;
        }
        let span = self.branches[branch.index()].open_span;
        let Some(tip) = self.spans[span].points.last() else {
            return;
        };
        self.pulses.truncate(MAX_PULSES - 1);
        self.pulses.push_front(Pulse {
            span,
            start_distance: tip.distance,
            start_time,
            speed,
        });
    }

    /// Where `branch` ends, if it has a point.
    pub fn tip(&self, branch: Branch) -> Option<Vec2> {
        let span = &self.spans[self.branches[branch.index()].open_span];
        span.points.last().map(|point| point.at)
    }

    /// The length of all that has ever grown.
    pub fn length(&self) -> f32 {
        self.length as f32
    }

    /// The rectangle that holds every point.
    pub fn bounds(&self) -> Rect {
        let mut bounds = Rect::EMPTY;
        for span in &self.spans {
            if !span.points.is_empty() {
                bounds = bounds.including(span.bounds.min).including(span.bounds.max);
            }
        }
        bounds
    }

    /// The parameters of the branch that grew a span.
    pub(crate) fn span_params(&self, span: usize) -> &BranchParams {
        &self.branches[self.spans[span].branch.index()].params
    }

    /// The handle that the next branch will get.
    fn next_branch(&self) -> Branch {
        Branch(self.branches.len() as u32)
    }

    /// Opens a span at the end of `parent`, and returns its index.
    fn add_span(&mut self, parent: Option<usize>, branch: Branch) -> usize {
        let mut points = Points::default();
        if let Some(parent) = parent
            && let Some(&fork_point) = self.spans[parent].points.last()
        {
            points.push(fork_point);
        }
        let bounds = Rect::around(points.iter_from(0).map(|point| point.at));
        self.spans.push(Span {
            parent,
            branch,
            points,
            expired: 0,
            bounds,
        });
        self.spans.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec2;

    #[test]
    fn repeated_distant_and_non_finite_points_are_ignored() {
        let mut trail = Trail::new();

        trail.push(Vec2::NAN, 0.0);
        trail.push(Vec2::ZERO, 0.0); // Kept.
        trail.push(Vec2::ZERO, 0.0);
        trail.push(Vec2::INFINITY, 0.0);
        trail.push(Vec2::MAX, 0.0);
        trail.push(vec2(3.0, 4.0), 0.0); // Kept.
        trail.push(Vec2::ONE, f64::NAN);

        assert_eq!(trail.spans[0].points.len(), 2);
        assert_eq!(trail.length(), 5.0);
    }

    #[test]
    fn a_ribbon_keeps_its_live_points_and_about_as_many_expired_ones_at_most() {
        let mut ribbon = Trail::ribbon(100.0);
        for step in 0..100_000 {
            ribbon.push(vec2(step as f32, 0.0), step);

            let alive = 101.min(step as usize);
            let kept = ribbon.spans[0].points.len();
            assert!((alive..=204).contains(&kept), "{kept} at step {step}");
        }
    }
}
