//! The short-time Fourier transform: from a window of the song to its spectrum, and back.
//!
//! A window is faded in and out by the Hann function, `w[n] = sin²(π n / WINDOW)`, twice. Before
//! the transform, this keeps each partial within a few bins. After the inverse transform, it
//! silences the edges again, where the changed phases have put sound.

use crate::Frame;
use crate::render::track::Track;
use crate::sound::{CHANNELS, SILENCE};
use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use std::f32::consts::PI;
use std::sync::Arc;

/// The frames in a window: 43 ms, which makes a bin 23 Hz wide. A longer window would tell low
/// notes apart better, but would blur time more, and would need more room between pins.
pub(super) const WINDOW: usize = 2048;
pub(super) const HALF_WINDOW: i64 = WINDOW as i64 / 2;
/// The frames from one window of the output to the next. Four windows overlap at every frame.
pub(super) const HOP: usize = WINDOW / 4;
/// The frequency bins of a spectrum, from 0 Hz up to and including half the sample rate.
pub(super) const BINS: usize = WINDOW / 2 + 1;
/// How much louder the round trip makes the audio. At every frame, the `w²` of the four overlapping
/// windows add up to 1.5. The FFT and its inverse together multiply by `WINDOW`.
const ROUND_TRIP_GAIN: f32 = 1.5 * WINDOW as f32;

/// The amplitude and the phase of each frequency in one window.
pub(super) struct Spectrum {
    /// [`BINS`] values for each channel.
    pub channels: [Vec<Complex32>; CHANNELS],
}

impl Spectrum {
    pub fn new() -> Self {
        Self {
            channels: std::array::from_fn(|_| vec![Complex32::ZERO; BINS]),
        }
    }

    /// The power of one bin, in both channels together.
    #[inline]
    pub fn power(&self, bin: usize) -> f32 {
        let [left, right] = &self.channels;
        left[bin].norm_sqr() + right[bin].norm_sqr()
    }
}

/// The two transforms, and the buffers that they work in.
pub(super) struct Stft {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    /// The weight `w[n]` of each frame of a window.
    hann: Vec<f32>,
    /// One window of the song.
    frames: Vec<Frame>,
    /// One channel of a window.
    samples: Vec<f32>,
    /// Working memory for the FFT, which would otherwise allocate its own.
    scratch: Vec<Complex32>,
}

impl Stft {
    pub fn new(planner: &mut RealFftPlanner<f32>) -> Self {
        let forward = planner.plan_fft_forward(WINDOW);
        let inverse = planner.plan_fft_inverse(WINDOW);
        let scratch_length = forward.get_scratch_len().max(inverse.get_scratch_len());
        Self {
            forward,
            inverse,
            hann: (0..WINDOW).map(hann).collect(),
            frames: vec![SILENCE; WINDOW],
            samples: vec![0.0; WINDOW],
            scratch: vec![Complex32::ZERO; scratch_length],
        }
    }

    /// Writes the spectrum of the window that is centred on song frame `centre`. All through it,
    /// the layers have their gains of `game_frame`.
    pub fn analyse(&mut self, track: &Track, centre: i64, game_frame: i64, out: &mut Spectrum) {
        track.read(&mut self.frames, centre - HALF_WINDOW, |_| game_frame);
        for (channel, bins) in out.channels.iter_mut().enumerate() {
            let input = self.frames.iter().zip(&self.hann);
            for (sample, (frame, weight)) in self.samples.iter_mut().zip(input) {
                *sample = frame[channel] * weight;
            }
            // This fails only for buffers of the wrong length.
            let _ = self
                .forward
                .process_with_scratch(&mut self.samples, bins, &mut self.scratch);
        }
    }

    /// Turns `spectrum` back into a window, and adds that to `out`. The spectrum is overwritten.
    pub fn overlap_add(&mut self, spectrum: &mut Spectrum, out: &mut [Frame]) {
        for (channel, bins) in spectrum.channels.iter_mut().enumerate() {
            // This fails only for buffers of the wrong length, or if the first or the last bin is
            // not a real number.
            let _ = self
                .inverse
                .process_with_scratch(bins, &mut self.samples, &mut self.scratch);
            let window = self.samples.iter().zip(&self.hann);
            for (frame, (sample, weight)) in out.iter_mut().zip(window) {
                frame[channel] += sample * weight / ROUND_TRIP_GAIN;
            }
        }
    }
}

fn hann(index: usize) -> f32 {
    (PI * index as f32 / WINDOW as f32).sin().powi(2)
}
