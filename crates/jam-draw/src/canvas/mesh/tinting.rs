//! Changing the colours of what has been added already.

use super::{Fill, Mesh, Run, to_bytes};
use glam::{Vec2, Vec3, Vec4, vec2};

impl Mesh {
    /// Multiplies each plain vertex of the open surface by what `tint_at` gives for its pixel. A
    /// packed quad has one colour, and goes by its middle.
    pub fn tint_open_surface(&mut self, tint_at: impl Fn(Vec2) -> Vec3) {
        const TOP_LEFT: Vec2 = vec2(-1.0, 1.0);
        self.settle_quads();
        let to_pixels = self.open.pixel_in_clip_space.recip();
        self.is_tinted.clear();
        self.is_tinted.resize(self.vertices.len(), false);

        for run in &self.runs[self.open.first_run..] {
            match run {
                Run::Triangles { fill, index_range } if !matches!(fill, Fill::Custom(_)) => {
                    let indices = index_range.start as usize..index_range.end as usize;
                    for &index in &self.indices[indices] {
                        // Triangles share their vertices.
                        if std::mem::replace(&mut self.is_tinted[index as usize], true) {
                            continue;
                        }
                        let vertex = &mut self.vertices[index as usize];
                        let pixel = (Vec2::from(vertex.position) - TOP_LEFT) * to_pixels;
                        vertex.color = tinted(vertex.color, tint_at(pixel));
                    }
                }
                Run::Quads { range, .. } => {
                    for quad in &mut self.quads[range.start as usize..range.end as usize] {
                        let diagonal = Vec2::from(quad.across) + Vec2::from(quad.down);
                        let middle = Vec2::from(quad.corner) + diagonal / 2.0;
                        quad.color = tinted(quad.color, tint_at(middle));
                    }
                }
                _ => {}
            }
        }
    }
}

fn tinted(color: [u8; 4], tint: Vec3) -> [u8; 4] {
    to_bytes(Vec4::from(color.map(f32::from)) * tint.extend(1.0) / 255.0)
}
