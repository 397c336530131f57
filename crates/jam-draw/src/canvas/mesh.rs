//! A frame's triangles and trails, in the order of drawing. Neighbours that need the same shader
//! and texture are joined into one run, which takes one draw call.

use crate::Color;
use glam::{Vec2, vec2};
use jam_2d::Rect;
use jam_trail::Batch;
use std::ops::Range;

/// A vertex as `canvas.wgsl` takes it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Vertex {
    /// In clip space.
    position: [f32; 2],
    uv: [f32; 2],
    /// See [`premultiplied`].
    color: [u8; 4],
}

/// The shader and texture that triangles are drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fill {
    /// The vertices' colour times a page of the atlas.
    Textured { page: usize, pixelated: bool },
    /// Only the vertices' colour.
    Solid,
    /// The vertices' colour with the grain of paper.
    Grainy,
}

pub(crate) enum Run {
    Triangles {
        fill: Fill,
        /// Where they are in the mesh's indices.
        index_range: Range<u32>,
    },
    Trails(Batch),
}

impl Run {
    pub fn draw_calls(&self) -> usize {
        match self {
            Self::Triangles { .. } => 1,
            Self::Trails(batch) => batch.draw_calls(),
        }
    }
}

/// A rectangle that may be rotated or mirrored, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Quad {
    /// Where the top left corner of its image goes.
    pub corner: Vec2,
    /// From there along the image's top edge.
    pub across: Vec2,
    /// From there along the image's left edge.
    pub down: Vec2,
}

impl Quad {
    /// The upright rectangle around it.
    pub fn bounds(self) -> Rect {
        let center = self.corner + (self.across + self.down) / 2.0;
        Rect::centered(center, self.across.abs() + self.down.abs())
    }
}

/// Vertices that lie in a grid, one *rib* after the other. A rib is a cross-section, such as the
/// vertices from one side of a line to the other.
///
/// ```text
///   0---3---6     three ribs of three vertices
///   1---4---7
///   2---5---8
/// ```
pub(super) struct Strip {
    pub first_vertex: u32,
    pub ribs: u32,
    pub vertices_per_rib: u32,
    /// Whether the last rib is joined to the first.
    pub is_closed: bool,
}

/// A colour as the shader takes it. Blending computes `source + (1 - alpha) * destination`, so an
/// alpha of 0 makes it additive, with no change of pipeline.
pub(super) fn premultiplied(color: Color, additive: bool) -> [u8; 4] {
    let premultiplied = Color {
        r: color.r * color.a,
        g: color.g * color.a,
        b: color.b * color.a,
        a: if additive { 0.0 } else { color.a },
    };
    premultiplied.to_bytes()
}

#[derive(Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub runs: Vec<Run>,
    /// The size of a pixel in clip space, which runs from -1 to 1 and where y points up.
    pixel_in_clip_space: Vec2,
}

impl Mesh {
    /// Empties the mesh for a frame of `pixels`.
    pub(super) fn begin(&mut self, pixels: Vec2) {
        self.vertices.clear();
        self.indices.clear();
        self.runs.clear();
        self.pixel_in_clip_space = vec2(2.0, -2.0) / pixels;
    }

    /// The fill of the last run, if that is one of triangles.
    pub(super) fn last_fill(&self) -> Option<Fill> {
        match self.runs.last() {
            Some(Run::Triangles { fill, .. }) => Some(*fill),
            _ => None,
        }
    }

    /// The index that the next vertex gets.
    pub(super) fn next_vertex(&self) -> u32 {
        self.vertices.len() as u32
    }

    pub(super) fn add_vertex(&mut self, pixel: Vec2, uv: Vec2, color: [u8; 4]) {
        const TOP_LEFT: Vec2 = vec2(-1.0, 1.0);
        self.vertices.push(Vertex {
            position: (pixel * self.pixel_in_clip_space + TOP_LEFT).into(),
            uv: uv.into(),
            color,
        });
    }

    /// Adds a triangle for each three of `indices`.
    pub(super) fn add_triangles(&mut self, fill: Fill, indices: impl IntoIterator<Item = u32>) {
        let start = self.indices.len();
        self.indices.extend(indices);
        self.add_to_runs(fill, start);
    }

    /// Adds a quad that shows the part `uv` of a texture.
    pub(super) fn add_quad(&mut self, fill: Fill, quad: Quad, uv: Rect, color: [u8; 4]) {
        let first = self.next_vertex();
        self.add_vertex(quad.corner, uv.min, color);
        self.add_vertex(quad.corner + quad.across, vec2(uv.max.x, uv.min.y), color);
        self.add_vertex(quad.corner + quad.down, vec2(uv.min.x, uv.max.y), color);
        self.add_vertex(quad.corner + quad.across + quad.down, uv.max, color);
        self.add_triangles(fill, [0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }

    /// Fills each cell of a strip, whose vertices have been added, with two triangles.
    pub(super) fn add_strip(&mut self, fill: Fill, strip: Strip) {
        let start = self.indices.len();
        let gaps = if strip.is_closed {
            strip.ribs
        } else {
            strip.ribs.saturating_sub(1)
        };
        for rib in 0..gaps {
            let next_rib = (rib + 1) % strip.ribs;
            for step in 0..strip.vertices_per_rib - 1 {
                let this = strip.first_vertex + rib * strip.vertices_per_rib + step;
                let next = strip.first_vertex + next_rib * strip.vertices_per_rib + step;
                self.indices
                    .extend([this, next, this + 1, this + 1, next, next + 1]);
            }
        }
        self.add_to_runs(fill, start);
    }

    /// Adds trails, to the last run if one draw call can serve both.
    pub(super) fn add_trails(&mut self, batch: Batch) {
        let was_merged = match self.runs.last_mut() {
            Some(Run::Trails(last)) => last.merge(&batch),
            _ => false,
        };
        if !was_merged && batch.draw_calls() > 0 {
            self.runs.push(Run::Trails(batch));
        }
    }

    /// Puts the indices from `start` on in the last run if it has the same fill, or in a new one.
    fn add_to_runs(&mut self, fill: Fill, start: usize) {
        let end = self.indices.len() as u32;
        if let Some(Run::Triangles {
            fill: last_fill,
            index_range,
        }) = self.runs.last_mut()
            && *last_fill == fill
        {
            index_range.end = end;
        } else {
            self.runs.push(Run::Triangles {
                fill,
                index_range: start as u32..end,
            });
        }
    }
}
