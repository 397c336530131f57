//! The mix at a device's sample rate.

use crate::resample::{RATES, Resampler};
use crate::sound::SILENCE;
use crate::{Frame, Renderer};
use jam_clock::{Frames, SAMPLE_RATE, Seconds};
use std::ops::Range;

/// The length of the resampler's filter, in frames. It is short, because the renderer has to run
/// ahead of the device by about this much.
const FILTER_LENGTH: usize = 192;

/// Plays a [`Renderer`] at a device's sample rate. It never allocates after it is made, and adds no
/// delay to the timeline.
#[doc(alias = "Resampler")]
pub struct RateConverter {
    /// The device's sample rate.
    rate: u32,
    /// `None` at 48 kHz, where there is nothing to convert.
    resampler: Option<Resampler>,
    /// One chunk from the renderer.
    input: Vec<Frame>,
    /// The part of the resampler's output that has not been given out yet.
    unread: Range<usize>,
    /// The stream frame at which the output began: 0, or the target of the latest seek.
    origin: Frames,
    /// How many frames were given out since then, at the device's rate.
    frames_given: u64,
}

impl RateConverter {
    /// A converter to `rate` that starts at stream time 0. Returns `None` unless the rate is from
    /// 4 to 768 kHz.
    pub fn new(rate: u32) -> Option<Self> {
        if !RATES.contains(&rate) {
            return None;
        }
        let resampler = if rate == SAMPLE_RATE {
            None
        } else {
            Some(Resampler::new(SAMPLE_RATE, rate, FILTER_LENGTH))
        };
        let chunk_length = resampler.as_ref().map_or(0, Resampler::chunk_length);
        Some(Self {
            rate,
            resampler,
            input: vec![SILENCE; chunk_length],
            unread: 0..0,
            origin: Frames(0),
            frames_given: 0,
        })
    }

    /// The stream time of the next frame that `render` gives.
    pub fn position(&self) -> Seconds {
        self.origin.to_seconds() + Seconds(self.frames_given as f64 / f64::from(self.rate))
    }

    /// Makes the output continue from stream frame `frame`.
    pub fn seek(&mut self, renderer: &mut Renderer, frame: Frames) {
        renderer.seek(frame);
        if let Some(resampler) = &mut self.resampler {
            resampler.reset();
        }
        self.unread = 0..0;
        self.origin = frame;
        self.frames_given = 0;
    }

    /// Fills `out` with the next frames, at the device's rate.
    pub fn render(&mut self, renderer: &mut Renderer, out: &mut [Frame]) {
        self.frames_given += out.len() as u64;
        let Some(resampler) = &mut self.resampler else {
            renderer.render(out);
            return;
        };
        for frame in out {
            while self.unread.is_empty() {
                renderer.render(&mut self.input);
                self.unread = resampler.convert(&self.input);
            }
            *frame = resampler.output()[self.unread.start];
            self.unread.start += 1;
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
