//! Reading a manifest's sections: their timing, their audio and what follows each.

use super::document::{Document, SectionTable};
use super::sources::{SectionSource, StemEntry, Tail};
use super::timing::{blame, read_tempo_changes, whole_bars};
use crate::load::{LoadError, TomlFile};
use jam_clock::form::{MAX_PICKUP, Next, Section};
use jam_clock::{Beats, Seconds};
use std::collections::BTreeMap;
use toml::Spanned;

const MAX_SECTIONS: usize = 256;
/// What `then` says where the song ends.
const END: &str = "end";

/// Reads sections one by one, and collects the stems that they name.
pub(super) struct SectionReader<'a> {
    file: &'a TomlFile<'a>,
    layers: &'a [String],
    pub names: Vec<String>,
    /// The timing of the layers' own files.
    own_timing: &'a Section,
    /// The layers' own stems first, in order.
    stems: &'a mut Vec<StemEntry>,
    /// The bar after the latest region, where the next one starts unless it says otherwise.
    next_bar: u32,
}

/// A section's timing, and where its audio is.
pub(super) struct ReadSection {
    pub section: Section,
    pub source: SectionSource,
}

impl<'a> SectionReader<'a> {
    pub fn new(
        file: &'a TomlFile<'a>,
        document: &Document,
        layers: &'a [String],
        own_timing: &'a Section,
        stems: &'a mut Vec<StemEntry>,
    ) -> Result<Self, LoadError> {
        let names = || document.section.iter().map(|table| &table.name);
        let reserved = names().find(|name| name.get_ref() == END);
        file.refuse(
            reserved,
            "\"end\" cannot name a section, since `then = \"end\"` ends the song. Try \"ending\".",
        )?;
        Ok(Self {
            names: file.distinct_names("section", names(), MAX_SECTIONS)?,
            file,
            layers,
            own_timing,
            stems,
            next_bar: 1,
        })
    }

    pub fn read_all(&mut self, document: &Document) -> Result<Vec<ReadSection>, LoadError> {
        let mut sections = Vec::new();
        for table in &document.section {
            sections.push(self.read(table)?);
        }
        // A region's tail ends where the next region in the files begins.
        let regions = sections.iter().filter(|read| read.source.is_region);
        let starts = regions.map(|read| read.section.offset - read.section.pickup_duration());
        let starts: Vec<Seconds> = starts.collect();
        for ReadSection { section, source } in &mut sections {
            if source.is_region && matches!(source.tail, Tail::Rest) {
                let later = starts
                    .iter()
                    .copied()
                    .filter(|&start| start > section.offset);
                source.tail = later.reduce(Seconds::min).map_or(Tail::Rest, Tail::UpTo);
            }
        }
        Ok(sections)
    }

    fn read(&mut self, table: &SectionTable) -> Result<ReadSection, LoadError> {
        let bars = whole_bars(self.file, "bars", &table.bars)?;
        let pickup = self
            .file
            .number("pickup_beats", &table.pickup_beats, 0.0..=MAX_PICKUP.0)?;
        let pickup = Beats(pickup.unwrap_or(0.0));
        let mut read = match &table.files {
            Some(files) => self.read_with_files(table, files.get_ref(), bars, pickup)?,
            None => self.read_region(table, bars, pickup)?,
        };
        if let Some(tail) = &table.tail {
            read.source.tail = if *tail.get_ref() {
                Tail::Rest
            } else {
                Tail::None
            };
        }
        read.section.then = self.read_then(table)?;
        Ok(read)
    }

