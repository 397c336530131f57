//! One playing copy of an effect.
//!
//! A voice has no playhead that moves. Its place in its sound is worked out from the number of the
//! frame, so a seek does not have to change it.

use super::envelope::Ramp;
use super::interpolate::{Interpolator, Outside};
use super::sum::Sum;
use crate::bounds::Bounds;
use crate::command::{EffectId, MIN_RAMP, VoiceStart, to_frames};
use crate::mix::Key;
use crate::panning::Panning;
use crate::sound::{CHANNELS, StereoGain};
use crate::voice::{Change, Place};
use crate::{Frame, Sound};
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
    pub handle: Option<crate::Voice>,
    pub bus: Key,
    /// The index of that bus in the present rack.
    pub bus_index: usize,
    pub panning: Panning,
    /// The part of `pitch` that comes from the effect.
    pub effect_pitch: f32,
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
    pub fn new(now: i64, at: i64, start: VoiceStart, listener: Place) -> Self {
        let gain = start.panning.gain(listener);
        let anchor_frame = if start.plays_whole { now } else { at };
        let gain = if anchor_frame < now {
            gain.map(|to| Ramp {
                start: now,
                end: now + LATE_FADE_IN,
                from: 0.0,
                to,
            })
        } else {
            gain.map(Ramp::level)
        };
        let mut voice = Self {
            effect: start.effect,
            handle: start.handle,
            bus: start.bus,
            bus_index: 0,
            panning: start.panning,
            effect_pitch: start.effect_pitch,
            start: now,
            end: NEVER,
            is_stopping: false,
            sound: start.sound,
            looping: start.looping,
            anchor_frame,
            anchor_position: 0.0,
            pitch: playback_rate(start.effect_pitch, start.pitch),
            gain,
        };
        voice.end = voice.end_of_sound();
        voice
    }

    /// Whether it has no frame to play: its sound is empty, or was over before the voice started.
    pub fn is_empty(&self) -> bool {
        self.end <= self.start || self.sound.frames().is_empty()
    }

    /// Glides to a new gain, and changes its pitch at once, from where it has got to.
    pub fn adjust(&mut self, now: i64, change: &Change, listener: Place) {
        let glide = change.glide.map(|length| to_frames(length).max(MIN_RAMP));
        if change.stops {
            return self.stop(now, glide.unwrap_or(MIN_RAMP));
        }
        if self.is_stopping {
            return;
        }
        self.panning.apply(change);
        let gain = self.panning.gain(listener);
        if gain != self.gain.map(|ramp| ramp.to) {
            // A voice that moves during a slow fade must not cut that fade short.
            let is_only_moved = change.volume.is_none() && change.pitch.is_none();
            let mut usual = ADJUST_GLIDE;
            if is_only_moved {
                usual = usual.max(self.gain[0].end.saturating_sub(now));
            }
            self.glide(now, glide.unwrap_or(usual), gain);
        }
        if let Some(pitch) = change.pitch {
            self.anchor_position = self.position_at(now);
            self.anchor_frame = now;
            self.pitch = playback_rate(self.effect_pitch, pitch);
            self.end = self.end_of_sound();
        }
    }

    /// Fades out over `length` frames. A voice that has not been heard yet ends at once.
    pub fn stop(&mut self, now: i64, length: i64) {
        if self.is_stopping && self.end <= now + length {
            return;
        }
        self.glide(now, length, MUTED);
        self.end = if self.start >= now {
            self.start
        } else {
            self.end.min(now + length)
        };
        self.is_stopping = true;
    }

    /// Adds the voice to `sum`, whose output covers the frames `block`.
    pub fn mix<'a>(&'a self, sum: &mut Sum<'a>, block: Range<i64>, interpolator: &Interpolator) {
        let frames = block.start.max(self.start)..block.end.min(self.end);
        let gain = self.gain.map(|ramp| ramp.to);
        let steady_from = self.gain[0]
            .end
            .clamp(frames.start, frames.end.max(frames.start));
        if !self.is_on_whole_frames() {
            if gain != MUTED || steady_from > frames.start {
                self.mix_pitched(sum.flush(), block.start, frames, interpolator);
            }
            return;
        }
        for (at, slice) in self.slices(frames.start..steady_from) {
            self.mix_gliding(&mut sum.flush()[(at - block.start) as usize..], at, slice);
        }
        for (at, slice) in self.slices(steady_from..frames.end) {
            sum.add((at - block.start) as usize, slice, gain);
        }
    }

    /// The audio of `frames`, each slice with its first frame. There is more than one only where a
    /// loop starts again.
    fn slices(&self, mut frames: Range<i64>) -> impl Iterator<Item = (i64, &[Frame])> {
        let (audio, loop_start) = self.audio();
        let loop_length = (audio.len() - loop_start) as i64;
        std::iter::from_fn(move || {
            let at = frames.clone().next()?;
            let position = self.anchor_position as i64 + (at - self.anchor_frame);
            let mut index = position as usize;
            if !(0..audio.len() as i64).contains(&position) {
                index =
                    loop_start + (position - loop_start as i64).rem_euclid(loop_length) as usize;
            }
            let length = ((frames.end - at) as usize).min(audio.len() - index);
            frames.start += length as i64;
            Some((at, &audio[index..index + length]))
        })
    }

    /// Adds `slice`, which begins at frame `start`, while the gain glides.
    ///
    /// This is [`Ramp::at`] in 32 bits and without its branches, so that the loop is vectorised.
    fn mix_gliding(&self, out: &mut [Frame], start: i64, slice: &[Frame]) {
        let [left, right] = self.gain;
        let per_frame = 1.0 / (left.end - left.start) as f32;
        let first = (start - left.start).max(i32::MIN.into()) as i32;
        for (index, (sum, source)) in out.iter_mut().zip(slice).enumerate() {
            let share = (first + index as i32).max(0) as f32 * per_frame;
            sum[0] += source[0] * (left.from + (left.to - left.from) * share);
            sum[1] += source[1] * (right.from + (right.to - right.from) * share);
        }
    }

    /// Adds `frames` to `out`, which begins at `block_start`, reading between the sound's frames.
    fn mix_pitched(
        &self,
        out: &mut [Frame],
        block_start: i64,
        frames: Range<i64>,
        interpolator: &Interpolator,
    ) {
        let (audio, loop_start) = self.audio();
        let outside = if self.looping {
            Outside::RepeatFrom(loop_start)
        } else {
            Outside::Silence
        };
        for at in frames {
            let position = self.position_at(at);
            let source = if self.looping && !(0.0..audio.len() as f64).contains(&position) {
                // After the first lap, the loop's end comes before its start, and not the intro.
                let lap = &audio[loop_start..];
                let position = (position - loop_start as f64).rem_euclid(lap.len() as f64);
                interpolator.read(lap, position, Outside::RepeatFrom(0))
            } else {
                interpolator.read(audio, position, outside)
            };
            let frame = &mut out[(at - block_start) as usize];
            for channel in 0..CHANNELS {
                frame[channel] += source[channel] * self.gain[channel].at(at);
            }
        }
    }

    /// The frames that it plays, and the index from which they repeat.
    fn audio(&self) -> (&[Frame], usize) {
        let Range { start, end } = self.sound.looped;
        if self.looping {
            (&self.sound.frames()[..end], start)
        } else {
            (self.sound.frames(), 0)
        }
    }

    /// Its position in the sound on `frame`, with a fraction. In a loop it keeps counting up.
    fn position_at(&self, frame: i64) -> f64 {
        self.anchor_position + (frame - self.anchor_frame) as f64 * self.pitch
    }

    /// Whether every position is a whole number, so that nothing has to be interpolated.
    fn is_on_whole_frames(&self) -> bool {
        self.pitch == 1.0 && self.anchor_position as i64 as f64 == self.anchor_position
    }

    /// The frame on which the sound runs out at the current pitch.
    fn end_of_sound(&self) -> i64 {
        if self.looping {
            return NEVER;
        }
        let sound_left = self.sound.frames().len() as f64 - self.anchor_position;
        self.anchor_frame + (sound_left / self.pitch).ceil() as i64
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

/// The frames of a sound for each frame of output.
fn playback_rate(effect_pitch: f32, pitch: f32) -> f64 {
    f64::from(Bounds::PITCH.clamp(effect_pitch * pitch))
}
