//! Sorting a frame's runs by the texture that they are drawn on.

use super::Mesh;
use crate::canvas::fill::Target;
use glam::{UVec2, Vec2, vec2};
use std::ops::Range;

/// Runs that are drawn on an offscreen texture, which later runs can read.
pub struct Pass {
    pub size: UVec2,
    /// What the texture is cleared to, premultiplied.
    pub background: [u8; 4],
    /// Where they are in the mesh's offscreen runs.
    pub runs: Range<usize>,
}

/// The surface that runs are being added to: the frame, or a layer within it.
#[derive(Clone, Copy, Default)]
pub struct OpenPass {
    size: UVec2,
    /// The runs before this one belong to the surfaces around it.
    pub(super) first_run: usize,
    /// The size of a pixel in clip space, which runs from -1 to 1 and where y points up.
    pub(super) pixel_in_clip_space: Vec2,
    /// `size`, as a packed quad has it. No texture is too large for that.
    pub(super) packed_size: [u16; 2],
}

impl OpenPass {
    pub(super) fn new(size: UVec2, first_run: usize) -> Self {
        Self {
            size,
            first_run,
            pixel_in_clip_space: vec2(2.0, -2.0) / size.as_vec2(),
            packed_size: [size.x as u16, size.y as u16],
        }
    }
}

impl Mesh {
    /// Starts to draw on another surface. Returns the one before, to [`resume`](Self::resume).
    pub fn open_pass(&mut self, size: UVec2) -> OpenPass {
        self.settle_quads();
        std::mem::replace(&mut self.open, OpenPass::new(size, self.runs.len()))
    }

    /// Makes a texture of all that is on the open surface, which is then empty.
    pub fn cut_pass(&mut self, background: [u8; 4]) -> Target {
        self.settle_quads();
        let start = self.offscreen_runs.len();
        let runs = self.runs.drain(self.open.first_run..);
        self.offscreen_runs.extend(runs);
        self.passes.push(Pass {
            size: self.open.size,
            background,
            runs: start..self.offscreen_runs.len(),
        });
        self.passes.len() - 1
    }

    /// Goes back to a surface, once all that was drawn since has been [cut](Self::cut_pass).
    pub fn resume(&mut self, outer: OpenPass) {
        self.open = outer;
    }
}
