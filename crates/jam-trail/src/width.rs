//! Width as a function of a place on a trail. The formulas are in `shaders/widths.wgsl`.

use std::sync::Arc;

/// The shortest taper. The shader divides by it.
const MIN_TAPER: f32 = 1e-6;
/// How fast a botanical trail thickens away from its tip: by 6.5% for each length of its taper,
/// at first.
const GAIN_PER_TAPER: f32 = 0.013 * 5.0;

/// Which built-in formula gives the width. The numbers match `widths.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Curve {
    Constant = 0,
    Tapered = 1,
    Ribbon = 2,
    Botanical = 3,
}

/// How wide a trail is at each point. It is worked out on the GPU. A number converts to a constant
/// width.
#[derive(Clone, Debug, PartialEq)]
pub struct Width {
    pub(crate) curve: Curve,
    /// The width that the curve multiplies. With the user's WGSL, the greatest width.
    pub(crate) base: f32,
    /// The length over which a tip narrows.
    pub(crate) taper: f32,
    /// The share by which a botanical trail thickens for each unit of length from its tip.
    pub(crate) gain: f32,
    /// How long a new point takes to reach its width, or 0 for at once.
    pub(crate) swell_time: f32,
    /// The user's own function, which replaces the curve.
    pub(crate) wgsl: Option<Arc<str>>,
}

impl Width {
    /// The same all along.
    pub fn constant(width: f32) -> Self {
        Self {
            curve: Curve::Constant,
            base: width.max(0.0),
            taper: MIN_TAPER,
            gain: 0.0,
            swell_time: 0.0,
            wgsl: None,
        }
    }

    /// Narrows to a point over the last `taper` units of length.
    pub fn tapered(width: f32, taper: f32) -> Self {
        Self {
            curve: Curve::Tapered,
            taper: taper.max(MIN_TAPER),
            ..Self::constant(width)
        }
    }

    /// Narrows to a point over the time of the [fade](crate::Style::fade_over), and keeps its alpha
    /// until nearly then.
    pub fn ribbon(width: f32) -> Self {
        Self {
            curve: Curve::Ribbon,
            ..Self::constant(width)
        }
    }

    /// As roots and boughs grow. A tip is thin, and reaches `width` over about `taper` units of
    /// length. From there it thickens slowly with the distance from its farthest tip, and
    /// cross-sections add up at each fork.
    pub fn botanical(width: f32, taper: f32) -> Self {
        let taper = taper.max(MIN_TAPER);
        Self {
            curve: Curve::Botanical,
            taper,
            gain: GAIN_PER_TAPER / taper,
            ..Self::constant(width)
        }
    }

    /// Makes each point start thin and swell to its width over about `time`.
    #[must_use]
    pub fn swelling(mut self, time: impl Into<f64>) -> Self {
        self.swell_time = time.into().max(0.0) as f32;
        self
    }

    /// An upper bound on the width of a point that carries `load` and lies at most `to_tip` from
    /// its farthest tip. Culling needs one, since the true width is known only on the GPU.
    pub(crate) fn at_most(&self, load: f32, to_tip: f32) -> f32 {
        if self.curve != Curve::Botanical {
            return self.base;
        }
        // The shader's factors are `2 - exp(-gain * to_tip)` and `load ^ (1 / 2.1)`. These two are
        // cheaper and never smaller.
        let from_length = 1.0 + (self.gain * to_tip).min(1.0);
        let from_load = load.max(1.0).sqrt();
        self.base * from_length * from_load
    }
}

impl From<f32> for Width {
    fn from(width: f32) -> Self {
        Self::constant(width)
    }
}
