//! A route as a row of passes. Each plays some of one section once, and so is one stretch of audio.

use super::{Leg, Place, Route};
use crate::form::Form;
use crate::{Beats, SAME_BEAT, Seconds};
use std::ops::Range;

/// One trip through a section, or through a part of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// The index of its section.
    pub section: usize,
    /// How often the section has repeated by itself since it was entered.
    pub lap: u64,
    /// The section's beat at which it begins.
    pub from: Beats,
    /// The performance's beats that it covers. They have no end if the section has none.
    pub beats: Range<Beats>,
    /// The same in song time.
    pub song_times: Range<Seconds>,
    /// The song time at which the section's beat 0 falls, or would have.
    pub origin: Seconds,
    /// Whether nothing is known to come before it.
    pub is_first: bool,
    /// Whether the music before it was another section's, or none.
    pub is_new_section: bool,
    /// Whether it plays on to the section's end.
    pub is_complete: bool,
    /// Whether the song ends with it.
    pub ends_song: bool,
    /// Whether the section's pickup leads into it.
    pub has_pickup: bool,
    /// The song times of the cross-fade that brings it in.
    pub fade_in: Option<Range<Seconds>>,
    /// The song times of the cross-fade that takes it out.
    pub fade_out: Option<Range<Seconds>>,
}

impl Route {
    /// The passes, from the one that the performance's `beat` lies in. After the song's end that is
    /// still its last.
    pub fn passes<'a>(&'a self, form: &'a Form, beat: f64) -> impl Iterator<Item = Pass> + 'a {
        let first = self.at_beat(form, beat);
        self.walk(form, first).flat_map(move |leg| {
            let section = &form.sections[leg.segment.section];
            let first_lap = leg.segment.rounded_place_of(section, beat).laps;
            let laps = (0_u32..).map(move |count| first_lap + f64::from(count));
            laps.map_while(move |lap| self.pass(form, &leg, lap))
        })
    }

    /// One lap of a segment. `None` if the segment is over by then.
    fn pass(&self, form: &Form, leg: &Leg, laps: f64) -> Option<Pass> {
        let segment = &leg.segment;
        let section = &form.sections[segment.section];
        let is_entry = laps == 0.0;
        let repeats = segment.lap_beats(section).is_some();
        let from = if is_entry { segment.from } else { 0.0 };
        let lap_start = segment.lap_start(section, laps);
        let start = if is_entry { segment.beat } else { lap_start };
        let goes_on = repeats && start < leg.end() - SAME_BEAT;
        if !is_entry && !goes_on {
            return None;
        }

        let song_time_of = |laps, within| segment.song_time_of(section, Place { laps, within });
        let length = section.length().map_or(f64::INFINITY, f64::from);
        let lap_end = lap_start + length;
        let next = leg.next.as_ref();
        let next = next.filter(|next| next.beat < lap_end + SAME_BEAT);
        // The end is worked out just as the next pass's start is, so that the two are equal.
        let end_time = match next {
            Some(next) => next.song_time,
            None if repeats => song_time_of(laps + 1.0, 0.0),
            None => song_time_of(laps, length),
        };
        let as_seconds = |fade: &Range<f64>| Seconds(fade.start)..Seconds(fade.end);
        let fade_out = next.filter(|next| next.is_requested);
        let start_time = song_time_of(laps, from);
        let fade_in = segment.fade_in.as_ref();
        let fade_in = fade_in.filter(|fade| fade.end > start_time);
        let is_missed = |&beat: &f64| (beat - start).abs() < SAME_BEAT;
        Some(Pass {
            section: segment.section,
            lap: laps as u64,
            from: Beats(from),
            beats: Beats(start)..Beats(next.map_or(lap_end, |next| next.beat)),
            song_times: Seconds(start_time)..Seconds(end_time),
            origin: Seconds(song_time_of(laps, 0.0)),
            is_first: is_entry && leg.index == 0,
            is_new_section: is_entry && segment.section_began == segment.beat,
            is_complete: leg.end() > lap_end - SAME_BEAT,
            ends_song: next.is_none() && !repeats && length.is_finite(),
            has_pickup: from == 0.0
                && section.pickup > Beats(0.0)
                && fade_in.is_none()
                && !self.missed_pickups.iter().any(is_missed),
            fade_in: fade_in.map(as_seconds),
            fade_out: fade_out
                .and_then(|next| next.fade_in.as_ref())
                .map(as_seconds),
        })
    }
}
