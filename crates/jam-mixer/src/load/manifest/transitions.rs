//! Reading a manifest's markers and transitions.

use super::charts::start_of_region;
use super::document::{Document, MarkerTable, Names, Optional, TransitionTable};
use super::sections::ReadSection;
use crate::load::{LoadError, TomlFile};
use jam_clock::Beats;
use jam_clock::form::{MAX_OVERHANG, Marker, Section, SyncPoint, Transition};
use jam_names::UnknownName;
use toml::{Spanned, Value};

/// The words that `on` takes. No marker can have one as its name.
const SYNC_WORDS: [&str; 4] = ["now", "beat", "bar", "end"];
const MAX_TRANSITIONS: usize = 1024;

/// Adds the markers to their sections. `names` is empty for a song without sections.
pub(super) fn read_markers(
    file: &TomlFile,
    document: &Document,
    names: &[String],
    own_timing: &Section,
    sections: &mut [ReadSection],
) -> Result<(), LoadError> {
    for table in &document.marker {
        let name = table.name.get_ref();
        if name.is_empty() || SYNC_WORDS.contains(&name.as_str()) {
            let message = format!(
                "{name:?} cannot name a marker, since `on` could not tell it from now, beat, bar and end."
            );
            return Err(file.error_at(&table.name, message));
        }
        let beat = Beats(*table.beat.get_ref());
        match &table.section {
            Some(section) => {
                let index = file.find("section", section, "section", section.get_ref(), names)?;
                add_marker(file, table, &mut sections[index].section, beat)?;
            }
            None if names.is_empty() => add_marker(file, table, &mut sections[0].section, beat)?,
            None => add_to_regions(file, table, own_timing, sections)?,
        }
    }
    for read in sections {
        read.section
            .markers
            .sort_by(|a, b| a.beat.0.total_cmp(&b.beat.0));
    }
    Ok(())
}

fn add_marker(
    file: &TomlFile,
    table: &MarkerTable,
    section: &mut Section,
    beat: Beats,
) -> Result<(), LoadError> {
    let length = section.length().unwrap_or(Beats(100_000.0));
    if !(Beats(0.0)..length).contains(&beat) {
        let message = format!(
            "beat = {} is out of range: beats count from 0, and there are {}",
            beat.0, length.0
        );
        return Err(file.error_at(&table.beat, message));
    }
    let marker = Marker {
        name: table.name.get_ref().clone(),
        beat,
    };
    if section.markers.contains(&marker) {
        return Err(file.error_at(
            &table.name,
            "the same marker stands on this beat already. Remove one.",
        ));
    }
    section.markers.push(marker);
    Ok(())
}

/// A marker with no section lies in the layers' own files, and so in each region that plays it.
fn add_to_regions(
    file: &TomlFile,
    table: &MarkerTable,
    own_timing: &Section,
    sections: &mut [ReadSection],
) -> Result<(), LoadError> {
    let mut is_played = false;
    for read in sections.iter_mut().filter(|read| read.source.is_region) {
        let region = &mut read.section;
        let start = start_of_region(region, own_timing);
        let beat = Beats(*table.beat.get_ref()) - start;
        if beat >= Beats(0.0) && region.length().is_some_and(|length| beat < length) {
            add_marker(file, table, region, beat)?;
            is_played = true;
        }
    }
    if !is_played {
        let message = format!(
            "marker {:?} lies in no section. Give it a section.",
            table.name.get_ref()
        );
        return Err(file.error_at(&table.name, message));
    }
    Ok(())
}

pub(super) fn read_transitions(
    file: &TomlFile,
    document: &Document,
    names: &[String],
    sections: &[Section],
) -> Result<Vec<Transition>, LoadError> {
    if names.is_empty() {
        file.refuse(
            document.transition.first(),
            "a transition needs sections. Add a [[section]].",
        )?;
    }
    let too_many =
        format!("a song can have {MAX_TRANSITIONS} transitions at most. Use lists in from and to.");
    file.refuse(document.transition.get(MAX_TRANSITIONS), too_many)?;

    let reader = TransitionReader {
        file,
        names,
        sections,
    };
    let mut rules: Vec<Transition> = Vec::new();
    for table in &document.transition {
        let rule = reader.read(table.get_ref())?;
        if let Some(rival) = rules.iter().position(|other| are_tied(&rule, other)) {
            let line = file.line_of(&document.transition[rival]);
            let message = format!(
                "this transition and the one on line {line} fit the same sections equally well. Remove one, or narrow its from or to."
            );
            return Err(file.error_at(table, message));
        }
        rules.push(rule);
    }
    Ok(rules)
}

