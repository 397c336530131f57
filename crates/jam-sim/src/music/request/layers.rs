//! Bringing layers in and out. These verbs apply to the song that plays and to those queued.

use super::Music;
use super::options::{Verb, just_after};
use crate::Cue;
use jam_mixer::timeline::{Fade, Length, Moment, Performance};
use jam_names::UnknownName;

const PROGRESS: Verb = Verb {
    name: "progress",
    takes: &["on_next", "after", "at", "fade"],
    took: &["on_next", "fade"],
};
const LAYER: Verb = Verb {
    name: "layer",
    ..PROGRESS
};

impl Music<'_> {
    /// Gives the song's arrangement its number. The layers that it calls for fade in or out from
    /// the next bar.
    pub fn progress(mut self, progress: u32) {
        self.accept(&PROGRESS);
        for index in 0..self.context.conductor.cued.len() {
            let conductor = &mut self.context.conductor;
            let song = &mut conductor.cued[index];
            song.progress = progress;
            for (layer, is_on) in song.arrangement.advance(progress, &mut conductor.swap_rng) {
                self.plan_fade(index, layer, is_on);
            }
        }
    }

    /// Fades a layer in or out from the next bar.
    pub fn layer(mut self, name: &str, on: bool) {
        self.accept(&LAYER);
        for (song, layer) in self.find_layer(name) {
            self.plan_fade(song, layer, on);
        }
    }

    /// The index of each cued song that has the layer, with the layer's index there. If songs are
    /// cued and none has it, that is reported.
    pub(super) fn find_layer(&mut self, name: &str) -> Vec<(usize, usize)> {
        let cued = &self.context.conductor.cued;
        let mut found = Vec::new();
        for (index, song) in cued.iter().enumerate() {
            found.extend(song.layer_index(name).map(|layer| (index, layer)));
        }
        if !cued.is_empty() && found.is_empty() {
            let known = cued.iter().flat_map(|song| song.plan.layers());
            let error = UnknownName::new("layer", name, known.map(String::as_str));
            self.context.cues.push(Cue::Mistake(error.to_string()));
        }
        found
    }

    /// Plans a fade in one of the cued songs, in place of any that was to come later.
    fn plan_fade(&mut self, cued_index: usize, layer: usize, is_on: bool) {
        let song = &self.context.conductor.cued[cued_index];
        let performance = self.context.conductor.performance(song.id);
        let gain = f32::from(is_on);
        if performance.final_gain(layer) == gain {
            return;
        }
        let fade = Fade {
            layer,
            gain,
            at: self.moment_of_fade(performance),
            length: self
                .options
                .fade
                .map_or(Length::Beats(song.plan.fade()), Length::Seconds),
        };
        self.context.conductor.edit(song.id, |performance| {
            performance.cancel_fades(layer, fade.at.time);
            performance.add_fade(fade);
        });
    }

    /// When a fade in `performance` begins: never before now, nor before the song.
    fn moment_of_fade(&self, performance: &Performance) -> Moment {
        let map = &performance.map;
        let now = self.context.time();
        let lead = self.context.lead();
        let earliest = self.options.earliest(now, lead);
        let mut options = self.options.clone();
        // `at` is given in the counted song's beats.
        let counted = self.context.conductor.counted();
        if counted.id != performance.id {
            options.at = options
                .at
                .map(|beat| map.beat_at(counted.map.time_of(beat)));
        }
        let beat = match options.beat(map, now, lead) {
            Some(beat) => Some(beat),
            None if options.on_next.is_some() => None,
            None => Some(map.next_bar_line(just_after(map, earliest))),
        };

        let moment = beat.map_or(Moment::at(earliest), |beat| {
            Moment::on_beat(performance.id, beat, map)
        });
        if moment.time < map.start() {
            return performance.start();
        }
        moment
    }
}
