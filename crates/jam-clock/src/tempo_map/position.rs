//! Musical questions to a tempo map: which bar, which section, what comes next.

use super::TempoMap;
use crate::route::Exit;
use crate::{Beats, Metre, SAME_BEAT};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

/// How many segments ahead [`TempoMap::next_section`] and [`TempoMap::end`] look.
const LOOK_AHEAD: usize = 256;

/// One bar of a performance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bar {
    /// Its number, counted from 1 as in a DAW, and on through loops and sections.
    pub number: i64,
    /// Its first beat. If a jump has entered it midway, that is where it would have begun.
    pub start: Beats,
    /// Where the next bar begins, or where a jump cuts this one short.
    pub end: Beats,
    /// Its time signature.
    pub metre: Metre,
}

/// A stretch of a performance in which beats and their subdivisions count from one origin.
///
/// The origin moves where another section begins, and after a bar that is not a whole number of
/// beats. So a grid always agrees with the bar lines.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The beat from which the grid counts.
    pub origin: Beats,
    /// The stretch. The next one may well have the same origin.
    pub beats: Range<Beats>,
}

/// Where a performance is, in a musician's terms.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Position<'a> {
    /// The section. `None` in a song without sections, and once the song has ended.
    pub section: Option<&'a str>,
    /// How far it is into the section, or into the loop of a song without sections.
    pub beat_in_section: Beats,
    /// The bar.
    pub bar: Bar,
    /// How far it is into the bar, from 0.
    pub beat_in_bar: Beats,
    /// Whether the song has ended. Its beats and bars go on.
    pub has_ended: bool,
}

/// A section's start or a marker, at one beat of a performance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Landmark<'a> {
    /// The section's or the marker's name.
    pub name: &'a str,
    /// The beat. [`TempoMap::time_of`] gives its exact time.
    pub beat: Beats,
}

