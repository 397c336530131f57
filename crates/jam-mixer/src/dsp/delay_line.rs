//! A delay of one channel, whose input and output are plain slices.
//!
//! It slides along a buffer, and moves back to the start when it gets to the end. A ring buffer
//! would save that copy, but its slices would wrap around, and its loops would not be vectorised.

use super::{STEP, TINY};

/// The samples before the delayed ones that can be read too, for a filter.
pub(super) const HISTORY: usize = 2;
/// The least room to slide in, in samples.
const MIN_ROOM: usize = 1024;

pub(super) struct DelayLine {
    samples: Vec<f32>,
    /// The delay, and the history before it.
    length: usize,
    /// The index of the oldest sample that is still needed.
    oldest: usize,
}

/// What leaves a delay line during some frames, and the room for what enters it.
pub(super) struct Ends<'a> {
    /// [`HISTORY`] samples more than there are frames.
    pub leaving: &'a [f32],
    pub entering: &'a mut [f32],
}

impl DelayLine {
    /// `delay` must be at least a step.
    pub fn new(delay: usize) -> Self {
        let length = delay + HISTORY;
        Self {
            // Not zeros, whose memory the system would hand over only when the audio thread writes it.
            samples: vec![TINY; length + length.max(MIN_ROOM)],
            length,
            oldest: 0,
        }
    }

    pub fn clear(&mut self) {
        self.oldest = 0;
        self.samples[..self.length].fill(TINY);
    }

    /// What the next [`advance`](Self::advance) by `frames` will give as `leaving`.
    #[inline]
    pub fn leaving(&self, frames: usize) -> &[f32] {
        &self.samples[self.oldest..][..frames + HISTORY]
    }

    /// Moves on by `frames`, which are a step at most. The caller must fill `entering`.
    #[inline]
    pub fn advance(&mut self, frames: usize) -> Ends<'_> {
        if self.oldest + self.length + STEP > self.samples.len() {
            let needed = self.oldest..self.oldest + self.length;
            self.samples.copy_within(needed, 0);
            self.oldest = 0;
        }
        let (past, future) = self.samples[self.oldest..].split_at_mut(self.length);
        self.oldest += frames;
        Ends {
            leaving: &past[..frames + HISTORY],
            entering: &mut future[..frames],
        }
    }
}
