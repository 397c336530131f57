//! Turning outlines, in pixels, into triangles. Edges are anti-aliased by a fringe one pixel wide.

use super::mesh::{Fill, Mesh, premultiplied};
use crate::Color;
use crate::gpu::atlas::WHITE;
use glam::Vec2;

/// How a shape's vertices are coloured.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub fill: Fill,
    /// The colours at `from` and at `from + along`.
    pub colors: [Color; 2],
    pub from: Vec2,
    pub along: Vec2,
    pub additive: bool,
    /// For grain: the pixel at which specks are counted from, and specks for each pixel.
    pub specks: (Vec2, f32),
}

impl Brush {
    pub fn put(&self, mesh: &mut Mesh, pixel: Vec2, alpha: f32) {
        let part = (pixel - self.from).dot(self.along) / self.along.length_squared().max(1e-9);
        self.put_color(
            mesh,
            pixel,
            self.colors[0].mix(self.colors[1], part).alpha(alpha),
        );
    }

    pub fn put_color(&self, mesh: &mut Mesh, pixel: Vec2, color: Color) {
        let uv = if self.fill == Fill::Grainy {
            (pixel - self.specks.0) * self.specks.1
        } else {
            WHITE
        };
        mesh.vertex(pixel, uv, premultiplied(color, self.additive));
    }
}

#[derive(Default)]
pub(super) struct Path {
    pub points: Vec<Vec2>,
    ears: earcut::Earcut<f32>,
    triangles: Vec<u32>,
}

impl Path {
    /// Adds an arc of an ellipse, in as many steps as keep it within a tenth of a pixel.
    pub fn arc(&mut self, center: Vec2, radii: Vec2, from: f32, sweep: f32) {
        let steps = (sweep.abs() * radii.max_element().sqrt() * 1.1)
            .ceil()
            .clamp(1.0, 256.0);
        let (turn, mut heading) = (Vec2::from_angle(sweep / steps), Vec2::from_angle(from));
        for _ in 0..=steps as u32 {
            self.points.push(center + heading * radii);
            heading = turn.rotate(heading);
        }
    }

    /// Removes points that repeat, and makes a closed path run clockwise.
    pub fn tidy(&mut self, closed: bool) {
        self.points.dedup_by(|a, b| a.distance_squared(*b) < 1e-3);
        let Some(&first) = self.points.first().filter(|_| closed) else {
            return;
        };
        if self.points.len() > 1 {
            self.points
                .pop_if(|last| last.distance_squared(first) < 1e-3);
        }
        if self
            .points
            .windows(2)
            .map(|pair| (pair[0] - first).perp_dot(pair[1] - first))
            .sum::<f32>()
            < 0.0
        {
            self.points.reverse();
        }
    }

    /// Each point, and the step that takes it one pixel outwards from both of its edges.
    fn mitres(&self, closed: bool) -> impl Iterator<Item = (Vec2, Vec2)> {
        let count = self.points.len();
        let normal = move |edge: usize| {
            let edge = if closed {
                edge % count
            } else {
                edge.clamp(count, 2 * count - 2) - count
            };
            -(self.points[(edge + 1) % count] - self.points[edge])
                .perp()
                .normalize_or_zero()
        };
        self.points.iter().enumerate().map(move |(index, &point)| {
            let mean = (normal(count + index - 1) + normal(count + index)) / 2.0;
            (point, mean / mean.length_squared().max(0.25))
        })
    }

    pub fn fill(&mut self, mesh: &mut Mesh, brush: &Brush, convex: bool) {
        let (first, count) = (mesh.next(), self.points.len() as u32);
        if count < 3 {
            return;
        }
        for (point, out) in self.mitres(true) {
            brush.put(mesh, point - out / 2.0, 1.0);
            brush.put(mesh, point + out / 2.0, 0.0);
        }
        if convex {
            // A zigzag from side to side makes fatter triangles than a fan, and those rasterise faster.
            let zigzag = |step: u32| {
                first
                    + 2 * if step.is_multiple_of(2) {
                        step / 2
                    } else {
                        count - 1 - step / 2
                    }
            };
            mesh.triangles(
                brush.fill,
                (0..count - 2).flat_map(|step| [step, step + 1, step + 2].map(zigzag)),
            );
        } else {
            self.ears.earcut(
                self.points.iter().map(Vec2::to_array),
                &[],
                &mut self.triangles,
            );
            mesh.triangles(
                brush.fill,
                self.triangles.iter().map(|index| first + 2 * index),
            );
        }
        mesh.ladder(brush.fill, first, count, 2, true);
    }

    /// Fills a closed path with a glow that dies away from `center` to its edge.
    pub fn glow(&self, mesh: &mut Mesh, brush: &Brush, center: Vec2) {
        let first = mesh.next();
        let step = self.points.len().div_ceil(20).max(1);
        for &point in self.points.iter().step_by(step) {
            for (part, alpha) in [(0.0, 1.0), (0.25, 0.6), (0.55, 0.18), (1.0, 0.0)] {
                brush.put(mesh, center.lerp(point, part), alpha);
            }
        }
        mesh.ladder(
            brush.fill,
            first,
            self.points.len().div_ceil(step) as u32,
            4,
            true,
        );
    }

    pub fn stroke(&self, mesh: &mut Mesh, brush: &Brush, width: f32, closed: bool) {
        if self.points.len() < 2 {
            return;
        }
        // A line thinner than a pixel is drawn a pixel wide and fainter.
        let (first, half, alpha) = (mesh.next(), width.max(1.0) / 2.0, width.min(1.0));
        for (point, out) in self.mitres(closed) {
            for (offset, alpha) in [
                (-half - 0.5, 0.0),
                (0.5 - half, alpha),
                (half - 0.5, alpha),
                (half + 0.5, 0.0),
            ] {
                brush.put(mesh, point + out * offset, alpha);
            }
        }
        mesh.ladder(brush.fill, first, self.points.len() as u32, 4, closed);
    }
}
