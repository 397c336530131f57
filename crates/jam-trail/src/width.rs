//! Width as a function of a place on a trail.

use std::sync::Arc;

/// The numbers match `widths.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Curve {
    Constant = 0,
    Tapered = 1,
    Ribbon = 2,
    Botanical = 3,
}

/// How wide a trail is at each point. It is worked out on the GPU. A number converts to a constant width.
#[derive(Clone, Debug, PartialEq)]
pub struct Width {
    pub(crate) curve: Curve,
    /// The base width, the length of the taper, the gain for each unit from the tip, and the time to swell.
    pub(crate) numbers: [f32; 4],
    pub(crate) wgsl: Option<Arc<str>>,
}

impl Width {
    fn new(curve: Curve, width: f32, taper: f32, gain: f32) -> Self {
        Self {
            curve,
            numbers: [width.max(0.0), taper.max(1e-6), gain, 0.0],
            wgsl: None,
        }
    }

    /// The same all along.
    pub fn constant(width: f32) -> Self {
        Self::new(Curve::Constant, width, 0.0, 0.0)
    }

    /// Narrows to a point over the last `taper` units of length.
    pub fn tapered(width: f32, taper: f32) -> Self {
        Self::new(Curve::Tapered, width, taper, 0.0)
    }

    /// Narrows to a point over the time of the [fade](crate::Style::fade_over), and keeps its alpha until nearly then.
    pub fn ribbon(width: f32) -> Self {
        Self::new(Curve::Ribbon, width, 0.0, 0.0)
    }

    /// As roots and boughs grow. A tip is fine, and reaches `width` over about `taper` units of length. From there
    /// it thickens slowly with the distance from its farthest tip, and cross-sections add up at each fork.
    pub fn botanical(width: f32, taper: f32) -> Self {
        Self::new(
            Curve::Botanical,
            width,
            taper,
            0.013 * 5.0 / taper.max(1e-6),
        )
    }

    /// Makes each point start thin and swell to its width over about `time`.
    #[must_use]
    pub fn swelling(mut self, time: impl Into<f64>) -> Self {
        self.numbers[3] = time.into().max(0.0) as f32;
        self
    }

    /// No point is wider than this that carries `load` and lies at most `to_tip` from its farthest tip.
    pub(crate) fn at_most(&self, load: f32, to_tip: f32) -> f32 {
        let [width, _, gain, _] = self.numbers;
        match self.curve {
            Curve::Botanical => width * (1.0 + (gain * to_tip).min(1.0)) * load.max(1.0).sqrt(),
            _ => width,
        }
    }
}

impl From<f32> for Width {
    fn from(width: f32) -> Self {
        Self::constant(width)
    }
}
