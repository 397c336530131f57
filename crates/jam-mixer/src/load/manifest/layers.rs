//! Reading a manifest's layers and their arrangement.

use super::document::{Document, LayerTable, SwapsTable};
use super::sources::StemEntry;
use crate::arrangement::Swaps;
use crate::load::{LoadError, TomlFile};
use crate::{Arrangement, Song};
use jam_clock::Seconds;
use std::ops::RangeInclusive;
use toml::Spanned;

/// A minute either way.
const LAYER_OFFSETS_MS: RangeInclusive<f64> = -60_000.0..=60_000.0;

/// The layers' names.
pub(super) fn read_names(file: &TomlFile, document: &Document) -> Result<Vec<String>, LoadError> {
    if document.layer.is_empty() {
        return Err(LoadError::new(format!(
            "{}: the song has no layer. Add a [[layer]] with a name and a file.",
            file.name
        )));
    }
    let names = document.layer.iter().map(|table| &table.name);
    file.distinct_names("layer", names, Song::MAX_LAYERS)
}

/// The stem of a layer's own file.
pub(super) fn read_stem(
    file: &TomlFile,
    table: &LayerTable,
    layer: usize,
    volume: f32,
) -> Result<StemEntry, LoadError> {
    let offset_ms = file.number("offset_ms", &table.offset_ms, LAYER_OFFSETS_MS)?;
    let silent = StemEntry {
        file: None,
        line: file.line_of(&table.name),
        layer,
        volume,
        offset: Seconds::from_millis(offset_ms.unwrap_or(0.0)),
        is_timed_by_stepmania: false,
    };
    Ok(match &table.file {
        Some(path) => silent.with_file(file, path),
        None => silent,
    })
}

pub(super) fn read_arrangement(
    file: &TomlFile,
    document: &Document,
    names: &[String],
) -> Result<Arrangement, LoadError> {
    let swaps = match &document.swaps {
        Some(table) => Some(read_swaps(file, table, names)?),
        None => None,
    };
    let mut thresholds = Vec::new();
    for (index, layer) in document.layer.iter().enumerate() {
        let is_swapped = matches!(&swaps, Some(swaps) if swaps.among.contains(&index));
        // A layer with no `enters_at` plays from the start, unless it waits for a swap.
        let default = if is_swapped { None } else { Some(0) };
        thresholds.push(layer.enters_at.or(default));
    }
    Ok(Arrangement::new(thresholds, swaps))
}

fn read_swaps(
    file: &TomlFile,
    table: &Spanned<SwapsTable>,
    names: &[String],
) -> Result<Swaps, LoadError> {
    let swaps = table.get_ref();
    if swaps.from == 0 || swaps.every == 0 {
        return Err(file.error_at(table, "swaps: from and every must be 1 or more"));
    }
    let mut among = Vec::new();
    for name in &swaps.among {
        let Some(index) = names.iter().position(|layer| layer == name) else {
            let known = names.join(", ");
            let message = format!("swaps: no layer is named {name:?}. Use {known}.");
            return Err(file.error_at(table, message));
        };
        among.push(index);
    }
    Ok(Swaps {
        from: swaps.from,
        every: swaps.every,
        among,
        max_layers: swaps.max_layers,
    })
}
