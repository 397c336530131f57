//! Resampling by fast convolution, with overlap-add.
//!
//! A chunk is padded to twice its length, so that the filter's tail has room. Its spectrum is
//! multiplied by the filter's, and transformed back at the output's length. The second half of the
//! result is added to the next chunk's first.
//!
//! rubato can do this too, but then turns on rustfft's SSE code, which takes every game 25 s to
//! compile.

use crate::Frame;
use crate::sound::{CHANNELS, SILENCE};
use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rubato::{WindowFunction, calculate_cutoff};
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

const BUFFERS_FIT: &str = "the buffers were made by the transform";

pub(super) struct ByFft {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    /// The filter's spectrum, below half of the lower rate.
    filter: Vec<Complex32>,
    /// What the latest chunk leaves for the next.
    tail: Vec<Frame>,

    // Room to work in, for one channel at a time.
    padded_input: Vec<f32>,
    input_spectrum: Vec<Complex32>,
    output_spectrum: Vec<Complex32>,
    padded_output: Vec<f32>,
    scratch: Vec<Complex32>,
}

impl ByFft {
    /// The lengths are those of a chunk before and after. The delay is half a chunk.
    pub fn new(input_length: usize, output_length: usize) -> Self {
        let mut planner = RealFftPlanner::new();
        let forward = planner.plan_fft_forward(2 * input_length);
        let inverse = planner.plan_fft_inverse(2 * output_length);

        let bins = input_length.min(output_length);
        // As a share of the input's highest frequency. It leaves room for the filter's slope.
        let cutoff = calculate_cutoff::<f64>(bins, WindowFunction::BlackmanHarris2) * bins as f64
            / input_length as f64;
        let mut taps = low_pass(input_length, cutoff, 1.0 / forward.len() as f64);
        taps.resize(forward.len(), 0.0);
        let mut filter = forward.make_output_vec();
        forward.process(&mut taps, &mut filter).expect(BUFFERS_FIT);
        filter.truncate(bins);

        let scratch_length = forward.get_scratch_len().max(inverse.get_scratch_len());
        Self {
            filter,
            tail: vec![SILENCE; output_length],
            padded_input: forward.make_input_vec(),
            input_spectrum: forward.make_output_vec(),
            output_spectrum: inverse.make_input_vec(),
            padded_output: inverse.make_output_vec(),
            scratch: vec![Complex32::ZERO; scratch_length],
            forward,
            inverse,
        }
    }

    pub fn input_length(&self) -> usize {
        self.padded_input.len() / 2
    }

    pub fn output_length(&self) -> usize {
        self.tail.len()
    }

    pub fn reset(&mut self) {
        self.tail.fill(SILENCE);
    }

    /// Converts one chunk.
    pub fn convert(&mut self, input: &[Frame], output: &mut [Frame]) {
        for channel in 0..CHANNELS {
            let (samples, padding) = self.padded_input.split_at_mut(self.forward.len() / 2);
            for (sample, frame) in samples.iter_mut().zip(input) {
                *sample = frame[channel];
            }
            padding.fill(0.0);

            self.filter_and_stretch();

            let (head, new_tail) = self.padded_output.split_at(self.tail.len());
            let halves = head.iter().zip(new_tail);
            for ((frame, tail), (head, new_tail)) in
                output.iter_mut().zip(&mut self.tail).zip(halves)
            {
                frame[channel] = head + tail[channel];
                tail[channel] = *new_tail;
            }
        }
    }

    /// Makes `padded_output` from `padded_input`.
    fn filter_and_stretch(&mut self) {
        let (input, spectrum) = (&mut self.padded_input, &mut self.input_spectrum);
        self.forward
            .process_with_scratch(input, spectrum, &mut self.scratch)
            .expect(BUFFERS_FIT);

        let (kept, above) = self.output_spectrum.split_at_mut(self.filter.len());
        for ((bin, input), gain) in kept.iter_mut().zip(&*spectrum).zip(&self.filter) {
            *bin = input * gain;
        }
        above.fill(Complex32::ZERO);
        // A real signal has no phase at 0 Hz. After an infinite sample, it would be NaN here.
        kept[0].im = 0.0;

        let (spectrum, output) = (&mut self.output_spectrum, &mut self.padded_output);
        self.inverse
            .process_with_scratch(spectrum, output, &mut self.scratch)
            .expect(BUFFERS_FIT);
    }
}

/// A windowed sinc whose middle is at tap `length / 2`, and whose taps add up to `gain`.
fn low_pass(length: usize, cutoff: f64, gain: f64) -> Vec<f32> {
    let tap = |index: usize| {
        let phase = PI * cutoff * (index as f64 - (length / 2) as f64);
        let sinc = if phase == 0.0 {
            1.0
        } else {
            libm::sin(phase) / phase
        };
        sinc * blackman_harris(index as f64 / length as f64).powi(2)
    };
    let taps: Vec<f64> = (0..length).map(tap).collect();
    let scale = gain / taps.iter().sum::<f64>();
    taps.iter().map(|tap| (tap * scale) as f32).collect()
}

/// The four-term window, from `place` 0 to 1.
fn blackman_harris(place: f64) -> f64 {
    let harmonic = |number: f64| libm::cos(TAU * number * place);
    0.35875 - 0.48829 * harmonic(1.0) + 0.14128 * harmonic(2.0) - 0.01168 * harmonic(3.0)
}
