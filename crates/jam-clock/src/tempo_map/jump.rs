//! Changing a performance's future: going to a section, seeking, and repeating a range.

use super::TempoMap;
use crate::form::{AbandonedPickup, MAX_OVERHANG, Pass, SyncPoint, Transition};
use crate::route::{self, Exit, Leg, Piece, Route, Segment};
use crate::{Beats, JumpError, SAME_BEAT, Seconds};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// How many beats a range that repeats can have.
const REPEAT_LENGTHS: RangeInclusive<f64> = 0.25..=10_000.0;

/// When and how a [`TempoMap`] may jump.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Jump {
    /// The first beat that the mixer can still be told about.
    earliest: Beats,
    not_before: Beats,
    /// Overrides the song's own transition.
    on: Option<SyncPoint>,
    cross_fade: Option<Seconds>,
    within: Option<String>,
}

impl Jump {
    /// A jump on the first sync point from `earliest` on. That is the first beat that the mixer has
    /// not yet reached, and no earlier beat is changed.
    pub fn new(earliest: Beats) -> Self {
        Self {
            earliest,
            not_before: earliest,
            on: None,
            cross_fade: None,
            within: None,
        }
    }

    /// Takes no sync point before `beat`. Jumps that are planned before then stay.
    pub fn not_before(self, beat: Beats) -> Self {
        Self {
            not_before: self.not_before.max(beat),
            ..self
        }
    }

    /// Jumps exactly on `beat`, even if the mixer is past it.
    pub fn at(self, beat: Beats) -> Self {
        Self {
            not_before: beat,
            on: Some(SyncPoint::Now),
            ..self
        }
    }

    /// Jumps on the next multiple of `step`, whatever the song says. A step of 0 is at once.
    pub fn on_next(self, step: Beats) -> Self {
        Self {
            on: Some(SyncPoint::Every(step)),
            ..self
        }
    }

    /// Cross-fades for `length`, 30 s of the song at most, whatever the song says.
    pub fn cross_fade(self, length: Seconds) -> Self {
        Self {
            cross_fade: Some(length),
            ..self
        }
    }

    /// Makes the beats of a seek or a repeat count from the start of `section`.
    pub fn within(self, section: &str) -> Self {
        Self {
            within: Some(section.to_owned()),
            ..self
        }
    }
}

impl TempoMap {
    /// Goes to `section` as the song's transitions say, in place of any jump that was planned.
    /// Returns the beat on which the section begins.
    ///
    /// Asking for the section that plays, or is already on its way, changes nothing. So it is safe
    /// to ask in every tick.
    pub fn go_to(&mut self, section: &str, jump: Jump) -> Result<Beats, JumpError> {
        let target = self.form.find(section)?;
        let leg = self.route.up_to_beat(&self.form, jump.not_before.0);
        let has_ended = self.position(jump.not_before).has_ended;
        let destination = self.destination(&leg);
        let is_over = has_ended && destination.beat == leg.segment.beat;
        if destination.section == target && !is_over {
            return Ok(Beats(destination.section_began));
        }

        self.reroute(&jump, |map| {
            let current = map.route.segments.len() - 1;
            if let Exit::To(_) = leg.segment.exit {
                // A fill plays to its end, and then leads to the new target.
                map.route_mut().segments[current].exit = Exit::To(target);
            } else if leg.segment.section != target || has_ended {
                map.leave_for(target, &jump);
            }
        });
        let leg = self.route.up_to_beat(&self.form, jump.not_before.0);
        Ok(Beats(self.destination(&leg).section_began))
    }

    /// Goes on from the song's beat `to`, from the next bar unless `jump` says otherwise. Returns
    /// the performance's beat on which it does.
    ///
    /// `to` counts through the song as it plays when nothing is asked of it, or else from the start
    /// of [a section](Jump::within).
    pub fn seek(&mut self, to: Beats, jump: Jump) -> Result<Beats, JumpError> {
        let written = self.as_written(jump.within.as_deref())?;
        let pass = written.pass_that_plays(to)?;
        let from = (pass.from + (to - pass.beats.start)).0.max(0.0);
        let picks = written.route.at_beat(&written.form, to.0).segment.picks;
        Ok(self.reroute(&jump, |map| {
            let at = map.sync_beat(&jump, &SyncPoint::Bar);
            let segment = route::follow(&map.form, map.last_segment(), at.0, pass.section, from);
            map.push_request(Segment { picks, ..segment }, &jump, Beats(0.0));
            at
        }))
    }

