//! All that a layer's gain depends on, as a function of the game frame.

use super::GainCurve;
use crate::mix::Curve;
use std::sync::Arc;

/// The product of a layer's fades, the volume that the game has set, and its volume's curve.
pub(crate) struct LayerGain {
    pub fades: GainCurve,
    pub volume: Option<Arc<GainCurve>>,
    pub following: Option<Following>,
}

/// A volume that follows a parameter.
pub(crate) struct Following {
    pub curve: Curve,
    pub parameter: Arc<GainCurve>,
}

impl LayerGain {
    pub fn at(&self, frame: i64) -> f32 {
        let mut gain = self.fades.at(frame);
        if let Some(volume) = &self.volume {
            gain *= volume.at(frame);
        }
        if let Some(Following { curve, parameter }) = &self.following {
            gain *= curve.at(parameter.at(frame));
        }
        gain
    }

    /// The gain, if it is sure not to change from frame `first` to frame `last`.
    pub fn steady(&self, first: i64, last: i64) -> Option<f32> {
        let mut gain = self.fades.steady(first, last)?;
        if gain == 0.0 {
            return Some(0.0);
        }
        if let Some(volume) = &self.volume {
            gain *= volume.steady(first, last)?;
        }
        if let Some(Following { curve, parameter }) = &self.following {
            gain *= curve.level_over(parameter.extent(first, last))?;
        }
        Some(gain)
    }
}
