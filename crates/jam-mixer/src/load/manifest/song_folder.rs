//! A song that has no manifest, but a chart and the audio beside it: a StepMania, osu! or Frets on
//! Fire folder, or a MIDI file with an audio file of the same name.

use super::charts::{ChartReader, Excerpt, join, timing_of};
use super::folder::{ManifestFolder, is_audio, split_path};
use super::{LeftToAudio, Manifest, SectionSource, StemEntry, Tail};
use crate::load::LoadError;
use crate::mix::SongMix;
use crate::{Song, SongPlan};
use jam_chart::{Chart, charts_among, is_midi};
use jam_clock::{Beats, Seconds};

/// The files of one folder.
struct Listing<'a> {
    /// Relative to the manifest's folder: empty, or ending with a slash.
    prefix: String,
    names: Vec<String>,
    reader: ChartReader<'a>,
}

impl Manifest {
    /// The song of the chart at `path`, which lies in `folder`.
    pub(super) fn of_chart(path: &str, folder: &dyn ManifestFolder) -> Result<Self, LoadError> {
        let listing = Listing::new(path, "", folder);
        let name = split_path(path).1;
        let settings = listing
            .names
            .iter()
            .find(|other| other.eq_ignore_ascii_case("song.ini"));
        let chart = settings
            .filter(|_| name.eq_ignore_ascii_case("notes.mid"))
            .map_or(name, String::as_str);
        let chart = chart.to_owned();
        listing.song(path, &chart)
    }

    /// The song of the one chart in the folder at `path`, which itself lies in `folder`.
    pub(super) fn of_folder(path: &str, folder: &dyn ManifestFolder) -> Result<Self, LoadError> {
        let name = split_path(path).1;
        let prefix = if name.is_empty() {
            String::new()
        } else {
            format!("{name}/")
        };
        let listing = Listing::new(path, &prefix, folder);
        let mut charts = listing.charts();
        // A MIDI file beside a game's chart is only its source.
        if !charts.iter().all(|chart| is_midi(chart)) {
            charts.retain(|chart| !is_midi(chart));
        }
        match &charts[..] {
            [chart] => listing.song(path, chart),
            [] => Err(LoadError::new(format!(
                "{path} is a folder with no chart in it. Name a manifest, or another file."
            ))),
            _ => Err(LoadError::new(format!(
                "{path} has several charts. Name one of them: {}.",
                charts.join(", ")
            ))),
        }
    }

    /// The song of the chart that belongs to the audio file at `path`, if `folder` has one.
    #[doc(hidden)]
    pub fn beside_audio(
        path: &str,
        folder: &dyn ManifestFolder,
    ) -> Result<Option<Self>, LoadError> {
        let (prefix, audio) = split_path(path);
        let listing = Listing::new(path, "", folder);
        let is_only_audio = listing.audio().count() == 1;
        let mut charts: Vec<String> = charts_among(&listing.names).concat();
        charts.retain(|chart| !is_midi(chart) || have_same_stem(chart, audio));
        charts.sort_by_key(|chart| is_midi(chart));
        let mut fault = None;
        for chart in charts {
            match Self::of_chart(&format!("{prefix}{chart}"), folder) {
                Ok(song) if song.files().any(|file| file == audio) => return Ok(Some(song)),
                Err(error) if is_only_audio || have_same_stem(&chart, audio) => fault = Some(error),
                // It is another song's.
                _ => {}
            }
        }
        fault.map_or(Ok(None), Err)
    }

    /// Makes a song that came from a chart repeat, as a manifest's does by default.
    #[doc(hidden)]
    #[must_use]
    pub fn looping(mut self) -> Self {
        self.left_to_audio = LeftToAudio::Loop;
        self.sections[0].tail = Tail::None;
        self
    }
}

impl<'a> Listing<'a> {
    fn new(path: &'a str, prefix: &str, folder: &'a dyn ManifestFolder) -> Self {
        Self {
            prefix: prefix.to_owned(),
            names: folder.list(prefix),
            reader: ChartReader::new(path, folder),
        }
    }

    /// One chart of each song.
    fn charts(&self) -> Vec<String> {
        charts_among(&self.names)
            .into_iter()
            .map(|mut group| group.remove(0))
            .collect()
    }

    fn audio(&self) -> impl Iterator<Item = &String> {
        self.names.iter().filter(|name| is_audio(name))
    }

