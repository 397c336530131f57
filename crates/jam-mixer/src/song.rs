//! Layered songs.
//!
//! A place in a song is counted in two ways. A *recording frame* counts from the start of a
//! section's files, once each layer's offset is taken off. A *song frame* counts through the whole
//! performance, with its loops and sections laid end to end.

use crate::layer::{Audio, Layer};
use crate::mix::{Key, SectionRule, SongMix};
use crate::song_chart::SongChart;
use crate::stream::{Page, PageKey, Streamed};
use crate::{Arrangement, Parameter, stored};
use jam_chart::Track;
use jam_clock::form::Section;
use jam_clock::{Beats, Seconds, TempoMap};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The least distance between two pins, in frames. It is more than the phase vocoder's window of
/// 2,048 frames, so that no window holds two.
pub(crate) const MIN_PIN_GAP: i64 = 2200;

/// All that a game's rules need to know of a song: everything but its audio.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "stored::SongPlan", into = "stored::SongPlan")]
pub struct SongPlan {
    pub(crate) map: TempoMap,
    /// The layers' names.
    pub(crate) layers: Vec<String>,
    pub(crate) arrangement: Arrangement,
    /// How long a layer takes to fade in or out.
    pub(crate) fade: Beats,
    pub(crate) section_rules: Vec<SectionRule>,
    pub(crate) chart: SongChart,
}

impl SongPlan {
    /// How long a layer fades, unless the manifest says otherwise.
    pub(crate) const DEFAULT_FADE: Beats = Beats(0.25);

    /// A plan for layers that all play from the start.
    pub fn new(map: TempoMap, layers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let layers: Vec<String> = layers.into_iter().map(Into::into).collect();
        let thresholds = vec![Some(0); layers.len()];
        Self {
            map,
            layers,
            arrangement: Arrangement::new(thresholds, None),
            fade: Self::DEFAULT_FADE,
            section_rules: Vec::new(),
            chart: SongChart::default(),
        }
    }

    /// The song's beats and sections, as if it started at time 0.
    pub fn map(&self) -> &TempoMap {
        &self.map
    }

    /// The layers' names, in order.
    pub fn layers(&self) -> &[String] {
        &self.layers
    }

    /// The arrangement, at progress 0.
    pub fn arrangement(&self) -> &Arrangement {
        &self.arrangement
    }

    /// How long a layer takes to fade in or out.
    pub fn fade(&self) -> Beats {
        self.fade
    }

    /// The tracks of its charts. The difficulties of one instrument are together, the easiest first.
    pub fn tracks(&self) -> &[Track] {
        &self.chart.tracks
    }

    /// A track by its name. Without its difficulty, a name stands for the hardest of them.
    pub fn track(&self, name: &str) -> Option<&Track> {
        Track::named(self.tracks(), name)
    }

    /// The syllables that are sung within `beats` of a performance, whose `map` that is.
    pub fn lyrics_in(&self, map: &TempoMap, beats: Range<Beats>) -> Vec<(Beats, &str)> {
        self.chart.lyrics_in(map, beats)
    }

    /// The beat from which a song list should play it: that of the marker `preview`, or else 0.
    pub fn preview(&self) -> Beats {
        let form = self.map.form();
        let mut markers = form.sections[form.start].markers.iter();
        let marker = markers.find(|marker| marker.name == "preview");
        marker.map_or(Beats(0.0), |marker| marker.beat)
    }

    /// Takes the notes and the lyrics of `other`, or with `None` drops its own.
    #[doc(hidden)]
    pub fn set_chart(&mut self, other: Option<&Self>) {
        self.chart = other.map(|other| other.chart.clone()).unwrap_or_default();
    }

    /// Its notes and lyrics, if it has any, as a recording would store them.
    #[doc(hidden)]
    pub fn stored_chart(&self) -> Option<&impl Serialize> {
        Some(&self.chart).filter(|chart| !chart.is_empty())
    }

    /// Its tracks, to keep. That takes no time.
    #[doc(hidden)]
    pub fn shared_tracks(&self) -> Arc<[Track]> {
        self.chart.tracks.clone()
    }

    /// The section that `parameter` asks for when it changes from `before` to `value`, if that is
    /// another than it asked for. `before` is `None` while it has its default.
    #[doc(hidden)]
    pub fn section_after(&self, parameter: &str, before: Option<f32>, value: f32) -> Option<&str> {
        let mut rules = self.section_rules.iter();
        let rule = rules.find(|rule| rule.parameter == parameter)?;
        let section = rule.section_at(value);
        section.filter(|_| section != rule.section_at(before.unwrap_or(rule.default)))
    }

    /// The sections that its parameters can ask for.
    #[doc(hidden)]
    pub fn sections_of_parameters(&self) -> impl Iterator<Item = &str> {
        let steps = self.section_rules.iter().flat_map(|rule| &rule.steps);
        steps.map(|(_, section)| section.as_str())
    }
}

/// Named layers of audio that share one playhead, and so cannot drift apart. Clones share the
/// audio.
#[derive(Clone, Debug)]
pub struct Song(pub(crate) Arc<SongData>);

impl Song {
    /// The most layers that a song can have.
    pub const MAX_LAYERS: usize = 32;
    /// The longest file that can be [streamed](crate::SongLoader::streaming): three hours.
    pub const MAX_STREAMED_LENGTH: Seconds = Seconds(10_800.0);

