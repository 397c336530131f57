//! Colours.

/// An sRGB colour with straight alpha, each part from 0 to 1. Colours blend as they do in SVG and CSS.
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

    /// The colour `part` of the way to `other`.
    #[must_use]
    pub fn mix(self, other: Self, part: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * part.clamp(0.0, 1.0);
        Self {
            r: mix(self.r, other.r),
            g: mix(self.g, other.g),
            b: mix(self.b, other.b),
            a: mix(self.a, other.a),
        }
    }

    /// The colour `part` of the way along evenly spaced `stops`; transparent if there are none.
    pub fn ramp(stops: &[Self], part: f32) -> Self {
        let Some(last) = stops.len().checked_sub(1) else {
            return Self::TRANSPARENT;
        };
        let place = part.clamp(0.0, 1.0) * last as f32;
        stops[place as usize].mix(stops[(place as usize + 1).min(last)], place.fract())
    }

    /// Red, green, blue and alpha as bytes.
    pub fn to_bytes(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a].map(|part| (part * 255.0 + 0.5) as u8)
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
