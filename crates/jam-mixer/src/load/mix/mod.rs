//! Reading a `mix.toml`. `docs/mixing.md` explains each key.

mod processors;
mod values;

pub(super) use processors::{ProcessorTable, Sources, check_count, read_processor};
pub(super) use values::{ParameterTables, ValueReader};

use super::{LoadError, TomlFile};
use crate::Volume;
use crate::mix::{
    Bus, Curve, Kind, Knob, MASTER, MUSIC, Mix, PAUSED, Parameter, ProcessorEntry, Route, SOUNDS,
    Value, sort_buses,
};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;

const BUILT_IN: [&str; 3] = [MUSIC, SOUNDS, MASTER];
const MUSIC_INDEX: usize = 0;
const SOUNDS_INDEX: usize = 1;
const MASTER_INDEX: usize = 2;
/// The cut-off of the low-pass that muffles a bus, from playing to paused.
const MUFFLE_HZ: [[f32; 2]; 2] = [[0.0, 22_000.0], [1.0, 500.0]];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default)]
    parameter: ParameterTables,
    #[serde(default)]
    bus: BTreeMap<Spanned<String>, BusTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, such as [bus.ambience]")]
struct BusTable {
    volume: Option<Spanned<toml::Value>>,
    output: Option<Spanned<String>>,
    /// Gains, by the name of the bus that each goes to.
    #[serde(default)]
    sends: BTreeMap<String, Spanned<toml::Value>>,
    pause: Option<Spanned<Pause>>,
    #[serde(default)]
    processor: Vec<ProcessorTable>,
}

/// What a pause does to the sounds on a bus.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Pause {
    Hold,
    Muffle,
    Play,
}

impl Mix {
    /// Reads a `mix.toml` on disk.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let text =
            std::fs::read_to_string(path).map_err(|error| LoadError::unreadable(path, &error))?;
        Self::parse(&path.display().to_string(), &text)
    }

    /// Reads the text of a `mix.toml`. `file` names it in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, LoadError> {
        let file = &TomlFile { name: file, text };
        let document: Document = file.parse()?;
        for table in document.parameter.values() {
            let message = "sections belong to a song. Move this key to its manifest.";
            file.refuse(table.sections.as_ref(), message)?;
        }
        check_count(file, document.bus.values().flat_map(|bus| &bus.processor))?;

        let mut values = ValueReader::new(file, &document.parameter)?;
        values.parameters.push(Parameter::new(PAUSED));
        let mut reader = BusReader {
            names: bus_names(file, &document)?,
            document: &document,
            values,
        };
        let mut buses = Vec::new();
        for index in 0..reader.names.len() {
            buses.push(reader.read_bus(index)?);
        }
        // Loops are refused first, since what a bus inherits is found by following its outputs.
        sort_buses(buses.clone()).map_err(|index| reader.loop_error(index))?;
        for index in 0..buses.len() {
            buses[index].slider = reader.slider_of(&buses, index);
            buses[index].voices_outlast_pause = reader.pause_of(&buses, index) != Pause::Hold;
        }
        let sorted = sort_buses(buses).map_err(|index| reader.loop_error(index))?;
        Ok(Self {
            parameters: reader.values.parameters,
            buses: sorted.buses,
        })
    }
}

/// The built-in buses, and then the file's own.
fn bus_names(file: &TomlFile, document: &Document) -> Result<Vec<String>, LoadError> {
    let is_own = |name: &&Spanned<String>| !BUILT_IN.contains(&name.get_ref().as_str());
    let own = document.bus.keys().filter(is_own);
    let mut names = BUILT_IN.map(str::to_owned).to_vec();
    names.extend(file.distinct_names("bus", own, Mix::MAX_BUSES - BUILT_IN.len())?);
    Ok(names)
}

struct BusReader<'a> {
    document: &'a Document,
    names: Vec<String>,
    values: ValueReader<'a>,
}