    fn read_with_files(
        &mut self,
        table: &SectionTable,
        files: &BTreeMap<String, Spanned<String>>,
        bars: u32,
        pickup: Beats,
    ) -> Result<ReadSection, LoadError> {
        let file = self.file;
        file.refuse(table.from_bar.as_ref(), "from_bar picks a region of the layers' own files, but this section has files: remove one")?;
        let mut section = match &table.bpm {
            Some(bpm) => Section::new(*bpm.get_ref()).map_err(blame(file, "bpm", bpm))?,
            None => self.own_timing.opening(),
        };
        section.name = Some(table.name.get_ref().clone());
        section.set_metre(match &table.metre {
            Some(metre) => metre
                .get_ref()
                .parse()
                .map_err(blame(file, "metre", metre))?,
            None => self.own_timing.opening_metre(),
        });
        let length = section.start_of_bar(bars + 1);
        section
            .set_length(length)
            .map_err(blame(file, "bars", &table.bars))?;
        read_tempo_changes(file, &table.tempo, &mut section)?;
        section.pickup = pickup;
        let silence = file.number("offset_ms", &table.offset_ms, -60_000.0..=60_000.0)?;
        section.offset = Seconds::from_millis(silence.unwrap_or(0.0)) + section.pickup_duration();

        let mut stems = vec![None; self.layers.len()];
        for (name, path) in files {
            let layer = file.find("files", path, "layer", name, self.layers)?;
            stems[layer] = Some(self.stem_for(layer, path));
        }
        let source = SectionSource {
            stems,
            is_region: false,
            tail: Tail::Rest,
            line: file.line_of(&table.name),
        };
        Ok(ReadSection { section, source })
    }

    /// The index of the stem that plays `path` on `layer`. Sections that share a file share its stem.
    fn stem_for(&mut self, layer: usize, path: &Spanned<String>) -> usize {
        let stem = self.stems[layer].clone().with_file(self.file, path);
        let is_same = |other: &StemEntry| other.layer == layer && other.file == stem.file;
        self.stems.iter().position(is_same).unwrap_or_else(|| {
            self.stems.push(stem);
            self.stems.len() - 1
        })
    }

    fn read_region(
        &mut self,
        table: &SectionTable,
        bars: u32,
        pickup: Beats,
    ) -> Result<ReadSection, LoadError> {
        let file = self.file;
        let name = table.name.get_ref();
        let own_stems = self.stems[..self.layers.len()].iter();
        let stems: Vec<_> = own_stems
            .map(|stem| stem.file.as_ref().map(|_| stem.layer))
            .collect();
        if stems.iter().all(Option::is_none) {
            let message = format!(
                "section {name:?} has no audio. Give it files, or give the layers a file each."
            );
            return Err(file.error_at(&table.name, message));
        }
        let only_with_files = |key| {
            format!(
                "{key} is for a section with files. A region takes its timing from the top of the manifest."
            )
        };
        file.refuse(table.bpm.as_ref(), only_with_files("bpm"))?;
        file.refuse(table.metre.as_ref(), only_with_files("metre"))?;
        file.refuse(table.offset_ms.as_ref(), only_with_files("offset_ms"))?;
        file.refuse(table.tempo.first(), only_with_files("tempo"))?;

        let first_bar = match &table.from_bar {
            Some(bar) => whole_bars(file, "from_bar", bar)?,
            None => self.next_bar,
        };
        self.next_bar = first_bar + bars;
        let excerpt = self.own_timing.excerpt(name, first_bar, bars);
        let mut section = excerpt.map_err(blame(file, "bars", &table.bars))?;
        section.pickup = pickup;
        let source = SectionSource {
            stems,
            is_region: true,
            tail: Tail::None,
            line: file.line_of(&table.name),
        };
        Ok(ReadSection { section, source })
    }

    fn read_then(&self, table: &SectionTable) -> Result<Vec<Next>, LoadError> {
        let Some(then) = &table.then else {
            return Ok(Vec::new());
        };
        let mut choices = Vec::new();
        for name in then.get_ref().as_slice() {
            choices.push(match name.as_str() {
                END => Next::End,
                _ => Next::Section(self.file.find("then", then, "section", name, &self.names)?),
            });
        }
        if choices.is_empty() {
            return Err(self.file.error_at(
                then,
                "then is empty. Name a section, or remove it to repeat.",
            ));
        }
        // A section that leads only to itself simply repeats.
        let leads_to_itself = then
            .get_ref()
            .as_slice()
            .iter()
            .all(|name| name == table.name.get_ref());
        Ok(if leads_to_itself { Vec::new() } else { choices })
    }
}