    /// Plays the song's `beats` over and over, until another jump or
    /// [`stop_repeating`](Self::stop_repeating). They count as for [`seek`](Self::seek).
    ///
    /// If the music is in the range or on its way there, it plays on. Otherwise it jumps to the
    /// range's start. Returns the performance's beat on which it first goes back there.
    pub fn repeat(&mut self, beats: Range<Beats>, jump: Jump) -> Result<Beats, JumpError> {
        if !REPEAT_LENGTHS.contains(&(beats.end - beats.start).0) {
            return Err(JumpError::Range(beats.start.0, beats.end.0));
        }
        let pieces = self.as_written(jump.within.as_deref())?.pieces_of(beats)?;
        Ok(self.reroute(&jump, |map| {
            map.route_mut().pieces = pieces;
            let joined = map
                .join_range(jump.not_before)
                .filter(|_| jump.on.is_none());
            match joined {
                Some(join) => map.play_on_into(join),
                None => {
                    let at = map.sync_beat(&jump, &SyncPoint::Bar);
                    let segment = map
                        .route
                        .enter_piece(&map.form, map.last_segment(), at.0, 0);
                    map.push_request(segment, &jump, Beats(0.0));
                    at
                }
            }
        }))
    }

    /// Lets the music play on past the end of a range that repeats.
    pub fn stop_repeating(&mut self, jump: Jump) {
        let leg = self.route.up_to_beat(&self.form, jump.not_before.0);
        let repeats = |segment: &Segment| matches!(segment.exit, Exit::Repeat { .. });
        if repeats(&leg.segment) || self.route.segments.iter().skip(leg.index).any(repeats) {
            self.reroute(&jump, |_| ());
        }
    }

    /// The segment that the latest request leads to, as seen from `leg`. With none, its own.
    fn destination(&self, leg: &Leg) -> Segment {
        let mut later = self.route.segments.iter().skip(leg.index + 1);
        let requested = later.find(|segment| segment.is_requested);
        let segment = requested.unwrap_or(&leg.segment);
        match segment.exit {
            Exit::To(_) => self.route.at_beat(&self.form, segment.beat).next,
            _ => None,
        }
        .unwrap_or_else(|| segment.clone())
    }

    /// Plans the way from the last segment to `target`, by the transition that fits.
    fn leave_for(&mut self, target: usize, jump: &Jump) {
        let leaving = self.last_segment().clone();
        let rule = self.form.transition(leaving.section, target).cloned();
        let rule: Transition = rule.unwrap_or_default();
        let at = self.sync_beat(jump, &rule.on).0;

        let fill = rule
            .via
            .filter(|&fill| fill != target && fill != leaving.section);
        let mut from = 0.0;
        if rule.keeps_place
            && let Some(length) = self.form.sections[target].length()
        {
            let old_section = &self.form.sections[leaving.section];
            let place = leaving.rounded_place_of(old_section, at).within;
            // A section that is left on its very end has come round to its start.
            let place = wrap(place, old_section.length().unwrap_or(length));
            from = wrap(place, length);
        }
        let mut segment = route::follow(&self.form, &leaving, at, fill.unwrap_or(target), from);
        if fill.is_some() {
            segment.exit = Exit::To(target);
        }
        self.push_request(segment, jump, rule.cross_fade);
    }

    /// The first beat at which `jump` may leave the last segment. That is never after the segment's
    /// own end.
    fn sync_beat(&self, jump: &Jump, default: &SyncPoint) -> Beats {
        let segment = self.last_segment();
        // Something of every segment is played, so that no two start on the same beat.
        let began = Beats(segment.beat).max(self.first_beat());
        let earliest = jump.not_before.max(began + Beats(1e-6));
        let pass = self.passes(earliest - Beats(2.0 * SAME_BEAT)).next();
        let pass_end = pass.map(|pass| pass.beats.end);
        let pass_end = pass_end.filter(|end| end.0.is_finite() && end.0 > earliest.0 - SAME_BEAT);
        let section_end = pass_end.unwrap_or(self.next_bar_line(earliest));

        let beat = match jump.on.as_ref().unwrap_or(default) {
            SyncPoint::Now => earliest,
            SyncPoint::Every(step) => self.next_on_grid(earliest, *step),
            SyncPoint::Bar => self.next_bar_line(earliest),
            SyncPoint::End => section_end,
            SyncPoint::Marker(name) => {
                // In a section that repeats, the marker may come in the next lap.
                let lap = self.form.sections[segment.section].loop_length();
                let search = earliest - Beats(SAME_BEAT)..section_end + lap.unwrap_or_default();
                let marker = self.markers_in(search).find(|marker| marker.name == name);
                marker.map_or(section_end, |marker| marker.beat)
            }
        };
        beat.min(Beats(self.route.at_beat(&self.form, segment.beat).end()))
    }

