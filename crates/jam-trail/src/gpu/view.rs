//! The camera that trails are drawn under.

use crate::Rect;
use glam::Vec2;

/// Which part of the trails' plane the target shows. Y points down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrailView {
    /// The place in the middle of the target.
    pub center: Vec2,
    /// Pixels for each unit of length.
    pub scale: f32,
    /// The target's size in pixels.
    pub size: Vec2,
}

impl TrailView {
    /// A view with the given fields.
    pub fn new(center: Vec2, scale: f32, size: Vec2) -> Self {
        Self {
            center,
            scale,
            size,
        }
    }

    /// The area that it shows.
    pub(super) fn area(self) -> Rect {
        Rect::centered(self.center, self.size / self.scale)
    }
}
