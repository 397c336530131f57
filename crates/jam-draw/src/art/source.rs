//! What a sprite is rasterised from.

use super::cell::Cell;
use super::picture::Picture;
use super::svg::Vector;
use glam::Vec2;
use jam_2d::Rect;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum SpriteSource {
    Vector(Vector),
    Bitmap(Picture),
}

impl SpriteSource {
    /// The area that `cell` covers around its pivot, in the sprite's own units. The pivot of one
    /// frame of a grid is its middle.
    pub fn bounds(&self, cell: Cell) -> Rect {
        let whole = match self {
            Self::Vector(vector) => vector.bounds,
            Self::Bitmap(picture) => picture.bounds,
        };
        if cell == Cell::WHOLE {
            whole
        } else {
            Rect::centered(Vec2::ZERO, whole.size() / cell.grid.as_vec2())
        }
    }

    /// Whether the two are clones of one, and so look the same.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Vector(one), Self::Vector(other)) => one.is_same_as(other),
            (Self::Bitmap(one), Self::Bitmap(other)) => {
                Arc::ptr_eq(&one.bitmap, &other.bitmap) && one.area == other.area
            }
            _ => false,
        }
    }

    /// Where `cell` lies, counted from the sprite's top left corner.
    pub fn cell_part(&self, cell: Cell) -> Rect {
        let mut size = self.bounds(cell).size();
        if let Self::Bitmap(_) = self {
            // A cell is whole pixels, even if the grid has more cells than the bitmap has pixels.
            size = size.floor().max(Vec2::ONE);
        }
        let start = size * cell.position.as_vec2();
        Rect::new(start, start + size)
    }

    /// Whether its art may run on in a neighbour's, as a tile's does. A group of an SVG sheet is a
    /// shape on its own.
    pub fn may_be_tile(&self) -> bool {
        match self {
            Self::Vector(vector) => vector.is_whole_file(),
            Self::Bitmap(_) => true,
        }
    }
}
