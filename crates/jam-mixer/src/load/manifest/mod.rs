//! Reading and checking a song's TOML manifest.

mod document;
mod layers;
mod mixing;
mod sections;
mod sources;
mod timing;
mod transitions;

pub(super) use sources::{SectionSource, StemEntry, Tail};

use super::{LoadError, TomlFile};
use crate::mix::SongMix;
use crate::{Parameter, SongPlan};
use document::Document;
use jam_clock::form::{Form, Next, Section};
use jam_clock::{Beats, Seconds, TempoMap};
use sections::{ReadSection, SectionReader};
use std::path::Path;

/// A song's manifest, read and checked, without its audio.
#[derive(Clone, Debug)]
pub struct Manifest {
    /// What to call the manifest in errors.
    name: String,
    title: Option<String>,
    artist: Option<String>,
    plan: SongPlan,
    /// The layers' own stems first, in order, and then those of the sections' files.
    pub(super) stems: Vec<StemEntry>,
    /// One for each section of the plan.
    pub(super) sections: Vec<SectionSource>,
    pub(super) mix: SongMix,
    left_to_audio: LeftToAudio,
}

/// What a manifest does not say, and is not in its plan until the audio is decoded.
#[derive(Clone, Copy, Debug, PartialEq)]
enum LeftToAudio {
    Nothing,
    /// The loop is as long as the longest layer.
    Loop,
    /// The song ends with its longest layer.
    End,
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
        let file = &TomlFile { name: file, text };
        let document: Document = file.parse()?;
        let has_sections = !document.section.is_empty();
        if has_sections {
            refuse_keys_of_plain_songs(file, &document)?;
        }
        let own_timing = timing::read_own_timing(file, &document)?;
        let layers = layers::read_names(file, &document)?;
        let mixing = mixing::read(file, &document, &layers)?;
        let mut stems = Vec::new();
        for (index, table) in document.layer.iter().enumerate() {
            let volume = mixing.layer_volumes[index];
            stems.push(layers::read_stem(file, table, index, volume)?);
        }

        let mut reader = SectionReader::new(file, &document, &layers, &own_timing, &mut stems)?;
        let mut read = reader.read_all(&document)?;
        let names = reader.names;
        let mut left_to_audio = LeftToAudio::Nothing;
        if !has_sections {
            read.push(whole_song(file, &document, &own_timing)?);
            left_to_audio = left_to_audio_by(&document);
        }
        transitions::read_markers(file, &document, &names, &own_timing, &mut read)?;
        let (sections, sources): (Vec<_>, Vec<_>) = read
            .into_iter()
            .map(|read| (read.section, read.source))
            .unzip();
        check_all_is_used(file, &document, &stems, &sources)?;

        let start = match &document.start {
            Some(start) => file.find("start", start, "section", start.get_ref(), &names)?,
            None => 0,
        };
        let form = Form {
            transitions: transitions::read_transitions(file, &document, &names, &sections)?,
            lead_in: lead_in(&sections[start], &sources[start], &own_timing),
            sections,
            start,
        };
        let fade = file.number("fade_beats", &document.fade_beats, 0.0..=256.0)?;
        let plan = SongPlan {
            map: map_of(file.name, form)?,
            arrangement: layers::read_arrangement(file, &document, &layers)?,
            layers,
            fade: fade.map_or(SongPlan::DEFAULT_FADE, Beats),
            section_rules: mixing.section_rules,
        };
        Ok(Self {
            name: file.name.to_owned(),
            title: document.title.clone(),
            artist: document.artist.clone(),
            plan,
            stems,
            sections: sources,
            mix: mixing.mix,
            left_to_audio,
        })
    }

    /// What to call the song on screen, if it says.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Who made the song, if it says.
    pub fn artist(&self) -> Option<&str> {
        self.artist.as_deref()
    }

    /// The audio files, relative to the manifest: the layers' own, and then the sections'.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.stems.iter().filter_map(|stem| stem.file.as_deref())
    }

    /// The parameters that it declares.
    pub fn parameters(&self) -> &[Parameter] {
        &self.mix.parameters
    }

    /// The song's plan, or `None` if the length of the loop depends on the audio. A song that plays
    /// once and has no `bars` has no end in this plan, but has one in the loaded song's.
    pub fn plan(&self) -> Option<&SongPlan> {
        (self.left_to_audio != LeftToAudio::Loop).then_some(&self.plan)
    }

    /// The song's plan, if the loaded song's will be just the same.
    #[doc(hidden)]
    pub fn final_plan(&self) -> Option<&SongPlan> {
        (self.left_to_audio == LeftToAudio::Nothing).then_some(&self.plan)
    }

    /// The file of each of the song's stems, for tools that check a song.
    #[doc(hidden)]
    pub fn stem_files(&self) -> impl Iterator<Item = Option<&str>> {
        self.stems.iter().map(|stem| stem.file.as_deref())
    }

    pub(super) fn layer_count(&self) -> usize {
        self.plan.layers.len()
    }

    /// The song's plan, once it is known that the longest of the layers' own files ends at `end`.
    pub(super) fn plan_ending_at(&self, end: Seconds) -> Result<SongPlan, LoadError> {
        let mut form = self.plan.map.form().clone();
        let fail = |cause: String| LoadError::new(format!("{}: {cause}", self.name));
        for (section, source) in form.sections.iter().zip(&self.sections) {
            if source.is_region && section.offset >= end {
                let name = section.name.as_deref().unwrap_or_default();
                let cause = format!(
                    "section {name:?} starts after the layers' files end, at {:.1} s. Check its from_bar.",
                    end.0
                );
                return Err(LoadError::new(format!(
                    "{}:{}: {cause}",
                    self.name, source.line
                )));
            }
        }

        let section = &mut form.sections[0];
        let last_beat = section.beat_at(end - section.offset);
        match self.left_to_audio {
            LeftToAudio::Nothing => return Ok(self.plan.clone()),
            LeftToAudio::End => section.end_at(last_beat),
            LeftToAudio::Loop if section.offset >= end => {
                return Err(fail(format!(
                    "offset_ms lies past the end of the audio, at {:.0} ms.",
                    end.to_millis()
                )));
            }
            LeftToAudio::Loop => {
                let length = if section.has_regular_bars() {
                    Beats(last_beat.0.round().max(1.0))
                } else {
                    section
                        .nearest_bar_line(last_beat)
                        .max(section.start_of_bar(2))
                };
                section
                    .set_length(length)
                    .map_err(|error| fail(error.to_string()))?;
            }
        }
        let is_past_end = |beat: Beats| section.length().is_some_and(|length| beat >= length);
        if let Some(marker) = section
            .markers
            .iter()
            .find(|marker| is_past_end(marker.beat))
        {
            return Err(fail(format!(
                "marker {:?} lies past the end of the audio.",
                marker.name
            )));
        }
        Ok(SongPlan {
            map: map_of(&self.name, form)?,
            ..self.plan.clone()
        })
    }

    /// Puts the line and the layer of stem number `index` in front of `cause`.
    pub(super) fn stem_error(&self, index: usize, cause: impl std::fmt::Display) -> LoadError {
        let stem = &self.stems[index];
        let layer = &self.plan.layers[stem.layer];
        LoadError::new(format!(
            "{}:{}: layer {layer:?}: {cause}",
            self.name, stem.line
        ))
    }
}