/// Whether there is a request for which neither rule would win over the other.
fn are_tied(a: &Transition, b: &Transition) -> bool {
    let overlap =
        |a: &[usize], b: &[usize]| a.is_empty() || a.iter().any(|section| b.contains(section));
    a.specificity() == b.specificity() && overlap(&a.from, &b.from) && overlap(&a.to, &b.to)
}

struct TransitionReader<'a> {
    file: &'a TomlFile<'a>,
    names: &'a [String],
    sections: &'a [Section],
}

impl TransitionReader<'_> {
    fn read(&self, table: &TransitionTable) -> Result<Transition, LoadError> {
        let file = self.file;
        let from = self.read_list("from", &table.from)?;
        let to = self.read_list("to", &table.to)?;
        let via = match &table.via {
            Some(via) => Some(file.find("via", via, "section", via.get_ref(), self.names)?),
            None => None,
        };
        if via.is_some_and(|via| to == [via]) {
            file.refuse(
                table.via.as_ref(),
                "via is the section that the transition leads to. Remove it.",
            )?;
        }
        let keep_place = table.keep_place.as_ref().filter(|keep| *keep.get_ref());
        if via.is_some() {
            file.refuse(
                keep_place,
                "keep_place cannot go with via, since a fill has a length of its own: remove one",
            )?;
        }

        let cross_fade = Beats(
            file.number("fade_beats", &table.fade_beats, 0.0..=256.0)?
                .unwrap_or(0.0),
        );
        let entered =
            |index: &usize| via.map_or(to.is_empty() || to.contains(index), |via| via == *index);
        let mut entered = (0..self.sections.len()).filter(entered);
        if entered.any(|index| self.sections[index].seconds_at(cross_fade) > MAX_OVERHANG) {
            let message = format!(
                "fade_beats: a cross-fade can last {} s at most",
                MAX_OVERHANG.0
            );
            file.refuse(table.fade_beats.as_ref(), message)?;
        }
        Ok(Transition {
            on: match &table.on {
                Some(on) => self.read_sync_point(on, &from)?,
                None => SyncPoint::default(),
            },
            keeps_place: keep_place.is_some(),
            from,
            to,
            via,
            cross_fade,
        })
    }

    /// The sections that `key` names. If it is left out, none, which stands for any.
    fn read_list(&self, key: &str, names: &Optional<Names>) -> Result<Vec<usize>, LoadError> {
        let Some(list) = names else {
            return Ok(Vec::new());
        };
        if list.get_ref().as_slice().is_empty() {
            let message = format!("{key} is empty. Name a section, or remove it to mean any.");
            return Err(self.file.error_at(list, message));
        }
        let find = |name: &String| self.file.find(key, list, "section", name, self.names);
        list.get_ref().as_slice().iter().map(find).collect()
    }

    fn read_sync_point(&self, on: &Spanned<Value>, from: &[usize]) -> Result<SyncPoint, LoadError> {
        let beats = match on.get_ref() {
            Value::String(word) => {
                return Ok(match word.as_str() {
                    "now" => SyncPoint::Now,
                    "beat" => SyncPoint::Every(Beats(1.0)),
                    "bar" => SyncPoint::Bar,
                    "end" => SyncPoint::End,
                    marker => self.marker(on, marker, from)?,
                });
            }
            Value::Integer(beats) => *beats as f64,
            Value::Float(beats) => *beats,
            _ => f64::NAN,
        };
        if !(0.01..=1024.0).contains(&beats) {
            let message = "on: use \"now\", \"beat\", \"bar\", \"end\", a marker's name, or 0.01 to 1024 beats";
            return Err(self.file.error_at(on, message));
        }
        Ok(SyncPoint::Every(Beats(beats)))
    }

    /// The sync point at a marker, which each of the sections `from` must have.
    fn marker(
        &self,
        on: &Spanned<Value>,
        name: &str,
        from: &[usize],
    ) -> Result<SyncPoint, LoadError> {
        let has_it = |section: &Section| section.markers.iter().any(|marker| marker.name == name);
        if !self.sections.iter().any(has_it) {
            let markers = self.sections.iter().flat_map(|section| &section.markers);
            let known = markers.map(|marker| marker.name.as_str()).chain(SYNC_WORDS);
            let error = UnknownName::new("marker or sync point", name, known);
            return Err(self.file.error_at(on, format!("on: {error}")));
        }
        if let Some(&lacking) = from.iter().find(|&&index| !has_it(&self.sections[index])) {
            let message = format!(
                "on: section {:?} has no marker {name:?}",
                self.names[lacking]
            );
            return Err(self.file.error_at(on, message));
        }
        Ok(SyncPoint::Marker(name.to_owned()))
    }
}