    /// The song's tempo, layers and arrangement.
    pub fn plan(&self) -> &SongPlan {
        &self.0.plan
    }

    /// Its layers, in the plan's order. One whose audio is all in its sections' files has none here.
    pub fn layers(&self) -> &[Layer] {
        &self.0.stems[..self.0.plan.layers.len()]
    }

    /// All its audio: its [layers](Self::layers), and then the files of its sections.
    pub fn stems(&self) -> &[Layer] {
        &self.0.stems
    }

    /// The parameters that its manifest declares.
    pub fn parameters(&self) -> &[Parameter] {
        &self.0.mix.parameters
    }

    /// Each way in which its notes or its timing differ from what its charts say.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The same song with no processor, and with no volume that follows a parameter.
    #[doc(hidden)]
    pub fn unprocessed(&self) -> Self {
        let song = &self.0;
        let stems = song.stems.clone();
        let sections = song.sections.clone();
        let mut plain = SongData::new(song.plan.clone(), stems, sections, SongMix::default());
        plain.streamed = song.streamed.clone();
        Self(Arc::new(plain))
    }

    /// Whether it is decoded as it plays.
    pub fn is_streamed(&self) -> bool {
        self.0.streamed.is_some()
    }

    /// What names a streamed song in the keys of its pages.
    #[doc(hidden)]
    pub fn stream_number(&self) -> Option<u64> {
        Some(self.0.streamed.as_ref()?.number)
    }

    /// The pages with which a streamed song starts.
    #[doc(hidden)]
    pub fn opening_pages(&self) -> impl Iterator<Item = (PageKey, &Page)> {
        let pages = self.0.streamed.iter().flat_map(|song| &song.opening.0);
        pages.map(|(key, page)| (*key, &**page))
    }

    /// What each of its sections plays, for tools that check a song.
    #[doc(hidden)]
    pub fn sections(&self) -> &[SectionAudio] {
        &self.0.sections
    }
}

/// The audio of one section. Its frames are recording frames.
#[doc(hidden)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SectionAudio {
    /// For each layer, the index of its stem. `None` if it is silent here.
    pub stems: Vec<Option<usize>>,
    /// Whether it is one of several regions of the same files.
    pub is_region: bool,
    /// Where its longest stem ends.
    pub end: i64,
    /// How many frames ring on after its last bar.
    pub tail: i64,
    /// The *pins*: the attacks that stay unstretched and exactly on time when the speed changes. They
    /// are in order. A streamed song has them in its pages instead.
    pub(crate) pins: Vec<i64>,
}

impl SectionAudio {
    /// Song frames less recording frames, when the section's beat 0 falls at song time `origin`.
    ///
    /// A file's first beat goes on the frame nearest its exact time. Regions are rounded all alike
    /// instead, so that two neighbours join with no frame lost or doubled.
    pub(crate) fn shift_for(&self, section: &Section, origin: Seconds) -> i64 {
        if self.is_region {
            (origin - section.offset).to_frames().0
        } else {
            (origin.to_frames() - section.offset.to_frames()).0
        }
    }
}

/// The contents of a [`Song`], which the game and the renderer share.
#[derive(Debug)]
pub(crate) struct SongData {
    /// Tells it from every other song, without keeping its audio alive.
    pub id: u64,
    pub plan: SongPlan,
    pub mix: SongMix,
    /// The layers' names, for the meters.
    pub layer_keys: Vec<Key>,
    pub stems: Vec<Layer>,
    /// One for each section of the plan's map.
    pub sections: Vec<SectionAudio>,
    /// How far any section is heard after its end, and before its start, in frames.
    pub longest_tail: i64,
    pub longest_pickup: i64,
    pub streamed: Option<Streamed>,
    pub warnings: Vec<String>,
}

impl SongData {
    pub fn new(
        plan: SongPlan,
        stems: Vec<Layer>,
        sections: Vec<SectionAudio>,
        mix: SongMix,
    ) -> Self {
        static SONGS_MADE: AtomicU64 = AtomicU64::new(0);
        let tails = sections.iter().map(|section| section.tail);
        let pickups = plan
            .map
            .form()
            .sections
            .iter()
            .map(Section::pickup_duration);
        Self {
            id: SONGS_MADE.fetch_add(1, Ordering::Relaxed),
            layer_keys: plan.layers.iter().map(|name| Key::of_layer(name)).collect(),
            mix,
            longest_tail: tails.max().unwrap_or(0),
            longest_pickup: pickups.fold(Seconds(0.0), Seconds::max).to_frames().0,
            plan,
            stems,
            sections,
            streamed: None,
            warnings: Vec::new(),
        }
    }

    /// Whether its files are out of reach.
    pub fn is_remote(&self) -> bool {
        let mut audio = self.stems.iter().map(|stem| &stem.audio);
        audio.any(|audio| matches!(audio, Audio::Remote { .. }))
    }

    /// The layers that sound in a section: the index of each, and its stem.
    pub fn stems_of(&self, section: usize) -> impl Iterator<Item = (usize, &Layer)> {
        let stems = self.sections[section].stems.iter().enumerate();
        stems.filter_map(|(layer, stem)| Some((layer, &self.stems[(*stem)?])))
    }
}
