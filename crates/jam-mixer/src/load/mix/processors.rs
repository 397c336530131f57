//! Reading a `[[processor]]` table, whose keys depend on its kind.

use super::values::ValueReader;
use crate::load::{LoadError, TomlFile};
use crate::mix::{Kind, ProcessorEntry, Value};
use jam_names::UnknownName;
use std::collections::BTreeMap;
use toml::Spanned;

/// The most processors in one file.
const MAX_PROCESSORS: usize = 64;

pub(in crate::load) type ProcessorTable = Spanned<BTreeMap<String, Spanned<toml::Value>>>;

/// Refuses a file with more processors than an audio thread can be expected to run.
pub(in crate::load) fn check_count<'t>(
    file: &TomlFile,
    mut tables: impl Iterator<Item = &'t ProcessorTable>,
) -> Result<(), LoadError> {
    let message = format!("a file can have {MAX_PROCESSORS} processors at most. Remove some.");
    file.refuse(tables.nth(MAX_PROCESSORS), message)
}

/// What a side-chain can listen to.
pub(in crate::load) struct Sources<'a> {
    /// "bus" or "layer".
    pub kind: &'static str,
    pub names: &'a [String],
}

/// Reads a table. Its side-chain is an index into `sources`. The caller reads the `other_keys`.
pub(in crate::load) fn read_processor(
    values: &mut ValueReader,
    table: &ProcessorTable,
    sources: &Sources,
    other_keys: &[&str],
) -> Result<ProcessorEntry, LoadError> {
    let file = values.file;
    let keys = table.get_ref();
    let Some(kind_value) = keys.get("kind") else {
        let kinds = Kind::NAMED.map(|(name, _)| name).join(", ");
        let message = format!("a processor needs a kind. Use one of {kinds}.");
        return Err(file.error_at(table, message));
    };
    let mut kind = choose(file, "kind", kind_value, &Kind::NAMED)?;
    let kind_name = kind_value.get_ref().as_str().unwrap_or_default();

    let mut known = vec!["kind"];
    known.extend(kind.knobs().iter().map(|knob| knob.key));
    known.extend(other_keys);
    match kind {
        Kind::Bell => known.push("shape"),
        Kind::Compressor => known.push("sidechain"),
        _ => {}
    }
    if let Some((key, value)) = keys.iter().find(|(key, _)| !known.contains(&key.as_str())) {
        let message = format!("{kind_name} has no key {key:?}. Use {}.", known.join(", "));
        return Err(file.error_at(value, message));
    }

    if let Some(shape) = keys.get("shape") {
        kind = choose(file, "shape", shape, &Kind::SHAPES)?;
    }
    let mut entry = ProcessorEntry {
        kind,
        values: Vec::new(),
        sidechain: None,
    };
    for knob in kind.knobs() {
        entry.values.push(match (keys.get(knob.key), knob.default) {
            (Some(value), _) => values.read(knob, value)?,
            (None, Some(default)) => Value::Constant(default),
            (None, None) => {
                return Err(file.error_at(table, format!("{kind_name} needs {}", knob.key)));
            }
        });
    }
    if let Some(value) = keys.get("sidechain") {
        let name = text_of(file, "sidechain", value)?;
        entry.sidechain = Some(file.find("sidechain", value, sources.kind, name, sources.names)?);
    }
    Ok(entry)
}

fn choose(
    file: &TomlFile,
    key: &'static str,
    value: &Spanned<toml::Value>,
    choices: &[(&str, Kind)],
) -> Result<Kind, LoadError> {
    let name = text_of(file, key, value)?;
    let chosen = choices.iter().find(|(other, _)| *other == name);
    chosen.map(|&(_, kind)| kind).ok_or_else(|| {
        let known = choices.iter().map(|&(name, _)| name);
        file.error_at(value, UnknownName::new(key, name, known))
    })
}

fn text_of<'v>(
    file: &TomlFile,
    key: &str,
    value: &'v Spanned<toml::Value>,
) -> Result<&'v str, LoadError> {
    let text = value.get_ref().as_str();
    text.ok_or_else(|| file.error_at(value, format!("{key} must be a name in quotes")))
}
