//! Colours.

/// An sRGB colour with straight alpha, each channel from 0 to 1. Colours blend as they do in SVG
/// and CSS.
#[doc(alias = "Colour")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Color {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

#[allow(missing_docs)]
impl Color {
    pub const WHITE: Self = Self::hex(0xffffff);
    pub const BLACK: Self = Self::hex(0x000000);
    pub const TRANSPARENT: Self = Self::BLACK.alpha(0.0);
    pub const NIGHT: Self = Self::hex(0x171a2e);
    pub const SKY: Self = Self::hex(0x5cc8ff);
    pub const GOLD: Self = Self::hex(0xffd43b);
    pub const ROSE: Self = Self::hex(0xff5c8a);
    pub const MINT: Self = Self::hex(0x5fe3a1);
}

impl Color {
    /// An opaque colour.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0)
    }

    /// The same colour with its alpha multiplied by `alpha`.
    #[must_use]
    pub const fn alpha(self, alpha: f32) -> Self {
        Self {
            a: self.a * alpha.clamp(0.0, 1.0),
            ..self
        }
    }

    /// The colour `part` of the way to `other`, where `part` runs from 0 to 1.
    #[doc(alias = "lerp")]
    #[must_use]
    pub fn mix(self, other: Self, part: f32) -> Self {
        let part = part.clamp(0.0, 1.0);
        let lerp = |from: f32, to: f32| from + (to - from) * part;
        Self {
            r: lerp(self.r, other.r),
            g: lerp(self.g, other.g),
            b: lerp(self.b, other.b),
            a: lerp(self.a, other.a),
        }
    }

    /// The colour `part` of the way along evenly spaced `stops`; transparent if there are none.
    #[doc(alias = "gradient")]
    pub fn ramp(stops: &[Self], part: f32) -> Self {
        let Some(last) = stops.len().checked_sub(1) else {
            return Self::TRANSPARENT;
        };
        let position = part.clamp(0.0, 1.0) * last as f32;
        let before = position as usize;
        let after = (before + 1).min(last);
        stops[before].mix(stops[after], position.fract())
    }

    /// Red, green, blue and alpha as bytes.
    pub fn to_bytes(self) -> [u8; 4] {
        // Adding a half makes the cast round to the nearest byte.
        [self.r, self.g, self.b, self.a].map(|channel| (channel * 255.0 + 0.5) as u8)
    }
}

/// Tints one colour by another.
impl std::ops::Mul for Color {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            r: self.r * other.r,
            g: self.g * other.g,
            b: self.b * other.b,
            a: self.a * other.a,
        }
    }
}
