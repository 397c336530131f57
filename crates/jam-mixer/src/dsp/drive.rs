//! Drive: the audio is amplified, and then clipped softly by `f(x) = x / √(1 + x²)`.
//!
//! Clipping makes overtones above half the sample rate, which fold back as harsh noise. To weaken
//! them, each output is the mean of `f` between two samples (antiderivative anti-aliasing). The
//! antiderivative is `F(x) = √(1 + x²)`, so that mean is
//!
//! ```text
//! (F(x₁) - F(x₀)) / (x₁ - x₀) = (x₁ + x₀) / (F(x₁) + F(x₀))
//! ```
//!
//! The second form never divides by zero. The result is turned down by half the gain in dB, which
//! keeps the loudness of ordinary audio about the same.

use super::{Block, Processor, gain_of_db};
use crate::Frame;
use crate::sound::CHANNELS;
use jam_clock::Seconds;

#[derive(Default)]
pub(super) struct Drive {
    /// The last frame, amplified.
    previous: Frame,
}

impl Processor for Drive {
    fn process(&mut self, audio: &mut [Frame], block: &Block) {
        let [gain_db, wet] = block.values();
        let gain = gain_db.map(gain_of_db);
        let output_gain = gain.map(|gain| gain.sqrt().recip());
        let antiderivative = |x: f32| (1.0 + x * x).sqrt();

        let mut previous_integral = self.previous.map(antiderivative);
        for (&share, frame) in block.shares(audio.len()).iter().zip(audio) {
            for channel in 0..CHANNELS {
                let input = frame[channel];
                let amplified = input * gain.at(share);
                let integral = antiderivative(amplified);
                let clipped =
                    (amplified + self.previous[channel]) / (integral + previous_integral[channel]);
                frame[channel] += (clipped * output_gain.at(share) - input) * wet.at(share);
                self.previous[channel] = amplified;
                previous_integral[channel] = integral;
            }
        }
    }

    fn reset(&mut self) {
        *self = Self::default();
    }

    fn memory(&self) -> Seconds {
        Seconds(0.0)
    }
}
