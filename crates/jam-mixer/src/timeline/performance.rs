//! One playing of one song.

use super::{Length, Moment, PerformanceId, SongBeat};
use crate::bounds::Bounds;
use crate::{Playback, Stretch};
use jam_clock::{Beats, Frames, Seconds, TempoMap};
use serde::{Deserialize, Serialize};

/// The most seconds or beats that a recording may give for a moment or a length.
const MAX_SPAN: f64 = 1e8;

/// A layer's change of gain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fade {
    pub layer: usize,
    /// 1 is the layer's volume in the manifest.
    pub gain: f32,
    /// If this is a beat, it is one of the layer's own song.
    pub at: Moment,
    pub length: Length,
}

impl Fade {
    /// When it has reached its gain.
    pub(crate) fn end(&self, map: &TempoMap) -> Seconds {
        match self.length {
            Length::Seconds(length) => self.at.time + length,
            Length::Beats(length) => map.time_of(map.beat_at(self.at.time) + length),
        }
    }
}

/// The end of a performance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    /// When it begins to fade out.
    pub at: Moment,
    pub fade: Seconds,
}

/// One playing of one song.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Performance {
    pub id: PerformanceId,
    /// The song's name, by which its audio is found.
    pub name: String,
    /// How often the song has been reloaded since it started. Each time, its audio is found anew.
    pub edition: u32,
    pub map: TempoMap,
    pub stretch: Stretch,
    pub fade_in: Seconds,
    /// The beat of an earlier song on which its first beat falls.
    pub(super) starts_on: Option<SongBeat>,
    pub stop: Option<Stop>,
    /// Each layer's gain before the first of `fades`.
    pub gains: Vec<f32>,
    /// In order of their starts.
    pub fades: Vec<Fade>,
}

impl Performance {
    pub(super) fn new(
        id: PerformanceId,
        name: &str,
        playback: Playback,
        sounding: &[bool],
    ) -> Self {
        Self {
            id,
            name: name.to_owned(),
            edition: 0,
            map: playback.map,
            stretch: playback.stretch,
            fade_in: playback.cross_fade,
            starts_on: None,
            stop: None,
            gains: sounding.iter().map(|&is_on| f32::from(is_on)).collect(),
            fades: Vec::new(),
        }
    }

    /// The moment at which its audio starts. If that can move, this moves with it.
    pub fn start(&self) -> Moment {
        let start = self.map.start();
        match self.starts_on {
            Some(_) => Moment::on_beat(self.id, self.map.beat_at(start), &self.map),
            None => Moment::at(start),
        }
    }

    /// Whether it was stopped before its first frame.
    pub fn never_starts(&self) -> bool {
        // One that is tied to a beat does not start with its pickup alone.
        let start = match self.starts_on {
            Some(_) => self.map.frame_of(self.map.first_beat()) + Frames(1),
            None => self.map.start().to_frames(),
        };
        self.stop
            .is_some_and(|stop| stop.at.time.to_frames() <= start)
    }

    /// Whether it has begun to fade out by `time`, or will never start.
    pub fn has_stopped_by(&self, time: Seconds) -> bool {
        self.never_starts() || self.stop.is_some_and(|stop| stop.at.time <= time)
    }

    pub(super) fn is_silent_from(&self, time: Seconds) -> bool {
        self.stop
            .is_some_and(|stop| stop.at.time + stop.fade < time)
    }

    /// See [`Timeline::is_sound`](super::Timeline::is_sound).
    pub(super) fn is_sound(&self) -> bool {
        let is_gain = |gain: f32| Bounds::GAIN.clamp(gain) == gain;
        let is_span = |span: f64| (0.0..=MAX_SPAN).contains(&span);
        let is_moment = |at: Moment| {
            let beat = at.beat.map_or(0.0, |beat| beat.beat.0);
            is_span(at.time.0.abs()) && is_span(beat.abs())
        };
        let is_sound_fade = |fade: &Fade| {
            let (Length::Seconds(Seconds(length)) | Length::Beats(Beats(length))) = fade.length;
            let fits = fade.layer < self.gains.len() && is_gain(fade.gain);
            fits && is_moment(fade.at) && is_span(length.abs())
        };
        let is_sound_stop = |stop: Stop| is_moment(stop.at) && is_span(stop.fade.0.abs());
        self.map.check_limits().is_ok()
            && self.edition < u32::MAX / 2
            && is_span(self.fade_in.0.abs())
            && self.starts_on.is_none_or(|on| is_span(on.beat.0.abs()))
            && self.stop.is_none_or(is_sound_stop)
            && self.gains.iter().copied().all(is_gain)
            && self.fades.iter().all(is_sound_fade)
    }

    /// See [`TempoMap::hasten`].
    pub(super) fn hasten(&mut self, rate: f64) {
        self.map.hasten(rate);
        self.stretch = Stretch::HoldPitch;
        self.fade_in = self.fade_in / rate;
        if let Some(stop) = &mut self.stop {
            stop.at.time = stop.at.time / rate;
            stop.fade = stop.fade / rate;
        }
        for fade in &mut self.fades {
            fade.at.time = fade.at.time / rate;
            if let Length::Seconds(length) = &mut fade.length {
                *length = *length / rate;
            }
        }
    }

    /// Adds a fade. Of two that start together, the one that was added later wins.
    pub fn add_fade(&mut self, fade: Fade) {
        let place = self
            .fades
            .partition_point(|other| other.at.time <= fade.at.time);
        self.fades.insert(place, fade);
    }

    /// Drops the fades of `layer` that start at `time` or later.
    pub fn cancel_fades(&mut self, layer: usize, time: Seconds) {
        self.fades
            .retain(|fade| fade.layer != layer || fade.at.time < time);
    }

    /// The gain that `layer` is left with when all its fades are done.
    pub fn final_gain(&self, layer: usize) -> f32 {
        let last = self.fades.iter().rfind(|fade| fade.layer == layer);
        last.map_or(self.gains[layer], |fade| fade.gain)
    }

    /// Moves the fades that are tied to beats to where those are now.
    pub(super) fn place_fades(&mut self) {
        for fade in &mut self.fades {
            if let Some(time) = fade.at.beat.and_then(|beat| beat.time_in(&self.map)) {
                fade.at.time = time;
            }
        }
        self.fades
            .sort_by(|a, b| a.at.time.0.total_cmp(&b.at.time.0));
    }

    /// Folds the fades that were over by `time` into `gains`. Returns whether there were any.
    pub(super) fn forget_fades_before(&mut self, time: Seconds) -> bool {
        let count = self.fades.len();
        // A fade that is kept keeps its layer's later ones too, since they start from its gain.
        let mut is_held = vec![false; self.gains.len()];
        self.fades.retain(|fade| {
            is_held[fade.layer] |= fade.end(&self.map) >= time;
            if !is_held[fade.layer] {
                self.gains[fade.layer] = fade.gain;
            }
            is_held[fade.layer]
        });
        self.fades.len() != count
    }
}
