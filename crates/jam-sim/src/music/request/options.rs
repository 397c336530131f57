//! The settings that come before a verb, and the moment that they add up to.

use jam_clock::{Beats, Jump, Seconds, TempoMap};
use jam_mixer::Stretch;

/// The settings of one request. Each is `None` unless the rules have given it.
#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub on_next: Option<Beats>,
    pub after: Option<Seconds>,
    pub at: Option<Beats>,
    pub fade: Option<Seconds>,
    pub speed: Option<f64>,
    pub stretch: Option<Stretch>,
    pub from: Option<Beats>,
    pub within: Option<String>,
}

/// A verb's name, and the settings that mean something to it.
pub(super) struct Verb {
    pub name: &'static str,
    pub takes: &'static [&'static str],
    /// Those that the first release acted on. Its recordings are played with the rest left out.
    pub took: &'static [&'static str],
}

impl Options {
    /// Whether the rules have said when.
    pub fn is_timed(&self) -> bool {
        self.on_next.is_some() || self.after.is_some() || self.at.is_some()
    }

    /// Drops the settings that are not among `kept`, and returns their names.
    pub fn keep_only(&mut self, kept: &[&str]) -> Vec<&'static str> {
        let mut dropped = Vec::new();
        macro_rules! keep {
            ($($field:ident as $name:literal),*) => {$(
                if !kept.contains(&$name) && self.$field.take().is_some() {
                    dropped.push($name);
                }
            )*};
        }
        keep!(on_next as "on_next", after as "after", at as "at", fade as "fade");
        keep!(speed as "speed", stretch as "tape", from as "from", within as "within");
        dropped
    }

    /// Drops the settings whose values make no sense, and says what was wrong with each.
    pub fn drop_senseless(&mut self) -> Vec<String> {
        let is_length = |number: f64| number >= 0.0 && number.is_finite();
        let mut faults = Vec::new();
        if let Some(delay) = self.after.take_if(|delay| !is_length(delay.0)) {
            faults.push(format!("after({} s) must be 0 or more.", delay.0));
        }
        if let Some(length) = self.fade.take_if(|length| !is_length(length.0)) {
            faults.push(format!("fade({} s) must be 0 or more.", length.0));
        }
        if let Some(step) = self.on_next.take_if(|step| !is_length(step.0)) {
            faults.push(format!("on_next({} beats) must be 0 or more.", step.0));
        }
        if let Some(beat) = self.at.take_if(|beat| !beat.0.is_finite()) {
            faults.push(format!("at({}) is not a beat.", beat.0));
        }
        if self.at.is_some() && (self.on_next.is_some() || self.after.is_some()) {
            self.on_next = None;
            self.after = None;
            faults
                .push("at gives the very beat, so it cannot go with on_next or after.".to_owned());
        }
        faults
    }

    /// The first moment that the request may take, at `now`, if the mixer needs `lead`.
    pub fn earliest(&self, now: Seconds, lead: Seconds) -> Seconds {
        now + self.after.unwrap_or_default().max(lead)
    }

    /// The beat of `map` that `at` or `on_next` names, if either was given.
    pub fn beat(&self, map: &TempoMap, now: Seconds, lead: Seconds) -> Option<Beats> {
        if let Some(beat) = self.at {
            return Some(beat.max(map.beat_at(now)));
        }
        let step = self.on_next.filter(|&step| step > Beats(0.0))?;
        Some(map.next_on_grid(just_after(map, self.earliest(now, lead)), step))
    }

    /// The same settings for a jump within a song.
    pub fn jump(&self, map: &TempoMap, now: Seconds, lead: Seconds) -> Jump {
        let mut jump =
            Jump::new(map.beat_at(now + lead)).not_before(map.beat_at(self.earliest(now, lead)));
        if let Some(step) = self.on_next {
            jump = jump.on_next(step);
        }
        if let Some(beat) = self.at {
            // This tick's own beat has been delivered, and cannot be changed any more.
            jump = jump.at(beat.max(just_after(map, now)));
        }
        if let Some(length) = self.fade {
            jump = jump.cross_fade(length);
        }
        if let Some(section) = &self.within {
            jump = jump.within(section);
        }
        jump
    }
}

/// The beat a hair after `time`. A bar line that falls exactly on a tick has been played by then.
pub(super) fn just_after(map: &TempoMap, time: Seconds) -> Beats {
    map.beat_at(time) + Beats(1e-6)
}
