//! Playing a sound effect from the rules.

use crate::scheduled::MAX_SCHEDULED;
use crate::{AudioCue, Context, Cue};
use glam::Vec2;
use jam_clock::{Beats, Seconds};
use jam_mixer::timeline::{Moment, Performance};
use jam_mixer::{Play, Voice};

/// A sound on a beat that passed longer ago than this is meant to join in progress. One on the beat
/// of this very tick is merely late.
const LONG_PAST: Seconds = Seconds(0.1);

/// An effect about to be played or adjusted. See [`Tick::play`](crate::Tick::play).
#[derive(Debug)]
pub struct Playing<'a> {
    context: &'a mut Context,
    name: String,
    play: Play,
    /// Makes the cue that is given out when this is dropped.
    cue: fn(String, Play) -> AudioCue,
}

impl<'a> Playing<'a> {
    pub(crate) fn new(
        context: &'a mut Context,
        name: &str,
        cue: fn(String, Play) -> AudioCue,
    ) -> Self {
        Self {
            name: name.to_owned(),
            play: Play::after(context.time()),
            context,
            cue,
        }
    }

    /// Starts it exactly on `beat`, even if the speed or the section changes before then.
    ///
    /// The mixer runs ahead of what is heard, so ask [early](jam_rhythm::Rhythm::early). A sound that
    /// is asked for too late is heard whole, but late. If its beat is long past, it joins in
    /// progress.
    pub fn at(self, beat: Beats) -> Self {
        let moment = moment_of(self.context.conductor.counted(), beat);
        self.starting(moment)
    }

    /// Starts it on the next multiple of `step` that the mixer can still reach: `Beats(0.25)` is
    /// the next sixteenth note.
    pub fn on_next(self, step: Beats) -> Self {
        let moment = self.context.next_reachable(step);
        self.starting(moment)
    }

    /// Multiplies its volume.
    pub fn volume(self, volume: f32) -> Self {
        self.with(|play| play.volume(volume))
    }

    /// From -1 for left to 1 for right.
    pub fn pan(self, pan: f32) -> Self {
        self.with(|play| play.pan(pan))
    }

    /// Multiplies its pitch: 2 is an octave up.
    pub fn pitch(self, ratio: f32) -> Self {
        self.with(|play| play.pitch(ratio))
    }

    /// Raises its pitch by so many semitones.
    pub fn semitones(self, semitones: f32) -> Self {
        self.pitch(libm::exp2f(semitones / 12.0))
    }

    /// Turns the music down to `gain` while it sounds, as for a fanfare.
    pub fn duck(self, gain: f32) -> Self {
        self.with(|play| play.duck(gain))
    }

    /// Gives it a place in the world. It is panned towards that side of
    /// [the listener](crate::Tick::listen_from), and fades with its distance from there.
    #[doc(alias("position", "spatial"))]
    pub fn place(self, place: Vec2) -> Self {
        self.with(|play| play.place(place))
    }

    /// Plays it, and returns a handle with which [`Tick::voice`](crate::Tick::voice) can change or
    /// stop this one voice. A replay gets the same handle.
    #[must_use]
    #[doc(alias = "handle")]
    pub fn voice(mut self) -> Voice {
        let voice = Voice::new(self.context.voices_given);
        self.context.voices_given += 1;
        self.play = self.play.as_voice(voice);
        voice
    }

    fn starting(self, moment: Moment) -> Self {
        if moment.time < self.context.time() - LONG_PAST {
            self.with(|play| play.moved_to(moment.time))
        } else {
            self.with(|play| play.on(moment))
        }
    }

    fn with(mut self, change: impl FnOnce(Play) -> Play) -> Self {
        self.play = change(self.play);
        self
    }
}

pub(crate) fn moment_of(song: &Performance, beat: Beats) -> Moment {
    Moment::on_beat(song.id, beat, &song.map)
}

impl Drop for Playing<'_> {
    fn drop(&mut self) {
        let name = std::mem::take(&mut self.name);
        let now = self.context.time();
        let cue = if !self.play.time().0.is_finite() {
            Cue::Mistake(format!(
                "{name:?} will not be heard, since its beat is not a finite number."
            ))
        } else if self.context.scheduled.add(self.play, now) {
            Cue::Audio((self.cue)(name, self.play))
        } else {
            Cue::Mistake(format!(
                "{name:?} will not be heard, since {MAX_SCHEDULED} sounds are scheduled already. \
                 Schedule each a few beats before it is due."
            ))
        };
        self.context.cues.push(cue);
    }
}
