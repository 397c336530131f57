//! The stored files. What a release wrote must open in every later one: add fields with defaults, or raise `FORMAT`
//! and migrate.

use jam_sim::{Control, Recording};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const FORMAT: u32 = 1;

pub(crate) enum Unusable {
    Damaged(String),
    FromLaterVersion,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    format: u32,
    #[serde(flatten)]
    content: &'a T,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

pub(crate) trait Stored: Serialize + DeserializeOwned {
    /// TOML otherwise, for the files that people edit.
    const IS_JSON: bool = false;

    fn encode(&self) -> Result<String, String> {
        let versioned = Versioned {
            format: FORMAT,
            content: self,
        };
        match Self::IS_JSON {
            true => serde_json::to_string(&versioned).map_err(|error| error.to_string()),
            false => toml::to_string(&versioned).map_err(|error| error.to_string()),
        }
    }

    fn decode(bytes: &[u8]) -> Result<Self, Unusable> {
        fn parse<T: DeserializeOwned>(bytes: &[u8], is_json: bool) -> Result<T, Unusable> {
            match is_json {
                true => serde_json::from_slice(bytes)
                    .map_err(|error| Unusable::Damaged(error.to_string())),
                false => toml::from_slice(bytes)
                    .map_err(|error| Unusable::Damaged(error.message().to_owned())),
            }
        }
        if parse::<Version>(bytes, Self::IS_JSON)?.format > FORMAT {
            return Err(Unusable::FromLaterVersion);
        }
        parse(bytes, Self::IS_JSON)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// In percent.
    pub master_volume: u32,
    pub music_volume: u32,
    pub effects_volume: u32,
    pub full_screen: bool,
    pub reduced_motion: bool,
    /// How much later than the sound the picture is seen.
    pub picture_offset_ms: i32,
    /// By output device.
    pub sound_offsets_ms: BTreeMap<String, i32>,
    /// By action, for those that the player has changed.
    pub controls: BTreeMap<String, Vec<Control>>,
    /// What keys are marked with, where the player's layout differs from the US one.
    pub key_labels: BTreeMap<Control, String>,
    /// The game's own options, and the name of the value chosen for each.
    pub options: BTreeMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            master_volume: 100,
            music_volume: 100,
            effects_volume: 100,
            full_screen: false,
            reduced_motion: false,
            picture_offset_ms: 0,
            sound_offsets_ms: BTreeMap::new(),
            controls: BTreeMap::new(),
            key_labels: BTreeMap::new(),
            options: BTreeMap::new(),
        }
    }
}

impl Stored for Settings {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bests {
    pub bests: BTreeMap<String, f64>,
}

impl Bests {
    /// Returns whether `value` is a new best.
    pub fn offer(&mut self, name: &str, value: f64) -> bool {
        let is_best = value.is_finite() && self.bests.get(name).is_none_or(|&best| value > best);
        if is_best {
            self.bests.insert(name.to_owned(), value);
        }
        is_best
    }

    pub fn merge(&mut self, other: &Self) {
        other
            .bests
            .iter()
            .for_each(|(name, &value)| _ = self.offer(name, value));
    }
}

impl Stored for Bests {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Replay {
    pub game: String,
    pub rules_version: u32,
    /// The tick from which it is shown. The ticks before are run unseen.
    pub shown_from: u64,
    /// Where the player's own song was, if there was one.
    pub song_path: Option<String>,
    pub recording: Recording,
}

impl Stored for Replay {
    const IS_JSON: bool = true;
}

impl Replay {
    pub fn open(file: &str, bytes: &[u8], game: &str) -> crate::Outcome<Self> {
        match Self::decode(bytes) {
            Ok(replay) if replay.game == game => Ok(replay),
            Ok(replay) => Err(format!(
                "{file} is a recording of {}, not of {game}. Play it there.",
                replay.game
            )),
            Err(Unusable::FromLaterVersion) => Err(format!(
                "{file} was recorded by a later version. Update the game to play it."
            )),
            Err(Unusable::Damaged(cause)) => Err(format!(
                "{file} is damaged, or is not a recording ({cause})."
            )),
        }
    }
}
