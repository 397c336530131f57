//! Reading the charts that a manifest names, and giving their notes to its sections.

use super::document::{Document, Names, Optional};
use super::folder::{ManifestFolder, split_path};
use super::sections::ReadSection;
use crate::load::{LoadError, TomlFile};
use crate::song_chart::SongChart;
use jam_chart::{Chart, ChartError, Note, Track};
use jam_clock::form::{Marker, Section};
use jam_clock::{Beats, Seconds};

/// A chart whose last note the manifest moves by more than this was written for another tempo.
const MAX_DRIFT: Seconds = Seconds(0.005);

/// What reading a song's charts has brought to light.
#[derive(Clone, Debug, Default)]
pub(crate) struct ChartReport {
    /// Every file that was read, relative to the manifest.
    pub files: Vec<String>,
    pub warnings: Vec<String>,
    pub left_out: Vec<String>,
    /// The markers that came from a chart. Unlike a manifest's own, they may lie past the song's end.
    pub markers: Vec<Marker>,
    /// The chart that gives the song its timing, if one does.
    pub timed_by: Option<String>,
}

impl ChartReport {
    /// Whether the song's timing comes from a file with one of these endings.
    pub fn is_timed_by(&self, endings: &[&str]) -> bool {
        let file = self
            .timed_by
            .as_deref()
            .unwrap_or_default()
            .to_ascii_lowercase();
        endings.iter().any(|ending| file.ends_with(ending))
    }
}

pub(super) struct ChartReader<'a> {
    /// What stands in front of a file's path in messages.
    prefix: &'a str,
    folder: &'a dyn ManifestFolder,
    pub report: ChartReport,
}

/// The charts that the top of a manifest names.
pub(super) struct SongCharts {
    pub midi: Option<Chart>,
    pub chart: Option<Chart>,
}

impl SongCharts {
    /// The one that gives the timing, if the manifest has no `bpm`.
    pub fn main(&self) -> Option<&Chart> {
        self.midi.as_ref().or(self.chart.as_ref())
    }
}

impl<'a> ChartReader<'a> {
    /// For the manifest that messages call `name`.
    pub fn new(name: &'a str, folder: &'a dyn ManifestFolder) -> Self {
        Self {
            prefix: split_path(name).0,
            folder,
            report: ChartReport::default(),
        }
    }

    pub fn read(&mut self, file: &str) -> Result<Chart, LoadError> {
        let path = format!("{}{file}", self.prefix);
        let is_new = !self.report.files.iter().any(|other| other == file);
        let chart = Chart::parse_with(&path, |wanted| {
            let file = &wanted[self.prefix.len()..];
            self.report.files.push(file.to_owned());
            self.folder
                .read(file)
                .map_err(|error| ChartError::new(error.to_string()))
        });
        let chart = chart.map_err(|error| LoadError::new(error.to_string()))?;
        if is_new {
            let warnings = chart
                .warnings()
                .iter()
                .map(|warning| format!("{path} {warning}."));
            self.report.warnings.extend(warnings);
            if !chart.left_out().is_empty() {
                let things = chart.left_out().join("; ");
                self.report
                    .left_out
                    .push(format!("left out of {path}: {things}."));
            }
        }
        Ok(chart)
    }

    pub fn read_top(
        &mut self,
        file: &TomlFile,
        document: &Document,
    ) -> Result<SongCharts, LoadError> {
        let charts = SongCharts {
            midi: self.read_key(file, "midi", &document.midi)?,
            chart: self.read_key(file, "chart", &document.chart)?,
        };
        if document.bpm.is_none() {
            self.report.timed_by = self.report.files.first().cloned();
        }
        Ok(charts)
    }

