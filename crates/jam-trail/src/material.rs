//! Colour as a function of a place on a trail.

use crate::Color;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shading {
    Flat,
    Gradient,
    Glow,
    Hydration,
    Bark,
    Wgsl(Arc<str>),
}

/// What a trail looks like at each pixel. It is worked out on the GPU.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub(crate) shading: Shading,
    pub(crate) palette: [Color; 4],
    /// The length over which it changes.
    pub(crate) length: f32,
    /// How far it paints beyond the edge: a share of the radius, and a length.
    pub(crate) halo: [f32; 2],
}

impl Default for Material {
    fn default() -> Self {
        Self::flat()
    }
}

impl Material {
    pub(crate) fn new(shading: Shading, length: f32, halo: [f32; 2]) -> Self {
        Self {
            shading,
            palette: [Color::WHITE; 4],
            length: length.max(1e-6),
            halo,
        }
    }

    /// The style's colour all over.
    pub fn flat() -> Self {
        Self::new(Shading::Flat, 1.0, [0.0; 2])
    }

    /// From `tip` at the growing end to the style's colour, over `length`.
    pub fn gradient(tip: Color, length: f32) -> Self {
        Self::new(Shading::Gradient, length, [0.0; 2]).with_palette([tip; 4])
    }

    /// A white-hot core in a halo of the style's colour, added to what lies beneath.
    pub fn glow() -> Self {
        Self::new(Shading::Glow, 1.0, [3.0, 0.0])
    }

    /// A living root in the style's colour: shaded, with a sheen, fine hairs and travelling
    /// [pulses](crate::Trail::pulse). The last `length` before each tip shows its [wetness](crate::BranchParams::wetness).
    ///
    /// Its palette is wet, half dry, dry and dead.
    pub fn hydration(length: f32) -> Self {
        let palette = [0x8ff5e8, 0xfbeec8, 0xe08a34, 0x8a6a58].map(Color::hex);
        Self::new(Shading::Hydration, length, [0.3, length * 0.018]).with_palette(palette)
    }

    /// Wood in the style's colour, with a rim of `light` and marks about `spacing` apart.
    pub fn bark(light: Color, spacing: f32) -> Self {
        Self::new(Shading::Bark, spacing, [0.0; 2]).with_palette([light; 4])
    }

    /// Replaces the material's colours, which your own WGSL reads as `palette(point, index)`.
    #[must_use]
    pub fn with_palette(self, palette: [Color; 4]) -> Self {
        Self { palette, ..self }
    }

    /// Whether it can look different where a trail crosses itself, unless each pixel is painted only once.
    pub(crate) fn is_translucent(&self) -> bool {
        matches!(self.shading, Shading::Glow | Shading::Wgsl(_))
            || self.palette.iter().any(|color| color.a < 1.0)
    }
}
