//! A timeline as the renderer gets it: tied to its songs' audio, and with its fades in frames.
//!
//! A score is made afresh for each edit, off the audio thread, and never changes.

use crate::command::{MIN_RAMP, to_frames};
use crate::render::GainCurve;
use crate::song::SongData;
use crate::timeline::{Performance, PerformanceId, SongBeat};
use crate::{Song, Stretch};
use jam_clock::{Beats, TempoMap};
use std::ops::Range;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Score {
    /// The performances that have audio, oldest first.
    pub parts: Vec<Arc<Part>>,
    /// Every performance's map, for the sounds that are scheduled on its beats.
    pub maps: Vec<(PerformanceId, TempoMap)>,
}

impl Score {
    /// The game frame of a beat, if the score knows it.
    pub fn frame_of(&self, beat: SongBeat) -> Option<i64> {
        let (_, map) = self.maps.iter().find(|(id, _)| *id == beat.performance)?;
        beat.time_in(map).map(to_frames)
    }
}

/// One performance, ready to be played.
pub(crate) struct Part {
    pub id: PerformanceId,
    pub song: Arc<SongData>,
    pub map: TempoMap,
    pub stretch: Stretch,
    /// The game frames in which it can be heard.
    pub frames: Range<i64>,
    /// The whole song's fade in and out, from 0 to 1.
    pub fade: GainCurve,
    pub layer_gains: Vec<GainCurve>,
}

impl Part {
    pub fn new(performance: &Performance, song: &Song) -> Self {
        let own_map = song.plan().map();
        // A replay may have been recorded with another version of the song. Its audio then takes
        // its own way, at the recorded speeds.
        let map = if performance.map.form() == own_map.form() {
            performance.map.clone()
        } else {
            own_map.clone().with_speeds_of(&performance.map)
        };

        let start = to_frames(map.start());
        let fade_in = to_frames(performance.fade_in);
        let fade_in = if fade_in > 0 {
            start..start + fade_in.max(MIN_RAMP)
        } else if starts_mid_file(&map) {
            // A fade that is over by the first beat prevents a click, and leaves that beat whole.
            start - MIN_RAMP..start
        } else {
            start..start
        };
        let mut frames = fade_in.start..i64::MAX;
        let mut fade = GainCurve::level(0.0);
        fade.push(fade_in, 1.0);
        if let Some(stop) = performance.stop {
            let stop_at = to_frames(stop.at.time);
            frames.end = stop_at + to_frames(stop.fade).max(MIN_RAMP);
            fade.push(stop_at..frames.end, 0.0);
        }
        if performance.never_starts() {
            frames.end = frames.start;
            fade = GainCurve::level(0.0);
        }

        let layers = 0..song.plan().layers().len();
        Self {
            id: performance.id,
            song: song.0.clone(),
            stretch: performance.stretch,
            layer_gains: layers.map(|layer| layer_gain(performance, layer)).collect(),
            map,
            frames,
            fade,
        }
    }

    /// Whether `other` is the same performance of the same audio, at another edit.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.id == other.id && Arc::ptr_eq(&self.song, &other.song)
    }
}

/// Whether a performance begins with audio that something else leads up to.
fn starts_mid_file(map: &TempoMap) -> bool {
    let first = map.passes(Beats(0.0)).next();
    let is_shifted = first.is_some_and(|pass| {
        let offset = map.form().sections[pass.section].offset;
        pass.origin.to_frames() != offset.to_frames()
    });
    !map.starts_at_beginning() || is_shifted
}

fn layer_gain(performance: &Performance, layer: usize) -> GainCurve {
    let mut curve = GainCurve::level(performance.gains.get(layer).copied().unwrap_or(0.0));
    for fade in performance.fades.iter().filter(|fade| fade.layer == layer) {
        let start = to_frames(fade.at.time);
        let length = to_frames(fade.end(&performance.map) - fade.at.time);
        curve.push(start..start + length.max(MIN_RAMP), fade.gain);
    }
    curve
}