    /// Reads the files that `key` names as one chart. The first of them gives its timing.
    fn read_key(
        &mut self,
        file: &TomlFile,
        key: &str,
        names: &Optional<Names>,
    ) -> Result<Option<Chart>, LoadError> {
        let Some(names) = names else {
            return Ok(None);
        };
        let fail = |cause: &dyn std::fmt::Display| file.error_at(names, format!("{key}: {cause}"));
        let mut whole: Option<Chart> = None;
        for name in names.get_ref().as_slice() {
            // A path that was written on Windows must work everywhere.
            let chart = self
                .read(&name.replace('\\', "/"))
                .map_err(|error| fail(&error))?;
            match &mut whole {
                Some(_) if key == "midi" => return Err(fail(&"name one file")),
                Some(whole) => whole.add_tracks_of(&chart),
                None => whole = Some(chart),
            }
        }
        whole
            .map(Some)
            .ok_or_else(|| fail(&"name a file, or remove it"))
    }

    /// Adds the charts' markers to the `sections`, and returns their notes and lyrics.
    pub fn fill_sections(
        &mut self,
        file: &TomlFile,
        document: &Document,
        top: &SongCharts,
        own_timing: &Section,
        sections: &mut [ReadSection],
    ) -> Result<SongChart, LoadError> {
        if let Some(chart) = &top.chart {
            self.check_tempo(chart, own_timing, Beats(0.0), "the song");
        }
        let mut own_charts = Vec::new();
        for table in &document.section {
            own_charts.push(self.read_key(file, "chart", &table.chart)?);
        }

        let mut excerpts = Vec::new();
        for (index, ReadSection { section, source }) in sections.iter_mut().enumerate() {
            let mut excerpt = None;
            if source.is_region || document.section.is_empty() {
                let start = start_of_region(section, own_timing);
                for chart in top.midi.iter().chain(&top.chart) {
                    self.add_markers(chart, start, section);
                }
                let end = section.length().filter(|_| source.is_region);
                excerpt = top
                    .chart
                    .as_ref()
                    .map(|chart| Excerpt::new(chart, start, section, end));
            }
            // A section's own chart starts where its files do: with its pickup.
            if let Some(Some(chart)) = own_charts.get(index) {
                let place = format!("section {:?}", section.name.as_deref().unwrap_or_default());
                self.check_tempo(chart, section, section.pickup, &place);
                self.add_markers(chart, section.pickup, section);
                excerpt = Some(Excerpt::new(chart, section.pickup, section, None));
            }
            excerpts.push(excerpt);
        }
        let plays_top =
            document.section.is_empty() || sections.iter().any(|read| read.source.is_region);
        if !plays_top {
            let message = "chart at the top is for the layers' own files, which no section plays. Move it into a section.";
            file.refuse(document.chart.as_ref(), message)?;
        }
        Ok(join(&excerpts))
    }

    /// `start` is the chart's beat on which the section has its beat 0.
    fn add_markers(&mut self, chart: &Chart, start: Beats, section: &mut Section) {
        let length = section.length().unwrap_or(Beats(f64::INFINITY));
        for marker in &timing_of(chart).markers {
            let marker = Marker {
                name: marker.name.clone(),
                beat: marker.beat - start,
            };
            if (Beats(0.0)..length).contains(&marker.beat) {
                self.report.markers.push(marker.clone());
                section.markers.push(marker);
            }
        }
        section
            .markers
            .sort_by(|a, b| a.beat.0.total_cmp(&b.beat.0).then(a.name.cmp(&b.name)));
        section.markers.dedup();
    }

    /// Notes keep their beats, whatever the tempo. If that moves them in time, it is likely a mistake.
    fn check_tempo(&mut self, chart: &Chart, section: &Section, start: Beats, place: &str) {
        let last_notes = chart
            .tracks()
            .iter()
            .filter_map(|track| track.notes().last());
        let length = section.length().unwrap_or(Beats(f64::INFINITY));
        let last = last_notes
            .map(|note| note.beat)
            .fold(start, Beats::max)
            .min(start + length);
        let written = timing_of(chart).seconds_at(last) - timing_of(chart).seconds_at(start);
        let drift = (section.seconds_at(last - start) - written).abs();
        if drift > MAX_DRIFT {
            self.report.warnings.push(format!(
                "{place} has another tempo than its chart, whose notes keep their beats and so move by up to {:.0} ms.",
                drift.to_millis()
            ));
        }
    }
}

