//! The points of a trail, and how its branches hang together.

use crate::{Color, Rect};
use glam::{Vec2, Vec4};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

/// Points further out than this are ignored: their squares would overflow.
const FAR: f32 = 1e15;
/// Pulses that can travel at once. One more replaces the oldest.
const PULSES: usize = 64;

/// One growing end of a [`Trail`]. Using it with another trail is a mistake, and may panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Branch(u32);

impl Branch {
    /// The branch that every trail starts with.
    pub const MAIN: Self = Self(0);
}

/// What can change about a branch without touching its points.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BranchParams {
    /// Multiplies the style's width; 1 by default.
    pub width: f32,
    /// Multiplies the style's colour; white by default.
    pub color: Color,
    /// What its tip adds to the load of all that carries it; 1 by default. Raise it from 0 to thicken smoothly.
    pub weight: f32,
    /// From 1, wet, which is the default, through 0, dry, to -1, dead. Shared stretches take their wettest tip's.
    pub wetness: f32,
    /// For your own WGSL.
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    pub at: Vec2,
    /// Along the trail, from its start.
    pub distance: f32,
    /// Since the trail's epoch.
    pub time: f32,
}

/// The stretch between two forks. A span comes after its parent, and starts on its parent's last point.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub parent: Option<usize>,
    pub branch: usize,
    pub points: Vec<Point>,
    /// How many points have expired from its front.
    pub expired: usize,
    pub bounds: Rect,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pulse {
    pub span: usize,
    pub distance: f32,
    pub time: f64,
    pub speed: f32,
}

/// Tells renderers apart what they have seen. A copy can grow differently from its original, so it gets a new one.
#[derive(Debug)]
pub(crate) struct Identity(pub u64);

impl Identity {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::new()
    }
}

/// An append-only chain of points that may fork.
///
/// Each point has a time, in any unit that you keep to: seconds or beats. Points that repeat the one before, or
/// are not finite, are ignored.
#[derive(Clone, Debug)]
pub struct Trail {
    pub(crate) identity: Identity,
    pub(crate) spans: Vec<Span>,
    /// Each branch's open span, and its parameters.
    pub(crate) branches: Vec<(usize, BranchParams)>,
    pub(crate) pulses: VecDeque<Pulse>,
    /// The time of the first point. Times are kept relative to it, so that `f32` is enough.
    pub(crate) epoch: Option<f64>,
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
        let (identity, pulses) = (Identity::new(), VecDeque::new());
        let mut trail = Self {
            identity,
            spans: Vec::new(),
            branches: Vec::new(),
            pulses,
            epoch: None,
            lifetime: None,
            length: 0.0,
        };
        trail.add_branch();
        trail
    }

    /// A trail whose points are forgotten `lifetime` after their time. Draw it [fading](crate::Style::fade_over) as long.
    pub fn ribbon(lifetime: impl Into<f64>) -> Self {
        Self {
            lifetime: Some(lifetime.into()),
            ..Self::new()
        }
    }

    /// Grows the main branch.
    pub fn push(&mut self, at: Vec2, time: impl Into<f64>) {
        self.grow(Branch::MAIN, at, time);
    }

    /// Adds a point to the end of `branch`.
    pub fn grow(&mut self, branch: Branch, at: Vec2, time: impl Into<f64>) {
        let (time, span) = (
            time.into(),
            &mut self.spans[self.branches[branch.0 as usize].0],
        );
        let last = span.points.last();
        if !(at.abs().cmplt(Vec2::splat(FAR)).all() && time.is_finite())
            || last.is_some_and(|last| last.at == at)
        {
            return;
        }
        let (distance, step) =
            last.map_or((0.0, 0.0), |last| (last.distance, last.at.distance(at)));
        let time = time - *self.epoch.get_or_insert(time);
        span.points.push(Point {
            at,
            distance: distance + step,
            time: time as f32,
        });
        span.bounds = span.bounds.including(at);
        self.length += f64::from(step);

        // Dropping only when half have expired keeps the cost for each point constant.
        let half = span.points.len() / 2;
        if half >= 16
            && self
                .lifetime
                .is_some_and(|lifetime| f64::from(span.points[half].time) < time - lifetime)
        {
            span.points.drain(..half);
            span.expired += half;
            span.bounds = Rect::around(span.points.iter().map(|point| point.at));
        }
    }

    /// Starts a branch at the present end of `branch`, with a copy of its parameters. Both can grow on.
    pub fn fork(&mut self, branch: Branch) -> Branch {
        let (parent, params) = self.branches[branch.0 as usize];
        let child = Branch(self.branches.len() as u32);
        self.branches[branch.0 as usize].0 = self.add_span(Some(parent), branch);
        let span = self.add_span(Some(parent), child);
        self.branches.push((span, params));
        child
    }

    /// Starts a branch that is joined to nothing, and has no point yet.
    pub fn add_branch(&mut self) -> Branch {
        let branch = Branch(self.branches.len() as u32);
        let span = self.add_span(None, branch);
        self.branches.push((span, BranchParams::default()));
        branch
    }

    /// A branch's parameters, to change.
    pub fn params_mut(&mut self, branch: Branch) -> &mut BranchParams {
        &mut self.branches[branch.0 as usize].1
    }

    /// Sends a pulse from the present end of `branch` back to the trail's start, at `speed` units of length in each
    /// unit of time.
    pub fn pulse(&mut self, branch: Branch, time: impl Into<f64>, speed: f32) {
        let span = self.branches[branch.0 as usize].0;
        if let Some(end) = self.spans[span].points.last() {
            self.pulses.truncate(PULSES - 1);
            self.pulses.push_front(Pulse {
                span,
                distance: end.distance,
                time: time.into(),
                speed,
            });
        }
    }

    /// Where `branch` ends, if it has a point.
    pub fn tip(&self, branch: Branch) -> Option<Vec2> {
        self.spans[self.branches[branch.0 as usize].0]
            .points
            .last()
            .map(|point| point.at)
    }

    /// The length of all that has ever grown.
    pub fn length(&self) -> f32 {
        self.length as f32
    }

    /// The rectangle that holds every point.
    pub fn bounds(&self) -> Rect {
        Rect::around(
            self.spans
                .iter()
                .filter(|span| !span.points.is_empty())
                .flat_map(|span| [span.bounds.min, span.bounds.max]),
        )
    }

    fn add_span(&mut self, parent: Option<usize>, branch: Branch) -> usize {
        let points: Vec<Point> = parent
            .and_then(|parent| self.spans[parent].points.last().copied())
            .into_iter()
            .collect();
        let bounds = Rect::around(points.iter().map(|point| point.at));
        self.spans.push(Span {
            parent,
            branch: branch.0 as usize,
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
    fn repeated_and_senseless_points_are_ignored() {
        let mut trail = Trail::new();
        for at in [
            Vec2::NAN,
            Vec2::ZERO,
            Vec2::ZERO,
            Vec2::INFINITY,
            Vec2::MAX,
            vec2(3.0, 4.0),
        ] {
            trail.push(at, 0.0);
        }
        trail.push(Vec2::ONE, f64::NAN);
        assert_eq!((trail.spans[0].points.len(), trail.length()), (2, 5.0));
    }

    #[test]
    fn a_ribbon_keeps_what_is_alive_and_little_more() {
        let mut ribbon = Trail::ribbon(100.0);
        for step in 0..100_000 {
            ribbon.push(vec2(step as f32, 0.0), step);
            assert!((101.min(step as usize)..=204).contains(&ribbon.spans[0].points.len()));
        }
    }
}
