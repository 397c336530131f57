//! From a camera's units to pixels.

use crate::{Camera, Rect};
use glam::{Vec2, Vec4, vec4};

/// The nearest whole pixel. A sprite of an odd size lies exactly between two, so the turning point
/// is moved off the half, where rounding errors would make it jump back and forth.
pub(super) fn snap(pixel: Vec2) -> Vec2 {
    const TIE_BREAK: f32 = 1.0 / 64.0;
    (pixel + 0.5 + TIE_BREAK).floor()
}

/// A camera, fitted to a frame of a certain size. Pixel (0, 0) is at the top left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Viewport {
    /// The point of the world that is in the middle of the frame.
    pub center: Vec2,
    /// Pixels for each unit of the world.
    pub scale: f32,
    /// The frame's size.
    pub pixels: Vec2,
}

impl Viewport {
    pub fn new(camera: &Camera, pixels: Vec2) -> Self {
        Self {
            center: camera.center,
            scale: camera.scale(pixels),
            pixels,
        }
    }

    #[inline]
    pub fn to_pixels(self, point: Vec2) -> Vec2 {
        (point - self.center) * self.scale + self.pixels / 2.0
    }

    /// The opposite of [`to_pixels`](Self::to_pixels).
    pub fn to_world(self, pixel: Vec2) -> Vec2 {
        (pixel - self.pixels / 2.0) / self.scale + self.center
    }

    /// Moves by less than a pixel, so that the world's origin lies on the corner of one. The whole
    /// world then scrolls in the same steps, and no part of it changes its look.
    pub fn snap_to_pixels(&mut self) {
        let half = self.pixels / 2.0;
        let origin = snap(half - self.center * self.scale);
        self.center = (half - origin) / self.scale;
    }

    pub fn rect_to_pixels(self, rect: Rect) -> Rect {
        Rect::new(self.to_pixels(rect.min), self.to_pixels(rect.max))
    }

    /// A negative length counts as 0.
    pub fn length_to_pixels(self, length: f32) -> f32 {
        length.max(0.0) * self.scale
    }

    /// Whether `pixel` is on screen.
    #[inline]
    pub fn shows_point(self, pixel: Vec2) -> bool {
        let near_sides = vec4(pixel.x, pixel.y, -pixel.x, -pixel.y);
        near_sides.cmple(self.limits()).all()
    }

    /// The right, bottom, left and top edges. The last two are compared with their sign turned.
    #[inline]
    fn limits(self) -> Vec4 {
        vec4(self.pixels.x, self.pixels.y, 0.0, 0.0)
    }

    /// Whether any of `area`, in pixels, is on screen. False if it is not finite.
    #[inline]
    pub fn shows(self, area: Rect) -> bool {
        let near_sides = vec4(area.min.x, area.min.y, -area.max.x, -area.max.y);
        // Infinity times 0 is NaN, which fails the comparison. That is faster than `is_finite`.
        (near_sides + near_sides * 0.0).cmple(self.limits()).all()
    }
}
