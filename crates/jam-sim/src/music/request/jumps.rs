//! Changing the course of the song whose beats are being counted.

use super::Music;
use super::options::Verb;
use jam_clock::{Beats, Jump, JumpError, Seconds, TempoMap};
use jam_mixer::Timeline;
use std::ops::Range;

/// How far ahead a change of speed is planned: more than any device's latency.
const SPEED_LEAD: Seconds = Seconds(2.0);

const GO_TO: Verb = Verb {
    name: "go_to",
    takes: &["on_next", "after", "at", "fade"],
    took: &[],
};
const SEEK: Verb = Verb {
    name: "seek",
    takes: &["on_next", "after", "at", "fade", "within"],
    took: &[],
};
const REPEAT: Verb = Verb {
    name: "repeat",
    ..SEEK
};
const STOP_REPEATING: Verb = Verb {
    name: "stop_repeating",
    takes: &["after", "at"],
    took: &[],
};
const CHANGE_SPEED: Verb = Verb {
    name: "change_speed",
    takes: &["on_next", "after"],
    took: &[],
};

impl Music<'_> {
    /// Goes to a section as the song's transitions say: by default, on the next bar. Returns the
    /// beat on which it will begin.
    ///
    /// It replaces a jump that is still to come. Asking for the section that plays, or is on its
    /// way, changes nothing, so it is safe to ask in every tick.
    pub fn go_to(self, section: &str) -> Beats {
        self.jump(&GO_TO, |map, jump| map.go_to(section, jump))
    }

    /// Goes on from the song's beat `to`: by default, on the next bar. Returns when it will.
    ///
    /// `to` counts through the song as it plays when nothing is asked of it, or from the start of
    /// [a section](Self::within). The beats that the game counts go straight on.
    pub fn seek(self, to: Beats) -> Beats {
        self.jump(&SEEK, |map, jump| map.seek(to, jump))
    }

    /// Plays the song's `beats`, which count as for [`seek`](Self::seek), over and over. Returns the
    /// beat on which it will first go back to their start.
    ///
    /// If the music is in the range or on its way there, it plays on. Otherwise it jumps there on
    /// the next bar. Any other jump ends the repeat.
    pub fn repeat(self, beats: Range<Beats>) -> Beats {
        self.jump(&REPEAT, |map, jump| map.repeat(beats, jump))
    }

    /// Lets the music play on past the end of the range that repeats.
    pub fn stop_repeating(self) {
        self.jump(&STOP_REPEATING, |map, jump| {
            map.stop_repeating(jump);
            Ok(Beats(0.0))
        });
    }

    /// Changes the speed, from 0.5 to 2, on `beat`, or else on the first beat of the grid that is
    /// two seconds away. Returns the beat on which it will change.
    pub fn change_speed(mut self, speed: f64, beat: Beats) -> Beats {
        self.accept(&CHANGE_SPEED);
        let map = self.context.tempo();
        let earliest = map.beat_at(self.options.earliest(self.context.time(), SPEED_LEAD));
        let beat = match self.options.on_next {
            Some(step) => map.next_on_grid(beat.max(earliest), step),
            None if beat >= earliest => beat,
            None => map.next_on_grid(earliest, Beats(1.0)),
        };
        self.context
            .conductor
            .edit_map(|map| map.set_speed(beat, speed));
        beat
    }

    /// Makes a jump in the counted song. If that fails, it says why and returns the present beat.
    fn jump(
        mut self,
        verb: &Verb,
        make: impl FnOnce(&mut TempoMap, Jump) -> Result<Beats, JumpError>,
    ) -> Beats {
        self.accept(verb);
        let now = self.context.time();
        let lead = self.context.sound_lead() + Timeline::LOOK_AHEAD;
        let jump = self.options.jump(self.context.tempo(), now, lead);
        match self.context.conductor.edit_map(|map| make(map, jump)) {
            Ok(beat) => beat,
            Err(error) => {
                self.report(verb, error);
                self.context.beat()
            }
        }
    }
}
