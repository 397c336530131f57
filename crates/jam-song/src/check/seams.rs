//! Clicks where one stretch of audio meets the next.
//!
//! Each seam that a game could bring about is played by the real mixer, one layer at a time. So the
//! fades, tails and pickups are those that a player hears.

use crate::part::{Part, peak};
use crate::performance::A_HAIR;
use anyhow::Result;
use jam_clock::form::Pass;
use jam_clock::{Beats, Frames, Jump, TempoMap};
use jam_mixer::{Frame, Mixer, Playback, Song};
use std::collections::{BTreeMap, BTreeSet};

/// The frames on each side of a seam that show how the audio usually bends: 10 ms.
const SURROUNDINGS: usize = 480;
/// The frames on each side that count as the seam itself.
const SEAM_WIDTH: usize = 8;
/// The mixer's fade before a cut, and after a seek: 5 ms.
const FADE: usize = 240;
/// A click bends this many times more sharply than its surroundings.
const CLICK_RATIO: f32 = 3.0;
/// A smaller bend than this is too quiet to report.
const MIN_CLICK_BEND: f32 = 0.02;
/// A layer whose samples stay below this has died away: -40 dB.
pub const SILENT_LEVEL: f32 = 0.01;

/// The seams that click: for each layer and each section that is entered, the sections before it.
type Clicks = BTreeMap<Entry, BTreeSet<usize>>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    layer: usize,
    section: usize,
}

/// A warning for each layer and each section that it enters with a click.
pub fn warnings(song: &Song, parts: &[Part]) -> Result<Vec<String>> {
    let mut clicks = Clicks::new();
    for from in 0..parts.len() {
        for route in routes_from(song.plan().map(), from)? {
            let passes = route.map.passes(Beats(0.0));
            let passes = passes.take_while(|pass| pass.beats.start <= route.arrival + A_HAIR);
            let passes: Vec<Pass> = passes.collect();
            for [before, after] in passes.array_windows() {
                for layer in clicking_layers(song, parts, &route.map, before, after) {
                    let section = after.section;
                    let entry = clicks.entry(Entry { layer, section });
                    entry.or_default().insert(before.section);
                }
            }
        }
    }
    let describe = |(entry, before)| describe(song, parts, entry, before);
    Ok(clicks.iter().map(describe).collect())
}

/// A performance that leaves its first section, and the beat by which it has arrived in the next.
struct Route {
    map: TempoMap,
    arrival: Beats,
}

/// Every way out of the section of index `from`: as it is written, and to each other section by
/// request, both at the first sync point and at the last.
fn routes_from(song: &TempoMap, from: usize) -> Result<Vec<Route>> {
    let section = &song.form().sections[from];
    let end = section.length().unwrap_or_default();
    let names: Vec<&str> = song.section_names().collect();
    let map = match &section.name {
        Some(name) => song.clone().starting_in(name)?,
        None => song.clone(),
    };
    let at_end = Jump::new(Beats(0.0)).at(end);

    let mut routes = Vec::new();
    if section.then.is_empty() {
        let map = map.clone();
        routes.push(Route { map, arrival: end });
    }
    for next in section.then.iter().filter_map(|next| next.section()) {
        let mut map = map.clone();
        let arrival = map.seek(Beats(0.0), at_end.clone().within(names[next]))?;
        routes.push(Route { map, arrival });
    }
    for &target in names.iter().filter(|&&name| name != names[from]) {
        // A moment into the section, so that there is audio to cut.
        for jump in [Jump::new(Beats(0.1)), at_end.clone()] {
            let mut map = map.clone();
            let arrival = map.go_to(target, jump)?;
            routes.push(Route { map, arrival });
        }
    }
    Ok(routes)
}

/// The layers that click where `before` meets `after`.
fn clicking_layers(
    song: &Song,
    parts: &[Part],
    map: &TempoMap,
    before: &Pass,
    after: &Pass,
) -> Vec<usize> {
    let stems = parts[before.section].stems.iter();
    let stems = stems.chain(&parts[after.section].stems);
    let layers: BTreeSet<usize> = stems.map(|stem| stem.index).collect();
    let seam = map.frame_of(after.beats.start);
    let clicks =
        |&layer: &usize| has_click(&play_around(song, map, layer, seam), !before.is_complete);
    layers.into_iter().filter(clicks).collect()
}

/// One layer alone, for [`SURROUNDINGS`] frames on each side of `seam`.
fn play_around(song: &Song, map: &TempoMap, layer: usize, seam: Frames) -> Vec<Frame> {
    let (mut mixer, mut renderer) = Mixer::new();
    let mut playback = Playback::new(map.clone());
    let layers = 0..song.plan().layers().len();
    playback.sounding = Some(layers.map(|other| other == layer).collect());
    mixer.play_song(song, playback);

    let mut frames = vec![[0.0; 2]; FADE + 2 * SURROUNDINGS];
    renderer.seek(seam - Frames((FADE + SURROUNDINGS) as i64));
    renderer.render(&mut frames);
    frames.split_off(FADE)
}

/// Whether the waveform bends much more sharply in its middle than anywhere else.
fn has_click(frames: &[Frame], is_cut: bool) -> bool {
    // A jump out of silence is an attack on the first beat, and is meant.
    let last_heard = SURROUNDINGS - if is_cut { FADE } else { 0 };
    if peak(frames[last_heard - SEAM_WIDTH..last_heard].to_vec()) <= SILENT_LEVEL {
        return false;
    }
    let sharpest_bend = |frames: &[Frame]| peak(frames.array_windows().map(bend));
    let before = sharpest_bend(&frames[..SURROUNDINGS - SEAM_WIDTH]);
    let after = sharpest_bend(&frames[SURROUNDINGS + SEAM_WIDTH..]);
    let at_seam = sharpest_bend(&frames[SURROUNDINGS - 2..SURROUNDINGS + 2]);
    at_seam > (CLICK_RATIO * before.max(after)).max(MIN_CLICK_BEND)
}

/// The second difference, `x[n - 1] - 2 x[n] + x[n + 1]`. It is small for a smooth wave, and large
/// at a jump or a corner.
fn bend([previous, current, next]: &[Frame; 3]) -> Frame {
    [0, 1].map(|channel| previous[channel] - 2.0 * current[channel] + next[channel])
}

fn describe(song: &Song, parts: &[Part], entry: &Entry, before: &BTreeSet<usize>) -> String {
    let layer = &song.plan().layers()[entry.layer];
    let quoted = |&index: &usize| Some(format!("{:?}", parts[index].section.name.as_ref()?));
    let Some(entered) = quoted(&entry.section) else {
        return format!(
            "layer {layer:?} has a click at the loop's seam. \
             Let its tail ring on into its start, or fade it out."
        );
    };
    let before: Vec<String> = before.iter().filter_map(quoted).collect();
    format!(
        "layer {layer:?} has a click at the seam from {} into {entered}. \
         Export each section with its tail, and let it start from silence.",
        before.join(" or ")
    )
}
