//! A manifest as it is written, before any check. `docs/music.md` explains each key.
//!
//! A `Spanned` value knows where it is in the text, so that an error can name its line.

use crate::load::mix::{ParameterTables, ProcessorTable};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

/// A key that may be left out.
pub(super) type Optional<T> = Option<Spanned<T>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    pub title: Option<String>,
    pub artist: Option<String>,
    pub bpm: Optional<f64>,
    pub midi: Optional<Names>,
    pub chart: Optional<Names>,
    pub beats_per_bar: Optional<u32>,
    /// Either `metre = "7/8"`, or `[[metre]]` tables.
    pub metre: Optional<toml::Value>,
    pub offset_ms: Optional<f64>,
    pub bars: Optional<f64>,
    pub looping: Optional<bool>,
    pub tail: Optional<bool>,
    pub fade_beats: Optional<f64>,
    pub start: Optional<String>,
    #[serde(default)]
    pub tempo: Vec<Spanned<TempoTable>>,
    #[serde(default)]
    pub layer: Vec<LayerTable>,
    pub swaps: Optional<SwapsTable>,
    #[serde(default)]
    pub section: Vec<SectionTable>,
    #[serde(default)]
    pub transition: Vec<Spanned<TransitionTable>>,
    #[serde(default)]
    pub marker: Vec<MarkerTable>,
    #[serde(default)]
    pub parameter: ParameterTables,
    #[serde(default)]
    pub processor: Vec<ProcessorTable>,
}

/// A second reading of a document whose `metre` is a list of tables, which gives them their lines.
#[derive(Deserialize)]
pub(super) struct MetreTables {
    pub metre: Vec<MetreTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MetreTable {
    pub bar: Spanned<u32>,
    pub metre: Spanned<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TempoTable {
    pub beat: f64,
    pub bpm: f64,
    #[serde(default)]
    pub glide: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LayerTable {
    pub name: Spanned<String>,
    pub file: Optional<String>,
    /// A number, or a curve over a parameter.
    pub volume: Optional<toml::Value>,
    pub offset_ms: Optional<f64>,
    pub enters_at: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SwapsTable {
    pub from: u32,
    pub every: u32,
    pub among: Vec<String>,
    pub max_layers: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SectionTable {
    pub name: Spanned<String>,
    pub bars: Spanned<f64>,
    pub then: Optional<Names>,
    pub pickup_beats: Optional<f64>,
    pub tail: Optional<bool>,
    pub from_bar: Optional<f64>,
    pub chart: Optional<Names>,
    /// By the layer's name. The keys from here on are only for a section that has `files`.
    pub files: Optional<BTreeMap<String, Spanned<String>>>,
    pub bpm: Optional<f64>,
    pub metre: Optional<String>,
    pub offset_ms: Optional<f64>,
    #[serde(default)]
    pub tempo: Vec<Spanned<TempoTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TransitionTable {
    pub from: Optional<Names>,
    pub to: Optional<Names>,
    /// A word, a marker's name or a number of beats.
    pub on: Optional<toml::Value>,
    pub via: Optional<String>,
    pub fade_beats: Optional<f64>,
    pub keep_place: Optional<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MarkerTable {
    pub name: Spanned<String>,
    pub section: Optional<String>,
    pub beat: Spanned<f64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "write a name in quotes, or a list of names")]
pub(super) enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}
