//! A performance's life: where it starts, forgetting its past, and following an edit of its song.

use super::TempoMap;
use super::jump::wrap;
use crate::form::MAX_OVERHANG;
use crate::route::{self, Exit, Piece, Route, Segment};
use crate::{Beats, JumpError, Seconds};
use std::sync::Arc;

/// How much of the past a map keeps, in song time: all that can still be heard, and as much again.
const MEMORY: Seconds = Seconds(2.0 * MAX_OVERHANG.0);

impl TempoMap {
    /// Sets the seed that decides which section follows where the song offers several. Do so before
    /// anything else.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.route_mut().seed = seed;
        self
    }

    /// Opens with `section`, whose first beat is then beat 0.
    pub fn starting_in(mut self, section: &str) -> Result<Self, JumpError> {
        let index = self.form.find(section)?;
        if index != self.form.start {
            let lead_in = self.form.sections[index].pickup_duration();
            self.route_mut().segments = vec![Segment::opening(index, lead_in.0)];
        }
        Ok(self)
    }

    /// Leaves out all before `beat`, which is then heard at the [start](Self::start). Beats keep
    /// their numbers, and the music from there on is what it would have been.
    pub fn starting_from(mut self, beat: Beats) -> Result<Self, JumpError> {
        let lead_in = self.beat_at_song_time(Seconds(0.0))..Beats(0.0);
        if !lead_in.contains(&beat) {
            self.pass_that_plays(beat)?;
        }
        self.first_beat = Some(beat);
        let start = self.start;
        let speed = self.speeds[0].speed;
        Ok(self.starting_at(start, speed))
    }

    /// Tells the map that `time` is being heard. It drops the sections that ended over a minute of
    /// the song ago, so that an hour of branching costs what a minute does. Call it now and then.
    /// Returns whether it changed anything.
    ///
    /// Answers about the forgotten past are guesses. A song that has never jumped and has no
    /// sections forgets nothing.
    pub fn forget_past(&mut self, time: Seconds) -> bool {
        let now = self.song_time_at(time);
        let horizon = now - MEMORY;
        let form = self.form.clone();
        let current = self.route.find(&form, |segment| segment.song_time <= now.0);
        let oldest = self
            .route
            .find(&form, |segment| segment.song_time <= horizon.0);
        if current.index < self.route.segments.len() && oldest.index == 0 {
            return false;
        }

        let route = self.route_mut();
        route.extend_to(&form, current.index);
        route.segments.drain(..oldest.index);
        route
            .missed_pickups
            .retain(|&beat| beat > oldest.segment.beat);
        route
            .abandoned_pickups
            .retain(|pickup| pickup.until > horizon);
        if oldest.index > 0 {
            let begun = self
                .speeds
                .partition_point(|span| span.song_time <= horizon);
            Arc::make_mut(&mut self.speeds).drain(..begun.saturating_sub(1));
        }
        true
    }

    /// Whether the map still knows when `beat` was, or will be, heard.
    pub fn remembers(&self, beat: Beats) -> bool {
        let oldest = self.route.segments[0].beat;
        oldest == 0.0 || beat.0 >= oldest
    }

    /// This performance, carried on from `time` with the sections and tempos of an `edited` song.
    ///
    /// The beat at that time stays the same, and so does the place in the section, if the edited
    /// song still has it. So do a jump that is planned, a range that repeats and the speed changes.
    #[must_use]
    pub fn continued_as(&self, edited: &Self, time: Seconds) -> Self {
        if self.form == edited.form {
            return self.clone();
        }
        let beat = self.beat_at(time).max(self.first_beat());
        let leg = self.route.at_beat(&self.form, beat.0);
        let carried = Carried {
            old: self,
            new: edited,
        };
        let segment = carried.current_segment(&leg.segment, beat);
        let mut route = Route::new(segment.clone(), self.route.seed);
        route.pieces = carried.pieces().unwrap_or_default();
        route.segments[0].exit = carried.exit(leg.segment.exit, &route);
        let mut map = Self {
            form: edited.form.clone(),
            route: Arc::new(route),
            ..self.clone()
        };

        let mut later = self.route.segments.iter().skip(leg.index + 1);
        if let Some(request) = later.find(|segment| segment.is_requested) {
            map.carry_request(&carried, request);
        }
        map.keep_speed_changes_of(self, beat);
        map
    }

    /// Plans a jump of the old song again, on the same beat, if the edited song has its target.
    fn carry_request(&mut self, carried: &Carried, request: &Segment) {
        let Some(section) = carried.section(request.section, request.from) else {
            return;
        };
        let form = self.form.clone();
        let leg = self.route.up_to_beat(&form, request.beat);
        let mut segment = route::follow(&form, &leg.segment, request.beat, section, request.from);
        segment.is_requested = true;
        segment.exit = carried.exit(request.exit, &self.route);
        let start = segment.song_time;
        segment.fade_in =
            (request.fade_in.as_ref()).map(|fade| start..start + (fade.end - fade.start));
        let route = self.route_mut();
        route.extend_to(&form, leg.index);
        route.segments.push(segment);
    }
}

