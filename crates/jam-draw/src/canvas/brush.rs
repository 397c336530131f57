//! How a shape's vertices are coloured.

use super::mesh::{Fill, Mesh, premultiplied};
use super::viewport::Viewport;
use crate::Color;
use glam::Vec2;

/// A linear gradient and the shader that draws it. A plain colour is a gradient to itself.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub fill: Fill,
    /// The colour at `gradient_start`.
    pub start_color: Color,
    /// The colour at `gradient_start + gradient_span`.
    pub end_color: Color,
    /// In pixels.
    pub gradient_start: Vec2,
    /// In pixels.
    pub gradient_span: Vec2,
    pub additive: bool,
    /// Used only if the fill is grainy.
    pub grain: Grain,
    /// What each vertex has as its `uv` otherwise.
    pub uv: Vec2,
}

impl Brush {
    /// The same brush in one plain colour.
    pub fn with_color(self, color: Color) -> Self {
        Self {
            start_color: color,
            end_color: color,
            ..self
        }
    }

    pub fn is_invisible(&self) -> bool {
        self.start_color.a <= 0.0 && self.end_color.a <= 0.0
    }

    /// Adds a vertex in the gradient's colour at `pixel`, faded by `alpha`.
    pub fn add_vertex(&self, mesh: &mut Mesh, pixel: Vec2, alpha: f32) {
        // Project the pixel onto the gradient's axis, which has no length if the shape is flat.
        let span = self.gradient_span;
        let part = (pixel - self.gradient_start).dot(span) / span.length_squared().max(1e-9);
        let color = self.start_color.mix(self.end_color, part);
        self.add_colored_vertex(mesh, pixel, color.alpha(alpha));
    }

    /// Adds a vertex in `color`, whatever the gradient.
    pub fn add_colored_vertex(&self, mesh: &mut Mesh, pixel: Vec2, color: Color) {
        let uv = if matches!(self.fill, Fill::Grainy) {
            (pixel - self.grain.origin) * self.grain.specks_per_pixel
        } else {
            self.uv
        };
        mesh.add_vertex(pixel, uv, premultiplied(color, self.additive));
    }
}

/// The grid of specks that gives a shape the grain of paper.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    /// The pixel from which specks are counted.
    origin: Vec2,
    specks_per_pixel: f32,
}

impl Grain {
    /// Specks keep their place in the world, and halve or double as the camera zooms, so as to stay
    /// about a pixel or two wide.
    pub fn new(viewport: Viewport) -> Self {
        /// Makes the specks this many octaves coarser, so that none is as small as a pixel.
        const COARSENESS: f32 = 0.3;
        let specks_per_unit = (viewport.scale.log2() - COARSENESS).floor().exp2();
        Self {
            origin: viewport.to_pixels(Vec2::ZERO),
            specks_per_pixel: specks_per_unit / viewport.scale,
        }
    }
}
