//! Lighting that costs no pixels: the lights tint the vertices, and each triangle blends between
//! its three (Gouraud shading).

use super::Canvas;
use super::light::LIGHT_RANGE;
use crate::Color;
use glam::{UVec2, Vec2, Vec3, uvec2, vec3};

/// The grid has about this many cells along the surface's shorter side.
const CELLS: f32 = 40.0;

/// The light at evenly spaced points of a surface. With it, the time for a vertex does not depend
/// on the number of lights.
#[derive(Default)]
pub(super) struct LightGrid {
    /// Row by row.
    points: Vec<Vec3>,
    /// How many points it has across and down.
    size: UVec2,
    /// In pixels.
    spacing: f32,
}

impl LightGrid {
    /// Covers a surface of `pixels` with an even light.
    fn reset(&mut self, pixels: Vec2, ambient: Vec3) {
        // The second term bounds the number of points, on a surface that is a mere strip.
        self.spacing = (pixels.min_element() / CELLS).max(pixels.max_element() / (8.0 * CELLS));
        self.size = (pixels / self.spacing).ceil().as_uvec2() + 2;
        self.points.clear();
        self.points
            .resize(self.size.element_product() as usize, ambient);
    }

    /// The point at or before `pixel`, and how far `pixel` lies towards the next. Beyond the edge,
    /// the light is that of the edge.
    fn locate(&self, pixel: Vec2) -> (UVec2, Vec2) {
        let place = (pixel / self.spacing).clamp(Vec2::ZERO, (self.size - 2).as_vec2());
        let point = place.as_uvec2();
        (point, place - point.as_vec2())
    }

    fn index(&self, point: UVec2) -> usize {
        (point.y * self.size.x + point.x) as usize
    }

    /// Adds `light_at` to each point within `radius` of `center`.
    fn add(&mut self, center: Vec2, radius: f32, light_at: impl Fn(Vec2) -> Vec3) {
        let (first, _) = self.locate(center - radius);
        let (last, _) = self.locate(center + radius);
        for y in first.y..=last.y + 1 {
            for x in first.x..=last.x + 1 {
                let point = uvec2(x, y);
                let index = self.index(point);
                self.points[index] += light_at(point.as_vec2() * self.spacing);
            }
        }
    }

    /// The light at `pixel`, by bilinear interpolation.
    fn at(&self, pixel: Vec2) -> Vec3 {
        let (point, part) = self.locate(pixel);
        let across = |index: usize| self.points[index].lerp(self.points[index + 1], part.x);
        let above = self.index(point);
        let below = above + self.size.x as usize;
        let light = across(above).lerp(across(below), part.y);
        light.min(Vec3::splat(LIGHT_RANGE))
    }
}

impl Canvas {
    /// Shows the [lights](Self::light) as [`Effects::lights`](crate::Effects::lights) does, but
    /// works them out only at the corners of what has been drawn. That fills no pixel twice, so it
    /// is fast even with no GPU.
    ///
    /// Draw a large area in pieces that are well smaller than a light. A sprite gets no brighter
    /// than its image. Trails, pictures and whatever has a shader, a flash or an outline stay unlit.
    #[doc(alias("gouraud", "cheap_lights"))]
    pub fn light_vertices(&mut self, ambient: Color) {
        let grid = &mut self.light_grid;
        grid.reset(self.viewport.pixels, vec3(ambient.r, ambient.g, ambient.b));
        for lamp in self.lights.drain(self.surface.first_light..) {
            grid.add(lamp.center, lamp.radius, |pixel| lamp.light_at(pixel));
        }
        self.mesh.tint_open_surface(|pixel| grid.at(pixel));
        self.tint_background(Color { a: 1.0, ..ambient });
    }
}
