//! All that the rules give out.

use crate::{AudioCue, Context};
use jam_clock::{Beats, Seconds};
use jam_mixer::Play;
use serde_json::Value;

/// Something that the rules want done outside.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cue {
    /// A call on the mixer.
    Audio(AudioCue),
    /// A value that may be a new best, by name.
    Best(String, f64),
    /// A line for the log.
    Log(LogEvent),
    /// A screen or a service of the engine.
    Request(Request),
    /// A run has begun.
    RunBegan,
    /// A run has ended.
    RunEnded,
    /// The rules used a name that does not exist. The text says which.
    Mistake(String),
}

/// Something that a game can ask of the engine. Only a person's game gets it: not a bot's, nor a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// Pause, and show the options.
    Options,
    /// Pause, and offer to calibrate.
    Calibrate,
    /// Let the player choose a song of their own.
    ChooseSong,
    /// Save the game's poster as a PNG.
    SavePoster,
}

/// One line of the log. It displays as JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct LogEvent {
    time: Seconds,
    name: &'static str,
    fields: Vec<(&'static str, Value)>,
}

impl LogEvent {
    /// An event with no field.
    pub fn new(time: Seconds, name: &'static str) -> Self {
        Self {
            time,
            name,
            fields: Vec::new(),
        }
    }

    /// Adds a field. A value that JSON cannot hold becomes null.
    #[must_use]
    pub fn field(mut self, key: &'static str, value: impl serde::Serialize) -> Self {
        self.fields
            .push((key, serde_json::to_value(value).unwrap_or_default()));
        self
    }

    /// The game time at which it happened.
    pub fn time(&self) -> Seconds {
        self.time
    }

    /// What happened.
    pub fn name(&self) -> &str {
        self.name
    }

    /// One of its fields, if it has it and it is a `T`.
    pub fn get<T: serde::de::DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(&self.fields.iter().find(|(other, _)| *other == key)?.1).ok()
    }
}

impl std::fmt::Display for LogEvent {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let time = Value::from((self.time.0 * 1e6).round() / 1e6);
        write!(
            formatter,
            r#"{{"t":{time},"event":{}"#,
            Value::from(self.name)
        )?;
        self.fields
            .iter()
            .try_for_each(|(key, value)| write!(formatter, ",{}:{value}", Value::from(*key)))?;
        formatter.write_str("}")
    }
}

/// A log event about to be written. See [`Tick::log`](crate::Tick::log).
#[derive(Debug)]
pub struct Logging<'a> {
    pub(crate) context: &'a mut Context,
    pub(crate) event: Option<LogEvent>,
}

impl Logging<'_> {
    /// Adds a field.
    pub fn field(mut self, key: &'static str, value: impl serde::Serialize) -> Self {
        self.event = self.event.take().map(|event| event.field(key, value));
        self
    }
}

impl Drop for Logging<'_> {
    fn drop(&mut self) {
        self.context.cues.extend(self.event.take().map(Cue::Log));
    }
}

/// An effect about to be played or adjusted. See [`Tick::play`](crate::Tick::play).
#[derive(Debug)]
pub struct Playing<'a> {
    pub(crate) context: &'a mut Context,
    pub(crate) name: String,
    pub(crate) play: Play,
    pub(crate) cue: fn(String, Play) -> AudioCue,
}

impl Playing<'_> {
    /// Starts it exactly on `beat`. Ask a beat or more ahead, since the mixer runs ahead of the ear.
    pub fn at(self, beat: Beats) -> Self {
        let time = self.context.tempo().time_of(beat);
        self.with(|play| play.moved_to(time))
    }

    /// Starts it on the next multiple of `step` that the mixer can still reach: `Beats(0.25)` is the next sixteenth.
    pub fn on_next(self, step: Beats) -> Self {
        let beat = self.context.reachable(step);
        self.at(beat)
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

    /// Sets its pitch in semitones above its own.
    pub fn semitones(self, semitones: f32) -> Self {
        self.pitch((semitones / 12.0).exp2())
    }

    /// Turns the music down to `gain` while it sounds, as a stinger does.
    pub fn duck(self, gain: f32) -> Self {
        self.with(|play| play.duck(gain))
    }

    fn with(mut self, change: impl FnOnce(Play) -> Play) -> Self {
        self.play = change(self.play);
        self
    }
}

impl Drop for Playing<'_> {
    fn drop(&mut self) {
        self.context.cues.push(Cue::Audio((self.cue)(
            std::mem::take(&mut self.name),
            self.play,
        )));
    }
}
