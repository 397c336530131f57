//! A section with its audio, as `check` measures it and `--plot` draws it.
//!
//! Frames here are *recording frames*: they count from the start of the section's files, once each
//! layer's offset is taken off.

use crate::load::LoadedSong;
use jam_clock::form::{Next, Section, Transition};
use jam_clock::{Beats, Frames};
use jam_mixer::{Frame, Layer, SectionAudio, Song};
use std::ops::Range;

/// One section, or the whole of a song that has none.
pub struct Part<'a> {
    pub section: &'a Section,
    pub audio: &'a SectionAudio,
    /// The layers that sound in it.
    pub stems: Vec<Stem<'a>>,
    /// The frames of its bars.
    pub bars: Range<i64>,
    /// The frames that can be heard: from its pickup or lead-in to the end of its tail.
    pub heard: Range<i64>,
    /// The frames that belong to it. They go past `heard` where audio that follows it is cut off.
    pub owned: Range<i64>,
}

/// One file on one layer.
#[derive(Clone)]
pub struct Stem<'a> {
    /// The layer's index and name.
    pub index: usize,
    pub layer_name: &'a str,
    /// What to call it: by its layer, and by its file too if that is not the layer's own.
    pub label: String,
    pub layer: &'a Layer,
}

impl<'a> Part<'a> {
    pub fn all_of(loaded: &'a LoadedSong) -> Vec<Self> {
        let count = loaded.song.sections().len();
        (0..count).map(|index| Self::new(loaded, index)).collect()
    }

    fn new(loaded: &'a LoadedSong, index: usize) -> Self {
        let song = &loaded.song;
        let section = &song.plan().map().form().sections[index];
        let audio = &song.sections()[index];
        let bars = bars_of(section);
        let start = match section.name {
            Some(_) => start_of(section),
            None => 0,
        };
        let heard = start..bars.end + audio.tail;
        let owned_end = if audio.is_region {
            end_of_gap(song, bars.end).min(audio.end)
        } else {
            audio.end
        };

        let mut stems = Vec::new();
        for (layer, stem) in audio.stems.iter().enumerate() {
            stems.extend(stem.map(|stem| Stem::new(loaded, layer, stem)));
        }
        Self {
            section,
            audio,
            stems,
            bars,
            owned: start..owned_end.max(heard.end),
            heard,
        }
    }

    pub fn length(&self) -> Beats {
        self.section.length().unwrap_or_default()
    }

    /// The frame of one of its beats.
    pub fn frame_of(&self, beat: Beats) -> i64 {
        (self.section.offset + self.section.seconds_at(beat))
            .to_frames()
            .0
    }

    /// `frames` of it with every layer on, and with no limiter.
    pub fn mix(&self, frames: Range<i64>) -> Vec<Frame> {
        let mut mix = vec![[0.0; 2]; (frames.end - frames.start).max(0) as usize];
        for stem in &self.stems {
            for (sum, [left, right]) in mix.iter_mut().zip(stem.read(frames.clone())) {
                sum[0] += left;
                sum[1] += right;
            }
        }
        mix
    }

    /// For example `113 bpm, 16 bars, looping`, or `verse: 120 bpm, 8 bars of 7/8, then chorus`.
    pub fn summary(&self, song: &Song) -> String {
        let section = self.section;
        let bpm = rounded_bpm(section.bpm_at(Beats(0.0)));
        let metre = section.opening_metre();
        let bars = if section.has_regular_bars() {
            // Two decimals at most, and none for a whole number.
            (self.length().0 / metre.bar().0 * 100.0).round() / 100.0
        } else {
            (section.bar_at(self.length()) - 1) as f64
        };

        let mut summary = format!(
            "{bpm} bpm, {bars} bar{}",
            if bars == 1.0 { "" } else { "s" }
        );
        if let Some(name) = &section.name {
            summary = format!("{name}: {summary} of {metre}");
        }
        if self.audio.tail > 1 {
            summary += &format!(
                ", a tail of {:.2} s",
                Frames(self.audio.tail).to_seconds().0
            );
        }
        let form = song.plan().map().form();
        let name_of = |next: &Next| {
            let name = next
                .section()
                .and_then(|index| form.section_names().nth(index));
            name.unwrap_or("end")
        };
        let then: Vec<&str> = section.then.iter().map(name_of).collect();
        let is_fill =
            |rule: &Transition| rule.via.is_some_and(|via| form.sections[via] == *section);
        match section.name {
            _ if then.is_empty() && form.transitions.iter().any(is_fill) => summary + ", a fill",
            _ if then.is_empty() => summary + ", looping",
            Some(_) => format!("{summary}, then {}", then.join(" or ")),
            None => summary + ", not looping",
        }
    }
}

impl<'a> Stem<'a> {
    fn new(loaded: &'a LoadedSong, layer: usize, stem: usize) -> Self {
        let layer_name = &loaded.song.plan().layers()[layer];
        let label = match &loaded.stem_files[stem] {
            Some(file) if stem != layer => format!("{layer_name} ({file})"),
            _ => layer_name.clone(),
        };
        Self {
            index: layer,
            layer_name,
            label,
            layer: &loaded.song.stems()[stem],
        }
    }

    /// The frame at which its file ends.
    pub fn end(&self) -> i64 {
        (self.layer.length() - self.layer.offset()).to_frames().0
    }

    /// What it adds to `frames`, with its volume applied. Outside its file, that is silence.
    pub fn read(&self, frames: Range<i64>) -> impl Iterator<Item = Frame> + use<> {
        let sound = self.layer.sound();
        let shift = self.layer.offset().to_frames().0;
        let volume = self.layer.volume();
        frames.map(move |at| {
            let index = usize::try_from(at + shift).ok();
            let frame = index.and_then(|index| sound.frames().get(index));
            frame.map_or([0.0; 2], |frame| frame.map(|sample| sample * volume))
        })
    }
}

fn bars_of(section: &Section) -> Range<i64> {
    let end = section.offset + section.duration().unwrap_or_default();
    section.offset.to_frames().0..end.to_frames().0
}

/// The frame on which a section's pickup begins.
fn start_of(section: &Section) -> i64 {
    (section.offset - section.pickup_duration()).to_frames().0
}

/// The first frame, from `frame` on, that a region of the layers' own files plays.
fn end_of_gap(song: &Song, frame: i64) -> i64 {
    let sections = song
        .plan()
        .map()
        .form()
        .sections
        .iter()
        .zip(song.sections());
    let regions = sections.filter(|(_, audio)| audio.is_region);
    let later = regions.filter(|(region, _)| bars_of(region).end > frame + 1);
    let starts = later.map(|(region, _)| start_of(region).max(frame));
    starts.min().unwrap_or(i64::MAX)
}

/// The largest absolute sample in either channel.
pub fn peak(frames: impl IntoIterator<Item = Frame>) -> f32 {
    let samples = frames.into_iter().flatten();
    samples.fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// A MIDI file has its tempos in whole microseconds, so that 110 bpm is 110.00011.
pub fn rounded_bpm(bpm: f64) -> f64 {
    (bpm * 1000.0).round() / 1000.0
}
