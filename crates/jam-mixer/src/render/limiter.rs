//! A look-ahead peak limiter, which keeps the output below full scale. Audio that is already below
//! it passes bit for bit.
//!
//! The audio is delayed by [`LOOK_AHEAD`] frames, so the limiter sees each peak that long before it
//! comes out. The gain is made in two stages:
//!
//! 1. The *target gain* drops at once to what a peak needs, `CEILING / peak`. It is held there
//!    until the peak has left the delay, and then rises slowly back to 1.
//! 2. The gain that is applied is the mean of the last `LOOK_AHEAD` targets. This moving average
//!    turns the drop, which would click, into a ramp. When the peak comes out, every target in the
//!    mean is low enough for it, and so the mean is too.

use crate::Frame;
use crate::sound::SILENCE;

/// The length of the delay and of the moving average, in frames: 1.3 ms.
pub(super) const LOOK_AHEAD: usize = 64;
/// The largest sample that comes out.
const CEILING: f32 = 0.99;
/// The share of the way back to 1 that the target rises in each frame. This is an exponential
/// release with a time constant of 4,800 frames, or 100 ms.
const RELEASE_RATE: f32 = 1.0 / 4800.0;
/// Added to each step of the release, which would otherwise never quite reach 1.
const RELEASE_MIN_STEP: f32 = 1e-6;
/// The target is also held for a peak that needs a gain up to this much above it. While that peak
/// is in the delay, the release could lift the target by 64 / 4,800 = 0.013, and so too far.
const HOLD_MARGIN: f32 = 0.02;
/// A gain of 1 in fixed point. A running sum of floats would collect rounding errors, and would not
/// return to exactly 1.
const UNITY: u32 = 1 << 24;
/// The sum of the targets while nothing is being limited.
const IDLE_SUM: u32 = UNITY * LOOK_AHEAD as u32;

pub(super) struct Limiter {
    /// The delay line, a ring buffer.
    delayed: [Frame; LOOK_AHEAD],
    /// The latest target gains in fixed point, another ring buffer.
    targets: [u32; LOOK_AHEAD],
    /// The oldest entry of both rings, which is replaced next.
    cursor: usize,
    /// The sum of `targets`.
    target_sum: u32,
    /// The current target gain.
    target: f32,
    /// The frames until the target may rise again.
    hold_left: usize,
}

impl Limiter {
    pub fn new() -> Self {
        Self {
            delayed: [SILENCE; LOOK_AHEAD],
            targets: [UNITY; LOOK_AHEAD],
            cursor: 0,
            target_sum: IDLE_SUM,
            target: 1.0,
            hold_left: 0,
        }
    }

    /// Limits `audio` in place, and delays it by [`LOOK_AHEAD`] frames.
    pub fn process(&mut self, audio: &mut [Frame]) {
        if self.target_sum == IDLE_SUM && is_below_ceiling(audio) {
            self.only_delay(audio);
            return;
        }
        for frame in audio {
            let incoming = *frame;
            let gain = self.target_sum as f32 / IDLE_SUM as f32;
            *frame = self.delayed[self.cursor].map(|sample| sample * gain);

            self.update_target(incoming);
            let target = (self.target * UNITY as f32) as u32;
            self.target_sum = self.target_sum - self.targets[self.cursor] + target;
            self.targets[self.cursor] = target;
            self.delayed[self.cursor] = incoming;
            self.cursor = (self.cursor + 1) % LOOK_AHEAD;
        }
    }

    /// Drops, holds or releases the target gain, for a frame that enters the delay.
    fn update_target(&mut self, [left, right]: Frame) {
        // Both channels get the same gain, so that the stereo image does not move.
        let peak = left.abs().max(right.abs());
        let needed = (CEILING / peak).min(1.0);
        if needed < 1.0 && needed < self.target + HOLD_MARGIN {
            self.target = self.target.min(needed);
            self.hold_left = LOOK_AHEAD;
        } else if self.hold_left > 0 {
            self.hold_left -= 1;
        } else {
            let rise = (1.0 - self.target) * RELEASE_RATE;
            self.target = (self.target + rise + RELEASE_MIN_STEP).min(1.0);
        }
    }

    /// The fast path, which passes `audio` through the delay line in slices.
    fn only_delay(&mut self, audio: &mut [Frame]) {
        let mut done = 0;
        while done < audio.len() {
            let length = (audio.len() - done).min(LOOK_AHEAD - self.cursor);
            let oldest = &mut self.delayed[self.cursor..self.cursor + length];
            audio[done..done + length].swap_with_slice(oldest);
            self.cursor = (self.cursor + length) % LOOK_AHEAD;
            done += length;
        }
    }
}

fn is_below_ceiling(audio: &[Frame]) -> bool {
    // With no early exit, the compiler can test many samples at once.
    let mut is_below = true;
    for sample in audio.as_flattened() {
        is_below &= sample.abs() <= CEILING;
    }
    is_below
}
