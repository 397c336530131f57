//! All the music of a game as one value: which songs play when, and their layers' fades.
//!
//! The rules, or a [`Mixer`](crate::Mixer), own a timeline and edit its future. After each edit the
//! renderer gets a copy, and can play it from any frame. So there is no command for each verb, no
//! order of commands to get wrong, and nothing that can go stale: what is tied to a beat is placed
//! afresh whenever the beats move.
//!
//! Only the name [`Timeline`] is part of the stable API. This module is how jam-sim edits one.
//! Recordings hold a timeline as it stands, so **no field or variant in it may be renamed**.

mod moment;
mod performance;

pub use moment::{Length, Moment, SongBeat};
pub use performance::{Fade, Performance, Stop};

use crate::Playback;
use jam_clock::{Beats, Seconds, TempoMap};
use serde::{Deserialize, Serialize};

/// How long a finished song or fade is kept. A pause steps back to the frame that was being heard,
/// which can be seconds behind the one being mixed.
const KEEP_PAST: Seconds = Seconds(10.0);

/// Names a performance within its timeline.
pub type PerformanceId = u64;

/// Which songs play when, how each branches, and their layers' fades. The rules send one to the
/// mixer whenever they change the music.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// In the order in which they were asked for.
    performances: Vec<Performance>,
    last_id: PerformanceId,
}

#[doc(hidden)]
impl Timeline {
    /// How far past the frame that it is mixing the renderer reads: half the phase vocoder's window
    /// and two of its hops, and then the fade before a cut. An edit must lie at least this far ahead.
    pub const LOOK_AHEAD: Seconds = Seconds(0.05);

    pub fn performances(&self) -> &[Performance] {
        &self.performances
    }

    pub fn performance(&self, id: PerformanceId) -> Option<&Performance> {
        self.performances.iter().find(|other| other.id == id)
    }

    /// Has the performances of the song `name` take their audio from the song `other`.
    pub fn rename(&mut self, name: &str, other: &str) {
        for performance in self.performances.iter_mut().filter(|at| at.name == name) {
            other.clone_into(&mut performance.name);
        }
    }

    /// Whether one that has been read from a file can be played and edited.
    pub fn is_sound(&self) -> bool {
        /// Far more than a game can play, and far from overflowing.
        const MAX_ID: PerformanceId = 1 << 48;
        let ids = || self.performances.iter().map(|performance| performance.id);
        self.last_id < MAX_ID
            && ids().is_sorted_by(|earlier, later| earlier < later)
            && ids().all(|id| id <= self.last_id)
            && self.performances.iter().all(Performance::is_sound)
    }

    /// See [`TempoMap::hasten`].
    pub(crate) fn hasten(&mut self, rate: f64) {
        for performance in &mut self.performances {
            performance.hasten(rate);
        }
    }

    /// Whether the performance was on it once, and is no longer.
    pub(crate) fn has_forgotten(&self, id: PerformanceId) -> bool {
        id <= self.last_id && self.performance(id).is_none()
    }

    /// The moment of a performance's beat. It follows that beat from now on.
    pub fn beat(&self, id: PerformanceId, beat: Beats) -> Moment {
        let map = self.performance(id).map(|performance| &performance.map);
        Moment::on_beat(id, beat, map.unwrap_or(&TempoMap::default()))
    }

    /// Adds a song, which starts as its map says. The songs before it stop at `takes_over`, and any
    /// of them that has not started by then never does. If that moment is a beat, the song's first beat
    /// is tied to it.
    ///
    /// `sounding` says for each layer whether it plays at first.
    pub fn play(
        &mut self,
        name: &str,
        playback: Playback,
        sounding: &[bool],
        takes_over: Moment,
    ) -> PerformanceId {
        self.stop(takes_over, playback.cross_fade);
        self.last_id += 1;
        let mut performance = Performance::new(self.last_id, name, playback, sounding);
        performance.starts_on = takes_over.beat;
        self.performances.push(performance);
        self.last_id
    }

    /// Fades out every song from `at`, and drops those that were to start later.
    pub fn stop(&mut self, at: Moment, fade: Seconds) {
        for performance in &mut self.performances {
            if performance.stop.is_none_or(|stop| at.time < stop.at.time) {
                performance.stop = Some(Stop { at, fade });
            }
        }
    }

    /// Changes one performance, such as its map. All that is tied to its beats moves with them.
    pub fn edit<T>(
        &mut self,
        id: PerformanceId,
        change: impl FnOnce(&mut Performance) -> T,
    ) -> Option<T> {
        let index = self.performances.iter().position(|other| other.id == id)?;
        let result = change(&mut self.performances[index]);
        // A song can only be tied to earlier ones, so one pass in order moves a whole chain.
        for index in 0..self.performances.len() {
            let start = self.performances[index].starts_on;
            if let Some(time) = start.and_then(|beat| self.time_of(beat)) {
                let map = &mut self.performances[index].map;
                let lead_in = map.time_of(map.first_beat()) - map.start();
                map.move_to(time - lead_in);
            }
        }
        for index in 0..self.performances.len() {
            self.performances[index].place_fades();
            if let Some(mut stop) = self.performances[index].stop {
                let on_beat = stop.at.beat.and_then(|beat| self.time_of(beat));
                stop.at.time = on_beat.unwrap_or(stop.at.time);
                self.performances[index].stop = Some(stop);
            }
        }
        Some(result)
    }

    /// When a beat is heard, if the timeline still knows.
    pub fn time_of(&self, beat: SongBeat) -> Option<Seconds> {
        beat.time_in(&self.performance(beat.performance)?.map)
    }

    /// Drops what can no longer be heard at `time`, except the performance `keep`, whose beats are
    /// still being counted. Returns whether anything has changed.
    pub fn forget_past(&mut self, time: Seconds, keep: Option<PerformanceId>) -> bool {
        let horizon = time - KEEP_PAST;
        let count = self.performances.len();
        self.performances.retain(|performance| {
            Some(performance.id) == keep || !performance.is_silent_from(horizon)
        });
        let mut has_changed = self.performances.len() != count;
        for performance in &mut self.performances {
            has_changed |= performance.forget_fades_before(horizon);
            has_changed |= performance.map.forget_past(time);
        }
        has_changed
    }
}