/// Translates from a song to its edited version. Sections are matched by name.
struct Carried<'a> {
    old: &'a TempoMap,
    new: &'a TempoMap,
}

impl Carried<'_> {
    /// The edited song's section of the same name.
    fn namesake(&self, old_index: usize) -> Option<usize> {
        let name = &self.old.form.sections[old_index].name;
        let sections = &self.new.form.sections;
        sections.iter().position(|section| section.name == *name)
    }

    /// The same, if it reaches past `beat`.
    fn section(&self, old_index: usize, beat: f64) -> Option<usize> {
        let index = self.namesake(old_index)?;
        let length = self.new.form.sections[index].length();
        length.is_none_or(|length| beat < length.0).then_some(index)
    }

    /// The range that repeats, if all of it is still there.
    fn pieces(&self) -> Option<Vec<Piece>> {
        let carry = |piece: &Piece| {
            let section = self.section(piece.section, piece.to - 1e-6)?;
            Some(Piece { section, ..*piece })
        };
        self.old.route.pieces.iter().map(carry).collect()
    }

    fn exit(&self, exit: Exit, route: &Route) -> Exit {
        match exit {
            Exit::To(target) => self.namesake(target).map_or(Exit::Then, Exit::To),
            Exit::Repeat { .. } if !route.pieces.is_empty() => exit,
            _ => Exit::Then,
        }
    }

    /// A segment of the edited song that is where `old_segment` is at `beat`, at the same time.
    fn current_segment(&self, old_segment: &Segment, beat: Beats) -> Segment {
        let position = self.old.position(beat);
        let old_place = position.beat_in_section.0;
        let (index, place) = match self.namesake(old_segment.section) {
            Some(index) => match self.new.form.sections[index].length() {
                Some(length) if !position.has_ended => (index, wrap(old_place, length)),
                _ => (index, old_place),
            },
            None => self.place_in_new_song(old_segment.section, old_place),
        };

        let section = &self.new.form.sections[index];
        let lap_start = beat.0 - place;
        let bar_in_section = section.bars.bar_at(place).index;
        // The grid keeps its origin for as long as that still lies on a bar line.
        let old_origin = self.old.grid_at(beat).origin.0;
        let bar_length = section.opening_metre().bar().0;
        let bars_since_origin = (lap_start - old_origin) / bar_length;
        let origin_fits = (bars_since_origin - bars_since_origin.round()).abs() < 1e-6;
        let keeps_origin = section.has_regular_bars() && origin_fits;
        Segment {
            beat: lap_start,
            song_time: (self.old.song_time_of(beat) - section.seconds_at(Beats(place))).0,
            bar: position.bar.number - 1 - bar_in_section,
            grid_origin: if keeps_origin { old_origin } else { lap_start },
            section_began: old_segment.section_began.min(lap_start),
            picks: old_segment.picks,
            ..Segment::opening(index, 0.0)
        }
    }

    /// Where to go on when the section has lost its name: in the one that has its place in the
    /// list if there are as many as before, and else as far into the song as it was into the section.
    fn place_in_new_song(&self, old_index: usize, old_place: f64) -> (usize, f64) {
        let sections = &self.new.form.sections;
        if sections.len() == self.old.form.sections.len()
            && let Some(length) = sections[old_index].length()
        {
            return (old_index, wrap(old_place, length));
        }
        match self.new.pass_that_plays(Beats(old_place)) {
            Ok(pass) => (pass.section, old_place - pass.beats.start.0),
            Err(_) => (self.new.form.start, 0.0),
        }
    }
}
