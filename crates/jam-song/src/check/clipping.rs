//! Whether a section clips at any values of its parameters.
//!
//! The section is rendered, tails and all, with the parameters held at each of many settings. Those
//! are the corners of their curves, and some values between: a resonant filter is loudest where it
//! meets a note. If there are too many combinations to try, each parameter is turned to its loudest
//! in turn, until no turn makes it louder. If that is much to render, the search listens only to
//! the section's loudest passage, and what it finds is then measured on the whole.

use crate::load::LoadedSong;
use crate::mixing::Knob;
use crate::part::{Part, peak};
use anyhow::Result;
use jam_clock::{Frames, Seconds, TempoMap};
use jam_mixer::{Frame, Glide, Playback};
use std::collections::BTreeMap;
use std::ops::Range;

/// The mix is rendered this much quieter, so that the limiter hides no peak: -60 dB, and exact.
const SCALE: f32 = 1.0 / 1024.0;
/// A parameter's range is tried in at least this many steps.
const STEPS: usize = 8;
/// Up to this many combinations, all are tried.
const MAX_COMBINATIONS: usize = 128;
/// The whole section is searched if all its combinations add up to no more audio than this.
const MAX_WHOLE_SEARCH: Seconds = Seconds(400.0);
/// The loudest passage starts this long before the peak, so that echoes can build up.
const BEFORE_PEAK: Seconds = Seconds(2.5);
const AFTER_PEAK: Seconds = Seconds(0.5);
/// How long is rendered after the section's end, where its tails meet what follows.
const OVERLAP: Seconds = Seconds(2.0);
/// The time that the parameters get to reach their values, before the song starts.
const SETTLING: Seconds = Seconds(0.01);

/// The loudest setting that was found.
pub struct Loudest {
    pub peak: f32,
    /// For example ` with depth = 0.5`. Empty if there is no parameter.
    pub setting: String,
}

/// The section as the game plays it, with each parameter at its default.
pub fn render_by_default(loaded: &LoadedSong, part: &Part) -> Result<Vec<Frame>> {
    render(loaded, part, &[], Seconds(0.0)..seconds_of(loaded, part)?)
}

/// `by_default` is the result of [`render_by_default`].
pub fn loudest(loaded: &LoadedSong, part: &Part, by_default: &[Frame]) -> Result<Loudest> {
    let whole = Seconds(0.0)..seconds_of(loaded, part)? + OVERLAP;
    let mut knobs = loaded.mixing.parameters(&loaded.song);
    knobs.retain(|knob| !knob.points.is_empty());
    let mut search = Search {
        loaded,
        part,
        values: knobs.iter().map(values_to_try).collect(),
        knobs,
        passage: whole.clone(),
        peaks: BTreeMap::new(),
    };
    let mut counts = search.values.iter().map(Vec::len);
    let count = counts.try_fold(1, usize::checked_mul);
    let count = count.unwrap_or(usize::MAX);
    let is_whole = whole.end * count.min(MAX_COMBINATIONS) as f64 <= MAX_WHOLE_SEARCH;
    if !is_whole {
        search.passage = loudest_passage(by_default);
    }
    if count <= MAX_COMBINATIONS {
        search.try_all(count)?;
    } else {
        search.climb()?;
    }

    let (choice, mut highest) = search.best();
    let settings = search.settings(&choice);
    if !is_whole {
        highest = peak(render(loaded, part, &settings, whole)?);
    }
    let words: Vec<String> = settings
        .iter()
        .map(|(name, value)| format!("{name} = {value}"))
        .collect();
    let with = if words.is_empty() { "" } else { " with " };
    Ok(Loudest {
        peak: highest,
        setting: format!("{with}{}", words.join(" and ")),
    })
}

fn loudest_passage(audio: &[Frame]) -> Range<Seconds> {
    let levels = audio.iter().map(|&frame| peak([frame])).enumerate();
    let loudest = levels.max_by(|a, b| a.1.total_cmp(&b.1));
    let time = Frames(loudest.map_or(0, |(index, _)| index as i64)).to_seconds();
    (time - BEFORE_PEAK).max(Seconds(0.0))..time + AFTER_PEAK
}

/// For each parameter, the index of one of its values.
type Choice = Vec<usize>;