    /// Adds a segment that was asked for. `rule_fade` is the song's own cross-fade into it.
    fn push_request(&mut self, mut segment: Segment, jump: &Jump, rule_fade: Beats) {
        let section = &self.form.sections[segment.section];
        let from = Beats(segment.from);
        let speed = self.speed_at(self.time_of_song_time(Seconds(segment.song_time)));
        let length = match jump.cross_fade {
            Some(length) => length * speed,
            None => section.seconds_at(from + rule_fade) - section.seconds_at(from),
        };
        let fade_end = segment.song_time + length.min(MAX_OVERHANG).0;
        segment.fade_in = (length > Seconds(0.0)).then_some(segment.song_time..fade_end);
        segment.is_requested = true;
        self.route_mut().segments.push(segment);
    }

    /// The song as it plays when nothing is asked of it, from its start or from a section's.
    fn as_written(&self, section: Option<&str>) -> Result<Self, JumpError> {
        let route = match section {
            Some(name) => Route::new(
                Segment::opening(self.form.find(name)?, 0.0),
                self.route.seed,
            ),
            None => Route::unasked(&self.form, self.route.seed),
        };
        Ok(Self {
            route: Arc::new(route),
            first_beat: None,
            ..self.clone()
        })
    }

    /// The pass in which `beat` is played, if it is.
    pub(super) fn pass_that_plays(&self, beat: Beats) -> Result<Pass, JumpError> {
        let outside = JumpError::Outside(beat.0);
        if !(0.0..=1e6).contains(&beat.0) {
            return Err(outside);
        }
        let pass = self.passes(beat).next();
        pass.filter(|pass| beat < pass.beats.end).ok_or(outside)
    }

    /// A range of this map's beats, as pieces of sections.
    fn pieces_of(&self, beats: Range<Beats>) -> Result<Vec<Piece>, JumpError> {
        self.pass_that_plays(beats.start)?;
        let last_moment = beats.end - Beats(4.0 * SAME_BEAT);
        let end_is_outside = |_| JumpError::Outside(beats.end.0);
        self.pass_that_plays(last_moment).map_err(end_is_outside)?;
        let passes = self.passes(beats.start);
        let passes = passes.take_while(|pass| pass.beats.start < last_moment);
        let piece = |pass: Pass| {
            let in_section = |beat: Beats| (pass.from + (beat - pass.beats.start)).0;
            Piece {
                section: pass.section,
                from: in_section(beats.start.max(pass.beats.start)),
                to: in_section(beats.end.min(pass.beats.end)),
            }
        };
        Ok(passes.map(piece).collect())
    }

    /// Where the music, playing on from `beat`, meets the range that is to repeat. It must do so
    /// before it comes round to a section again.
    fn join_range(&self, beat: Beats) -> Option<Join> {
        let mut visited = Vec::new();
        for pass in self.passes(beat - Beats(2.0 * SAME_BEAT)) {
            if visited.contains(&pass.section) {
                return None;
            }
            visited.push(pass.section);
            for (index, piece) in self.route.pieces.iter().enumerate() {
                let piece_end = pass.beats.start + (Beats(piece.to) - pass.from);
                let is_ahead =
                    piece_end >= beat && piece_end > pass.beats.start.max(self.first_beat());
                if piece.section == pass.section && is_ahead {
                    return Some(Join {
                        piece: index,
                        piece_end,
                    });
                }
            }
        }
        None
    }

    /// Makes the music follow the range from `join` on. Returns when it first goes back.
    fn play_on_into(&mut self, join: Join) -> Beats {
        let form = self.form.clone();
        let index = self.route.up_to_beat(&form, join.piece_end.0).index;
        let route = self.route_mut();
        route.extend_to(&form, index);
        route.segments[index].exit = Exit::Repeat {
            at: join.piece_end.0,
            piece: (join.piece + 1) % route.pieces.len(),
        };
        let rest = route.pieces[join.piece + 1..].iter();
        join.piece_end + Beats(rest.map(|piece| piece.to - piece.from).sum())
    }

