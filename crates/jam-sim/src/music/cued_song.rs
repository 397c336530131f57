//! What the rules keep of a song that plays or is queued, besides its place on the timeline.

use super::request::Requested;
use crate::{Cue, Dice, LogEvent};
use jam_clock::{Seconds, TempoMap};
use jam_mixer::timeline::{Performance, PerformanceId};
use jam_mixer::{Arrangement, SongPlan};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub(super) struct CuedSong {
    pub id: PerformanceId,
    pub plan: SongPlan,
    pub arrangement: Arrangement,
    /// The latest progress that the arrangement was given.
    pub progress: u32,
    /// The volumes that the rules have set, by layer.
    pub layer_volumes: BTreeMap<String, Requested>,
    /// For each layer, whether it has begun to sound.
    pub sounding: Vec<bool>,
}

impl CuedSong {
    pub fn new(id: PerformanceId, plan: &SongPlan) -> Self {
        Self {
            id,
            plan: plan.clone(),
            arrangement: plan.arrangement().clone(),
            progress: 0,
            layer_volumes: BTreeMap::new(),
            sounding: vec![false; plan.layers().len()],
        }
    }

    pub fn layer_index(&self, name: &str) -> Option<usize> {
        self.plan.layers().iter().position(|layer| layer == name)
    }

    /// The layers that sound, or have begun to fade in.
    pub fn sounding_layers(&self) -> impl Iterator<Item = &str> {
        let layers = self.plan.layers().iter().zip(&self.sounding);
        layers
            .filter(|&(_, &is_on)| is_on)
            .map(|(name, _)| name.as_str())
    }

    /// Notes and logs each layer that has begun to fade in or out by `now`.
    pub fn log_layers(&mut self, performance: &Performance, now: Seconds, cues: &mut Vec<Cue>) {
        let start = performance.map.start();
        if now < start || performance.never_starts() {
            return;
        }
        let begun = performance
            .fades
            .partition_point(|fade| fade.at.time <= now);
        let begun = &performance.fades[..begun];
        // Only the latest word on each layer counts: a fade if it has one, and else its first gain.
        for (layer, &gain) in performance.gains.iter().enumerate() {
            if !begun.iter().any(|fade| fade.layer == layer) {
                self.note_layer(layer, gain > 0.0, start, cues);
            }
        }
        for (index, fade) in begun.iter().enumerate() {
            if !begun[index + 1..]
                .iter()
                .any(|later| later.layer == fade.layer)
            {
                self.note_layer(fade.layer, fade.gain > 0.0, fade.at.time, cues);
            }
        }
    }

    fn note_layer(&mut self, layer: usize, is_on: bool, time: Seconds, cues: &mut Vec<Cue>) {
        if self.sounding[layer] != is_on {
            self.sounding[layer] = is_on;
            let event = LogEvent::new(time, "layer").field("name", &self.plan.layers()[layer]);
            cues.push(Cue::Log(event.field("on", is_on)));
        }
    }

    /// Carries on from `time` with an edited `plan`, in the same bar of the same section. Layers are
    /// matched by name, and keep their state unless the arrangement has changed.
    pub fn reload(
        &mut self,
        performance: &mut Performance,
        plan: &SongPlan,
        time: Seconds,
        rng: &mut Dice,
    ) {
        performance.map = performance.map.continued_as(plan.map(), time);
        performance.edition += 1;
        let old = std::mem::replace(self, Self::new(self.id, plan));
        self.progress = old.progress;
        let old_index = |name: &String| old.layer_index(name);
        for (name, is_on) in plan.layers().iter().zip(&mut self.sounding) {
            *is_on = old_index(name).is_some_and(|layer| old.sounding[layer]);
        }

        if old.plan.layers() == plan.layers() && old.plan.arrangement() == plan.arrangement() {
            self.arrangement = old.arrangement;
            return;
        }
        self.arrangement.advance(self.progress, rng);
        let mut gains = Vec::new();
        for (name, &is_arranged) in plan.layers().iter().zip(self.arrangement.sounding()) {
            // A layer that the rules have switched by hand stays as they left it.
            let by_hand = old_index(name).and_then(|layer| {
                let is_on = performance.final_gain(layer) > 0.0;
                (is_on != old.arrangement.sounding()[layer]).then_some(is_on)
            });
            gains.push(f32::from(by_hand.unwrap_or(is_arranged)));
        }
        performance.gains = gains;
        performance.fades.clear();
    }

    /// Reloads as the first release did, for its recordings: the song keeps its place in seconds,
    /// and all its layers are logged again.
    pub fn reload_as_first_release(&mut self, performance: &mut Performance, plan: &SongPlan) {
        let spans = performance.map.speed_spans();
        let mut map: TempoMap = plan
            .map()
            .clone()
            .starting_at(spans[0].time, spans[0].speed);
        for span in &spans[1..] {
            map.set_speed(plan.map().beat_at_song_time(span.song_time), span.speed);
        }
        let layers = 0..plan.layers().len();
        performance.gains = if self.plan.layers() == plan.layers() {
            layers.map(|layer| performance.final_gain(layer)).collect()
        } else {
            plan.arrangement()
                .sounding()
                .iter()
                .map(|&is_on| f32::from(is_on))
                .collect()
        };
        performance.fades.clear();
        performance.map = map;
        performance.edition += 1;

        let old = std::mem::replace(self, Self::new(self.id, plan));
        if old.plan.arrangement() == plan.arrangement() {
            self.arrangement = old.arrangement;
        }
    }
}
