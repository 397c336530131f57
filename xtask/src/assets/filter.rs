//! A resonant two-pole filter whose frequency may change on every frame.

use std::f64::consts::PI;

use super::RATE;

/// The resonance that gives the flattest pass band.
pub const FLAT: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// The state of a state-variable filter with trapezoidal integrators, which stays stable while it is swept.
#[derive(Default)]
pub struct Filter {
    band: f64,
    low: f64,
}

/// One frame of a filter's outputs. Each has a gain of 1 where it passes.
pub struct Bands {
    pub low: f64,
    pub band: f64,
    pub high: f64,
}

impl Filter {
    /// Filters the next sample. A greater `q` rings longer at `hz`.
    pub fn step(&mut self, input: f64, hz: f64, q: f64) -> Bands {
        let g = (PI * (hz / f64::from(RATE)).min(0.49)).tan();
        let damping = 1.0 / q;
        let high = (input - (g + damping) * self.band - self.low) / (1.0 + g * (g + damping));
        let band = g * high + self.band;
        let low = g * band + self.low;
        self.band = band + g * high;
        self.low = low + g * band;
        Bands {
            low,
            band: band * damping,
            high,
        }
    }
}
