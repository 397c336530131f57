//! One frame of a sprite that is a grid of frames.

use glam::UVec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    /// Its column and row, from 0.
    pub position: UVec2,
    /// How many columns and rows there are.
    pub grid: UVec2,
}

impl Cell {
    /// All of a sprite.
    pub const WHOLE: Self = Self {
        position: UVec2::ZERO,
        grid: UVec2::ONE,
    };
}
