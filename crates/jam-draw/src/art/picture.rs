//! Sprites that are made of pixels.

use super::bitmap::{Bitmap, PixelArea};
use glam::Vec2;
use jam_2d::Rect;
use std::sync::Arc;

/// A whole bitmap, or one frame of a sheet.
#[derive(Clone)]
pub(crate) struct Picture {
    /// The file, which all frames of a sheet share.
    pub bitmap: Arc<Bitmap>,
    /// Its part of the bitmap.
    pub area: PixelArea,
    /// The area that it covers around its pivot.
    pub bounds: Rect,
}

impl Picture {
    /// All of `bitmap`, with its pivot in the middle.
    pub fn whole(bitmap: Bitmap) -> Self {
        Self {
            area: bitmap.area(),
            bounds: Rect::centered(Vec2::ZERO, bitmap.size.as_vec2()),
            bitmap: Arc::new(bitmap),
        }
    }

    /// The pixels of `part`, which is counted from its top left corner. There is at least one.
    pub fn area_of(&self, part: Rect) -> PixelArea {
        let start = part.min.round().as_uvec2().min(self.area.size - 1);
        let end = part.max.round().as_uvec2().clamp(start + 1, self.area.size);
        PixelArea {
            start: self.area.start + start,
            size: end - start,
        }
    }
}
