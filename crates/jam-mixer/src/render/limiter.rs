//! Keeps the master below full scale. Audio that is already below passes bit for bit.

use crate::Frame;

/// How far it looks ahead, and so how much it delays, in frames.
pub(super) const LOOK_AHEAD: usize = 64;
const CEILING: f32 = 0.99;
/// The share of the way back to full gain that each frame recovers: about 100 ms.
const RELEASE: f32 = 1.0 / 4800.0;
/// Gains are summed as whole numbers, so that they return to exactly 1.
const UNITY: u32 = 1 << 24;

pub(super) struct Limiter {
    delayed: [Frame; LOOK_AHEAD],
    gains: [u32; LOOK_AHEAD],
    sum: u32,
    cursor: usize,
    gain: f32,
    hold: usize,
}

impl Limiter {
    pub fn new() -> Self {
        let sum = UNITY * LOOK_AHEAD as u32;
        Self {
            delayed: [[0.0; 2]; LOOK_AHEAD],
            gains: [UNITY; LOOK_AHEAD],
            sum,
            cursor: 0,
            gain: 1.0,
            hold: 0,
        }
    }

    pub fn process(&mut self, audio: &mut [Frame]) {
        let is_idle = self.sum == UNITY * LOOK_AHEAD as u32;
        if is_idle
            && audio
                .as_flattened()
                .iter()
                .fold(true, |quiet, sample| quiet & (sample.abs() <= CEILING))
        {
            return self.delay(audio);
        }
        for frame in audio {
            let applied = self.sum as f32 / (UNITY as f32 * LOOK_AHEAD as f32);
            let needed = (CEILING / frame[0].abs().max(frame[1].abs())).min(1.0);
            // The margin is more than the gain can recover while a peak passes through the delay.
            if needed < 1.0 && needed < self.gain + 0.02 {
                (self.gain, self.hold) = (self.gain.min(needed), LOOK_AHEAD);
            } else if self.hold > 0 {
                self.hold -= 1;
            } else {
                self.gain = (self.gain + (1.0 - self.gain) * RELEASE + 1e-6).min(1.0);
            }
            let gain = (self.gain * UNITY as f32) as u32;
            self.sum = self.sum - std::mem::replace(&mut self.gains[self.cursor], gain) + gain;
            *frame = std::mem::replace(&mut self.delayed[self.cursor], *frame)
                .map(|sample| sample * applied);
            self.cursor = (self.cursor + 1) % LOOK_AHEAD;
        }
    }

    fn delay(&mut self, mut audio: &mut [Frame]) {
        while !audio.is_empty() {
            let (piece, rest) = audio.split_at_mut(audio.len().min(LOOK_AHEAD - self.cursor));
            piece.swap_with_slice(&mut self.delayed[self.cursor..][..piece.len()]);
            self.cursor = (self.cursor + piece.len()) % LOOK_AHEAD;
            audio = rest;
        }
    }
}
