//! Tiles, and the images that they are cut from.

use crate::Rect;
use glam::{UVec2, Vec2, Vec2Swizzles, uvec2};

/// A sprite that is a grid of tiles. They are numbered from 0, row by row, as Tiled does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Tileset<'a> {
    pub(crate) sprite: &'a str,
    pub(crate) grid: TileGrid,
}

impl<'a> Tileset<'a> {
    /// The sprite of this name, cut into tiles of `tile_width` by `tile_height` pixels.
    pub const fn new(sprite: &'a str, tile_width: u32, tile_height: u32) -> Self {
        let grid = TileGrid {
            tile_size: uvec2(tile_width, tile_height),
            margin: 0,
            spacing: 0,
        };
        Self { sprite, grid }
    }

    /// Says how many pixels lie above and to the left of the first tile.
    pub const fn margin(mut self, pixels: u32) -> Self {
        self.grid.margin = pixels;
        self
    }

    /// Says how many pixels lie between two tiles.
    pub const fn spacing(mut self, pixels: u32) -> Self {
        self.grid.spacing = pixels;
        self
    }
}

/// Where the tiles of a tileset are, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TileGrid {
    pub tile_size: UVec2,
    margin: u32,
    spacing: u32,
}

impl TileGrid {
    /// From one tile to the next.
    fn pitch(self) -> Vec2 {
        self.tile_size.as_vec2() + self.spacing as f32
    }

    /// How many columns and rows of whole tiles an image of `size` has.
    pub fn count_in(self, size: Vec2) -> UVec2 {
        if self.tile_size.min_element() == 0 {
            return UVec2::ZERO;
        }
        // The last tile needs no spacing after it.
        let room = size.round() - self.margin as f32 + self.spacing as f32;
        (room / self.pitch()).as_uvec2()
    }

    /// Where tile number `index` is, if each row has `columns`.
    pub fn part(self, index: u32, columns: u32) -> Rect {
        let position = uvec2(index % columns, index / columns);
        let start = position.as_vec2() * self.pitch() + self.margin as f32;
        Rect::new(start, start + self.tile_size.as_vec2())
    }
}

/// What one cell of a tile map shows: a tile of the [`Tileset`], perhaps flipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Tile {
    pub(crate) index: u32,
    flip_x: bool,
    flip_y: bool,
    flip_diagonal: bool,
}

impl Tile {
    /// Tile number `index`, from 0.
    pub const fn new(index: u32) -> Self {
        Self {
            index,
            flip_x: false,
            flip_y: false,
            flip_diagonal: false,
        }
    }

    /// The tile for a number in a Tiled map's data, whose highest bits are its flips. `first_gid`
    /// is the tileset's `firstgid`, which is 1 for the first. `None` for an empty cell, and for a
    /// tile of an earlier tileset.
    pub fn from_gid(gid: u32, first_gid: u32) -> Option<Self> {
        const FLIP_X: u32 = 1 << 31;
        const FLIP_Y: u32 = 1 << 30;
        const FLIP_DIAGONAL: u32 = 1 << 29;
        /// All but the four highest bits. The fourth is for hexagonal maps.
        const NUMBER: u32 = u32::MAX >> 4;

        Some(Self {
            index: (gid & NUMBER).checked_sub(first_gid.max(1))?,
            flip_x: gid & FLIP_X != 0,
            flip_y: gid & FLIP_Y != 0,
            flip_diagonal: gid & FLIP_DIAGONAL != 0,
        })
    }

    /// Mirrors it left to right, if `flip`.
    #[doc(alias = "flip_h")]
    pub const fn flip_x(mut self, flip: bool) -> Self {
        self.flip_x = flip;
        self
    }

    /// Mirrors it top to bottom, if `flip`.
    #[doc(alias = "flip_v")]
    pub const fn flip_y(mut self, flip: bool) -> Self {
        self.flip_y = flip;
        self
    }

    /// Swaps its rows and columns before any other flip, if `flip`. With
    /// [`flip_x`](Self::flip_x) that is a quarter turn clockwise.
    #[doc(alias = "flip_d", alias = "rotate")]
    pub const fn flip_diagonal(mut self, flip: bool) -> Self {
        self.flip_diagonal = flip;
        self
    }

    /// Where a corner of its image goes in its cell. Each part of both is 0 or 1.
    pub(crate) fn place(self, corner: UVec2) -> UVec2 {
        let corner = if self.flip_diagonal {
            corner.yx()
        } else {
            corner
        };
        corner ^ uvec2(self.flip_x.into(), self.flip_y.into())
    }
}

impl From<u32> for Tile {
    fn from(index: u32) -> Self {
        Self::new(index)
    }
}
