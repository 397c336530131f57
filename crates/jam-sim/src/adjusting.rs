//! Changing one voice from the rules.

use crate::playing::moment_of;
use crate::{AudioCue, Context, Cue};
use glam::Vec2;
use jam_clock::{Beats, Seconds};
use jam_mixer::{Adjustment, Voice};

/// A change that is about to be made to one voice. See [`Tick::voice`](crate::Tick::voice).
///
/// What it does not name stays as it is.
#[derive(Debug)]
pub struct Adjusting<'a> {
    context: &'a mut Context,
    voice: Voice,
    adjustment: Adjustment,
}

impl<'a> Adjusting<'a> {
    pub(crate) fn new(context: &'a mut Context, voice: Voice) -> Self {
        Self {
            adjustment: Adjustment::at(context.time()),
            context,
            voice,
        }
    }

    /// Makes the change on `beat`, and not now.
    pub fn at(self, beat: Beats) -> Self {
        let moment = moment_of(self.context.conductor.counted(), beat);
        self.with(|adjustment| adjustment.on(moment))
    }

    /// Makes it on the next multiple of `step` that the mixer can still reach.
    pub fn on_next(self, step: Beats) -> Self {
        let moment = self.context.next_reachable(step);
        self.with(|adjustment| adjustment.on(moment))
    }

    /// Sets how long the change takes. That is 50 ms by default, and 5 ms for a stop.
    pub fn fade(self, length: Seconds) -> Self {
        self.with(|adjustment| adjustment.over(length))
    }

    /// Replaces the volume that it was played with.
    pub fn volume(self, volume: f32) -> Self {
        self.with(|adjustment| adjustment.volume(volume))
    }

    /// From -1 for left to 1 for right.
    pub fn pan(self, pan: f32) -> Self {
        self.with(|adjustment| adjustment.pan(pan))
    }

    /// Replaces the pitch that it was played with, at once: 2 is an octave up.
    pub fn pitch(self, ratio: f32) -> Self {
        self.with(|adjustment| adjustment.pitch(ratio))
    }

    /// Moves it to a [place](crate::Playing::place) in the world.
    pub fn place(self, place: Vec2) -> Self {
        self.with(|adjustment| adjustment.place(place))
    }

    /// Fades it out and ends it. If it has not started, it never will.
    pub fn stop(self) -> Self {
        self.with(Adjustment::stop)
    }

    fn with(mut self, change: impl FnOnce(Adjustment) -> Adjustment) -> Self {
        self.adjustment = change(self.adjustment);
        self
    }
}

impl Drop for Adjusting<'_> {
    fn drop(&mut self) {
        let cue = AudioCue::AdjustVoice(self.voice, self.adjustment);
        self.context.cues.push(Cue::Audio(cue));
    }
}
