//! Sound effects, and the ways to play one.

use crate::bounds::Bounds;
use crate::load::TomlFile;
use crate::sound::StereoGain;
use crate::timeline::{Moment, SongBeat};
use crate::{LoadError, Sound};
use jam_clock::Seconds;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml::Spanned;

/// How an effect sounds every time it is played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EffectSettings {
    /// A gain; 1 by default.
    pub volume: f32,
    /// A ratio of frequencies; 1 by default.
    pub pitch: f32,
    /// The largest random change of pitch, in semitones either way; 0 by default.
    pub variation: f32,
    /// How many copies may play at once; 8 by default. One more replaces the oldest.
    #[doc(alias = "polyphony")]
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
    /// Reads a TOML file that has a table of settings for each effect's name. `file` names it in
    /// errors.
    pub fn parse_all(file: &str, text: &str) -> Result<BTreeMap<String, Self>, LoadError> {
        let file = TomlFile { name: file, text };
        let tables: BTreeMap<String, Spanned<Self>> = file.parse()?;
        let mut all = BTreeMap::new();
        for (name, table) in tables {
            if let Err(problem) = table.get_ref().check() {
                return Err(file.error_at(&table, format!("sound {name:?}: {problem}")));
            }
            all.insert(name, table.into_inner());
        }
        Ok(all)
    }

    /// Describes the first setting that is out of range, if one is.
    fn check(&self) -> Result<(), String> {
        check_setting("volume", self.volume, Bounds::GAIN)?;
        check_setting("pitch", self.pitch, Bounds::PITCH)?;
        check_setting("variation", self.variation, Bounds::VARIATION)?;
        check_setting("voices", self.voices as f32, Bounds::VOICES)
    }
}

fn check_setting(key: &str, value: f32, bounds: Bounds) -> Result<(), String> {
    if bounds.contains(value) {
        return Ok(());
    }
    Err(format!(
        "{key} = {value} is out of range: use {} to {}",
        bounds.low, bounds.high
    ))
}

/// A sound and its settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "Sfx")]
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

/// When an effect starts, and what happens if that time has already been mixed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Start {
    /// If it is late, the whole sound plays late.
    Whole(Seconds),
    /// If it is late, the part that was missed is skipped, so that the rest is on time.
    Exact(Seconds),
    /// On a beat, wherever that moves to. If it is late, the whole sound plays late.
    Beat(Seconds, SongBeat),
}

impl Start {
    pub fn time(self) -> Seconds {
        match self {
            Self::Whole(time) | Self::Exact(time) | Self::Beat(time, _) => time,
        }
    }

    pub fn beat(self) -> Option<SongBeat> {
        match self {
            Self::Beat(_, beat) => Some(beat),
            _ => None,
        }
    }
}

/// When and how to play an effect once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Play {
    pub(crate) start: Start,
    volume: f32,
    pan: f32,
    pitch: f32,
    /// The music's gain while the effect plays.
    pub(crate) duck: f32,
    /// Whether `start` is in stream time. Otherwise it is in game time.
    pub(crate) on_stream: bool,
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

    /// On the frame nearest `time`. If that has passed, the part that was missed is skipped.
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

    /// The same, but at `moment`, and whole even if it is late.
    #[doc(hidden)]
    pub fn on(self, moment: Moment) -> Self {
        let start = match moment.beat {
            Some(beat) => Start::Beat(moment.time, beat),
            None => Start::Whole(moment.time),
        };
        Self { start, ..self }
    }

    /// When it is to start.
    pub fn time(self) -> Seconds {
        self.start.time()
    }

    /// Multiplies the effect's own volume, and any that was given before.
    pub fn volume(self, volume: f32) -> Self {
        Self {
            volume: Bounds::GAIN.clamp(self.volume * volume),
            ..self
        }
    }

    /// From -1 for left to 1 for right.
    pub fn pan(self, pan: f32) -> Self {
        Self {
            pan: Bounds::PAN.clamp(pan),
            ..self
        }
    }

    /// Multiplies the effect's own pitch, and any that was given before: 2 is an octave up,
    /// and half as long.
    pub fn pitch(self, ratio: f32) -> Self {
        Self {
            pitch: Bounds::PITCH.clamp(self.pitch * ratio),
            ..self
        }
    }

    /// Turns the music down to `gain` while the effect plays, as for a fanfare.
    pub fn duck(self, gain: f32) -> Self {
        Self {
            duck: Bounds::DUCK.clamp(gain),
            ..self
        }
    }

    /// Counts in stream time, not game time, and so plays during a pause. This is for menus.
    pub fn on_stream(self) -> Self {
        Self {
            on_stream: true,
            ..self
        }
    }

    /// The gain of each channel, for an effect whose own volume is `effect_volume`.
    ///
    /// Panning leaves the near channel alone. The power of the far one falls in a straight line,
    /// so its gain is `sqrt(1 - |pan|)`.
    pub(crate) fn voice_gain(self, effect_volume: f32) -> StereoGain {
        let volume = Bounds::GAIN.clamp(effect_volume) * self.volume;
        let to_the_right = self.pan.max(0.0);
        let to_the_left = (-self.pan).max(0.0);
        let left = volume * (1.0 - to_the_right).sqrt();
        let right = volume * (1.0 - to_the_left).sqrt();
        [left, right]
    }

    /// The playback rate, for an effect whose own pitch is `effect_pitch`.
    pub(crate) fn voice_pitch(self, effect_pitch: f32) -> f64 {
        f64::from(Bounds::PITCH.clamp(effect_pitch * self.pitch))
    }
}