fn map_of(manifest: &str, form: Form) -> Result<TempoMap, LoadError> {
    TempoMap::from_form(form).map_err(|error| LoadError::new(format!("{manifest}: {error}")))
}

fn is_looping(document: &Document) -> bool {
    document
        .looping
        .as_ref()
        .is_none_or(|looping| *looping.get_ref())
}

fn left_to_audio_by(document: &Document) -> LeftToAudio {
    match &document.bars {
        Some(_) => LeftToAudio::Nothing,
        None if is_looping(document) => LeftToAudio::Loop,
        None => LeftToAudio::End,
    }
}

/// The one section of a song that has none written.
fn whole_song(
    file: &TomlFile,
    document: &Document,
    timing: &Section,
) -> Result<ReadSection, LoadError> {
    let mut section = timing.clone();
    if section.length().is_some() && !is_looping(document) {
        section.then = vec![Next::End];
    }
    let tail = document.tail.as_ref().filter(|tail| *tail.get_ref());
    if document.bars.is_none() {
        file.refuse(
            tail,
            "tail needs bars, which says where the music ends and the tail begins",
        )?;
    }
    let plays_everything = left_to_audio_by(document) == LeftToAudio::End;
    let tail = if tail.is_some() || plays_everything {
        Tail::Rest
    } else {
        Tail::None
    };
    let source = SectionSource::whole_song(document.layer.len(), tail);
    Ok(ReadSection { section, source })
}

/// How much audio plays before the first beat of a song that opens with `section`. One that opens
/// its files plays all that comes before that beat.
fn lead_in(section: &Section, source: &SectionSource, own_timing: &Section) -> Seconds {
    if source.is_region && section.offset != own_timing.offset {
        section.pickup_duration()
    } else {
        section.offset
    }
}

fn refuse_keys_of_plain_songs(file: &TomlFile, document: &Document) -> Result<(), LoadError> {
    file.refuse(
        document.bars.as_ref(),
        "bars at the top is for a song without sections. Each section has its own.",
    )?;
    file.refuse(
        document.tail.as_ref(),
        "tail at the top is for a song without sections. Each section has its own.",
    )?;
    let message = "looping is for a song without sections. A section repeats unless it has `then`, and `then = \"end\"` ends the song.";
    file.refuse(document.looping.as_ref(), message)
}

/// Refuses a layer with no audio, and a file or a timing key that nothing would play.
fn check_all_is_used(
    file: &TomlFile,
    document: &Document,
    stems: &[StemEntry],
    sources: &[SectionSource],
) -> Result<(), LoadError> {
    let is_played = |stem: usize| {
        sources
            .iter()
            .any(|source| source.stems.contains(&Some(stem)))
    };
    for (layer, table) in document.layer.iter().enumerate() {
        let name = table.name.get_ref();
        if !stems
            .iter()
            .any(|stem| stem.layer == layer && stem.file.is_some())
        {
            let message = format!(
                "layer {name:?} has no audio. Give it a file, or name it in a section's files."
            );
            return Err(file.error_at(&table.name, message));
        }
        if !is_played(layer) {
            let message = format!(
                "no section plays the file of layer {name:?}, since each has files of its own. Remove it."
            );
            file.refuse(table.file.as_ref(), message)?;
        }
    }

    let uses_own_timing =
        document.section.is_empty() || sources.iter().any(|source| source.is_region);
    if !uses_own_timing {
        let unused = |key| {
            format!(
                "{key} at the top is for the layers' own files, which no section plays. Move it into a section."
            )
        };
        let metre_changes = document
            .metre
            .as_ref()
            .filter(|metre| metre.get_ref().is_array());
        file.refuse(document.offset_ms.as_ref(), unused("offset_ms"))?;
        file.refuse(document.tempo.first(), unused("[[tempo]]"))?;
        file.refuse(metre_changes, unused("[[metre]]"))?;
    }
    Ok(())
}
