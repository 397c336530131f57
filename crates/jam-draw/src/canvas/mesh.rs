//! A frame's triangles and trails, in the order of drawing. Neighbours that need the same shader
//! and texture are joined into one run, which takes one draw call.
//!
//! A quad takes 104 bytes as vertices and indices, and 48 as a [`PackedQuad`]. But packed quads need
//! a draw call of their own. So quads wait until something else is added, and stay packed only if
//! there were many.

mod passes;
mod tinting;

pub(crate) use super::fill::Fill;
pub(super) use passes::OpenPass;

use crate::Color;
use glam::{UVec2, Vec2, Vec4, vec2, vec4};
use jam_2d::Rect;
use jam_trail::Batch;
use passes::Pass;
use std::ops::Range;

/// The fewest quads in a row that are worth a draw call and an upload of their own.
pub(super) const MIN_PACKED_QUADS: usize = 1024;
/// What a data texture holds on any GPU, in texels of 16 bytes.
pub(crate) const MAX_TEXELS: usize = 2048 * 2048;
const MAX_PACKED_QUADS: usize = MAX_TEXELS * size_of::<Texel>() / size_of::<PackedQuad>();
/// A quad's two triangles. Its corners are numbered row by row.
const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// Four numbers in a data texture.
pub(crate) type Texel = [f32; 4];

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

/// A quad as `quad_vertex` in `canvas.wgsl` reads it. It is in pixels.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct PackedQuad {
    across: [f32; 2],
    down: [f32; 2],
    uv_min: [f32; 2],
    uv_max: [f32; 2],
    corner: [f32; 2],
    color: [u8; 4],
    target_size: [u16; 2],
}

/// What takes one draw call, or changes how the next are drawn.
pub(crate) enum Run {
    Triangles {
        fill: Fill,
        /// Where they are in the mesh's indices.
        index_range: Range<u32>,
    },
    Quads {
        fill: Fill,
        /// Where they are in the mesh's packed quads.
        range: Range<u32>,
    },
    Trails(Batch),
    /// Confines the runs that follow to some pixels.
    Clip {
        corner: UVec2,
        size: UVec2,
    },
}

