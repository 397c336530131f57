//! How a trail is drawn.

use crate::{Color, Material, Width};
use glam::Vec2;

/// The least stretch factor and the least lifetime. The renderer divides by both.
const MIN_DIVISOR: f32 = 1e-6;
/// The detail of a coarse trail.
const COARSE: f32 = 0.4;

/// A trail's width, material and colour, and the moment at which it is shown. It is cheap to make
/// each frame.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Style {
    pub(crate) width: Width,
    pub(crate) material: Material,
    pub(crate) color: Color,
    /// Multiplies the coordinates of every point.
    pub(crate) stretch: Vec2,
    /// The moment shown. With none, every point is shown and nothing moves.
    pub(crate) now: Option<f64>,
    /// How long a point takes to fade out.
    pub(crate) lifetime: Option<f32>,
    /// Multiplies the view's scale where the level of detail is chosen.
    pub(crate) detail: f32,
}

impl Default for Style {
    fn default() -> Self {
        Self::new()
    }
}

/// The default style, in that material.
impl From<Material> for Style {
    fn from(material: Material) -> Self {
        Self::new().material(material)
    }
}

impl Style {
    /// Flat white, 8 units wide.
    pub fn new() -> Self {
        Self {
            width: Width::constant(8.0),
            material: Material::flat(),
            color: Color::WHITE,
            stretch: Vec2::ONE,
            now: None,
            lifetime: None,
            detail: 1.0,
        }
    }

    /// Sets the width: a number, or a [`Width`].
    pub fn width(self, width: impl Into<Width>) -> Self {
        Self {
            width: width.into(),
            ..self
        }
    }

    /// Sets the material.
    pub fn material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// Sets the colour. A translucent trail is no darker where it overlaps itself.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Scales the trail's points about the origin, by positive factors. Its widths stay as they
    /// are.
    pub fn stretch(self, factors: Vec2) -> Self {
        Self {
            stretch: factors.max(Vec2::splat(MIN_DIVISOR)),
            ..self
        }
    }

    /// Shows the trail as it is at `now`, in the unit of its points' times. Later points are hidden,
    /// so a finished trail can be played back as it grew. Fading, swelling and pulses need this.
    pub fn at_time(self, now: impl Into<f64>) -> Self {
        Self {
            now: Some(now.into()),
            ..self
        }
    }

    /// Whether to draw it faster and less exactly, as with no GPU. It then has fewer segments, and
    /// a branch under 7.5 pixels wide goes without its material's details.
    pub fn coarse(self, is_coarse: bool) -> Self {
        Self {
            detail: if is_coarse { COARSE } else { 1.0 },
            ..self
        }
    }

    /// Fades each point out over `lifetime`.
    pub fn fade_over(self, lifetime: impl Into<f64>) -> Self {
        Self {
            lifetime: Some((lifetime.into() as f32).max(MIN_DIVISOR)),
            ..self
        }
    }
}
