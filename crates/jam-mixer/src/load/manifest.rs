//! Reading and checking a song's TOML manifest.

use super::{LoadError, TomlFile};
use crate::arrangement::Swaps;
use crate::bounds::Bounds;
use crate::{Arrangement, Song, SongPlan};
use jam_clock::{Beats, Seconds, TempoMap};
use serde::Deserialize;
use std::ops::RangeInclusive;
use std::path::Path;
use toml::Spanned;

const LAYER_VOLUMES: RangeInclusive<f64> = Bounds::GAIN.low as f64..=Bounds::GAIN.high as f64;
/// A minute either way.
const LAYER_OFFSETS_MS: RangeInclusive<f64> = -60_000.0..=60_000.0;
const FADE_BEATS: RangeInclusive<f64> = 0.0..=256.0;

/// A manifest as it is written, before any check. A `Spanned` value knows where it is in the text,
/// so that an error can name its line.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    /// The opening tempo.
    bpm: Spanned<f64>,
    beats_per_bar: Option<Spanned<u32>>,
    /// Where the first beat lies in the files.
    offset_ms: Option<Spanned<f64>>,
    /// The length of the loop.
    bars: Option<Spanned<f64>>,
    looping: Option<bool>,
    /// How long a layer takes to fade in or out.
    fade_beats: Option<Spanned<f64>>,
    #[serde(default)]
    tempo: Vec<Spanned<TempoTable>>,
    #[serde(default)]
    layer: Vec<LayerTable>,
    swaps: Option<Spanned<SwapsTable>>,
}

/// A `[[tempo]]` table: a change of tempo that is written in the music.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TempoTable {
    beat: f64,
    bpm: f64,
}

/// A `[[layer]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LayerTable {
    name: Spanned<String>,
    file: Spanned<String>,
    volume: Option<Spanned<f64>>,
    /// How much of this one file to skip.
    offset_ms: Option<Spanned<f64>>,
    /// The progress from which it plays.
    enters_at: Option<u32>,
}

/// The `[swaps]` table: a [`Swaps`] whose layers are still names.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SwapsTable {
    from: u32,
    every: u32,
    among: Vec<String>,
    max_layers: usize,
}

/// What is needed to load one layer.
#[derive(Clone, Debug)]
pub(super) struct LayerEntry {
    /// Relative to the manifest.
    pub file: String,
    /// The line of the manifest that names the file.
    line: usize,
    pub volume: f32,
    /// How much of the file to skip.
    pub offset: Seconds,
}

/// A song's manifest, read and checked, without its audio.
#[derive(Clone, Debug)]
pub struct Manifest {
    /// What to call the manifest in errors.
    name: String,
    plan: SongPlan,
    pub(super) layers: Vec<LayerEntry>,
    /// Whether the loop is as long as the longest layer, and so is not in `plan` yet.
    loop_depends_on_audio: bool,
}

impl Manifest {
    /// Reads a manifest on disk.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let text =
            std::fs::read_to_string(path).map_err(|error| LoadError::unreadable(path, &error))?;
        Self::parse(&path.display().to_string(), &text)
    }

    /// Reads a manifest's text. `file` names it in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, LoadError> {
        let file = TomlFile { name: file, text };
        let document: Document = file.parse()?;
        let map = read_tempo_map(&file, &document)?;

        if document.layer.is_empty() {
            return Err(LoadError::new(format!(
                "{}: the song has no layer. Add a [[layer]] with a name and a file.",
                file.name
            )));
        }
        let mut names = Vec::new();
        let mut layers = Vec::new();
        for table in &document.layer {
            names.push(read_layer_name(&file, table, &names)?);
            layers.push(read_layer(&file, table)?);
        }

        let arrangement = read_arrangement(&file, &document, &names)?;
        let fade = read_number(&file, "fade_beats", &document.fade_beats, FADE_BEATS)?;
        let plan = SongPlan {
            map,
            layers: names,
            arrangement,
            fade: fade.map_or(SongPlan::DEFAULT_FADE, Beats),
        };
        let is_looping = document.looping.unwrap_or(true);
        Ok(Self {
            name: file.name.to_owned(),
            plan,
            layers,
            loop_depends_on_audio: is_looping && document.bars.is_none(),
        })
    }

    /// Each layer's file, relative to the manifest.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.layers.iter().map(|layer| layer.file.as_str())
    }

    /// The song's plan, or `None` if the length of the loop depends on the audio.
    pub fn plan(&self) -> Option<&SongPlan> {
        if self.loop_depends_on_audio {
            None
        } else {
            Some(&self.plan)
        }
    }

    /// The song's plan, once it is known that its longest layer ends at `end`.
    pub(super) fn plan_ending_at(&self, end: Seconds) -> Result<SongPlan, LoadError> {
        let mut plan = self.plan.clone();
        if !self.loop_depends_on_audio {
            return Ok(plan);
        }
        let beats = plan.map.beat_at_song_time(end).0.round();
        if beats < 1.0 && plan.map.offset() >= end {
            return Err(LoadError::new(format!(
                "{}: offset_ms lies past the end of the audio, at {:.0} ms.",
                self.name,
                end.to_millis()
            )));
        }
        plan.map = plan
            .map
            .with_loop(Beats(beats.max(1.0)))
            .map_err(|error| LoadError::new(format!("{}: {error}", self.name)))?;
        Ok(plan)
    }

    /// Puts the line and the name of layer number `index` in front of `cause`.
    pub(super) fn layer_error(&self, index: usize, cause: impl std::fmt::Display) -> LoadError {
        let line = self.layers[index].line;
        let layer = &self.plan.layers[index];
        LoadError::new(format!("{}:{line}: layer {layer:?}: {cause}", self.name))
    }
}

