//! Changing the sample rate: of files as they load, and of the mix for a device that does not run at 48 kHz.

use crate::{Frame, Renderer};
use jam_clock::{Frames, SAMPLE_RATE, Seconds};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, Fft, FixedAsync, FixedSync, SincInterpolationParameters, WindowFunction};
use std::ops::{Range, RangeInclusive};

pub(crate) const RATES: RangeInclusive<u32> = 4_000..=768_000;

/// Converts a chunk at a time without allocating, and drops its own delay from the front of the output.
pub(crate) struct Resampler {
    inner: Box<dyn rubato::Resampler<f32>>,
    output: Vec<Frame>,
    to_drop: usize,
}

impl Resampler {
    /// `filter` is the filter's length at the lower rate: a longer one keeps more treble and delays more.
    pub fn new(from: u32, to: u32, filter: usize) -> Self {
        let (mut divisor, mut rest) = (from as usize, to as usize);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        // Chunks of even length put the filter's centre on a whole frame.
        let chunk = from as usize / divisor
            * filter
                .div_ceil(from.min(to) as usize / divisor)
                .next_multiple_of(2);
        let inner: Box<dyn rubato::Resampler<f32>> = if chunk <= from as usize / 4 {
            let window = WindowFunction::BlackmanHarris2;
            Box::new(
                Fft::new_custom(
                    from as usize,
                    to as usize,
                    chunk,
                    1,
                    2,
                    window,
                    FixedSync::Both,
                )
                .expect("rates are in range"),
            )
        } else {
            // Rates with no large common divisor would need chunks of seconds.
            let (ratio, sinc) = (
                f64::from(to) / f64::from(from),
                SincInterpolationParameters::default(),
            );
            Box::new(
                Async::new_sinc(ratio, 1.0, &sinc, 256, 2, FixedAsync::Input)
                    .expect("rates are in range"),
            )
        };
        Self {
            output: vec![[0.0; 2]; inner.output_frames_max()],
            to_drop: inner.output_delay(),
            inner,
        }
    }

    /// How many frames `convert` takes.
    pub fn chunk(&self) -> usize {
        self.inner.input_frames_max()
    }

    /// Converts one chunk. Returns where in `output` the result lies.
    pub fn convert(&mut self, input: &[Frame]) -> Range<usize> {
        let room = self.output.len();
        let input = InterleavedSlice::new(input.as_flattened(), 2, input.len())
            .expect("two samples a frame");
        let mut output = InterleavedSlice::new_mut(self.output.as_flattened_mut(), 2, room)
            .expect("two samples a frame");
        let (_, made) = self
            .inner
            .process_into_buffer(&input, &mut output, None)
            .expect("a whole chunk was given");
        let dropped = self.to_drop.min(made);
        self.to_drop -= dropped;
        dropped..made
    }

    pub fn output(&self) -> &[Frame] {
        &self.output
    }

    fn reset(&mut self) {
        self.inner.reset();
        self.to_drop = self.inner.output_delay();
    }
}

/// Plays a [`Renderer`] at a device's rate. It never allocates after it is made, and adds no delay to the timeline.
pub struct RateConverter {
    rate: u32,
    /// `None` at 48 kHz.
    resampler: Option<Resampler>,
    input: Vec<Frame>,
    ready: Range<usize>,
    /// The stream frame at which output began, and how many frames were given out since.
    origin: Frames,
    given: u64,
}

impl RateConverter {
    /// A converter to `rate`, which starts at stream time 0; `None` unless the rate is from 4 to 768 kHz.
    pub fn new(rate: u32) -> Option<Self> {
        RATES.contains(&rate).then(|| {
            let resampler = (rate != SAMPLE_RATE).then(|| Resampler::new(SAMPLE_RATE, rate, 192));
            let input = vec![[0.0; 2]; resampler.as_ref().map_or(0, Resampler::chunk)];
            Self {
                rate,
                resampler,
                input,
                ready: 0..0,
                origin: Frames(0),
                given: 0,
            }
        })
    }

    /// The stream time of the next frame that `render` gives.
    pub fn position(&self) -> Seconds {
        self.origin.to_seconds() + Seconds(self.given as f64 / f64::from(self.rate))
    }

    /// Makes the output go on from stream frame `frame`.
    pub fn seek(&mut self, renderer: &mut Renderer, frame: Frames) {
        renderer.seek(frame);
        self.resampler.iter_mut().for_each(Resampler::reset);
        (self.ready, self.origin, self.given) = (0..0, frame, 0);
    }

    /// Fills `out` with the next frames, at the device's rate.
    pub fn render(&mut self, renderer: &mut Renderer, out: &mut [Frame]) {
        self.given += out.len() as u64;
        let Some(resampler) = &mut self.resampler else {
            return renderer.render(out);
        };
        for frame in out {
            while self.ready.is_empty() {
                renderer.render(&mut self.input);
                self.ready = resampler.convert(&self.input);
            }
            *frame = resampler.output()[self.ready.start];
            self.ready.start += 1;
        }
    }
}

impl std::fmt::Debug for RateConverter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("RateConverter")
            .field("rate", &self.rate)
            .finish_non_exhaustive()
    }
}
