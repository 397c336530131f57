//! Which part of the world is on screen.

use crate::ease;
use glam::{Vec2, vec2};
use jam_2d::Rect;

/// Shows at least `size` of the world around `center`. A window of another shape shows more along one axis.
/// Y points down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The place in the middle of the screen.
    pub center: Vec2,
    /// The width and height that must fit.
    pub size: Vec2,
    shake: f32,
    shaken_for: f32,
}

/// [`Camera::SCREEN`].
impl Default for Camera {
    fn default() -> Self {
        Self::SCREEN
    }
}

impl Camera {
    /// Screen space, in which every frame starts: the origin is in the middle, and the shorter side is 720 long.
    pub const SCREEN: Self = Self::new(Vec2::ZERO, Vec2::splat(720.0));

    /// A camera at rest.
    pub const fn new(center: Vec2, size: Vec2) -> Self {
        Self {
            center,
            size,
            shake: 0.0,
            shaken_for: 0.0,
        }
    }

    /// A camera that shows `area`.
    pub fn showing(area: Rect) -> Self {
        Self::new(area.center(), area.size())
    }

    /// Eases towards `target`, halving the distance in each `half_life`.
    pub fn follow(&mut self, target: Vec2, half_life: f32, dt: f32) {
        self.center = self.center.lerp(target, ease::approach(half_life, dt));
    }

    /// Eases towards showing `area`, such as [`Rect::around`] a set of points.
    pub fn frame(&mut self, area: Rect, half_life: f32, dt: f32) {
        self.follow(area.center(), half_life, dt);
        self.size = self.size.lerp(area.size(), ease::approach(half_life, dt));
    }

    /// The camera `part` of the way to `other`. It zooms at an even rate, and pans more while it is far out.
    #[must_use]
    pub fn mix(self, other: Self, part: f32) -> Self {
        let size = self.size * (other.size / self.size).powf(part);
        let (from, to) = (self.size.y, other.size.y);
        let pan = if (to / from - 1.0).abs() > 0.01 {
            (size.y - from) / (to - from)
        } else {
            part
        };
        Self {
            center: self.center.lerp(other.center, pan),
            size,
            ..self
        }
    }

    /// Jolts the view by up to `distance`. It dies away as [`settle`](Self::settle) is called. Players who ask for
    /// reduced motion see none of it.
    pub fn shake(&mut self, distance: f32) {
        self.shake = self.shake.max(distance);
    }

    /// Lets `dt` seconds of shaking pass.
    pub fn settle(&mut self, dt: f32) {
        self.shake *= 1.0 - ease::approach(0.08, dt);
        self.shaken_for = (self.shaken_for + dt) % 100.0;
    }

    /// What it shows on a screen of the same shape as `screen`.
    pub fn visible(&self, screen: Vec2) -> Rect {
        Rect::centered(self.center, screen / self.scale(screen))
    }

    pub(crate) fn scale(&self, screen: Vec2) -> f32 {
        (screen / self.size.max(Vec2::splat(1e-6))).min_element()
    }

    pub(crate) fn jolt(&self) -> Vec2 {
        vec2(
            (self.shaken_for * 71.0).sin(),
            (self.shaken_for * 53.0).cos(),
        ) * self.shake
    }
}
