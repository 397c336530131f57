//! Reading a manifest's parameters and processors.
//!
//! Each set of layers that a processor names becomes a bus. A bus feeds the smallest set that holds
//! its own, so the buses form a tree, with the whole song at its root. As in a DAW, the processors
//! of single layers then come before those of a group, and those before the whole song's.

use super::document::{Document, Names};
use crate::load::mix::{ProcessorTable, Sources, ValueReader, check_count, read_processor};
use crate::load::{LoadError, TomlFile};
use crate::mix::{Bus, Knob, ProcessorEntry, Route, SectionRule, SongMix, Value, sort_buses};

/// One bit for each layer.
type LayerSet = u32;

/// All that the parameters and processors of a manifest say.
pub(super) struct Mixing {
    pub mix: SongMix,
    pub section_rules: Vec<SectionRule>,
    /// For each layer, its volume if that is constant, and else 1.
    pub layer_volumes: Vec<f32>,
}

pub(super) fn read(
    file: &TomlFile,
    document: &Document,
    layers: &[String],
) -> Result<Mixing, LoadError> {
    let mut values = ValueReader::new(file, &document.parameter)?;
    let mut mix = SongMix::default();
    let mut layer_volumes = Vec::new();
    for layer in &document.layer {
        let volume = match &layer.volume {
            Some(volume) => values.read(&Knob::VOLUME, volume)?,
            None => Value::Constant(1.0),
        };
        mix.layer_volumes.push(volume.curve().cloned());
        layer_volumes.push(match volume {
            Value::Constant(volume) => volume,
            Value::Follows(_) => 1.0,
        });
    }
    let section_rules = read_section_rules(&mut values, document)?;
    if !document.processor.is_empty() {
        read_buses(&mut values, document, layers, &mut mix)?;
    }
    mix.parameters = values.parameters;
    Ok(Mixing {
        mix,
        section_rules,
        layer_volumes,
    })
}

fn read_section_rules(
    values: &mut ValueReader,
    document: &Document,
) -> Result<Vec<SectionRule>, LoadError> {
    let file = values.file;
    let names = document.section.iter().map(|table| table.name.get_ref());
    let known: Vec<String> = names.cloned().collect();
    let mut rules = Vec::new();
    for (index, table) in document.parameter.values().enumerate() {
        let Some(sections) = &table.sections else {
            continue;
        };
        let is_pair = |step: &toml::Value| step.as_array().is_some_and(|step| step.len() == 2);
        let list = sections.get_ref().as_array();
        let are_pairs = list.is_some_and(|list| list.iter().all(is_pair));
        let steps: Vec<(f32, String)> = match sections.get_ref().clone().try_into() {
            Ok(steps) if are_pairs => steps,
            _ => {
                let message = "write sections like this: [[0, \"calm\"], [0.6, \"chase\"]]";
                return Err(file.error_at(sections, message));
            }
        };
        for (_, name) in &steps {
            file.find("sections", sections, "section", name, &known)?;
        }
        let inputs: Vec<f32> = steps.iter().map(|(from, _)| *from).collect();
        values.add_inputs("sections", sections, index, &inputs)?;
        let parameter = &values.parameters[index];
        rules.push(SectionRule {
            parameter: parameter.name.clone(),
            default: parameter.default,
            steps,
        });
    }
    Ok(rules)
}

/// A set of layers, and the processors that work on its sum.
struct Group<'a> {
    layers: LayerSet,
    processors: Vec<ProcessorEntry>,
    /// A table that is to blame for it, for errors.
    table: &'a ProcessorTable,
}

fn read_buses(
    values: &mut ValueReader,
    document: &Document,
    layers: &[String],
    mix: &mut SongMix,
) -> Result<(), LoadError> {
    let file = values.file;
    check_count(file, document.processor.iter())?;
    let whole_song = LayerSet::MAX >> (LayerSet::BITS as usize - layers.len());
    let sources = Sources {
        kind: "layer",
        names: layers,
    };
    let mut groups = Vec::new();
    group_of(&mut groups, whole_song, &document.processor[0]);
    for table in &document.processor {
        let mut entry = read_processor(values, table, &sources, &["layers"])?;
        let set = read_layer_set(file, table, layers)?.unwrap_or(whole_song);
        check_nests(file, table, set, &groups)?;
        let group = group_of(&mut groups, set, table);
        if let Some(layer) = entry.sidechain {
            // A layer can only be listened to on a bus of its own.
            entry.sidechain = Some(group_of(&mut groups, 1 << layer, table));
            groups[group].table = table;
        }
        groups[group].processors.push(entry);
    }

    let buses = groups.iter().map(|group| bus_of(group, &groups)).collect();
    let sorted = sort_buses(buses).map_err(|index| {
        let message = "this side-chain listens to its own result. Name another layer.";
        file.error_at(groups[index].table, message)
    })?;
    mix.buses = sorted.buses;
    // A layer is played into the smallest group that holds it.
    for index in sorted.old_indices {
        let mut own = groups[index].layers;
        for inner in &groups {
            if is_inside(inner.layers, groups[index].layers) {
                own &= !inner.layers;
            }
        }
        mix.bus_layers.push(own);
    }
    Ok(())
}

/// The index of the group of `layers`, which is added if there is none.
fn group_of<'a>(groups: &mut Vec<Group<'a>>, layers: LayerSet, table: &'a ProcessorTable) -> usize {
    let found = groups.iter().position(|group| group.layers == layers);
    found.unwrap_or_else(|| {
        groups.push(Group {
            layers,
            processors: Vec::new(),
            table,
        });
        groups.len() - 1
    })
}

fn bus_of(group: &Group, groups: &[Group]) -> Bus {
    let outer = (0..groups.len()).filter(|&other| is_inside(group.layers, groups[other].layers));
    let output = outer.min_by_key(|&other| groups[other].layers.count_ones());
    Bus {
        processors: group.processors.clone(),
        routes: Vec::from_iter(output.map(Route::output)),
        ..Bus::new("")
    }
}

/// Whether `inner` is a part of `outer`, and not all of it.
fn is_inside(inner: LayerSet, outer: LayerSet) -> bool {
    inner != outer && inner & outer == inner
}

fn read_layer_set(
    file: &TomlFile,
    table: &ProcessorTable,
    layers: &[String],
) -> Result<Option<LayerSet>, LoadError> {
    let Some(value) = table.get_ref().get("layers") else {
        return Ok(None);
    };
    let names = value.get_ref().clone().try_into::<Names>().ok();
    let Some(names) = names.filter(|names| !names.as_slice().is_empty()) else {
        let message =
            "write layers like this: [\"pad\", \"lead\"]. Leave it out for the whole song.";
        return Err(file.error_at(value, message));
    };
    let mut set = 0;
    for name in names.as_slice() {
        set |= 1 << file.find("layers", value, "layer", name, layers)?;
    }
    Ok(Some(set))
}

/// Layers that have been summed cannot be taken apart again.
fn check_nests(
    file: &TomlFile,
    table: &ProcessorTable,
    set: LayerSet,
    groups: &[Group],
) -> Result<(), LoadError> {
    let crosses = |group: &&Group| ![0, set, group.layers].contains(&(set & group.layers));
    let Some(other) = groups.iter().find(crosses) else {
        return Ok(());
    };
    let message = format!(
        "this processor shares only some of its layers with the one on line {}. \
         Give one of them all the layers of the other, or none.",
        file.line_of(other.table)
    );
    Err(file.error_at(table, message))
}
