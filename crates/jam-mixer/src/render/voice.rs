//! One playing copy of an effect.
//!
//! A voice has no playhead that moves. Its place in its sound is worked out from the number of the
//! frame, so a seek does not have to change it.

use super::envelope::Ramp;
use super::interpolate::{Interpolator, Outside};
use super::sum::Sum;
use crate::Sound;
use crate::command::{EffectId, MIN_RAMP, VoiceStart};
use crate::sound::{CHANNELS, StereoGain};
use std::ops::Range;

/// The end of a looping voice that has not been stopped.
pub(super) const NEVER: i64 = i64::MAX;
/// How long an adjustment of the gain takes, in frames: 50 ms.
const ADJUST_GLIDE: i64 = 2400;
/// How long a late voice fades in, in frames: 1 ms. It begins in the middle of its waveform, which
/// would click.
const LATE_FADE_IN: i64 = 48;
const MUTED: StereoGain = [0.0; CHANNELS];

pub(super) struct Voice {
    pub effect: EffectId,
    /// The first frame on which it is heard.
    pub start: i64,
    /// The frame after its last, or [`NEVER`].
    pub end: i64,
    /// Whether it was stopped, and is fading out.
    pub is_stopping: bool,
    sound: Sound,
    looping: bool,
    /// The frame from which `pitch` applies: when the voice was due, or was last adjusted.
    anchor_frame: i64,
    /// Its position in the sound on that frame.
    anchor_position: f64,
    /// Frames of the sound for each frame of output.
    pitch: f64,
    /// The gain of each channel. The two ramps always start and end together.
    gain: [Ramp; CHANNELS],
}

impl Voice {
    /// A voice that was due on frame `at`, and is first heard on frame `now`.
    pub fn new(now: i64, at: i64, start: VoiceStart) -> Self {
        let anchor_frame = if start.plays_whole { now } else { at };
        let gain = if anchor_frame < now {
            start.gain.map(|to| Ramp {
                start: now,
                end: now + LATE_FADE_IN,
                from: 0.0,
                to,
            })
        } else {
            start.gain.map(Ramp::level)
        };
        let mut voice = Self {
            effect: start.effect,
            start: now,
            end: NEVER,
            is_stopping: false,
            sound: start.sound,
            looping: start.looping,
            anchor_frame,
            anchor_position: 0.0,
            pitch: start.pitch,
            gain,
        };
        voice.end = voice.end_of_sound();
        voice
    }

    /// Whether it has no frame to play: its sound is empty, or was over before the voice started.
    pub fn is_empty(&self) -> bool {
        self.end <= self.start || self.sound.frames().is_empty()
    }

    /// Glides to `gain`, and changes to `pitch` at once, from where the voice has got to.
    pub fn adjust(&mut self, now: i64, gain: StereoGain, pitch: f64) {
        self.glide(now, ADJUST_GLIDE, gain);
        self.anchor_position = self.position_at(now);
        self.anchor_frame = now;
        self.pitch = pitch;
        self.end = self.end_of_sound();
    }

    /// Fades out quickly. A voice that has not been heard yet ends at once.
    pub fn stop(&mut self, now: i64) {
        self.glide(now, MIN_RAMP, MUTED);
        self.end = if self.start >= now {
            self.start
        } else {
            self.end.min(now + MIN_RAMP)
        };
        self.is_stopping = true;
    }

    /// Adds the voice to `sum`, whose output covers the frames `block`.
    pub fn mix<'a>(&'a self, sum: &mut Sum<'a>, block: Range<i64>, interpolator: &Interpolator) {
        let frames = block.start.max(self.start)..block.end.min(self.end);
        match self.steady_gain_from(frames.start) {
            Some(MUTED) => {}
            Some(gain) if self.is_on_whole_frames() => {
                self.mix_slices(sum, block.start, frames, gain);
            }
            _ => self.mix_frame_by_frame(sum, block.start, frames, interpolator),
        }
    }

    /// The fast and usual way, which adds whole slices of the sound at one gain. There is more than
    /// one slice only where a loop starts again.
    fn mix_slices<'a>(
        &'a self,
        sum: &mut Sum<'a>,
        block_start: i64,
        frames: Range<i64>,
        gain: StereoGain,
    ) {
        let audio = self.sound.frames();
        let sound_length = audio.len() as i64;
        let mut from = frames.start;
        while from < frames.end {
            let index = (self.position_at(from) as i64).rem_euclid(sound_length);
            let length = (frames.end - from).min(sound_length - index);
            let slice = &audio[index as usize..(index + length) as usize];
            sum.add((from - block_start) as usize, slice, gain);
            from += length;
        }
    }

    /// The general way, for a voice that is pitched or whose gain is changing.
    fn mix_frame_by_frame(
        &self,
        sum: &mut Sum,
        block_start: i64,
        frames: Range<i64>,
        interpolator: &Interpolator,
    ) {
        let audio = self.sound.frames();
        let is_on_whole_frames = self.is_on_whole_frames();
        let outside = if self.looping {
            Outside::Repeat
        } else {
            Outside::Silence
        };
        let out = sum.flush();
        for at in frames {
            let mut position = self.position_at(at);
            if self.looping {
                position = position.rem_euclid(audio.len() as f64);
            }
            let source = match audio.get(position as usize) {
                Some(&source) if is_on_whole_frames => source,
                _ => interpolator.read(audio, position, outside),
            };
            let frame = &mut out[(at - block_start) as usize];
            for channel in 0..CHANNELS {
                frame[channel] += source[channel] * self.gain[channel].at(at);
            }
        }
    }

    /// Its position in the sound on `frame`, with a fraction. In a loop it keeps counting up.
    fn position_at(&self, frame: i64) -> f64 {
        self.anchor_position + (frame - self.anchor_frame) as f64 * self.pitch
    }

    /// Whether every position is a whole number, so that nothing has to be interpolated.
    fn is_on_whole_frames(&self) -> bool {
        self.pitch == 1.0 && self.anchor_position.fract() == 0.0
    }

    /// The frame on which the sound runs out at the current pitch.
    fn end_of_sound(&self) -> i64 {
        if self.looping {
            return NEVER;
        }
        let sound_left = self.sound.frames().len() as f64 - self.anchor_position;
        self.anchor_frame + (sound_left / self.pitch).ceil() as i64
    }

    /// The gain, if it has stopped changing by `frame`.
    fn steady_gain_from(&self, frame: i64) -> Option<StereoGain> {
        if self.gain[0].end <= frame {
            Some(self.gain.map(|ramp| ramp.to))
        } else {
            None
        }
    }

    /// Moves from the gain on frame `now` to `gain`, over `length` frames.
    fn glide(&mut self, now: i64, length: i64, gain: StereoGain) {
        for (ramp, to) in self.gain.iter_mut().zip(gain) {
            *ramp = Ramp {
                start: now,
                end: now + length,
                from: ramp.at(now),
                to,
            };
        }
    }
}
