//! A frame's triangles, in runs that each take one draw call.

use crate::Color;
use glam::{Vec2, vec2};
use jam_2d::Rect;
use jam_trail::Batch;
use std::ops::Range;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Vertex {
    position: [f32; 2],
    uv: [f32; 2],
    color: [u8; 4],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fill {
    Textured { page: usize, pixelated: bool },
    Solid,
    Grainy,
}

pub(crate) enum Run {
    Triangles(Fill, Range<u32>),
    Trails(Batch),
}

#[derive(Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub runs: Vec<Run>,
    to_clip: Vec2,
}

/// A colour as the shader takes it.
pub(super) fn premultiplied(color: Color, additive: bool) -> [u8; 4] {
    Color {
        r: color.r * color.a,
        g: color.g * color.a,
        b: color.b * color.a,
        a: if additive { 0.0 } else { color.a },
    }
    .to_bytes()
}

impl Mesh {
    pub(super) fn begin(&mut self, pixels: Vec2) {
        self.vertices.clear();
        self.indices.clear();
        self.runs.clear();
        self.to_clip = vec2(2.0, -2.0) / pixels;
    }

    pub(super) fn fill(&self) -> Option<Fill> {
        match self.runs.last() {
            Some(&Run::Triangles(fill, _)) => Some(fill),
            _ => None,
        }
    }

    /// The index that the next vertex gets.
    pub(super) fn next(&self) -> u32 {
        self.vertices.len() as u32
    }

    pub(super) fn vertex(&mut self, pixel: Vec2, uv: Vec2, color: [u8; 4]) {
        self.vertices.push(Vertex {
            position: (pixel * self.to_clip + vec2(-1.0, 1.0)).into(),
            uv: uv.into(),
            color,
        });
    }

    pub(super) fn triangles(&mut self, fill: Fill, indices: impl IntoIterator<Item = u32>) {
        let start = self.indices.len() as u32;
        self.indices.extend(indices);
        let end = self.indices.len() as u32;
        match self.runs.last_mut() {
            Some(Run::Triangles(last, range)) if *last == fill => range.end = end,
            _ => self.runs.push(Run::Triangles(fill, start..end)),
        }
    }

    /// A picture from `corner` along two edges.
    pub(super) fn quad(
        &mut self,
        fill: Fill,
        corner: Vec2,
        [across, down]: [Vec2; 2],
        uv: Rect,
        color: [u8; 4],
    ) {
        let first = self.next();
        self.vertex(corner, uv.min, color);
        self.vertex(corner + across, vec2(uv.max.x, uv.min.y), color);
        self.vertex(corner + down, vec2(uv.min.x, uv.max.y), color);
        self.vertex(corner + across + down, uv.max, color);
        self.triangles(fill, [0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }

    /// Joins `ribs` sets of `width` vertices each, from `first` on, side by side. A closed one joins the last to the first.
    pub(super) fn ladder(&mut self, fill: Fill, first: u32, ribs: u32, width: u32, closed: bool) {
        let quads = (0..ribs.saturating_sub(u32::from(!closed)))
            .flat_map(|rib| (0..width - 1).map(move |lane| (rib, lane)));
        let indices = quads.flat_map(|(rib, lane)| {
            let (this, next) = (
                first + rib * width + lane,
                first + (rib + 1) % ribs * width + lane,
            );
            [this, next, this + 1, this + 1, next, next + 1]
        });
        self.triangles(fill, indices);
    }

    pub(super) fn trails(&mut self, batch: Batch) {
        let merged = match self.runs.last_mut() {
            Some(Run::Trails(last)) => last.merge(&batch),
            _ => false,
        };
        if !merged && batch.draw_calls() > 0 {
            self.runs.push(Run::Trails(batch));
        }
    }
}
