//! The effects that are sounding. A voice's place in its sound follows from the frame, so seeking needs no state.

use super::envelope::Ramp;
use super::interpolate::Interpolator;
use super::sum::Sum;
use crate::command::{RAMP, VoiceStart};
use crate::{Frame, Sound};
use std::collections::VecDeque;

const MAX_VOICES: usize = 256;
/// Voices that were replaced and are fading out, on top of those.
const MAX_FADING: usize = 64;
/// Finished voices that are kept, because resuming from a pause steps back to before the mixer had got.
const SPENT: usize = 64;
/// How long an adjustment glides, in frames.
const GLIDE: i64 = 2400;
/// How long a voice that joins in progress fades in.
const JOIN: i64 = 48;

struct Voice {
    effect: u32,
    sound: Sound,
    looping: bool,
    start: i64,
    end: i64,
    stopping: bool,
    /// On frame `anchor.0` the voice is at position `anchor.1` of its sound.
    anchor: (i64, f64),
    pitch: f64,
    gain: [Ramp; 2],
}

impl Voice {
    fn position(&self, frame: i64) -> f64 {
        self.anchor.1 + (frame - self.anchor.0) as f64 * self.pitch
    }

    fn natural_end(&self) -> i64 {
        let frames = (self.sound.0.len() as f64 - self.anchor.1) / self.pitch;
        if self.looping {
            i64::MAX
        } else {
            self.anchor.0 + frames.ceil() as i64
        }
    }

    fn glide(&mut self, now: i64, length: i64, gain: Frame) {
        self.gain = [0, 1].map(|ear| Ramp {
            start: now,
            end: now + length,
            from: self.gain[ear].at(now),
            to: gain[ear],
        });
    }

    fn stop(&mut self, now: i64) {
        self.glide(now, RAMP, [0.0; 2]);
        self.end = if self.start >= now {
            self.start
        } else {
            self.end.min(now + RAMP)
        };
        self.stopping = true;
    }

    /// Adds the voice to a block that covers frames `first..last`.
    fn mix<'a>(&'a self, sum: &mut Sum<'a>, first: i64, last: i64, interpolator: &Interpolator) {
        let (mut from, to, audio) = (
            first.max(self.start),
            last.min(self.end),
            self.sound.frames(),
        );
        let length = audio.len() as i64;
        let is_plain = self.pitch == 1.0 && self.anchor.1.fract() == 0.0;
        let steady = (self.gain[0].end <= from).then_some(self.gain.map(|ramp| ramp.to));
        if let Some(gain) = steady.filter(|&gain| is_plain || gain == [0.0; 2]) {
            while from < to {
                let index = (self.position(from) as i64).rem_euclid(length);
                let count = (to - from).min(length - index);
                sum.add(
                    (from - first) as usize,
                    &audio[index as usize..][..count as usize],
                    gain,
                );
                from += count;
            }
            return;
        }
        let out = sum.flush();
        for at in from..to {
            let position = self.position(at);
            let position = if self.looping {
                position.rem_euclid(length as f64)
            } else {
                position
            };
            let sample = match audio.get(position as usize) {
                Some(&sample) if is_plain => sample,
                _ => interpolator.read(audio, position, self.looping),
            };
            let frame = &mut out[(at - first) as usize];
            *frame = [0, 1].map(|ear| frame[ear] + sample[ear] * self.gain[ear].at(at));
        }
    }
}

pub(super) struct Voices {
    /// Oldest first.
    sounding: Vec<Voice>,
    spent: VecDeque<Voice>,
}

impl Voices {
    pub fn new() -> Self {
        Self {
            sounding: Vec::with_capacity(MAX_VOICES + MAX_FADING + SPENT),
            spent: VecDeque::with_capacity(SPENT),
        }
    }

    /// Starts a voice that was due on frame `at`. Returns when it ends, or `None` if there was no room for it.
    pub fn start(&mut self, now: i64, at: i64, start: VoiceStart) -> Option<i64> {
        let VoiceStart {
            effect,
            sound,
            gain,
            pitch,
            limit,
            looping,
            whole,
            ..
        } = start;
        let at = if whole { now } else { at };
        let gain = gain.map(|to| {
            if at < now {
                Ramp {
                    start: now,
                    end: now + JOIN,
                    from: 0.0,
                    to,
                }
            } else {
                Ramp::level(to)
            }
        });
        let mut voice = Voice {
            effect,
            sound,
            looping,
            start: now,
            end: 0,
            stopping: false,
            anchor: (at, 0.0),
            pitch,
            gain,
        };
        voice.end = voice.natural_end();
        if voice.end <= now || voice.sound.0.is_empty() {
            return Some(now);
        }
        let surplus = (self.playing(effect, now).count() + 1).saturating_sub(limit.max(1) as usize);
        self.playing(effect, now)
            .take(surplus)
            .for_each(|oldest| oldest.stop(now));
        self.retire(now);
        let held = self.sounding.iter().filter(|voice| !voice.stopping).count();
        let end = voice.end;
        (held < MAX_VOICES && self.sounding.len() < MAX_VOICES + MAX_FADING).then(|| {
            self.sounding.push(voice);
            end
        })
    }

    pub fn adjust(&mut self, now: i64, effect: u32, gain: Frame, pitch: f64) {
        for voice in self.playing(effect, now) {
            voice.glide(now, GLIDE, gain);
            (voice.anchor, voice.pitch) = ((now, voice.position(now)), pitch);
            voice.end = voice.natural_end();
        }
    }

    pub fn stop(&mut self, now: i64, effect: u32) {
        self.playing(effect, now).for_each(|voice| voice.stop(now));
    }

    pub fn stop_all(&mut self, now: i64) {
        self.sounding.iter_mut().for_each(|voice| voice.stop(now));
    }

    /// Brings back the voices that had not yet finished at `frame`.
    pub fn rewind(&mut self, frame: i64) {
        while self.sounding.len() < self.sounding.capacity()
            && let Some(voice) = self.spent.pop_back_if(|voice| voice.end > frame)
        {
            self.sounding.push(voice);
        }
    }

    pub fn retire(&mut self, now: i64) {
        for voice in self
            .sounding
            .extract_if(.., |voice| voice.end <= now)
            .filter(|voice| voice.start < voice.end)
        {
            if self.spent.len() == SPENT {
                self.spent.pop_front();
            }
            self.spent.push_back(voice);
        }
    }

    /// Adds every voice to `out`, which starts at frame `first`.
    pub fn mix(&mut self, out: &mut [Frame], first: i64, interpolator: &Interpolator) {
        let last = first + out.len() as i64;
        let mut sum = Sum::new(out);
        self.sounding
            .iter()
            .for_each(|voice| voice.mix(&mut sum, first, last, interpolator));
        sum.flush();
        self.retire(last);
    }

    fn playing(&mut self, effect: u32, now: i64) -> impl Iterator<Item = &mut Voice> {
        self.sounding
            .iter_mut()
            .filter(move |voice| voice.effect == effect && !voice.stopping && voice.end > now)
    }
}
