//! An echo whose delay is counted in beats.
//!
//! The delay is a whole number of frames. When the tempo or the speed changes it, the old delay is
//! cross-faded into the new one. Sliding from one to the other would bend the pitch.

use super::{Block, Processor, STEP, TINY, flush, sample_shares};
use crate::Frame;
use crate::sound::{CHANNELS, SILENCE};
use jam_clock::{Frames, Seconds};

/// The longest delay, in frames: 8 s. A longer one is halved until it fits, and so stays in time.
const MAX_DELAY: i64 = 384_000;
/// The frames that are kept: that delay, and 2 s for a pause to step back.
const CAPACITY: i64 = MAX_DELAY + 96_000;
/// The delay is worked out anew, and cross-faded, once in so many frames: 21 ms.
const PERIOD: i64 = 1024;

pub(super) struct Echo {
    /// A ring buffer of the input, with the feedback added.
    line: Vec<Frame>,
    /// How many frames have been written since the last reset. All before those counts as silence.
    written: i64,
    /// The number of the period, if there has been one since the last reset.
    period: Option<i64>,
    /// The delay at the start and at the end of the period, in frames.
    old_delay: i64,
    delay: i64,
}

impl Echo {
    pub fn new() -> Self {
        Self {
            // Not zeros, whose memory the system would hand over only when the audio thread writes it.
            line: vec![[TINY; CHANNELS]; CAPACITY as usize],
            written: 0,
            period: None,
            old_delay: 0,
            delay: 0,
        }
    }

    fn follow_tempo(&mut self, block: &Block, beats: f32) {
        let period = block.start.div_euclid(PERIOD);
        if self.period == Some(period) {
            return;
        }
        let mut delay = (block.beat_length() * f64::from(beats)).to_frames().0;
        while delay > MAX_DELAY {
            delay /= 2;
        }
        // A step is read before it is written.
        delay = delay.max(STEP as i64);
        self.old_delay = self.period.map_or(delay, |_| self.delay);
        self.delay = delay;
        self.period = Some(period);
    }

    /// Fills `out`, which is silent, with the frames from `delay` ago.
    fn read(&self, delay: i64, out: &mut [Frame]) {
        let first = self.written - delay;
        let unwritten = (-first).clamp(0, out.len() as i64) as usize;
        let out = &mut out[unwritten..];
        let index = (first.max(0) % CAPACITY) as usize;
        let (before_wrap, after_wrap) = out.split_at_mut(out.len().min(self.line.len() - index));
        before_wrap.copy_from_slice(&self.line[index..][..before_wrap.len()]);
        after_wrap.copy_from_slice(&self.line[..after_wrap.len()]);
    }

    fn write(&mut self, frames: &[Frame]) {
        let index = (self.written % CAPACITY) as usize;
        let (before_wrap, after_wrap) = frames.split_at(frames.len().min(self.line.len() - index));
        self.line[index..][..before_wrap.len()].copy_from_slice(before_wrap);
        self.line[..after_wrap.len()].copy_from_slice(after_wrap);
        self.written += frames.len() as i64;
    }

    /// Blends `echoes`, which begin at stream frame `start`, with those of the old delay.
    fn cross_fade(&self, echoes: &mut [Frame], start: i64) {
        let old = &mut [SILENCE; STEP][..echoes.len()];
        self.read(self.old_delay, old);
        for ((at, new), old) in (start.rem_euclid(PERIOD)..).zip(echoes).zip(old) {
            let share = at as f32 / PERIOD as f32;
            for channel in 0..CHANNELS {
                new[channel] = old[channel] + (new[channel] - old[channel]) * share;
            }
        }
    }
}

impl Processor for Echo {
    fn process(&mut self, audio: &mut [Frame], block: &Block) {
        let [beats, feedback, wet, dry] = block.values();
        self.follow_tempo(block, beats.to);
        let echoes = &mut [SILENCE; STEP][..audio.len()];
        self.read(self.delay, echoes);
        if self.old_delay != self.delay {
            self.cross_fade(echoes, block.start);
        }

        let shares = sample_shares(block.start, audio.len());
        let samples = audio.as_flattened_mut().iter_mut();
        for ((sample, echo), &share) in samples.zip(echoes.as_flattened_mut()).zip(shares) {
            let input = *sample;
            *sample = input * dry.at(share) + *echo * wet.at(share);
            *echo = flush(input + *echo * feedback.at(share));
        }
        self.write(echoes);
    }

    fn reset(&mut self) {
        self.written = 0;
        self.period = None;
    }

    fn memory(&self) -> Seconds {
        Frames(self.delay + PERIOD).to_seconds()
    }

    /// What is played again is written again, so the repeats stay on their beats.
    fn rewind(&mut self, frames: Frames) {
        self.written = (self.written - frames.0).max(0);
    }
}