    /// Drops what was planned from `jump`'s first beat on, and lets `plan` add to the route. Its
    /// last segment is then the one that plays at that beat.
    ///
    /// Speed changes stay on their beats, and pickups are neither begun midway nor cut off.
    fn reroute<T>(&mut self, jump: &Jump, plan: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.clone();
        let form = self.form.clone();
        let index = self.route.up_to_beat(&form, jump.not_before.0).index;
        let route = self.route_mut();
        route.extend_to(&form, index);
        route.segments.truncate(index + 1);
        if let Some(last) = route.segments.last_mut()
            && let Exit::Repeat { .. } = last.exit
        {
            last.exit = Exit::Then;
        }
        let result = plan(self);

        self.keep_speed_changes_of(&before, jump.not_before);
        self.settle_pickups(&before, jump);
        result
    }

    /// Puts the speed changes that `before` has after `beat` on the same beats of this map.
    pub(super) fn keep_speed_changes_of(&mut self, before: &Self, beat: Beats) {
        let song_time = before.song_time_of(beat);
        let begun = before
            .speeds
            .partition_point(|span| span.song_time <= song_time);
        let (kept, planned) = before.speeds.split_at(begun.max(1));
        self.speeds = Arc::new(kept.to_vec());
        for span in planned {
            self.set_speed(before.beat_at_song_time(span.song_time), span.speed);
        }
    }

    /// Compares the pickups that are under way at `jump`'s earliest beat with those of `before`.
    /// A new one has missed its start, and stays silent. One that is gone plays on, and fades out.
    fn settle_pickups(&mut self, before: &Self, jump: &Jump) {
        let old = before.pickups_under_way(jump.earliest);
        let new = self.pickups_under_way(jump.earliest);
        let is_among = |pass: &Pass, others: &[Pass]| {
            others.iter().any(|other| {
                let distance = (other.origin - pass.origin).abs();
                other.section == pass.section && distance < Seconds(SAME_BEAT)
            })
        };
        let next_pass = self.passes(jump.not_before - Beats(2.0 * SAME_BEAT)).next();
        let next_boundary = next_pass.map_or(Seconds(f64::MAX), |pass| pass.song_times.end);

        let route = self.route_mut();
        for pass in new.iter().filter(|pass| !is_among(pass, &old)) {
            route.missed_pickups.push(pass.beats.start.0);
        }
        for pass in old.iter().filter(|pass| !is_among(pass, &new)) {
            route.abandoned_pickups.push(AbandonedPickup {
                section: pass.section,
                song_time: pass.origin,
                until: pass.origin.min(next_boundary),
            });
        }
    }

    /// The passes that begin from `beat` on, and whose pickups begin before it.
    fn pickups_under_way(&self, beat: Beats) -> Vec<Pass> {
        let now = self.song_time_of(beat);
        let pickups = self
            .form
            .sections
            .iter()
            .map(|section| section.pickup_duration());
        let horizon = now + pickups.fold(Seconds(0.0), Seconds::max);
        let near = self
            .passes(beat)
            .take_while(|pass| pass.song_times.start < horizon);
        near.filter(|pass| {
            let pickup_start = pass.origin - self.form.sections[pass.section].pickup_duration();
            let is_ahead = pass.beats.start.0 > beat.0 - SAME_BEAT;
            pass.has_pickup && is_ahead && pickup_start < now - Seconds(SAME_BEAT)
        })
        .collect()
    }

    fn last_segment(&self) -> &Segment {
        self.route.segments.last().expect("a route has a segment")
    }

    pub(super) fn route_mut(&mut self) -> &mut Route {
        Arc::make_mut(&mut self.route)
    }
}

/// Where the music meets a range that is to repeat.
struct Join {
    /// The piece of the range that it is in, or comes to.
    piece: usize,
    /// The performance's beat at which that piece ends.
    piece_end: Beats,
}

/// `place` within a loop of `length`. A rounding error short of the end is the start.
pub(super) fn wrap(place: f64, length: Beats) -> f64 {
    let laps = ((place + SAME_BEAT) / length.0).floor();
    (place - laps * length.0).max(0.0)
}