impl<'a> BusReader<'a> {
    /// A built-in bus need not have a table.
    fn table(&self, index: usize) -> Option<&'a BusTable> {
        self.document.bus.get(self.names[index].as_str())
    }

    fn read_bus(&mut self, index: usize) -> Result<Bus, LoadError> {
        let file = self.values.file;
        let mut bus = Bus::new(&self.names[index]);
        bus.routes.extend(self.output_of(index)?.map(Route::output));
        let Some(table) = self.table(index) else {
            return Ok(bus);
        };
        if index == MUSIC_INDEX || index == MASTER_INDEX {
            let message = "songs always hold during a pause, since they are the game's clock. \
                           Put pause on a bus of sounds.";
            file.refuse(table.pause.as_ref(), message)?;
        }

        if let Some(volume) = &table.volume {
            bus.volume = self.values.read(&Knob::VOLUME, volume)?;
        }
        for (name, gain) in &table.sends {
            bus.routes.push(Route {
                to: file.find("sends", gain, "bus", name, &self.names)?,
                gain: self.values.read(&Knob::VOLUME, gain)?,
            });
        }
        let sources = Sources {
            kind: "bus",
            names: &self.names,
        };
        for table in &table.processor {
            let entry = read_processor(&mut self.values, table, &sources, &[])?;
            bus.processors.push(entry);
        }
        if table.pause.as_ref().map(Spanned::get_ref) == Some(&Pause::Muffle) {
            bus.processors.push(self.muffler());
        }
        Ok(bus)
    }

    fn output_of(&self, index: usize) -> Result<Option<usize>, LoadError> {
        let file = self.values.file;
        let given = self.table(index).and_then(|table| table.output.as_ref());
        if index < BUILT_IN.len() {
            let message = "music and sounds always go to master, and that to the player. \
                           Remove output, or use sends.";
            file.refuse(given, message)?;
            return Ok((index != MASTER_INDEX).then_some(MASTER_INDEX));
        }
        Ok(Some(match given {
            Some(name) => file.find("output", name, "bus", name.get_ref(), &self.names)?,
            None if self.receives_sends(index) => MASTER_INDEX,
            None => SOUNDS_INDEX,
        }))
    }

    fn receives_sends(&self, index: usize) -> bool {
        let mut tables = self.document.bus.values();
        tables.any(|table| table.sends.contains_key(&self.names[index]))
    }

    /// A bus is under the slider of its output. If that has none, it is under that of the effects,
    /// unless it is shared through sends, whose audio has had its own slider already.
    fn slider_of(&self, buses: &[Bus], index: usize) -> Option<Volume> {
        match index {
            MUSIC_INDEX => Some(Volume::Music),
            SOUNDS_INDEX => Some(Volume::Effects),
            MASTER_INDEX => None,
            _ => {
                let own = (!self.receives_sends(index)).then_some(Volume::Effects);
                self.slider_of(buses, buses[index].routes[0].to).or(own)
            }
        }
    }

    /// A bus that does not say pauses as its output does.
    fn pause_of(&self, buses: &[Bus], index: usize) -> Pause {
        let given = self.table(index).and_then(|table| table.pause.as_ref());
        match (given, buses[index].routes.first()) {
            (Some(pause), _) => *pause.get_ref(),
            (None, Some(output)) => self.pause_of(buses, output.to),
            (None, None) => Pause::Hold,
        }
    }

    /// The low-pass that closes during a pause.
    fn muffler(&self) -> ProcessorEntry {
        let paused = self.values.parameters.len() - 1;
        let hz = Value::Follows(Curve::new(paused, &MUFFLE_HZ, true));
        ProcessorEntry {
            kind: Kind::LowPass,
            values: vec![hz, Value::Constant(std::f32::consts::FRAC_1_SQRT_2)],
            sidechain: None,
        }
    }

    fn loop_error(&self, index: usize) -> LoadError {
        let name = self.names[index].as_str();
        let message =
            format!("bus {name:?} feeds itself. Break the loop of outputs, sends and side-chains.");
        match self.document.bus.get_key_value(name) {
            Some((place, _)) => self.values.file.error_at(place, message),
            None => LoadError::new(format!("{}: {message}", self.values.file.name)),
        }
    }
}
