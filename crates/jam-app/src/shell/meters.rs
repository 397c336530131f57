//! The levels and the spectrum that a view can read.
//!
//! The mixer measures nothing until a view first asks, so a game that never does pays nothing.

use super::Shell;
use jam_clock::Seconds;
use jam_mixer::{Meters, Mix};
use jam_names::UnknownName;
use std::cell::Cell;

#[derive(Default)]
pub(crate) struct ViewMeters {
    meters: Meters,
    /// The game's buses, for their names.
    pub mix: Mix,
    is_wanted: Cell<bool>,
    /// The error for a name that a view has got wrong. A view cannot report it by itself.
    mistake: Cell<Option<String>>,
}

impl ViewMeters {
    /// The meters, which are switched on from now.
    pub fn read(&self) -> &Meters {
        self.is_wanted.set(true);
        &self.meters
    }

    /// Notes a mistake unless `name` is among the `known` names of its `kind`.
    pub fn check_name<'a>(
        &self,
        kind: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) {
        if !known.clone().any(|other| other == name) {
            self.note_mistake(UnknownName::new(kind, name, known).to_string());
        }
    }

    pub fn note_mistake(&self, mistake: String) {
        self.mistake.set(Some(mistake));
    }
}

impl Shell {
    /// Takes in what the mixer has measured. Call it after the step's ticks.
    pub fn update_meters(&mut self) {
        let is_wanted = self.meters.is_wanted.get();
        for reading in self.audio.measure(self.now, is_wanted) {
            self.meters.meters.add(reading);
        }
        self.report_meter_mistake();
    }

    pub fn report_meter_mistake(&mut self) {
        if let Some(mistake) = self.meters.mistake.take() {
            self.report(mistake);
        }
    }

    /// The stream time that is heard when the next frame is seen.
    pub fn time_shown(&self) -> Seconds {
        self.now + self.picture_offset()
    }
}
