//! The mixer's inner loop: adding many sources to one buffer.
//!
//! Its speed is limited by memory and not by arithmetic. So sources are collected in groups, and a
//! whole group is added in one pass over the output. Each sample still gets its sources one after
//! the other, in order, so the rounding does not depend on how they were grouped.

use crate::Frame;
use crate::sound::{CHANNELS, StereoGain};

/// The most sources that are added in one pass.
const GROUP: usize = 8;
/// The frames in one step of the loop, which the compiler turns into vector instructions.
const LANES: usize = 4;

#[derive(Clone, Copy, Default)]
struct Source<'a> {
    frames: &'a [Frame],
    gain: StereoGain,
}

/// Adds sources to a buffer. Some of them may wait, so call [`flush`](Self::flush) at the end.
pub(super) struct Sum<'a> {
    out: &'a mut [Frame],
    /// The first `waiting_count` of these have not been added yet. Each covers the whole output.
    waiting: [Source<'a>; GROUP],
    waiting_count: usize,
}

impl<'a> Sum<'a> {
    pub fn new(out: &'a mut [Frame]) -> Self {
        Self {
            out,
            waiting: [Source::default(); GROUP],
            waiting_count: 0,
        }
    }

    /// Adds `frames` times `gain`, starting `offset` frames into the output. They must fit.
    pub fn add(&mut self, offset: usize, frames: &'a [Frame], gain: StereoGain) {
        if gain == [0.0; CHANNELS] {
            return;
        }
        let source = Source { frames, gain };
        // A source that covers only a part of the output cannot share a pass with others.
        if frames.len() < self.out.len() {
            let out = self.flush();
            add_group(&mut out[offset..offset + frames.len()], [source]);
            return;
        }
        self.waiting[self.waiting_count] = source;
        self.waiting_count += 1;
        if self.waiting_count == GROUP {
            self.flush();
        }
    }

    /// The same for frames in 16 bits, where a sample is its integer times `step`.
    pub fn add_packed(&mut self, offset: usize, frames: &[[i16; 2]], step: f32, gain: f32) {
        if gain == 0.0 {
            return;
        }
        let out = self.flush()[offset..].as_flattened_mut();
        for (sum, &sample) in out.iter_mut().zip(frames.as_flattened()) {
            *sum += f32::from(sample) * step * gain;
        }
    }

    /// Adds the sources that are waiting, and returns the output.
    pub fn flush(&mut self) -> &mut [Frame] {
        // The size of a group must be known when compiling, so use groups of 8, then 4, then 1.
        let waiting = &self.waiting[..self.waiting_count];
        let (full_groups, rest) = waiting.as_chunks::<GROUP>();
        let (half_groups, singles) = rest.as_chunks::<{ GROUP / 2 }>();
        for &group in full_groups {
            add_group(self.out, group);
        }
        for &group in half_groups {
            add_group(self.out, group);
        }
        for &source in singles {
            add_group(self.out, [source]);
        }
        self.waiting_count = 0;
        self.out
    }
}

/// Adds `frames` to `out` unchanged.
pub(super) fn add(out: &mut [Frame], frames: &[Frame]) {
    let gain = [1.0; CHANNELS];
    add_group(out, [Source { frames, gain }]);
}

/// Adds `N` sources to `out` in one pass. Each must be at least as long as `out`.
fn add_group<const N: usize>(out: &mut [Frame], group: [Source; N]) {
    let (steps, leftover) = out.as_chunks_mut::<LANES>();
    // Cutting each source to the same number of steps lets the compiler drop the bounds checks.
    let sources = group.map(|source| &source.frames.as_chunks::<LANES>().0[..steps.len()]);
    let gains = group.map(|source| [source.gain; LANES]);

    for (index, step) in steps.iter_mut().enumerate() {
        // A local copy stays in registers while all the sources are added to it.
        let mut sums = *step;
        for (source, gain) in sources.iter().zip(&gains) {
            let terms = source[index].as_flattened().iter().zip(gain.as_flattened());
            for (sum, (sample, gain)) in sums.as_flattened_mut().iter_mut().zip(terms) {
                *sum += sample * gain;
            }
        }
        *step = sums;
    }

    // The last few frames, which do not fill a step.
    let first_leftover = steps.len() * LANES;
    for (index, frame) in (first_leftover..).zip(leftover) {
        for source in group {
            let [left, right] = source.frames[index];
            frame[0] += left * source.gain[0];
            frame[1] += right * source.gain[1];
        }
    }
}
