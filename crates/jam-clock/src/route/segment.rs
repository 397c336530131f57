//! One stay in one section, and the arithmetic between its beats and the performance's.

use crate::SAME_BEAT;
use crate::form::Section;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// How a segment ends, unless a request cuts it short.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Exit {
    /// As its section's `then` says.
    Then,
    /// It is a fill, which plays once and leads to this section.
    To(usize),
    /// It is in a range that repeats. At performance beat `at`, that piece of the range follows.
    Repeat { at: f64, piece: usize },
}

/// A section, entered at one of its beats, at one moment of the performance. It lasts until the
/// next segment begins. A section that repeats by itself is one segment, however often it does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Segment {
    pub section: usize,
    /// The section's beat at which it is entered.
    pub from: f64,
    /// The performance's beat and song time at that moment.
    pub beat: f64,
    pub song_time: f64,
    /// The performance's bar at that moment, counted from 0.
    pub bar: i64,
    /// The performance's beat from which grids count.
    pub grid_origin: f64,
    /// The performance's beat at which the section took over from another.
    pub section_began: f64,
    /// The song times of the latest cross-fade into it, or into a segment that led on to it.
    pub fade_in: Option<Range<f64>>,
    /// Whether it was asked for, and does not merely follow from the segment before.
    pub is_requested: bool,
    /// How many random picks came before it. With the seed, this decides the next.
    pub picks: u64,
    pub exit: Exit,
}

/// A place in a section that may be repeating.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// How often it has gone back to its start.
    pub laps: f64,
    /// How far it is into the present lap, in beats or in seconds.
    pub within: f64,
}

impl Place {
    /// Splits a distance from the section's start into whole laps of `lap_length`, and the rest.
    fn split(distance: f64, lap_length: Option<f64>) -> Self {
        let Some(length) = lap_length else {
            return Self {
                laps: 0.0,
                within: distance,
            };
        };
        let laps = (distance / length).floor().max(0.0);
        Self {
            laps,
            within: distance - laps * length,
        }
    }
}

impl Segment {
    /// The segment that opens a performance, with its beat 0 at `song_time`.
    pub fn opening(section: usize, song_time: f64) -> Self {
        Self {
            section,
            from: 0.0,
            beat: 0.0,
            song_time,
            bar: 0,
            grid_origin: 0.0,
            section_began: 0.0,
            fade_in: None,
            is_requested: false,
            picks: 0,
            exit: Exit::Then,
        }
    }

    /// The length of a lap in beats, if the section goes back to its start within this segment.
    pub fn lap_beats(&self, section: &Section) -> Option<f64> {
        let is_fill = matches!(self.exit, Exit::To(_));
        section.loop_length().filter(|_| !is_fill).map(f64::from)
    }

    fn lap_seconds(&self, section: &Section) -> Option<f64> {
        let beats = self.lap_beats(section)?;
        Some(section.tempo.seconds_at(beats))
    }

    /// The performance's beat on which the section's beat 0 falls in a lap, or would have.
    pub fn lap_start(&self, section: &Section, laps: f64) -> f64 {
        (self.beat - self.from) + laps * self.lap_beats(section).unwrap_or(0.0)
    }

    /// Where in the section the performance's `beat` lies.
    pub fn place_of(&self, section: &Section, beat: f64) -> Place {
        Place::split((beat - self.beat) + self.from, self.lap_beats(section))
    }

    /// The same, but a beat that is a rounding error short of a new lap counts as in it.
    pub fn rounded_place_of(&self, section: &Section, beat: f64) -> Place {
        let laps = self.place_of(section, beat + SAME_BEAT).laps;
        Place {
            laps,
            within: beat - self.lap_start(section, laps),
        }
    }

    /// The song time of a place in the section, whose `within` is in beats.
    pub fn song_time_of(&self, section: &Section, place: Place) -> f64 {
        let whole_laps = place.laps * self.lap_seconds(section).unwrap_or(0.0);
        let since_section_start = whole_laps + section.tempo.seconds_at(place.within);
        self.song_time + (since_section_start - section.tempo.seconds_at(self.from))
    }

    /// The performance's beat at `song_time`.
    pub fn beat_at(&self, section: &Section, song_time: f64) -> f64 {
        let since_section_start =
            (song_time - self.song_time) + section.tempo.seconds_at(self.from);
        let place = Place::split(since_section_start, self.lap_seconds(section));
        let lap_start = self.lap_start(section, place.laps);
        section.tempo.beat_at(place.within, lap_start)
    }
}
