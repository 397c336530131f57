//! A timeline as the renderer gets it: tied to its songs' audio, and with its fades in frames.
//!
//! A score is made afresh for each edit, off the audio thread, and never changes.

use crate::command::{MIN_RAMP, to_frames};
use crate::render::{Following, GainCurve, LayerGain};
use crate::song::SongData;
use crate::timeline::{Performance, PerformanceId, SongBeat};
use crate::{Song, Stretch};
use jam_clock::{Beats, Frames, Seconds, TempoMap};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Score {
    /// The performances that have audio, oldest first.
    pub parts: Vec<Arc<Part>>,
    /// Every performance's map, for the sounds that are scheduled on its beats.
    pub maps: Arc<[(PerformanceId, TempoMap)]>,
    /// Counts the changes to `maps`. While it stays the same, no scheduled sound has to be moved.
    pub map_edits: u64,
    /// The parameters that have been set, each with its name.
    pub parameters: Vec<(String, Arc<GainCurve>)>,
}

/// What the game has set, over game frames.
#[derive(Default)]
pub(crate) struct Automated {
    pub parameters: BTreeMap<String, Arc<GainCurve>>,
    /// By performance and layer.
    pub layer_volumes: BTreeMap<(PerformanceId, String), Arc<GainCurve>>,
}

impl Score {
    /// The game frame of a beat, if the score knows it.
    pub fn frame_of(&self, beat: SongBeat) -> Option<i64> {
        let (_, map) = self.maps.iter().find(|(id, _)| *id == beat.performance)?;
        beat.time_in(map).map(to_frames)
    }

    pub fn parameter_index(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|(other, _)| other == name)
    }

    /// The length of a beat at a game frame, by the latest performance that has started. With
    /// `song`, only the performances of that count. If there is none, beats run at 120 bpm.
    pub fn beat_length(&self, frame: i64, song: Option<u64>) -> Seconds {
        let counts = |part: &&Arc<Part>| {
            let has_started = part.frames.start <= frame && !part.frames.is_empty();
            has_started && song.is_none_or(|song| song == part.song.id)
        };
        let time = Frames(frame).to_seconds();
        let part = self.parts.iter().rfind(counts);
        let bpm = part.map_or(120.0, |part| {
            part.map.bpm_at(part.map.beat_at(time)) * part.map.speed_at(time)
        });
        Seconds(60.0 / bpm)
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
    pub layer_gains: Vec<LayerGain>,
    /// Whether it is played through its song's rack.
    pub has_rack: bool,
}

impl Part {
    pub fn new(performance: &Performance, song: &Song, automated: &Automated) -> Self {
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

        let mut layer_gains = Vec::new();
        for (layer, name) in song.plan().layers().iter().enumerate() {
            let volume = automated.layer_volumes.get(&(performance.id, name.clone()));
            layer_gains.push(LayerGain {
                fades: layer_fades(performance, layer),
                volume: volume.cloned(),
                following: following(&song.0, layer, automated),
            });
        }
        Self {
            id: performance.id,
            song: song.0.clone(),
            stretch: performance.stretch,
            layer_gains,
            has_rack: false,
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

/// The curve of a layer's volume, if it has one, with the values of its parameter.
fn following(song: &SongData, layer: usize, automated: &Automated) -> Option<Following> {
    let curve = song.mix.layer_volumes.get(layer)?.clone()?;
    let declared = &song.mix.parameters[curve.parameter];
    let parameter = match automated.parameters.get(&declared.name) {
        Some(values) => values.clone(),
        None => Arc::new(GainCurve::level(declared.default)),
    };
    Some(Following { curve, parameter })
}

fn layer_fades(performance: &Performance, layer: usize) -> GainCurve {
    let mut curve = GainCurve::level(performance.gains.get(layer).copied().unwrap_or(0.0));
    for fade in performance.fades.iter().filter(|fade| fade.layer == layer) {
        let start = to_frames(fade.at.time);
        let length = to_frames(fade.end(&performance.map) - fade.at.time);
        curve.push(start..start + length.max(MIN_RAMP), fade.gain);
    }
    curve
}