impl Run {
    pub fn draw_calls(&self) -> usize {
        match self {
            Self::Triangles { .. } | Self::Quads { .. } => 1,
            Self::Trails(batch) => batch.draw_calls(),
            Self::Clip { .. } => 0,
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
    pub fn upright(area: Rect) -> Self {
        Self {
            corner: area.min,
            across: vec2(area.size().x, 0.0),
            down: vec2(0.0, area.size().y),
        }
    }

    /// A rectangle of `size`, turned by `angle` about its `center`.
    pub fn turned(center: Vec2, size: Vec2, angle: f32) -> Self {
        let rotation = Vec2::from_angle(angle);
        Self {
            corner: center - rotation.rotate(size / 2.0),
            across: rotation * size.x,
            down: rotation.perp() * size.y,
        }
    }

    /// Grown on every side, by a share of its width and a share of its height.
    pub fn grown(self, shares: Vec2) -> Self {
        let margin_across = self.across * shares.x;
        let margin_down = self.down * shares.y;
        Self {
            corner: self.corner - margin_across - margin_down,
            across: self.across + 2.0 * margin_across,
            down: self.down + 2.0 * margin_down,
        }
    }

    /// The upright rectangle around it.
    #[inline]
    pub fn bounds(self) -> Rect {
        let center = self.corner + (self.across + self.down) / 2.0;
        let reach = (self.across.abs() + self.down.abs()) / 2.0;
        Rect {
            min: center - reach,
            max: center + reach,
        }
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
#[inline(always)]
pub(super) fn premultiplied(color: Color, additive: bool) -> [u8; 4] {
    let covering = if additive { 0.0 } else { 1.0 };
    to_bytes(vec4(color.r, color.g, color.b, covering) * color.a)
}

/// As [`Color::to_bytes`], but with no cast from a float, so that it does all four at once.
#[inline(always)]
fn to_bytes(channels: Vec4) -> [u8; 4] {
    /// From 2¹⁵ to 2¹⁶ an `f32` counts in 256ths, so the whole part is its second byte. The half
    /// makes that the nearest whole number.
    const SHIFT: f32 = 32768.5;
    let shifted = channels.clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + SHIFT;
    let [r, g, b, a] = shifted.to_array();
    let byte = |shifted: f32| (shifted.to_bits() >> 8) as u8;
    [byte(r), byte(g), byte(b), byte(a)]
}

#[derive(Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub quads: Vec<PackedQuad>,
    /// The numbers of shaders and effects.
    pub records: Vec<Texel>,
    /// The runs of the frame itself, and then those of each layer that is still open.
    pub runs: Vec<Run>,
    /// Each comes after all that it reads.
    pub passes: Vec<Pass>,
    pub offscreen_runs: Vec<Run>,

    open: OpenPass,
    /// The quads from this one on are in no run yet.
    first_waiting_quad: usize,
    waiting_fill: Fill,
    /// Working memory for tinting: a mark for each vertex.
    is_tinted: Vec<bool>,
}

impl Mesh {
    /// Empties the mesh for a frame of `size` pixels.
    pub(super) fn begin(&mut self, size: UVec2) {
        self.vertices.clear();
        self.indices.clear();
        self.quads.clear();
        self.records.clear();
        self.runs.clear();
        self.passes.clear();
        self.offscreen_runs.clear();
        self.first_waiting_quad = 0;
        self.open = OpenPass::new(size, 0);
    }

    /// The last run of the open surface.
    fn last_run(&mut self) -> Option<&mut Run> {
        self.runs[self.open.first_run..].last_mut()
    }

    /// The fill of what was added last, if that was triangles or quads.
    pub(super) fn last_fill(&self) -> Option<Fill> {
        if self.first_waiting_quad < self.quads.len() {
            return Some(self.waiting_fill);
        }
        match self.runs[self.open.first_run..].last() {
            Some(Run::Triangles { fill, .. }) => Some(*fill),
            _ => None,
        }
    }

    /// Stores `record` for a shader. Returns the `uv` that the vertices which use it must have, or
    /// `None` if the frame has no room left.
    pub(super) fn add_record(&mut self, record: &[Texel]) -> Option<Vec2> {
        let first = self.records.len();
        if first + record.len() > MAX_TEXELS {
            return None;
        }
        self.records.extend_from_slice(record);
        Some(vec2(first as f32, 0.0))
    }

    /// The index that the next vertex gets.
    pub(super) fn next_vertex(&self) -> u32 {
        self.vertices.len() as u32
    }

    pub(super) fn add_vertex(&mut self, pixel: Vec2, uv: Vec2, color: [u8; 4]) {
        const TOP_LEFT: Vec2 = vec2(-1.0, 1.0);
        self.vertices.push(Vertex {
            position: (pixel * self.open.pixel_in_clip_space + TOP_LEFT).into(),
            uv: uv.into(),
            color,
        });
    }

    /// Adds a triangle for each three of `indices`.
    pub(super) fn add_triangles(&mut self, fill: Fill, indices: impl IntoIterator<Item = u32>) {
        self.settle_quads();
        let start = self.indices.len();
        self.indices.extend(indices);
        self.add_to_runs(fill, start);
    }

    /// Adds a quad that shows the part `uv` of a texture.
    #[inline(always)]
    pub(super) fn add_quad(&mut self, fill: Fill, quad: Quad, uv: Rect, color: [u8; 4]) {
        if fill != self.waiting_fill {
            self.change_waiting_fill(fill);
        }
        self.quads.push(PackedQuad {
            across: quad.across.into(),
            down: quad.down.into(),
            uv_min: uv.min.into(),
            uv_max: uv.max.into(),
            corner: quad.corner.into(),
            color,
            target_size: self.open.packed_size,
        });
    }

    #[inline(never)]
    fn change_waiting_fill(&mut self, fill: Fill) {
        self.settle_quads();
        self.waiting_fill = fill;
    }

    /// Fills each cell of a strip, whose vertices have been added, with two triangles.
    pub(super) fn add_strip(&mut self, fill: Fill, strip: Strip) {
        self.settle_quads();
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
        self.settle_quads();
        let was_merged = match self.last_run() {
            Some(Run::Trails(last)) => last.merge(&batch),
            _ => false,
        };
        if !was_merged && batch.draw_calls() > 0 {
            self.runs.push(Run::Trails(batch));
        }
    }

    /// Confines what follows to `area`, which must be whole pixels of the open surface.
    pub(super) fn add_clip(&mut self, area: Rect) {
        self.settle_quads();
        self.runs.push(Run::Clip {
            corner: area.min.as_uvec2(),
            size: area.size().as_uvec2(),
        });
    }

    /// Puts the quads that wait, if any, in a run.
    #[inline]
    pub fn settle_quads(&mut self) {
        if self.first_waiting_quad < self.quads.len() {
            self.settle_waiting_quads();
        }
    }

    fn settle_waiting_quads(&mut self) {
        let fill = self.waiting_fill;
        let waiting = self.first_waiting_quad..self.quads.len();
        let can_stay_packed =
            matches!(fill, Fill::Textured { .. }) && waiting.end <= MAX_PACKED_QUADS;
        if can_stay_packed && waiting.len() >= MIN_PACKED_QUADS {
            self.first_waiting_quad = waiting.end;
            let range = waiting.start as u32..waiting.end as u32;
            self.runs.push(Run::Quads { fill, range });
            return;
        }

        let first_index = self.indices.len();
        for index in waiting {
            self.unpack(self.quads[index]);
        }
        self.quads.truncate(self.first_waiting_quad);
        self.add_to_runs(fill, first_index);
    }

    /// Adds a quad's vertices and indices.
    fn unpack(&mut self, quad: PackedQuad) {
        let corner = Vec2::from(quad.corner);
        let across = Vec2::from(quad.across);
        let down = Vec2::from(quad.down);
        let [left, top] = quad.uv_min;
        let [right, bottom] = quad.uv_max;

        let first = self.next_vertex();
        self.add_vertex(corner, vec2(left, top), quad.color);
        self.add_vertex(corner + across, vec2(right, top), quad.color);
        self.add_vertex(corner + down, vec2(left, bottom), quad.color);
        self.add_vertex(corner + across + down, vec2(right, bottom), quad.color);
        let indices = QUAD_INDICES.iter().map(|corner| first + corner);
        self.indices.extend(indices);
    }

    /// Puts the indices from `start` on in the last run if it has the same fill, or in a new one.
    fn add_to_runs(&mut self, fill: Fill, start: usize) {
        let start = start as u32;
        let end = self.indices.len() as u32;
        // A layer's indices may lie between the last run's and these.
        if let Some(Run::Triangles {
            fill: last_fill,
            index_range,
        }) = self.last_run()
            && *last_fill == fill
            && index_range.end == start
        {
            index_range.end = end;
        } else {
            self.runs.push(Run::Triangles {
                fill,
                index_range: start..end,
            });
        }
    }
}