struct Search<'a> {
    loaded: &'a LoadedSong,
    part: &'a Part<'a>,
    knobs: Vec<Knob>,
    /// For each knob, the values to try.
    values: Vec<Vec<f32>>,
    /// The part of the section that is listened to.
    passage: Range<Seconds>,
    peaks: BTreeMap<Choice, f32>,
}

impl Search<'_> {
    fn try_all(&mut self, count: usize) -> Result<()> {
        for mut number in 0..count {
            // The digits of `number`, each in the base of its parameter.
            let mut choice = Choice::new();
            for values in &self.values {
                choice.push(number % values.len());
                number /= values.len();
            }
            self.measure(choice)?;
        }
        Ok(())
    }

    fn climb(&mut self) -> Result<()> {
        self.measure(vec![0; self.knobs.len()])?;
        self.measure(self.values.iter().map(|all| all.len() - 1).collect())?;
        loop {
            let tried_before = self.peaks.len();
            for knob in 0..self.knobs.len() {
                let (mut choice, _) = self.best();
                for value in 0..self.values[knob].len() {
                    choice[knob] = value;
                    self.measure(choice.clone())?;
                }
            }
            if self.peaks.len() == tried_before {
                return Ok(());
            }
        }
    }

    fn measure(&mut self, choice: Choice) -> Result<()> {
        if !self.peaks.contains_key(&choice) {
            let settings = self.settings(&choice);
            let audio = render(self.loaded, self.part, &settings, self.passage.clone())?;
            self.peaks.insert(choice, peak(audio));
        }
        Ok(())
    }

    fn best(&self) -> (Choice, f32) {
        let best = self.peaks.iter().max_by(|a, b| a.1.total_cmp(b.1));
        best.map(|(choice, &peak)| (choice.clone(), peak))
            .unwrap_or_default()
    }

    fn settings(&self, choice: &[usize]) -> Vec<(&str, f32)> {
        let mut settings = Vec::new();
        for (index, knob) in self.knobs.iter().enumerate() {
            settings.push((knob.name.as_str(), self.values[index][choice[index]]));
        }
        settings
    }
}

fn values_to_try(knob: &Knob) -> Vec<f32> {
    let low = knob.points[0];
    let high = knob.points[knob.points.len() - 1];
    let mut values = knob.points.clone();
    values.extend((1..STEPS).map(|step| low + (high - low) * step as f32 / STEPS as f32));
    values.sort_by(f32::total_cmp);
    values.dedup();
    values
}

/// The timeline of the song, if it starts in this section at time 0.
fn map_of(loaded: &LoadedSong, part: &Part) -> Result<TempoMap> {
    let map = loaded.song.plan().map().clone();
    match &part.section.name {
        Some(name) => Ok(map.starting_in(name)?),
        None => Ok(map),
    }
}

fn seconds_of(loaded: &LoadedSong, part: &Part) -> Result<Seconds> {
    let map = map_of(loaded, part)?.starting_at(Seconds(0.0), 1.0);
    Ok(map.time_of(part.length()))
}

/// A `passage` of the section and of what follows it, with every layer on and no limiter.
fn render(
    loaded: &LoadedSong,
    part: &Part,
    settings: &[(&str, f32)],
    passage: Range<Seconds>,
) -> Result<Vec<Frame>> {
    let plan = loaded.song.plan();
    let map = map_of(loaded, part)?.starting_at(SETTLING - passage.start, 1.0);
    let end = SETTLING + passage.end - passage.start;

    let (mut mixer, mut renderer) = jam_mixer::Mixer::offline();
    loaded.mixing.set_up(&mut mixer, SCALE)?;
    let mut playback = Playback::new(map);
    playback.sounding = Some(vec![true; plan.layers().len()]);
    mixer.play_song(&loaded.song, playback);
    for &(name, value) in settings {
        mixer.glide_parameter(name, Glide::to(value).over(Seconds(0.0)), [])?;
    }

    let mut audio = vec![[0.0; 2]; end.to_frames().0 as usize];
    renderer.render(&mut audio);
    audio.drain(..SETTLING.to_frames().0 as usize);
    for sample in audio.as_flattened_mut() {
        *sample /= SCALE;
    }
    Ok(audio)
}
