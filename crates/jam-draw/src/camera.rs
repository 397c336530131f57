//! Which part of the world is on screen.

use crate::ease;
use glam::{Vec2, vec2};
use jam_2d::Rect;

/// A shake loses half of its size in this many seconds.
const SHAKE_HALF_LIFE: f32 = 0.08;
/// How fast a shake swings along each axis, in radians a second. They differ, so that the view
/// does not just go round in a circle.
const SHAKE_SPEED: Vec2 = vec2(71.0, 53.0);
/// The shake's clock wraps after this many seconds, to stay precise as an `f32`.
const SHAKE_CLOCK_PERIOD: f32 = 100.0;
/// Two cameras whose sizes differ by no more than this share count as equally zoomed.
const SAME_ZOOM: f32 = 0.01;
/// The least width and height that a camera shows, so that its scale is finite.
const MIN_SIZE: f32 = 1e-6;

/// Shows at least `size` of the world around `center`. A window of another shape shows more along
/// one axis. Y points down.
///
/// Its methods ignore a number that is not finite, such as the centre of an empty area. So one bad
/// frame cannot spoil it for good.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The place in the middle of the screen.
    pub center: Vec2,
    /// The width and height that must fit.
    pub size: Vec2,
    /// How far the shake moves the view at most.
    shake_distance: f32,
    /// Seconds for which it has been settling.
    shake_clock: f32,
}

/// [`Camera::SCREEN`].
impl Default for Camera {
    fn default() -> Self {
        Self::SCREEN
    }
}

impl Camera {
    /// Screen space, in which every frame starts: the origin is in the middle, and the shorter side
    /// is 720 long.
    pub const SCREEN: Self = Self::new(Vec2::ZERO, Vec2::splat(720.0));

    /// A camera at rest.
    pub const fn new(center: Vec2, size: Vec2) -> Self {
        Self {
            center,
            size,
            shake_distance: 0.0,
            shake_clock: 0.0,
        }
    }

    /// A camera that shows `area`, or [`SCREEN`](Self::SCREEN) if that is not finite.
    pub fn showing(area: Rect) -> Self {
        if !area.size().is_finite() {
            return Self::SCREEN;
        }
        Self::new(area.center(), area.size())
    }

    /// Eases towards `target`, halving the distance in each `half_life`.
    pub fn follow(&mut self, target: Vec2, half_life: f32, dt: f32) {
        self.center = finite_lerp(self.center, target, ease::approach(half_life, dt));
    }

    /// Eases towards showing `area`, such as [`Rect::around`] a set of points.
    pub fn frame(&mut self, area: Rect, half_life: f32, dt: f32) {
        self.follow(area.center(), half_life, dt);
        self.size = finite_lerp(self.size, area.size(), ease::approach(half_life, dt));
    }

    /// The camera `part` of the way to `other`. It zooms at an even rate, and pans more while it is
    /// far out.
    #[doc(alias = "lerp")]
    #[must_use]
    pub fn mix(self, other: Self, part: f32) -> Self {
        // A zoom looks even if the size changes by the same factor in each step.
        let size = self.size * (other.size / self.size).map(|factor| libm::powf(factor, part));
        if !size.is_finite() {
            // No factor leads away from a size of 0.
            return Self {
                center: finite_lerp(self.center, other.center, part),
                size: finite_lerp(self.size, other.size, part),
                ..self
            };
        }

        // A pan looks even if it keeps in step with the size.
        let start_height = self.size.y;
        let end_height = other.size.y;
        let zooms = (end_height / start_height - 1.0).abs() > SAME_ZOOM;
        let pan = if zooms {
            (size.y - start_height) / (end_height - start_height)
        } else {
            part
        };
        Self {
            center: finite_lerp(self.center, other.center, pan),
            size,
            ..self
        }
    }

    /// Shakes the view by up to `distance`. It dies away as [`settle`](Self::settle) is called.
    /// Players who ask for reduced motion see none of it.
    pub fn shake(&mut self, distance: f32) {
        if distance.is_finite() {
            self.shake_distance = self.shake_distance.max(distance);
        }
    }

    /// Lets `dt` seconds of shaking pass.
    #[doc(alias = "update")]
    pub fn settle(&mut self, dt: f32) {
        // Time that ran backwards would make the shake grow without end.
        if !dt.is_finite() || dt < 0.0 {
            return;
        }
        self.shake_distance *= 1.0 - ease::approach(SHAKE_HALF_LIFE, dt);
        self.shake_clock = (self.shake_clock + dt) % SHAKE_CLOCK_PERIOD;
    }

    /// What it shows on a screen of the same shape as `screen`.
    pub fn visible(&self, screen: Vec2) -> Rect {
        Rect::centered(self.center, screen / self.scale(screen))
    }

    /// The point of the world that lies under `point` of screen space, such as the pointer, on a
    /// screen of the same shape as `screen`. It leaves the shake out.
    #[doc(alias("unproject", "screen_to_world"))]
    pub fn to_world(&self, point: Vec2, screen: Vec2) -> Vec2 {
        self.center + point * Self::SCREEN.scale(screen) / self.scale(screen)
    }

    /// Pixels for each unit of the world, on a screen of `screen` pixels.
    pub(crate) fn scale(&self, screen: Vec2) -> f32 {
        (screen / self.size.max(Vec2::splat(MIN_SIZE))).min_element()
    }

    /// How far the shake has moved the view at this moment.
    pub(crate) fn shake_offset(&self) -> Vec2 {
        let phase = self.shake_clock * SHAKE_SPEED;
        vec2(libm::sinf(phase.x), libm::cosf(phase.y)) * self.shake_distance
    }
}

/// The point `part` of the way from `from` to `to`. If that is not finite it is `from`, and if that
/// is not either, `to`.
fn finite_lerp(from: Vec2, to: Vec2, part: f32) -> Vec2 {
    let choices = [from.lerp(to, part), from, to];
    let finite = choices.into_iter().find(|point| point.is_finite());
    finite.unwrap_or(from)
}
