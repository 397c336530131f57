//! A song's TOML manifest, checked.

use super::{LoadError, line_of, parse_toml};
use crate::arrangement::Swaps;
use crate::{Arrangement, Song, SongPlan};
use jam_clock::{Beats, Seconds, TempoError, TempoMap};
use serde::Deserialize;
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    bpm: Spanned<f64>,
    beats_per_bar: Option<Spanned<u32>>,
    offset_ms: Option<Spanned<f64>>,
    bars: Option<Spanned<f64>>,
    looping: Option<bool>,
    fade_beats: Option<Spanned<f64>>,
    #[serde(default)]
    tempo: Vec<Spanned<TempoTable>>,
    #[serde(default)]
    layer: Vec<LayerTable>,
    swaps: Option<Spanned<SwapsTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TempoTable {
    beat: f64,
    bpm: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LayerTable {
    name: Spanned<String>,
    file: Spanned<String>,
    volume: Option<Spanned<f64>>,
    offset_ms: Option<Spanned<f64>>,
    enters_at: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SwapsTable {
    from: u32,
    every: u32,
    among: Vec<String>,
    max_layers: usize,
}

#[derive(Clone, Debug)]
pub(super) struct LayerEntry {
    pub file: String,
    pub line: usize,
    pub volume: f32,
    pub offset: Seconds,
}

/// A song's manifest, read and checked, without its audio.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub(super) name: String,
    pub(super) plan: SongPlan,
    pub(super) layers: Vec<LayerEntry>,
    /// Whether the loop is as long as the longest layer, and so not yet known.
    open_loop: bool,
}

/// The text being read, for errors that name a line.
struct Source<'a> {
    file: &'a str,
    text: &'a str,
}

impl Source<'_> {
    fn error<T>(&self, at: &Spanned<T>, message: impl std::fmt::Display) -> LoadError {
        LoadError::in_text(self.file, self.text, at.span().start, message)
    }

    fn tempo<T>(
        &self,
        key: &str,
        at: &Spanned<T>,
        map: Result<TempoMap, TempoError>,
    ) -> Result<TempoMap, LoadError> {
        map.map_err(|error| self.error(at, format!("{key}: {error}")))
    }

    fn number(
        &self,
        key: &str,
        value: &Option<Spanned<f64>>,
        default: f64,
        [low, high]: [f64; 2],
    ) -> Result<f64, LoadError> {
        match value {
            None => Ok(default),
            Some(value) if (low..=high).contains(value.get_ref()) => Ok(*value.get_ref()),
            Some(value) => Err(self.error(
                value,
                format!("{key} = {value} is out of range: use {low} to {high}"),
            )),
        }
    }

    fn map(&self, document: &Document) -> Result<TempoMap, LoadError> {
        let mut map = self.tempo("bpm", &document.bpm, TempoMap::new(*document.bpm.get_ref()))?;
        if let Some(beats) = &document.beats_per_bar {
            map = self.tempo(
                "beats_per_bar",
                beats,
                map.with_beats_per_bar(*beats.get_ref()),
            )?;
        }
        if let Some(offset) = &document.offset_ms {
            map = self.tempo(
                "offset_ms",
                offset,
                map.with_offset(Seconds::from_millis(*offset.get_ref())),
            )?;
        }
        if let Some(bars) = &document.bars {
            let looped = self.tempo(
                "bars",
                bars,
                map.clone().with_loop(map.bar() * *bars.get_ref()),
            )?;
            if document.looping == Some(false) {
                return Err(self.error(
                    bars,
                    "bars gives the length of the loop, but looping is false: remove one",
                ));
            }
            map = looped;
        }
        let mut changes: Vec<_> = document.tempo.iter().collect();
        changes.sort_by(|a, b| a.get_ref().beat.total_cmp(&b.get_ref().beat));
        changes.into_iter().try_fold(map, |map, change| {
            self.tempo(
                "tempo",
                change,
                map.with_tempo_change(Beats(change.get_ref().beat), change.get_ref().bpm),
            )
        })
    }

    fn swaps(&self, table: &Spanned<SwapsTable>, names: &[String]) -> Result<Swaps, LoadError> {
        let &SwapsTable {
            from,
            every,
            max_layers,
            ref among,
        } = table.get_ref();
        if from == 0 || every == 0 {
            return Err(self.error(table, "swaps: from and every must be 1 or more"));
        }
        let index = |name: &String| {
            let index = names.iter().position(|layer| layer == name);
            index.ok_or_else(|| {
                self.error(
                    table,
                    format!(
                        "swaps: no layer is named {name:?}. Use {}.",
                        names.join(", ")
                    ),
                )
            })
        };
        Ok(Swaps {
            from,
            every,
            max_layers,
            among: among.iter().map(index).collect::<Result<_, _>>()?,
        })
    }
}