impl TempoMap {
    /// Where the performance is at `beat`.
    pub fn position(&self, beat: Beats) -> Position<'_> {
        let pass = self.passes(beat).next().expect("a route has a pass");
        let has_ended = pass.ends_song && beat.0 + SAME_BEAT >= pass.beats.end.0;
        let name = self.form.sections[pass.section].name.as_deref();
        let bar = self.bar_at(beat);
        Position {
            section: name.filter(|_| !has_ended),
            beat_in_section: pass.from + (beat - pass.beats.start),
            bar,
            beat_in_bar: (beat - bar.start).max(Beats(0.0)),
            has_ended,
        }
    }

    /// The bar that `beat` lies in.
    pub fn bar_at(&self, beat: Beats) -> Bar {
        let leg = self.route.at_beat(&self.form, beat.0);
        let bar = leg
            .segment
            .bar_at(&self.form.sections[leg.segment.section], beat.0);
        Bar {
            number: bar.index.saturating_add(1),
            start: Beats(bar.start),
            end: Beats(bar.end.min(leg.end())),
            metre: bar.metre,
        }
    }

    /// The first bar line that is not before `beat`. If a range repeats that holds none, it is where
    /// that range goes back to its start.
    pub fn next_bar_line(&self, beat: Beats) -> Beats {
        self.search_from(beat, |beat| {
            let bar = self.bar_at(beat);
            if bar.start.0 >= beat.0 - SAME_BEAT || bar.end <= beat {
                Break(bar.start)
            } else {
                Continue(bar.end)
            }
        })
    }

    /// Asks `probe` about `beat`, and then about each later beat that it continues with, until it
    /// has an answer. A range that repeats is searched only once: then the answer is its start.
    fn search_from(
        &self,
        mut beat: Beats,
        probe: impl Fn(Beats) -> ControlFlow<Beats, Beats>,
    ) -> Beats {
        let mut range_start = None;
        while beat.0.is_finite() {
            let next = match probe(beat) {
                Break(answer) => return answer,
                Continue(next) => next,
            };
            let exit = self.route.up_to_beat(&self.form, beat.0).segment.exit;
            if matches!(exit, Exit::Repeat { at, piece: 0 } if (at - beat.0).abs() < SAME_BEAT)
                && let Some(first) = range_start.replace(beat)
            {
                return first;
            }
            beat = next;
        }
        beat
    }

    /// The grid that holds at `beat`.
    pub fn grid_at(&self, beat: Beats) -> Grid {
        let leg = self.route.at_beat(&self.form, beat.0);
        let section = &self.form.sections[leg.segment.section];
        let mut start = if leg.index == 0 {
            f64::NEG_INFINITY
        } else {
            leg.segment.beat
        };
        let mut end = leg.end();
        let mut origin = leg.segment.grid_origin;
        if !section.has_regular_bars() {
            let bar = leg.segment.bar_at(section, beat.0);
            start = start.max(bar.start);
            end = end.min(bar.end);
            origin = bar.grid_origin;
        }
        Grid {
            origin: Beats(origin),
            beats: Beats(start)..Beats(end),
        }
    }

    /// The first multiple of `step` on the [`Grid`] that is not before `beat`. With a step of 0 or
    /// less, that is `beat` itself. If a range repeats that holds none, it is where that range goes
    /// back to its start.
    pub fn next_on_grid(&self, beat: Beats, step: Beats) -> Beats {
        if step.0 <= 0.0 || step.0.is_nan() {
            return beat;
        }
        self.search_from(beat, |beat| {
            let grid = self.grid_at(beat);
            let next = grid.origin + (beat - grid.origin).next_multiple_of(step);
            if next.0 < grid.beats.end.0 - SAME_BEAT || grid.beats.end <= beat {
                Break(next)
            } else {
                Continue(grid.beats.end)
            }
        })
    }

    /// The last multiple of `step` on the [`Grid`] that is not after `beat`. With a step of 0 or
    /// less, that is `beat` itself.
    pub fn previous_on_grid(&self, mut beat: Beats, step: Beats) -> Beats {
        while step > Beats(0.0) && beat.0.is_finite() {
            let grid = self.grid_at(beat);
            let since_origin = beat.max(grid.beats.start) - grid.origin;
            let previous = grid.origin + step * (since_origin.0 / step.0).floor();
            let just_before = grid.beats.start - Beats(4.0 * SAME_BEAT);
            if previous.0 > grid.beats.start.0 - SAME_BEAT || just_before >= beat {
                return previous;
            }
            beat = just_before;
        }
        beat
    }

    /// The names of the song's sections, in the order of its manifest.
    pub fn section_names(&self) -> impl Iterator<Item = &str> {
        self.form.section_names()
    }

    /// The names of the song's markers. One that stands in several places comes several times.
    pub fn marker_names(&self) -> impl Iterator<Item = &str> {
        let markers = self
            .form
            .sections
            .iter()
            .flat_map(|section| &section.markers);
        markers.map(|marker| marker.name.as_str())
    }

    /// The next section after `beat` that is not the one playing, as it is planned now.
    pub fn next_section(&self, beat: Beats) -> Option<Landmark<'_>> {
        let now = self.route.at_beat(&self.form, beat.0);
        let ahead = self.route.walk(&self.form, now).skip(1).take(LOOK_AHEAD);
        let mut segments = ahead.map(|leg| leg.segment);
        let next = segments.find(|segment| segment.section_began == segment.beat)?;
        Some(Landmark {
            name: self.form.sections[next.section].name.as_deref()?,
            beat: Beats(next.beat),
        })
    }

    /// The beat on which the song ends, as it is planned at `beat`. `None` if no end is in sight.
    pub fn end(&self, beat: Beats) -> Option<Beats> {
        let now = self.route.at_beat(&self.form, beat.0);
        let last = self.route.walk(&self.form, now).take(LOOK_AHEAD).last()?;
        let pass = self.passes(Beats(last.segment.beat)).next()?;
        pass.ends_song.then_some(pass.beats.end)
    }

    /// Each section that begins within `beats`. One that merely repeats does not begin again.
    pub fn sections_in(&self, beats: Range<Beats>) -> impl Iterator<Item = Landmark<'_>> {
        let first_beat = self.first_beat();
        let beats = beats.start.max(first_beat)..beats.end;
        let passes = self.passes(beats.start);
        let passes = passes.take_while(move |pass| pass.beats.start < beats.end);
        passes.filter_map(move |pass| {
            // A song that is started midway begins its section there.
            let holds_first_beat = pass.beats.contains(&first_beat);
            let beat = pass.beats.start.max(first_beat);
            let name = self.form.sections[pass.section].name.as_deref()?;
            let begins = (pass.is_new_section || holds_first_beat) && beats.contains(&beat);
            begins.then_some(Landmark { name, beat })
        })
    }

    /// Each marker that is played within `beats`, in order.
    pub fn markers_in(&self, beats: Range<Beats>) -> impl Iterator<Item = Landmark<'_>> {
        let start = beats.start.max(self.first_beat());
        let end = beats.end;
        let passes = self.passes(start - Beats(2.0 * SAME_BEAT));
        let passes = passes.take_while(move |pass| pass.beats.start < end);
        passes.flat_map(move |pass| {
            let markers = self.form.sections[pass.section].markers.iter();
            let markers = markers.filter(move |marker| marker.beat.0 > pass.from.0 - SAME_BEAT);
            let placed = markers.map(move |marker| Landmark {
                name: &marker.name,
                beat: pass.beats.start + (marker.beat - pass.from),
            });
            let played_until = end.min(pass.beats.end - Beats(SAME_BEAT));
            placed.filter(move |marker| (start..played_until).contains(&marker.beat))
        })
    }
}
