//! Colour as a function of a place on a trail. Each material is a file in `shaders/`.

use crate::Color;
use std::sync::Arc;

/// The least length of a material. The shaders divide by it.
const MIN_LENGTH: f32 = 1e-6;

/// Which WGSL function gives the colour.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shading {
    Flat,
    Gradient,
    Glow,
    Hydration,
    Bark,
    /// The user's own source.
    Wgsl(Arc<str>),
}

/// How far a material paints beyond the trail's edge: `radii * radius + length`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Halo {
    pub radii: f32,
    pub length: f32,
}

impl Halo {
    const NONE: Self = Self::radii(0.0);

    /// A halo in proportion to the trail's width.
    pub const fn radii(radii: f32) -> Self {
        Self { radii, length: 0.0 }
    }
}

/// What a trail looks like at each pixel. It is worked out on the GPU.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub(crate) shading: Shading,
    pub(crate) palette: [Color; 4],
    /// The length over which it changes along the trail. Shaders read it as `point.length`.
    pub(crate) length: f32,
    pub(crate) halo: Halo,
}

impl Default for Material {
    fn default() -> Self {
        Self::flat()
    }
}

impl Material {
    pub(crate) fn new(shading: Shading, length: f32, halo: Halo) -> Self {
        Self {
            shading,
            palette: [Color::WHITE; 4],
            length: length.max(MIN_LENGTH),
            halo,
        }
    }

    /// The style's colour all over.
    pub fn flat() -> Self {
        Self::new(Shading::Flat, 1.0, Halo::NONE)
    }

    /// From `tip` at the growing end to the style's colour, over `length`.
    pub fn gradient(tip: Color, length: f32) -> Self {
        Self::new(Shading::Gradient, length, Halo::NONE).with_palette([tip; 4])
    }

    /// A white-hot core in a halo of the style's colour, added to what lies beneath.
    pub fn glow() -> Self {
        Self::new(Shading::Glow, 1.0, Halo::radii(3.0))
    }

    /// A living root in the style's colour: shaded, with a sheen, fine hairs and travelling
    /// [pulses](crate::Trail::pulse). The last `length` before each tip shows its
    /// [wetness](crate::BranchParams::wetness).
    ///
    /// Its palette is wet, half dry, dry and dead.
    pub fn hydration(length: f32) -> Self {
        let wet = Color::hex(0x8ff5e8);
        let half_dry = Color::hex(0xfbeec8);
        let dry = Color::hex(0xe08a34);
        let dead = Color::hex(0x8a6a58);
        // Room for the hairs. `reach` in `hydration.wgsl` has the same two numbers.
        let halo = Halo {
            radii: 0.3,
            length: length * 0.018,
        };
        Self::new(Shading::Hydration, length, halo).with_palette([wet, half_dry, dry, dead])
    }

    /// Wood in the style's colour, with a rim of `light` and marks about `spacing` apart.
    pub fn bark(light: Color, spacing: f32) -> Self {
        Self::new(Shading::Bark, spacing, Halo::NONE).with_palette([light; 4])
    }

    /// Replaces the material's colours, which your own WGSL reads as `palette(point, index)`.
    #[must_use]
    pub fn with_palette(self, palette: [Color; 4]) -> Self {
        Self { palette, ..self }
    }

    /// Whether painting a pixel twice, where a trail crosses itself, could show.
    pub(crate) fn is_translucent(&self) -> bool {
        self.is_always_translucent() || self.palette.iter().any(|color| color.a < 1.0)
    }

    /// Whether that is so in any colours. The user's WGSL may return any alpha.
    pub(crate) fn is_always_translucent(&self) -> bool {
        matches!(self.shading, Shading::Glow | Shading::Wgsl(_))
    }
}
