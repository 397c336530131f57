//! A resonant two-pole filter whose cutoff may change on every frame.
//!
//! It is a state-variable filter: two integrators in a feedback loop, which give a high-pass, a
//! band-pass and a low-pass output at once. The integrators are trapezoidal, and the loop is solved
//! exactly ("zero-delay feedback"), so the filter stays stable while its cutoff is swept.

use std::f64::consts::PI;

use super::SAMPLE_RATE;

/// The resonance that gives the flattest pass band.
pub const BUTTERWORTH_Q: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// The highest cutoff, as a share of the sample rate. At one half, the tangent below is infinite.
const MAX_CUTOFF: f64 = 0.49;

/// The state of the two integrators, for one channel.
#[derive(Default)]
pub struct Filter {
    band_state: f64,
    low_state: f64,
}

/// One sample of each of a filter's outputs. Each has a gain of 1 where it passes.
pub struct Outputs {
    pub low: f64,
    pub band: f64,
    pub high: f64,
}

impl Filter {
    /// Filters the next sample. A greater `q` rings longer at the cutoff.
    pub fn step(&mut self, input: f64, cutoff_hz: f64, q: f64) -> Outputs {
        // The gain of each integrator. The tangent "prewarps" it, so that the cutoff is exact.
        let relative_cutoff = (cutoff_hz / f64::from(SAMPLE_RATE)).min(MAX_CUTOFF);
        let gain = (PI * relative_cutoff).tan();
        let damping = 1.0 / q;

        // The loop is `high = input - damping * band - low`. Put in the two lines for `band` and
        // `low`, and solve for `high`.
        let feedback = gain + damping;
        let high = (input - feedback * self.band_state - self.low_state) / (1.0 + gain * feedback);
        let band = gain * high + self.band_state;
        let low = gain * band + self.low_state;

        self.band_state = band + gain * high;
        self.low_state = low + gain * band;
        Outputs {
            low,
            // The raw band-pass has a gain of `q` at the cutoff.
            band: band * damping,
            high,
        }
    }
}
