//! All the voices of one deck, and the limits on their number.

use super::interpolate::Interpolator;
use super::sum::Sum;
use super::voice::Voice;
use crate::Frame;
use crate::command::{EffectId, VoiceStart};
use crate::sound::StereoGain;
use std::collections::VecDeque;

/// How many voices can play at once.
const MAX_VOICES: usize = 256;
/// Room beyond that for voices that were stopped or replaced, and are fading out.
const MAX_STOPPING: usize = 64;
/// How many finished voices are kept.
const MAX_FINISHED: usize = 64;

/// Neither list ever grows past the capacity that it was made with.
pub(super) struct Voices {
    /// The voices that are mixed, oldest first.
    active: Vec<Voice>,
    /// The voices that ended last, in the order they ended. Audio is mixed before it is heard, so a
    /// pause steps back in time, and may need them again.
    finished: VecDeque<Voice>,
}

impl Voices {
    pub fn new() -> Self {
        Self {
            active: Vec::with_capacity(MAX_VOICES + MAX_STOPPING + MAX_FINISHED),
            finished: VecDeque::with_capacity(MAX_FINISHED),
        }
    }

    /// On frame `now`, starts a voice that was due on frame `at`. Returns the frame on which it
    /// ends, or `None` if there was no room for it.
    pub fn start(&mut self, now: i64, at: i64, start: VoiceStart) -> Option<i64> {
        let voice_limit = start.voice_limit.max(1) as usize;
        let voice = Voice::new(now, at, start);
        if voice.is_empty() {
            return Some(now);
        }

        // Voice stealing: the effect's oldest voices make way for the new one.
        let count_with_new = self.playing(voice.effect, now).count() + 1;
        let surplus = count_with_new.saturating_sub(voice_limit);
        for oldest in self.playing(voice.effect, now).take(surplus) {
            oldest.stop(now);
        }
        self.retire(now);

        if !self.has_room() {
            return None;
        }
        let end = voice.end;
        self.active.push(voice);
        Some(end)
    }

    /// Gives every playing voice of `effect` a new gain and pitch.
    pub fn adjust(&mut self, now: i64, effect: EffectId, gain: StereoGain, pitch: f64) {
        for voice in self.playing(effect, now) {
            voice.adjust(now, gain, pitch);
        }
    }

    /// Fades out every playing voice of `effect`.
    pub fn stop(&mut self, now: i64, effect: EffectId) {
        for voice in self.playing(effect, now) {
            voice.stop(now);
        }
    }

    pub fn stop_all(&mut self, now: i64) {
        for voice in &mut self.active {
            voice.stop(now);
        }
    }

    /// Brings back the finished voices that had not yet ended at `frame`.
    pub fn rewind(&mut self, frame: i64) {
        while self.active.len() < self.active.capacity()
            && let Some(voice) = self.finished.pop_back_if(|voice| voice.end > frame)
        {
            self.active.push(voice);
        }
    }

    /// Moves the voices that have ended by frame `now` to `finished`.
    pub fn retire(&mut self, now: i64) {
        for voice in self.active.extract_if(.., |voice| voice.end <= now) {
            // A voice that was stopped before its first frame has nothing to bring back.
            if voice.is_empty() {
                continue;
            }
            if self.finished.len() == MAX_FINISHED {
                self.finished.pop_front();
            }
            self.finished.push_back(voice);
        }
    }

    /// Adds every voice to `out`, which begins at frame `start`.
    pub fn mix(&mut self, out: &mut [Frame], start: i64, interpolator: &Interpolator) {
        let end = start + out.len() as i64;
        let mut sum = Sum::new(out);
        for voice in &self.active {
            voice.mix(&mut sum, start..end, interpolator);
        }
        sum.flush();
        self.retire(end);
    }

    fn has_room(&self) -> bool {
        let playing = self.active.iter().filter(|voice| !voice.is_stopping);
        playing.count() < MAX_VOICES && self.active.len() < MAX_VOICES + MAX_STOPPING
    }

    /// The voices of `effect` that have neither ended nor been stopped, oldest first.
    fn playing(&mut self, effect: EffectId, now: i64) -> impl Iterator<Item = &mut Voice> {
        self.active
            .iter_mut()
            .filter(move |voice| voice.effect == effect && !voice.is_stopping && voice.end > now)
    }
}