/// Builds the map key by key, so that each error can name the key that caused it.
fn read_tempo_map(file: &TomlFile, document: &Document) -> Result<TempoMap, LoadError> {
    let bpm = &document.bpm;
    let mut map = TempoMap::new(*bpm.get_ref())
        .map_err(|error| file.error_at(bpm, format!("bpm: {error}")))?;

    if let Some(beats) = &document.beats_per_bar {
        map = map
            .with_beats_per_bar(*beats.get_ref())
            .map_err(|error| file.error_at(beats, format!("beats_per_bar: {error}")))?;
    }
    if let Some(offset) = &document.offset_ms {
        map = map
            .with_offset(Seconds::from_millis(*offset.get_ref()))
            .map_err(|error| file.error_at(offset, format!("offset_ms: {error}")))?;
    }
    if let Some(bars) = &document.bars {
        let length = map.bar() * *bars.get_ref();
        map = map
            .with_loop(length)
            .map_err(|error| file.error_at(bars, format!("bars: {error}")))?;
        if document.looping == Some(false) {
            let message = "bars gives the length of the loop, but looping is false: remove one";
            return Err(file.error_at(bars, message));
        }
    }

    // The map takes changes in order, but the manifest may list them in any.
    let mut changes: Vec<&Spanned<TempoTable>> = document.tempo.iter().collect();
    changes.sort_by(|a, b| a.get_ref().beat.total_cmp(&b.get_ref().beat));
    for table in changes {
        let change = table.get_ref();
        map = map
            .with_tempo_change(Beats(change.beat), change.bpm)
            .map_err(|error| file.error_at(table, format!("tempo: {error}")))?;
    }
    Ok(map)
}

/// The name of a layer that follows the layers named `earlier`.
fn read_layer_name(
    file: &TomlFile,
    table: &LayerTable,
    earlier: &[String],
) -> Result<String, LoadError> {
    let name = table.name.get_ref();
    if earlier.contains(name) {
        let message = format!("two layers are named {name:?}. Rename one.");
        return Err(file.error_at(&table.name, message));
    }
    if name.is_empty() {
        return Err(file.error_at(&table.name, "a layer's name is empty. Give it one."));
    }
    if earlier.len() == Song::MAX_LAYERS {
        let limit = Song::MAX_LAYERS;
        let message = format!("a song can have {limit} layers at most. Merge some.");
        return Err(file.error_at(&table.name, message));
    }
    Ok(name.clone())
}

fn read_layer(file: &TomlFile, table: &LayerTable) -> Result<LayerEntry, LoadError> {
    let volume = read_number(file, "volume", &table.volume, LAYER_VOLUMES)?;
    let offset_ms = read_number(file, "offset_ms", &table.offset_ms, LAYER_OFFSETS_MS)?;
    Ok(LayerEntry {
        // A path that was written on Windows must work everywhere.
        file: table.file.get_ref().replace('\\', "/"),
        line: file.line_of(&table.file),
        volume: volume.unwrap_or(1.0) as f32,
        offset: Seconds::from_millis(offset_ms.unwrap_or(0.0)),
    })
}

fn read_arrangement(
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

/// The value of an optional key, which must lie in `range` if it is given.
fn read_number(
    file: &TomlFile,
    key: &str,
    value: &Option<Spanned<f64>>,
    range: RangeInclusive<f64>,
) -> Result<Option<f64>, LoadError> {
    let Some(value) = value else {
        return Ok(None);
    };
    let number = *value.get_ref();
    if !range.contains(&number) {
        let (low, high) = range.into_inner();
        let message = format!("{key} = {number} is out of range: use {low} to {high}");
        return Err(file.error_at(value, message));
    }
    Ok(Some(number))
}
