//! Sound effects, and the ways to play one.

use crate::bounds::Bounds;
use crate::panning::Panning;
use crate::timeline::{Moment, SongBeat};
use crate::voice::Place;
use crate::{EffectTable, LoadError, Pick, Sound, Voice};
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
    /// The largest random change of pitch, in semitones either way; 0 by default.
    pub variation: f32,
    /// How many copies may play at once; 8 by default. One more replaces the oldest.
    #[doc(alias = "polyphony")]
    pub voices: u32,
    /// Whether it repeats until it is stopped.
    pub looping: bool,
    /// The distance up to which a voice with a [place](Play::place) has its full volume; 200 by
    /// default.
    pub near: f32,
    /// The distance from which it is silent; 1,500 by default.
    pub far: f32,
    /// How a [group](Effect::group) chooses among its sounds.
    pub pick: Pick,
}

impl Default for EffectSettings {
    fn default() -> Self {
        Self {
            volume: 1.0,
            pitch: 1.0,
            variation: 0.0,
            voices: 8,
            looping: false,
            near: 200.0,
            far: 1500.0,
            pick: Pick::default(),
        }
    }
}

impl EffectSettings {
    /// Reads a TOML file that has a table of settings for each effect's name. `file` names it in
    /// errors. [`EffectTable::parse_all`] reads the effects' buses and files too, which this refuses.
    pub fn parse_all(file: &str, text: &str) -> Result<BTreeMap<String, Self>, LoadError> {
        let mut all = BTreeMap::new();
        for (name, table) in EffectTable::parse_all(file, text)? {
            if table.bus.is_some() || !table.files.is_empty() {
                return Err(LoadError::new(format!(
                    "{file}:{}: sound {name:?} has a bus or files, which need EffectTable::parse_all",
                    table.line
                )));
            }
            all.insert(name, table.settings);
        }
        Ok(all)
    }

    /// Describes the first setting that is out of range, if one is.
    pub(crate) fn check(&self) -> Result<(), String> {
        check_setting("volume", self.volume, Bounds::GAIN)?;
        check_setting("pitch", self.pitch, Bounds::PITCH)?;
        check_setting("variation", self.variation, Bounds::VARIATION)?;
        check_setting("voices", self.voices as f32, Bounds::VOICES)?;
        check_setting("near", self.near, Bounds::DISTANCE)?;
        check_setting("far", self.far, Bounds::DISTANCE)?;
        if self.near >= self.far {
            let Self { near, far, .. } = self;
            return Err(format!("far = {far} must be more than near = {near}"));
        }
        Ok(())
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
    /// The bus of the [`Mix`](crate::Mix) that it is played on. `None` is `sounds`.
    pub bus: Option<String>,
    /// The rest of a group, after `sound`.
    other_sounds: Vec<Sound>,
}

impl Effect {
    /// An effect with the default settings.
    pub fn new(sound: Sound) -> Self {
        Self {
            sound,
            settings: EffectSettings::default(),
            bus: None,
            other_sounds: Vec::new(),
        }
    }

    /// An effect that plays one of `sounds` each time, as its settings [pick](Pick) them.
    pub fn group(sounds: impl IntoIterator<Item = Sound>) -> Self {
        let mut sounds = sounds.into_iter();
        let first = sounds.next();
        Self {
            other_sounds: sounds.collect(),
            ..Self::new(first.unwrap_or_else(|| Sound::from_frames(Vec::new())))
        }
    }

    /// Its sound, or all those of its group.
    pub fn sounds(&self) -> impl Iterator<Item = &Sound> {
        std::iter::once(&self.sound).chain(&self.other_sounds)
    }

    /// What it plays when it has been played `turn` times before.
    pub(crate) fn sound_on_turn(&self, turn: u64) -> &Sound {
        let index = self.settings.pick.choose(turn, 1 + self.other_sounds.len());
        self.sounds().nth(index).unwrap_or(&self.sound)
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
    pub fn on(moment: Moment) -> Self {
        match moment.beat {
            Some(beat) => Self::Beat(moment.time, beat),
            None => Self::Whole(moment.time),
        }
    }

    pub fn time(self) -> Seconds {
        match self {
            Self::Whole(time) | Self::Exact(time) | Self::Beat(time, _) => time,
        }
    }

    pub fn hasten(&mut self, rate: f64) {
        let (Self::Whole(time) | Self::Exact(time) | Self::Beat(time, _)) = self;
        *time = *time / rate;
    }

    pub fn beat(self) -> Option<SongBeat> {
        match self {
            Self::Beat(_, beat) => Some(beat),
            _ => None,
        }
    }
}

// Recordings hold these as they stand, so no field may be renamed.
/// When and how to play an effect once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Play {
    pub(crate) start: Start,
    volume: f32,
    pan: f32,
    pub(crate) pitch: f32,
    place: Option<Place>,
    pub(crate) voice: Option<Voice>,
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
            place: None,
            voice: None,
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
        let start = Start::on(moment);
        Self { start, ..self }
    }

    /// The same, for a voice that has a handle.
    #[doc(hidden)]
    pub fn as_voice(self, voice: Voice) -> Self {
        let voice = Some(voice);
        Self { voice, ..self }
    }

    #[doc(hidden)]
    pub fn voice(self) -> Option<Voice> {
        self.voice
    }

    /// The same in game time and within the usual bounds, for one that has been read from a file.
    #[doc(hidden)]
    pub fn bounded(self) -> Self {
        let plain = Self {
            start: self.start,
            place: self.place.map(|place| Place::new([place.x, place.y])),
            voice: self.voice.map(|voice| Voice::new(voice.number)),
            ..Self::now()
        };
        let play = plain.volume(self.volume).pan(self.pan);
        play.pitch(self.pitch).duck(self.duck)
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

    /// Gives it a place in the world, with x to the right. It is then panned towards that side of
    /// [the listener](crate::Mixer::set_listener), and fades with its distance from there.
    #[doc(alias("position", "spatial"))]
    pub fn place(self, place: impl Into<[f32; 2]>) -> Self {
        Self {
            place: Some(Place::new(place.into())),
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

    /// Counts in stream time, not game time, and so plays during a pause. This is for menus, so
    /// it passes through no bus.
    pub fn on_stream(self) -> Self {
        Self {
            on_stream: true,
            ..self
        }
    }

    /// How a voice of an effect with `settings` is heard.
    pub(crate) fn panning(self, settings: &EffectSettings) -> Panning {
        Panning {
            effect_volume: Bounds::GAIN.clamp(settings.volume),
            volume: self.volume,
            pan: self.pan,
            place: self.place,
            near: Bounds::DISTANCE.clamp(settings.near),
            far: Bounds::DISTANCE.clamp(settings.far),
        }
    }
}