impl Manifest {
    /// Reads a manifest on disk.
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let text =
            std::fs::read_to_string(path).map_err(|error| LoadError::unreadable(path, &error))?;
        Self::parse(&path.display().to_string(), &text)
    }

    /// Reads a manifest's text. `file` names it in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, LoadError> {
        let (document, source): (Document, _) = (parse_toml(file, text)?, Source { file, text });
        let map = source.map(&document)?;
        if document.layer.is_empty() {
            return Err(LoadError(format!(
                "{file}: the song has no layer. Add a [[layer]] with a name and a file."
            )));
        }
        let (mut names, mut layers) = (Vec::new(), Vec::new());
        for layer in &document.layer {
            let name = layer.name.get_ref();
            if names.contains(name) {
                return Err(source.error(
                    &layer.name,
                    format!("two layers are named {name:?}. Rename one."),
                ));
            }
            if name.is_empty() {
                return Err(source.error(&layer.name, "a layer's name is empty. Give it one."));
            }
            if names.len() == Song::MAX_LAYERS {
                let limit = Song::MAX_LAYERS;
                return Err(source.error(
                    &layer.name,
                    format!("a song can have {limit} layers at most. Merge some."),
                ));
            }
            names.push(name.clone());
            layers.push(LayerEntry {
                file: layer.file.get_ref().replace('\\', "/"),
                line: line_of(text, layer.file.span().start),
                volume: source.number("volume", &layer.volume, 1.0, [0.0, 16.0])? as f32,
                offset: Seconds::from_millis(source.number(
                    "offset_ms",
                    &layer.offset_ms,
                    0.0,
                    [-60e3, 60e3],
                )?),
            });
        }
        let swaps = document
            .swaps
            .as_ref()
            .map(|table| source.swaps(table, &names))
            .transpose()?;
        let swapped = |index| {
            swaps
                .as_ref()
                .is_some_and(|swaps| swaps.among.contains(&index))
        };
        let thresholds = document
            .layer
            .iter()
            .enumerate()
            .map(|(index, layer)| layer.enters_at.or((!swapped(index)).then_some(0)));
        let plan = SongPlan {
            map,
            layers: names,
            arrangement: Arrangement::new(thresholds.collect(), swaps),
            fade: Beats(source.number("fade_beats", &document.fade_beats, 0.25, [0.0, 256.0])?),
        };
        let open_loop = document.bars.is_none() && document.looping != Some(false);
        Ok(Self {
            name: file.to_owned(),
            plan,
            layers,
            open_loop,
        })
    }

    /// Each layer's file, relative to the manifest.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.layers.iter().map(|layer| layer.file.as_str())
    }

    /// The song's plan, unless the loop's length is left to the audio.
    pub fn plan(&self) -> Option<&SongPlan> {
        (!self.open_loop).then_some(&self.plan)
    }

    /// The song's plan, given when its longest layer ends.
    pub(super) fn plan_for(&self, end: Seconds) -> Result<SongPlan, LoadError> {
        let mut plan = self.plan.clone();
        if self.open_loop {
            let beats = plan.map.beat_at_song_time(end).0.round();
            if beats < 1.0 && plan.map.offset() >= end {
                let message = format!(
                    "{}: offset_ms lies past the end of the audio, at {:.0} ms.",
                    self.name,
                    end.to_millis()
                );
                return Err(LoadError(message));
            }
            plan.map = plan
                .map
                .with_loop(Beats(beats.max(1.0)))
                .map_err(|error| LoadError(format!("{}: {error}", self.name)))?;
        }
        Ok(plan)
    }
}
