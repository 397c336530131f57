//! Buses, processors and parameters as plain data.
//!
//! A game's `mix.toml` and a song's manifest both become a [`Mix`]. The renderer plays one through
//! a rack, which holds the processors' memory.

mod kind;
mod order;
mod parameter;
mod value;

pub(crate) use kind::{Kind, Knob};
pub(crate) use order::sort_buses;
pub use parameter::Parameter;
pub(crate) use parameter::SectionRule;
pub(crate) use value::{Curve, Value};

use crate::{MixerError, Volume};
use serde::{Deserialize, Serialize};

/// The three buses that every game has.
pub(crate) const MUSIC: &str = "music";
pub(crate) const SOUNDS: &str = "sounds";
pub(crate) const MASTER: &str = "master";
/// The parameter that the renderer sets by itself: 1 during a pause, and 0 otherwise.
pub(crate) const PAUSED: &str = "paused";

/// The buses that songs and sounds pass through, with their processors and sends.
///
/// The default has the buses `music`, `sounds` and `master`, and changes nothing. Read another from
/// a `mix.toml`, and give it to [`Mixer::set_mix`](crate::Mixer::set_mix). Its serialised form may
/// change between versions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias("Bus", "Routing"))]
pub struct Mix {
    pub(crate) parameters: Vec<Parameter>,
    /// Each comes after all those that feed it, so the last is the output.
    pub(crate) buses: Vec<Bus>,
}

impl Mix {
    /// The most buses that a mix can have, with the three that are always there.
    pub const MAX_BUSES: usize = 32;

    /// The names of its buses.
    pub fn buses(&self) -> impl Iterator<Item = &str> + Clone {
        self.buses.iter().map(|bus| bus.name.as_str())
    }

    /// The parameters that it declares.
    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        let is_declared = |parameter: &&Parameter| parameter.name != PAUSED;
        self.parameters.iter().filter(is_declared)
    }

    /// Fails unless sounds can be played on `bus`.
    pub fn check_sound_bus(&self, bus: &str) -> Result<(), MixerError> {
        // A bus with no slider would go on sounding when the player has turned everything down.
        let playable = || self.buses.iter().filter(|bus| bus.slider.is_some());
        if playable().any(|other| other.name == bus) {
            return Ok(());
        }
        let is_bus = self.buses().any(|other| other == bus);
        let kind = if is_bus { "bus for sounds" } else { "bus" };
        let known = playable().map(|bus| bus.name.as_str());
        Err(MixerError::unknown(kind, bus, known))
    }
}

impl Default for Mix {
    fn default() -> Self {
        const MASTER_INDEX: usize = 2;
        let under_slider = |name, slider| Bus {
            routes: vec![Route::output(MASTER_INDEX)],
            slider: Some(slider),
            ..Bus::new(name)
        };
        Self {
            parameters: Vec::new(),
            buses: vec![
                under_slider(MUSIC, Volume::Music),
                under_slider(SOUNDS, Volume::Effects),
                Bus::new(MASTER),
            ],
        }
    }
}

/// A sum of audio, which goes through processors and a volume, and then on to other buses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bus {
    pub name: String,
    pub processors: Vec<ProcessorEntry>,
    pub volume: Value,
    /// Its output first, and then its sends. The last bus has none.
    pub routes: Vec<Route>,
    /// The player's slider that it is under. That is applied where audio leaves for a bus which is
    /// not, so that a compressor works alike at any position of the slider.
    pub slider: Option<Volume>,
    /// Whether the sounds that are played on it go on during a pause.
    pub voices_outlast_pause: bool,
    /// Whether it is processed during a pause, because such sounds reach it.
    pub runs_in_pause: bool,
}

impl Bus {
    /// A bus that leads nowhere yet, and changes nothing.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            processors: Vec::new(),
            volume: Value::Constant(1.0),
            routes: Vec::new(),
            slider: None,
            voices_outlast_pause: false,
            runs_in_pause: false,
        }
    }
}

/// An output or a send.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The index of a bus.
    pub to: usize,
    pub gain: Value,
}

impl Route {
    pub fn output(to: usize) -> Self {
        Self {
            to,
            gain: Value::Constant(1.0),
        }
    }
}

/// One `[[processor]]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProcessorEntry {
    pub kind: Kind,
    /// One for each of the kind's knobs.
    pub values: Vec<Value>,
    /// The index of the bus that a compressor listens to.
    pub sidechain: Option<usize>,
}

/// The parameters and processors of one song.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SongMix {
    pub parameters: Vec<Parameter>,
    /// For each layer, the curve that its volume follows. It may be shorter than the list of layers.
    pub layer_volumes: Vec<Option<Curve>>,
    /// A bus for each set of layers that is processed together. Empty if there is no processor.
    pub buses: Vec<Bus>,
    /// For each bus, the layers that are played straight into it, as one bit for each.
    pub bus_layers: Vec<u32>,
}

/// Stands for the name of a bus or a layer on the audio thread, where a `String` cannot be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Key(u64);

impl Key {
    /// Stands for no name.
    pub const NONE: Self = Self(0);

    pub fn of_bus(name: &str) -> Self {
        Self::of(b'b', name)
    }

    pub fn of_layer(name: &str) -> Self {
        Self::of(b'l', name)
    }

    /// The FNV-1a hash, which is the same in a browser's page and in its worklet.
    fn of(kind: u8, name: &str) -> Self {
        const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
        const PRIME: u64 = 0x0100_0000_01b3;
        let mut hash = OFFSET_BASIS;
        for byte in [kind].into_iter().chain(name.bytes()) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(PRIME);
        }
        Self(hash)
    }
}
