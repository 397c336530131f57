//! Changing the sample rate, for files as they load and for devices that do not run at 48 kHz.
//!
//! The filtering is done in one of two ways:
//!
//! - **By FFT**, for all usual rates. A chunk of input is transformed, low-pass filtered, and
//!   transformed back at another length. The two lengths must be whole numbers in the exact ratio
//!   of the rates, such as 147 and 160 for 44.1 and 48 kHz.
//! - **By rubato's windowed sinc**, for a rate like 47,999 Hz, where such a chunk would last up to a
//!   second.

mod by_fft;

use crate::Frame;
use crate::sound::{CHANNELS, SILENCE};
use by_fft::ByFft;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler as _, SincInterpolationParameters};
use std::ops::{Range, RangeInclusive};

/// The sample rates that can be converted, in Hz.
pub(crate) const RATES: RangeInclusive<u32> = 4_000..=768_000;

/// Converts audio a chunk at a time, without allocating.
///
/// A filter delays its output. That delay is cut from the front, so the output lines up with the
/// input.
pub(crate) struct Resampler {
    method: Method,
    /// Holds the result of the latest chunk.
    output: Vec<Frame>,
    /// How many frames of the delay have not been cut yet.
    delay_left: usize,
}

enum Method {
    Fft(Box<ByFft>),
    Sinc(Box<Async<f32>>),
}

impl Method {
    /// In frames of output.
    fn delay(&self) -> usize {
        match self {
            Self::Fft(fft) => fft.output_length() / 2,
            Self::Sinc(sinc) => sinc.output_delay(),
        }
    }
}

/// The same moment as a frame of the input and of the output.
pub(crate) struct Start {
    pub input: usize,
    pub output: usize,
}

impl Resampler {
    /// Both rates must be within [`RATES`]. `filter_length` is in frames at the lower of the two.
    /// A longer filter keeps more treble, and needs more input before it gives any output.
    pub fn new(from_rate: u32, to_rate: u32, filter_length: usize) -> Self {
        let from_rate = from_rate as usize;
        let to_rate = to_rate as usize;
        let chunk_length = fft_chunk_length(from_rate, to_rate, filter_length);
        let quarter_second = from_rate / 4;
        let (method, output_length) = if chunk_length <= quarter_second {
            let output_length = (chunk_length as u64 * to_rate as u64 / from_rate as u64) as usize;
            let fft = ByFft::new(chunk_length, output_length);
            (Method::Fft(Box::new(fft)), output_length)
        } else {
            let sinc = sinc_resampler(from_rate, to_rate);
            let output_length = sinc.output_frames_max();
            (Method::Sinc(Box::new(sinc)), output_length)
        };
        Self {
            output: vec![SILENCE; output_length],
            delay_left: method.delay(),
            method,
        }
    }

    /// How many frames [`convert`](Self::convert) takes.
    pub fn chunk_length(&self) -> usize {
        match &self.method {
            Method::Fft(fft) => fft.input_length(),
            Method::Sinc(sinc) => sinc.input_frames_max(),
        }
    }

    /// Converts one chunk. Returns the part of [`output`](Self::output) that holds the result,
    /// which may be empty at first.
    pub fn convert(&mut self, input: &[Frame]) -> Range<usize> {
        let written = match &mut self.method {
            Method::Fft(fft) => {
                fft.convert(input, &mut self.output);
                self.output.len()
            }
            Method::Sinc(sinc) => convert_by_sinc(sinc, input, &mut self.output),
        };

        let cut = self.delay_left.min(written);
        self.delay_left -= cut;
        cut..written
    }

    pub fn output(&self) -> &[Frame] {
        &self.output
    }

    /// Forgets all input, and says where to begin again so that the output from `frame` on is just
    /// what it would be if it had begun at the very start.
    pub fn restart_before(&mut self, frame: usize) -> Start {
        self.reset();
        // By FFT, a chunk of output depends on two of input. The sinc's position is a running sum,
        // whose rounding depends on all that went before.
        let output_chunk = self.output.len();
        let chunks = match self.method {
            Method::Fft(_) => (frame / output_chunk).saturating_sub(1),
            Method::Sinc(_) => 0,
        };
        Start {
            input: chunks * self.chunk_length(),
            output: chunks * output_chunk,
        }
    }

    /// Forgets all input so far.
    pub fn reset(&mut self) {
        match &mut self.method {
            Method::Fft(fft) => fft.reset(),
            Method::Sinc(sinc) => sinc.reset(),
        }
        self.delay_left = self.method.delay();
    }
}

/// The frames of input in one chunk of the FFT resampler, whose filter is as long as its chunk.
fn fft_chunk_length(from_rate: usize, to_rate: usize, filter_length: usize) -> usize {
    // A period is the shortest time that is a whole number of frames at both rates.
    let periods_per_second = greatest_common_divisor(from_rate, to_rate);
    let period_of_input = from_rate / periods_per_second;
    let period_at_lower_rate = from_rate.min(to_rate) / periods_per_second;
    // The delay is half a chunk. An even number of periods makes that a whole number of frames.
    let periods = filter_length
        .div_ceil(period_at_lower_rate)
        .next_multiple_of(2);
    periods * period_of_input
}

/// Euclid's algorithm.
fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

/// Returns how many frames it has written.
fn convert_by_sinc(sinc: &mut Async<f32>, input: &[Frame], output: &mut [Frame]) -> usize {
    let capacity = output.len();
    let input = InterleavedSlice::new(input.as_flattened(), CHANNELS, input.len())
        .expect("two samples a frame");
    let mut output = InterleavedSlice::new_mut(output.as_flattened_mut(), CHANNELS, capacity)
        .expect("two samples a frame");
    let (_read, written) = sinc
        .process_into_buffer(&input, &mut output, None)
        .expect("a whole chunk was given");
    written
}

fn sinc_resampler(from_rate: usize, to_rate: usize) -> Async<f32> {
    let ratio = to_rate as f64 / from_rate as f64;
    // The factor by which the ratio may be changed later. It never is.
    let max_change_of_ratio = 1.0;
    let chunk_length = 256;
    Async::new_sinc(
        ratio,
        max_change_of_ratio,
        &SincInterpolationParameters::default(),
        chunk_length,
        CHANNELS,
        FixedAsync::Input,
    )
    .expect("rates are in range")
}