/// A chart's tempos, metres, offset and markers.
pub(super) fn timing_of(chart: &Chart) -> &Section {
    &chart.tempo().form().sections[0]
}

/// The beat of the layers' own files on which a region of them starts.
pub(super) fn start_of_region(region: &Section, own_timing: &Section) -> Beats {
    own_timing.nearest_bar_line(own_timing.beat_at(region.offset - own_timing.offset))
}

/// The part of a chart that one section plays.
pub(super) struct Excerpt<'a> {
    chart: &'a Chart,
    /// The chart's beat on which the section has its beat 0.
    start: Beats,
    /// In the section's beats.
    beats: std::ops::Range<Beats>,
}

impl<'a> Excerpt<'a> {
    /// With no `end` it keeps all later notes, so that those which are never played can be counted.
    pub fn new(chart: &'a Chart, start: Beats, section: &Section, end: Option<Beats>) -> Self {
        let beats = -section.pickup..end.unwrap_or(Beats(f64::INFINITY));
        Self {
            chart,
            start,
            beats,
        }
    }

    fn notes_of(&self, name: &str) -> Vec<Note> {
        let track = self
            .chart
            .tracks()
            .iter()
            .find(|track| track.name() == name);
        let mut notes = track.map_or(&[][..], Track::notes).to_vec();
        notes.retain_mut(|note| {
            note.beat -= self.start;
            self.beats.contains(&note.beat)
        });
        notes
    }

    fn lyrics(&self) -> Vec<(Beats, String)> {
        let shifted = self
            .chart
            .lyrics()
            .iter()
            .map(|(beat, text)| (*beat - self.start, text.clone()));
        shifted
            .filter(|(beat, _)| self.beats.contains(beat))
            .collect()
    }
}

/// Makes one track of all those with the same name. There is an entry for each section.
pub(super) fn join(excerpts: &[Option<Excerpt>]) -> SongChart {
    let mut tracks: Vec<Track> = Vec::new();
    for track in excerpts
        .iter()
        .flatten()
        .flat_map(|excerpt| excerpt.chart.tracks())
    {
        if !tracks.iter().any(|other| other.name() == track.name()) {
            let notes_of = |excerpt: &Excerpt| excerpt.notes_of(track.name());
            let notes = excerpts
                .iter()
                .map(|excerpt| excerpt.as_ref().map(notes_of).unwrap_or_default());
            tracks.push(track.in_sections(notes.collect()));
        }
    }
    let lyrics = excerpts
        .iter()
        .map(|excerpt| excerpt.as_ref().map(Excerpt::lyrics).unwrap_or_default());
    let chart = SongChart {
        tracks: tracks.into(),
        lyrics: lyrics.collect(),
    };
    if chart.is_empty() {
        SongChart::default()
    } else {
        chart
    }
}

/// A warning for each section that has notes past its end.
pub(super) fn unplayed_notes(chart: &SongChart, sections: &[Section]) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        let Some(length) = section.length() else {
            continue;
        };
        let past_end = |track: &Track| {
            let notes = track.notes_of_section(index);
            notes.len() - notes.partition_point(|note| note.beat < length)
        };
        let count: usize = chart.tracks.iter().map(past_end).sum();
        if count > 0 {
            let place = section
                .name
                .as_ref()
                .map_or("the song".to_owned(), |name| format!("section {name:?}"));
            warnings.push(format!(
                "{count} notes lie past the end of {place}, at beat {}, and are not played.",
                length.0
            ));
        }
    }
    warnings
}
