//! All the voices of one deck, and the limits on their number.

use super::interpolate::Interpolator;
use super::rack::Inputs;
use super::sum::Sum;
use super::voice::Voice;
use crate::command::{EffectId, MIN_RAMP, VoiceStart};
use crate::panning::Panning;
use crate::voice::{Change, Place};
use std::collections::VecDeque;
use std::ops::Range;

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
    listener: Place,
}

impl Voices {
    pub fn new() -> Self {
        Self {
            active: Vec::with_capacity(MAX_VOICES + MAX_STOPPING + MAX_FINISHED),
            finished: VecDeque::with_capacity(MAX_FINISHED),
            listener: Place::default(),
        }
    }

    /// On frame `now`, starts a voice that was due on frame `at`. Returns the frame on which it
    /// ends, or `None` if there was no room for it.
    pub fn start(&mut self, now: i64, at: i64, start: VoiceStart) -> Option<i64> {
        let voice_limit = start.voice_limit.max(1) as usize;
        let voice = Voice::new(now, at, start, self.listener);
        if voice.is_empty() {
            return Some(now);
        }

        // Voice stealing: the effect's oldest voices make way for the new one.
        let count_with_new = self.playing(voice.effect, now).count() + 1;
        let surplus = count_with_new.saturating_sub(voice_limit);
        for oldest in self.playing(voice.effect, now).take(surplus) {
            oldest.stop(now, MIN_RAMP);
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
    pub fn adjust(
        &mut self,
        now: i64,
        effect: EffectId,
        panning: Panning,
        effect_pitch: f32,
        pitch: f32,
    ) {
        let listener = self.listener;
        let change = Change {
            pitch: Some(pitch),
            ..Change::default()
        };
        for voice in self.playing(effect, now) {
            let place = panning.place.or(voice.panning.place);
            voice.panning = Panning { place, ..panning };
            voice.effect_pitch = effect_pitch;
            voice.adjust(now, &change, listener);
        }
    }

    /// Changes or stops the voice with `handle`. Returns whether it is playing.
    pub fn adjust_one(&mut self, now: i64, handle: crate::Voice, change: &Change) -> bool {
        let is_it = |voice: &&mut Voice| voice.handle == Some(handle) && voice.end > now;
        let Some(voice) = self.active.iter_mut().find(is_it) else {
            return false;
        };
        voice.adjust(now, change, self.listener);
        true
    }

    pub fn set_listener(&mut self, now: i64, listener: Place) {
        self.listener = listener;
        for voice in &mut self.active {
            if voice.panning.place.is_some() {
                voice.adjust(now, &Change::default(), listener);
            }
        }
    }

    /// Fades out every playing voice of `effect`.
    pub fn stop(&mut self, now: i64, effect: EffectId) {
        for voice in self.playing(effect, now) {
            voice.stop(now, MIN_RAMP);
        }
    }

    pub fn stop_all(&mut self, now: i64) {
        for voice in &mut self.active {
            voice.stop(now, MIN_RAMP);
        }
    }

    /// Cuts every voice off, and moves the listener back to the origin.
    pub fn clear(&mut self) {
        self.active.clear();
        self.finished.clear();
        self.listener = Place::default();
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

    /// Adds every voice to the frames `piece` of its bus. They begin at frame `start`.
    pub fn mix(
        &mut self,
        buses: &mut Inputs,
        piece: Range<usize>,
        start: i64,
        interpolator: &Interpolator,
    ) {
        let end = start + piece.len() as i64;
        // One bit for each bus that has a voice.
        let mut used = 0_u32;
        for voice in &mut self.active {
            voice.bus_index = buses.index_of(voice.bus);
            used |= 1 << voice.bus_index;
        }
        for (index, buffer) in buses.buffers.iter_mut().enumerate() {
            if used & (1 << index) == 0 {
                continue;
            }
            let mut sum = Sum::new(&mut buffer.frames_mut(piece.end)[piece.clone()]);
            for voice in self.active.iter().filter(|voice| voice.bus_index == index) {
                voice.mix(&mut sum, start..end, interpolator);
            }
            sum.flush();
        }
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
