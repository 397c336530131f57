//! The stored files.
//!
//! **The types in this file are format 1.** [`Settings`], [`Bests`] and [`SaveFile`] are serialised as
//! they stand, so each field's name is a key in the files that players already have. The same
//! goes for the names of [`Control`]'s variants. Never rename or remove one, or change its type or
//! its meaning.
//!
//! What a release wrote must open in every later one. To store something new, add a field with a
//! default. For any other change, raise [`FORMAT`] and migrate the older files. The folder
//! `format-1/` holds one file of each kind, which the tests open.

use crate::Outcome;
use jam_sim::{Control, StoredSave};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;

/// The format that is written, and the latest that can be read. Every file has it as `format`.
const FORMAT: u32 = 1;

/// The content of `settings.toml`, in format 1: no field may be renamed. A missing key takes its
/// default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// In percent.
    pub master_volume: u32,
    /// In percent.
    pub music_volume: u32,
    /// In percent.
    pub effects_volume: u32,
    pub full_screen: bool,
    pub reduced_motion: bool,
    /// The display's latency: how much later than the sound a frame is seen.
    pub picture_offset_ms: i32,
    /// The latency that each audio device has beyond what it reports, by the device's name.
    pub sound_offsets_ms: BTreeMap<String, i32>,
    /// The bindings that the player has changed, by the action's name.
    pub controls: BTreeMap<String, Vec<Control>>,
    /// The same for several players: by the name of a part of the keyboard or of a player's
    /// gamepad, and then by the action's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub player_controls: BTreeMap<String, BTreeMap<String, Vec<Control>>>,
    /// What keys are marked with, where the player's layout differs from the US one.
    pub key_labels: BTreeMap<Control, String>,
    /// The name of the value that is chosen for each of the game's own options, by its name.
    pub options: BTreeMap<String, String>,
    /// The player's corrections to the beats of their own songs, by the audio's fingerprint.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub songs: BTreeMap<String, BeatCorrection>,
    /// The folder of songs that the player chose last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub song_folder: Option<String>,
}

/// Where the player has put the beats of one of their own songs. No field may be renamed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BeatCorrection {
    /// For a person who reads the file.
    pub title: String,
    #[serde(deserialize_with = "finite")]
    pub bpm: f64,
    /// The time of any one downbeat, in the audio or in a drifting song's straight time.
    #[serde(deserialize_with = "finite")]
    pub offset_seconds: f64,
    /// How much of that the player has shifted in small steps. It is only for showing.
    pub shifted_ms: i32,
    /// Whether the player has tapped a steady beat in place of a detected one that drifts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_steady: bool,
}

/// TOML has `nan` and `inf`, but settings that held one could not be compared or merged.
fn finite<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let number = f64::deserialize(deserializer)?;
    if number.is_finite() {
        Ok(number)
    } else {
        Err(D::Error::custom(format!("{number} is not a finite number")))
    }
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
            player_controls: BTreeMap::new(),
            key_labels: BTreeMap::new(),
            options: BTreeMap::new(),
            songs: BTreeMap::new(),
            song_folder: None,
        }
    }
}

impl Stored for Settings {
    const THINGS: &str = "settings";
    const SYNTAX: Syntax = Syntax::Toml;
}

/// The content of `bests.toml` and of its copy, in format 1: no field may be renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bests {
    /// The highest value so far under each name.
    pub bests: BTreeMap<String, f64>,
}

impl Bests {
    /// Keeps `value` if it is a new best, and returns whether it is.
    pub fn offer(&mut self, name: &str, value: f64) -> bool {
        let is_higher = self.bests.get(name).is_none_or(|&best| value > best);
        let is_best = is_higher && value.is_finite();
        if is_best {
            self.bests.insert(name.to_owned(), value);
        }
        is_best
    }

    /// Takes each of `other`'s bests that is higher.
    pub fn merge(&mut self, other: &Self) {
        for (name, &value) in &other.bests {
            self.offer(name, value);
        }
    }
}

impl Stored for Bests {
    const THINGS: &str = "best scores";
    const SYNTAX: Syntax = Syntax::Toml;
}

/// The content of `save.json` and of its copy, in format 1: no field may be renamed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SaveFile {
    /// It rises with each write.
    pub revision: u64,
    pub save: StoredSave,
}

impl Stored for SaveFile {
    const THINGS: &str = "saved games";
    const SYNTAX: Syntax = Syntax::Json;
}

/// A type that is the content of a file.
pub(crate) trait Stored: Serialize + DeserializeOwned {
    /// What a player calls the content of such files.
    const THINGS: &str;
    const SYNTAX: Syntax;

    /// The file's text, which starts with the format's number.
    fn encode(&self) -> Outcome<String> {
        Self::SYNTAX.write(&Versioned {
            format: FORMAT,
            content: self,
        })
    }

    fn decode(bytes: &[u8]) -> Result<Self, Unusable> {
        // The number is read first and alone, since a later format could look like damage.
        let version: Version = Self::SYNTAX.parse(bytes)?;
        if version.format > FORMAT {
            return Err(Unusable::FromLaterVersion);
        }
        Self::SYNTAX.parse(bytes)
    }
}

/// Why a file cannot be decoded.
pub(crate) enum Unusable {
    Damaged { cause: String },
    FromLaterVersion,
}

/// The language that a file is written in.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    /// For files that people may edit.
    Toml,
    Json,
}

impl Syntax {
    pub fn write(self, content: &impl Serialize) -> Outcome<String> {
        match self {
            Self::Toml => toml::to_string(content).map_err(|error| error.to_string()),
            Self::Json => serde_json::to_string(content).map_err(|error| error.to_string()),
        }
    }

    pub fn parse<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, Unusable> {
        let parsed = match self {
            Self::Toml => toml::from_slice(bytes).map_err(|error| error.message().to_owned()),
            Self::Json => {
                // Notepad may add a byte order mark, which only the TOML parser passes over itself.
                let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
                serde_json::from_slice(bytes).map_err(|error| error.to_string())
            }
        };
        parsed.map_err(|cause| Unusable::Damaged { cause })
    }
}

/// A whole file: the format's number, and the content's keys beside it.
#[derive(Serialize)]
struct Versioned<'a, T> {
    format: u32,
    #[serde(flatten)]
    content: &'a T,
}

/// A file of which only the format's number is read.
#[derive(Deserialize)]
pub(super) struct Version {
    pub format: u32,
}
