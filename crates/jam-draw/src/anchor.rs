//! Edges and corners.

use glam::{Vec2, vec2};
use jam_2d::Rect;

/// A corner of a rectangle, the middle of an edge, or its centre.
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
        rect.min + rect.size() * self.fraction()
    }

    /// The rectangle of `size` that has this point at `at`.
    pub fn rect(self, at: Vec2, size: Vec2) -> Rect {
        let min = at - size * self.fraction();
        Rect::new(min, min + size)
    }

    /// Where it lies in a rectangle, from (0, 0) at the top left to (1, 1) at the bottom right.
    pub(crate) fn fraction(self) -> Vec2 {
        match self {
            Self::TopLeft => vec2(0.0, 0.0),
            Self::Top => vec2(0.5, 0.0),
            Self::TopRight => vec2(1.0, 0.0),
            Self::Left => vec2(0.0, 0.5),
            Self::Center => vec2(0.5, 0.5),
            Self::Right => vec2(1.0, 0.5),
            Self::BottomLeft => vec2(0.0, 1.0),
            Self::Bottom => vec2(0.5, 1.0),
            Self::BottomRight => vec2(1.0, 1.0),
        }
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
