//! Reading and checking a song's TOML manifest.

mod charts;
mod document;
mod ending;
mod folder;
mod layers;
mod mixing;
mod sections;
mod song_folder;
mod sources;
mod timing;
mod transitions;

pub use folder::{AUDIO_EXTENSIONS, DiskFolder, ManifestFolder, is_audio};
pub(super) use sources::{SectionSource, StemEntry, Tail};

use super::{LoadError, TomlFile};
use crate::mix::SongMix;
use crate::{Parameter, SongPlan};
use charts::{ChartReader, ChartReport};
use document::Document;
use jam_chart::{Chart, is_chart};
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
    charts: ChartReport,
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
    /// Reads a manifest on disk, with the charts that it names.
    ///
    /// `path` may also be a chart with its audio beside it, or the folder of a StepMania, osu! or
    /// Frets on Fire song. Such a song plays once.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let folder = &DiskFolder(path.parent().unwrap_or(Path::new("")));
        if path.is_dir() {
            let without_last_slash = path.components().as_path();
            return Self::of_folder(&without_last_slash.display().to_string(), folder);
        }
        let name = &path.display().to_string();
        if is_chart(name) {
            return Self::of_chart(name, folder);
        }
        let text =
            std::fs::read_to_string(path).map_err(|error| LoadError::unreadable(path, &error))?;
        Self::parse_in(name, &text, folder)
    }

    /// The same for a `path` that is not on disk. It lies in `folder`.
    #[doc(hidden)]
    pub fn read(path: &str, folder: &dyn ManifestFolder) -> Result<Self, LoadError> {
        let name = folder::split_path(path).1;
        if is_chart(name) {
            return Self::of_chart(path, folder);
        }
        let bytes = match folder.read(name) {
            Ok(bytes) => bytes,
            Err(_) if name.is_empty() || !folder.list(&format!("{name}/")).is_empty() => {
                return Self::of_folder(path, folder);
            }
            Err(error) => return Err(error),
        };
        let not_text = |_| LoadError::new(format!("{path} is not UTF-8 text. Save it as UTF-8."));
        Self::parse_in(path, &String::from_utf8(bytes).map_err(not_text)?, folder)
    }

    /// Reads the text of a manifest that names no chart. `file` names it in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, LoadError> {
        Self::parse_with(file, text, |chart| {
            Err(LoadError::new(format!(
                "{chart} is out of reach. Use `Manifest::parse_with`."
            )))
        })
    }

    /// The same for any manifest. `read` gives a chart's content, by its path from the manifest.
    pub fn parse_with(
        file: &str,
        text: &str,
        read: impl Fn(&str) -> Result<Vec<u8>, LoadError>,
    ) -> Result<Self, LoadError> {
        Self::parse_in(file, text, &read)
    }

    fn parse_in(file: &str, text: &str, folder: &dyn ManifestFolder) -> Result<Self, LoadError> {
        let file = &TomlFile { name: file, text };
        let document: Document = file.parse()?;
        let has_sections = !document.section.is_empty();
        if has_sections {
            refuse_keys_of_plain_songs(file, &document)?;
        }
        let mut charts = ChartReader::new(file.name, folder);
        let top_charts = charts.read_top(file, &document)?;
        let own_timing = timing::read_own_timing(file, &document, top_charts.main())?;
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
        let chart = charts.fill_sections(file, &document, &top_charts, &own_timing, &mut read)?;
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
            chart,
        };
        let of_chart =
            |part: fn(&Chart) -> Option<&str>| Some(part(top_charts.main()?)?.to_owned());
        let manifest = Self {
            name: file.name.to_owned(),
            title: document.title.clone().or_else(|| of_chart(Chart::title)),
            artist: document.artist.clone().or_else(|| of_chart(Chart::artist)),
            plan,
            stems,
            sections: sources,
            mix: mixing.mix,
            left_to_audio,
            charts: charts.report,
        };
        Ok(manifest.with_stems_timed())
    }

    /// Tells the layers' own stems whose idea of their start the song's timing has.
    fn with_stems_timed(mut self) -> Self {
        for stem in &mut self.stems[..self.plan.layers.len()] {
            stem.is_timed_by_stepmania = self.charts.is_timed_by(&[".sm", ".ssc"]);
        }
        self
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

    /// The files of its charts, relative to the manifest.
    pub fn chart_files(&self) -> impl Iterator<Item = &str> {
        self.charts.files.iter().map(String::as_str)
    }

    /// For each chart that holds more than notes and timing, a line that says what.
    #[doc(hidden)]
    pub fn left_out(&self) -> &[String] {
        &self.charts.left_out
    }

    /// Whether its timing was set by ear, in another game. It then allows for any delay in the audio.
    #[doc(hidden)]
    pub fn is_timed_by_ear(&self) -> bool {
        self.charts.is_timed_by(&[".sm", ".ssc", ".osu", ".ini"])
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

    /// Puts the line and the layer of stem number `index` in front of `cause`.
    pub(super) fn stem_error(&self, index: usize, cause: impl std::fmt::Display) -> LoadError {
        let stem = &self.stems[index];
        let layer = &self.plan.layers[stem.layer];
        LoadError::new(match stem.line {
            0 => format!("{}: {cause}", self.name),
            line => format!("{}:{line}: layer {layer:?}: {cause}", self.name),
        })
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
