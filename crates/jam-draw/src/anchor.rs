//! Edges and corners.

use glam::{Vec2, vec2};
use jam_2d::Rect;

/// One of the nine obvious points of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    /// This point of `rect`.
    pub fn of(self, rect: Rect) -> Vec2 {
        rect.min + rect.size() * self.share()
    }

    /// The rectangle of `size` that has this point at `at`.
    pub fn rect(self, at: Vec2, size: Vec2) -> Rect {
        let min = at - size * self.share();
        Rect::new(min, min + size)
    }

    pub(crate) fn share(self) -> Vec2 {
        vec2((self as u8 % 3).into(), (self as u8 / 3).into()) / 2.0
    }
}

/// Where text goes. A `Vec2` and an [`Anchor`] both convert to one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// Centred on a point, under the current camera.
    Point(Vec2),
    /// Just inside an edge or corner of the screen, whatever the camera.
    Screen(Anchor),
}

impl From<Vec2> for Place {
    fn from(point: Vec2) -> Self {
        Self::Point(point)
    }
}

impl From<Anchor> for Place {
    fn from(anchor: Anchor) -> Self {
        Self::Screen(anchor)
    }
}
