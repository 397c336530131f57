//! How large things must be in screen space, to be large enough under a real thumb.
//!
//! Screen space has 720 units along its shorter side on any screen, so a unit is much smaller on a
//! phone than on a monitor. Sizes for people are given in *points*, which are CSS pixels.

use glam::{UVec2, Vec2};
use jam_draw::{Camera, Rect};
use serde::Deserialize;

/// The least width and height of a target, in points.
pub(crate) const MIN_TARGET_POINTS: f32 = 44.0;
/// The least size of text, in points.
pub(crate) const MIN_TEXT_POINTS: f32 = 12.0;
/// The shorter side of the smallest phone, in points. A smaller window shows a shrunken phone.
const SMALLEST_SIDE: f32 = 320.0;
/// The size that the window is taken to have until the first frame tells.
const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

/// What a host knows of the screen besides its pixels. `web/page.js` writes it as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) struct Display {
    /// Pixels for each point.
    pub density: f32,
    /// How far a notch or a rounded corner reaches in from the left and the top, in points.
    pub top_left_inset: Vec2,
    /// The same from the right and the bottom.
    pub bottom_right_inset: Vec2,
}

impl Display {
    /// A screen that can be used up to its edges.
    pub fn with_density(density: f32) -> Self {
        Self {
            density,
            top_left_inset: Vec2::ZERO,
            bottom_right_inset: Vec2::ZERO,
        }
    }
}

impl Default for Display {
    fn default() -> Self {
        Self::with_density(1.0)
    }
}

/// The measures of one window, in screen space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Metrics {
    /// The window's size.
    pub pixels: UVec2,
    /// What the window shows.
    pub screen: Rect,
    /// The part of it that nothing hides.
    pub safe_area: Rect,
    /// The length of one point.
    pub point: f32,
}

impl Metrics {
    /// The measures of a window of `pixels`.
    pub fn new(pixels: UVec2, display: Display) -> Self {
        let screen = Camera::SCREEN.visible(pixels.as_vec2());
        let side_in_units = screen.size().min_element();
        let side_in_points = pixels.min_element() as f32 / display.density;
        let true_point = side_in_units / side_in_points;
        Self {
            pixels,
            screen,
            safe_area: Rect::new(
                screen.min + display.top_left_inset * true_point,
                screen.max - display.bottom_right_inset * true_point,
            ),
            point: side_in_units / side_in_points.max(SMALLEST_SIDE),
        }
    }

    /// The least width and height of a target.
    pub fn target_size(&self) -> f32 {
        MIN_TARGET_POINTS * self.point
    }

    /// `size`, or the least size of text if that is larger.
    pub fn text_size(&self, size: f32) -> f32 {
        size.max(MIN_TEXT_POINTS * self.point)
    }

    /// `area`, grown to the size of a target if it is smaller, and moved into the safe area.
    pub fn target_area(&self, area: Rect) -> Rect {
        let size = area.size().max(Vec2::splat(self.target_size()));
        self.moved_inside(Rect::centered(area.center(), size))
    }

    /// `area`, moved by as little as brings it into the safe area. One that is too large is cut.
    pub fn moved_inside(&self, area: Rect) -> Rect {
        let size = area.size().min(self.safe_area.size());
        let corner = area.min.min(self.safe_area.max - size);
        let corner = corner.max(self.safe_area.min);
        Rect::new(corner, corner + size)
    }
}

impl Default for Metrics {
    fn default() -> Self {
        Self::new(DEFAULT_SIZE, Display::default())
    }
}
