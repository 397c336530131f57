//! Setting parameters, and layers' volumes.

use super::Music;
use super::options::{Verb, just_after};
use crate::{AudioCue, Cue};
use jam_clock::{Beats, Jump, Seconds};
use jam_mixer::timeline::Moment;
use jam_mixer::{Glide, Timeline};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const SET: Verb = Verb {
    name: "set",
    takes: &["on_next", "after", "at", "fade"],
    took: &[],
};
const LAYER_VOLUME: Verb = Verb {
    name: "layer_volume",
    ..SET
};
const PARAMETER_VALUES: RangeInclusive<f32> = -1e9..=1e9;
const LAYER_VOLUMES: RangeInclusive<f32> = 0.0..=16.0;
/// Keeps a bar line from being missed by the rounding of its time.
const A_HAIR: Beats = Beats(1e-6);

/// The last value that the rules have asked for. Recordings hold it, so no field may be renamed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Requested {
    pub value: f32,
    /// When its glide starts.
    time: Seconds,
    fade: Option<Seconds>,
}

impl Requested {
    /// The glide that it asked for, but not tied to a beat.
    pub fn glide(self) -> Glide {
        let glide = Glide::to(self.value).at(self.time);
        self.fade.map_or(glide, |length| glide.over(length))
    }

    /// Whether asking for this after `earlier` would only start the same glide again.
    fn repeats(self, earlier: Option<Self>) -> bool {
        earlier.is_some_and(|earlier| {
            self.value == earlier.value && self.fade == earlier.fade && self.time >= earlier.time
        })
    }
}

impl Music<'_> {
    /// Glides a parameter to `value`, starting now unless told when. The glide takes the parameter's
    /// `glide_ms`, or the [`fade`](Self::fade). It replaces any that was to start later.
    ///
    /// A parameter belongs to the whole game: `mix.toml` and every song that declares it follow it,
    /// and it keeps its value from one song to the next. It is safe to set one in every tick.
    #[doc(alias("parameter", "RTPC"))]
    pub fn set(mut self, parameter: &str, value: f32) {
        self.accept(&SET);
        if !self.is_in_range(&SET, parameter, value, PARAMETER_VALUES) {
            return;
        }
        let (glide, requested) = self.glide_to(value);
        let parameters = &mut self.context.conductor.parameters;
        let before = parameters.get(parameter).copied();
        if requested.repeats(before) {
            return;
        }
        parameters.insert(parameter.to_owned(), requested);
        let cue = AudioCue::SetParameter(parameter.to_owned(), glide);
        self.context.cues.push(Cue::Audio(cue));

        let before = before.map(|before| before.value);
        for song in 0..self.context.conductor.cued.len() {
            self.follow_parameter(song, parameter, before, requested);
        }
    }

    /// Glides a layer's volume to `volume`, starting now unless told when. It takes 50 ms, or the
    /// [`fade`](Self::fade).
    ///
    /// 1 is the layer's volume in the manifest. It lasts while the song plays, also if the
    /// [`layer`](Self::layer) is switched off and on.
    pub fn layer_volume(mut self, name: &str, volume: f32) {
        self.accept(&LAYER_VOLUME);
        if !self.is_in_range(&LAYER_VOLUME, name, volume, LAYER_VOLUMES) {
            return;
        }
        let (glide, requested) = self.glide_to(volume);
        for (song, _) in self.find_layer(name) {
            let song = &mut self.context.conductor.cued[song];
            if !requested.repeats(song.layer_volumes.get(name).copied()) {
                song.layer_volumes.insert(name.to_owned(), requested);
                let cue = AudioCue::SetLayerVolume(song.id, name.to_owned(), glide);
                self.context.cues.push(Cue::Audio(cue));
            }
        }
    }

    /// Lets the song that was cued last go where the parameters that are set already send it.
    pub(super) fn follow_all_parameters(&mut self) {
        let song = self.context.conductor.cued.len() - 1;
        for (name, requested) in self.context.conductor.parameters.clone() {
            self.follow_parameter(song, &name, None, requested);
        }
    }

    /// Goes to the section that a parameter asks for in a cued song, if that has changed.
    fn follow_parameter(&mut self, song: usize, name: &str, before: Option<f32>, now: Requested) {
        let earliest = self.context.time() + self.context.sound_lead() + Timeline::LOOK_AHEAD;
        let conductor = &mut self.context.conductor;
        let song = &conductor.cued[song];
        let Some(section) = song.plan.section_after(name, before, now.value) else {
            return;
        };
        let section = section.to_owned();
        conductor.edit(song.id, |performance| {
            let map = &mut performance.map;
            let first_beat = map.time_of(map.first_beat());
            let jump = Jump::new(just_after(map, earliest.max(first_beat)));
            let jump = jump.not_before(map.beat_at(now.time) - A_HAIR);
            // This fails only for a name that the song lacks, which its manifest cannot have.
            let _ = map.go_to(&section, jump);
        });
    }

    fn glide_to(&self, value: f32) -> (Glide, Requested) {
        let on_beat = self.moment_on_beat(self.context.sound_lead());
        let soonest = self.options.earliest(self.context.time(), Seconds(0.0));
        let moment = on_beat.unwrap_or(Moment::at(soonest));
        let glide = Glide::to(value).on(moment);
        let fade = self.options.fade;
        let requested = Requested {
            value,
            time: moment.time,
            fade,
        };
        (fade.map_or(glide, |length| glide.over(length)), requested)
    }

    /// Reports `value` unless it is in `range`.
    fn is_in_range(
        &mut self,
        verb: &Verb,
        name: &str,
        value: f32,
        range: RangeInclusive<f32>,
    ) -> bool {
        if !range.contains(&value) {
            let (low, high) = (range.start(), range.end());
            self.report(
                verb,
                format!("{name:?} cannot be {value}. Use {low} to {high}."),
            );
        }
        range.contains(&value)
    }
}