    /// The song of the chart called `name`. `path` stands for it in errors.
    fn song(mut self, path: &str, name: &str) -> Result<Manifest, LoadError> {
        let file = format!("{}{name}", self.prefix);
        let mut chart = self.reader.read(&file)?;
        self.add_other_difficulties(name, &mut chart);
        let audio = self
            .audio_of(name, &chart)
            .map_err(|cause| LoadError::new(format!("{path}: {cause}")))?;

        let mut layers = Vec::new();
        let mut stems = Vec::new();
        for (layer, name) in audio.iter().enumerate() {
            layers.push(if audio.len() == 1 {
                "song".to_owned()
            } else {
                stem_of(name).to_lowercase()
            });
            stems.push(StemEntry {
                file: Some(format!("{}{name}", self.prefix)),
                line: 0,
                layer,
                volume: 1.0,
                offset: Seconds(0.0),
                is_timed_by_stepmania: false,
            });
        }
        let timing = timing_of(&chart);
        let mut charts = self.reader.report;
        charts.markers = timing.markers.clone();
        charts.timed_by = Some(file);
        let manifest = Manifest {
            name: path.to_owned(),
            title: chart.title().map(str::to_owned),
            artist: chart.artist().map(str::to_owned),
            sections: vec![SectionSource::whole_song(layers.len(), Tail::Rest)],
            plan: SongPlan {
                chart: join(&[Some(Excerpt::new(&chart, Beats(0.0), timing, None))]),
                ..SongPlan::new(chart.tempo().clone(), layers)
            },
            stems,
            mix: SongMix::default(),
            left_to_audio: LeftToAudio::End,
            charts,
        };
        Ok(manifest.with_stems_timed())
    }

    /// osu! has a file for each difficulty. Those for other audio are other songs.
    fn add_other_difficulties(&mut self, name: &str, chart: &mut Chart) {
        let groups = charts_among(&self.names).into_iter();
        let siblings = groups
            .filter(|group| group.iter().any(|other| other == name))
            .flatten();
        for sibling in siblings.filter(|other| other != name) {
            let file = format!("{}{sibling}", self.prefix);
            let report_before = self.reader.report.clone();
            match self.reader.read(&file) {
                Ok(other) if other.audio_file() == chart.audio_file() => {
                    chart.add_tracks_of(&other)
                }
                Ok(_) => self.reader.report = report_before,
                Err(error) => self
                    .reader
                    .report
                    .warnings
                    .push(format!("a difficulty is left out. {error}")),
            }
        }
    }

    /// The audio files of the chart called `name`.
    fn audio_of(&mut self, name: &str, chart: &Chart) -> Result<Vec<String>, String> {
        if name.eq_ignore_ascii_case("song.ini") {
            return self.frets_on_fire_stems();
        }
        let named = chart.audio_file().map(|file| file.replace('\\', "/"));
        if let Some(elsewhere) = named.as_ref().filter(|file| file.contains('/')) {
            return Ok(vec![elsewhere.clone()]);
        }
        // Charts are written on Windows, which ignores case. And people convert their audio.
        let wanted = named.as_deref().unwrap_or(name);
        let found = (self.audio().find(|audio| *audio == wanted))
            .or_else(|| {
                self.audio()
                    .find(|audio| audio.to_lowercase() == wanted.to_lowercase())
            })
            .or_else(|| self.audio().find(|audio| have_same_stem(audio, wanted)));
        if let Some(found) = found {
            return Ok(vec![found.clone()]);
        }
        let all: Vec<String> = self.audio().cloned().collect();
        match (&all[..], &named) {
            ([_], None) if !is_midi(name) => Ok(all),
            ([only], Some(named)) => {
                let warning =
                    format!("{name} names {named}, which is not there, so {only} is played.");
                self.reader.report.warnings.push(warning);
                Ok(all)
            }
            (_, Some(named)) => Err(format!("its audio, {named}, is not beside it.")),
            (_, None) => Err(format!(
                "it has no audio. Put {}.ogg or the like beside it.",
                stem_of(name)
            )),
        }
    }

    /// Each instrument has a file, and `song.ogg` has the rest of the band.
    fn frets_on_fire_stems(&self) -> Result<Vec<String>, String> {
        let mut stems: Vec<String> = Vec::new();
        for name in self.audio().filter(|name| !have_same_stem(name, "preview")) {
            if !stems.iter().any(|other| have_same_stem(other, name)) {
                stems.push(name.clone());
            }
        }
        match stems.len() {
            0 => Err("it has no audio. Put song.ogg beside it.".to_owned()),
            1..=Song::MAX_LAYERS => Ok(stems),
            _ => Err(format!(
                "it has more than the limit of {} audio files.",
                Song::MAX_LAYERS
            )),
        }
    }
}

/// A file's name without its extension.
fn stem_of(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn have_same_stem(one: &str, other: &str) -> bool {
    stem_of(one).to_lowercase() == stem_of(other).to_lowercase()
}
