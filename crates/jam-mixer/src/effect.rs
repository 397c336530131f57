//! Named sounds, and the ways to play one.

use crate::{LoadError, Sound};
use jam_clock::Seconds;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How an effect sounds every time it is played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EffectSettings {
    /// A gain; 1 by default.
    pub volume: f32,
    /// A ratio of frequencies; 1 by default.
    pub pitch: f32,
    /// The most that the pitch strays at random, in semitones either way; 0 by default.
    pub variation: f32,
    /// How many may sound at once; 8 by default. One more replaces the oldest.
    pub voices: u32,
    /// Whether it repeats until it is stopped.
    pub looping: bool,
}

impl Default for EffectSettings {
    fn default() -> Self {
        Self {
            volume: 1.0,
            pitch: 1.0,
            variation: 0.0,
            voices: 8,
            looping: false,
        }
    }
}

impl EffectSettings {
    /// Reads a TOML file that has a table of settings for each effect's name. `file` names it in errors.
    pub fn parse_all(file: &str, text: &str) -> Result<BTreeMap<String, Self>, LoadError> {
        let tables: BTreeMap<String, toml::Spanned<Self>> = crate::load::parse_toml(file, text)?;
        let checked = tables.into_iter().map(|(name, table)| {
            let settings = table.get_ref();
            let ranges = [
                ("volume", settings.volume, 0.0, 16.0),
                ("pitch", settings.pitch, 0.125, 8.0),
                ("variation", settings.variation, 0.0, 24.0),
                ("voices", settings.voices as f32, 1.0, 256.0),
            ];
            match ranges
                .into_iter()
                .find(|&(_, value, low, high)| !(low..=high).contains(&value))
            {
                Some((key, value, low, high)) => Err(LoadError::in_text(
                    file,
                    text,
                    table.span().start,
                    format!("sound {name:?}: {key} = {value} is out of range: use {low} to {high}"),
                )),
                None => Ok((name, table.into_inner())),
            }
        });
        checked.collect()
    }
}

/// A sound and its settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// What is played.
    pub sound: Sound,
    /// How it is played.
    pub settings: EffectSettings,
}

impl Effect {
    /// An effect with the default settings.
    pub fn new(sound: Sound) -> Self {
        Self {
            sound,
            settings: EffectSettings::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Start {
    /// At this time if possible, and from its beginning in any case.
    Whole(Seconds),
    /// At this time; if that has passed, in progress.
    Exact(Seconds),
}

/// When and how to play an effect once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Play {
    pub(crate) start: Start,
    pub(crate) volume: f32,
    pub(crate) pan: f32,
    pub(crate) pitch: f32,
    pub(crate) duck: f32,
    pub(crate) on_stream: bool,
}

/// Replaces a number that would poison the mix.
pub(crate) fn sane(value: f32, low: f32, high: f32, otherwise: f32) -> f32 {
    if value.is_nan() {
        otherwise
    } else {
        value.clamp(low, high)
    }
}

impl Play {
    /// As soon as possible.
    pub fn now() -> Self {
        Self::after(Seconds(0.0))
    }

    /// As soon as possible, but not before `time`. Its beginning is never cut off.
    pub fn after(time: Seconds) -> Self {
        Self {
            start: Start::Whole(time),
            volume: 1.0,
            pan: 0.0,
            pitch: 1.0,
            duck: 1.0,
            on_stream: false,
        }
    }

    /// On the frame nearest `time`. If that has passed, the sound joins in progress.
    pub fn at(time: Seconds) -> Self {
        Self::now().moved_to(time)
    }

    /// The same, but on the frame nearest `time`.
    pub fn moved_to(self, time: Seconds) -> Self {
        Self {
            start: Start::Exact(time),
            ..self
        }
    }

    /// Multiplies the effect's own volume.
    pub fn volume(self, volume: f32) -> Self {
        Self {
            volume: sane(volume, 0.0, 16.0, 0.0),
            ..self
        }
    }

    /// From -1 for left to 1 for right.
    pub fn pan(self, pan: f32) -> Self {
        Self {
            pan: sane(pan, -1.0, 1.0, 0.0),
            ..self
        }
    }

    /// Multiplies the effect's own pitch: 2 is an octave up, and half as long.
    pub fn pitch(self, ratio: f32) -> Self {
        Self {
            pitch: sane(ratio, 0.125, 8.0, 1.0),
            ..self
        }
    }

    /// Turns the music down to `gain` while the effect sounds, as a stinger does.
    pub fn duck(self, gain: f32) -> Self {
        Self {
            duck: sane(gain, 0.0, 1.0, 1.0),
            ..self
        }
    }

    /// Counts in stream time, not game time, and so sounds during a pause: for menus.
    pub fn on_stream(self) -> Self {
        Self {
            on_stream: true,
            ..self
        }
    }
}
