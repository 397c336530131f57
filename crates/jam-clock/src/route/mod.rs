//! The way that one performance takes through a song's sections.
//!
//! A route is a list of [`Segment`]s. What follows the last one is not stored: it is worked out
//! from the song's form whenever someone asks, with no allocation. So a route describes the whole
//! future, even of a song that picks its sections at random, and an audio thread can hold a copy
//! for as long as it likes.
//!
//! Recordings hold a route as it stands, so **no field or variant in this module may be renamed**.

mod bars;
mod passes;
mod segment;

pub use passes::Pass;
pub(crate) use segment::{Exit, Place, Segment};

use crate::form::{Form, Next};
use crate::{SAME_BEAT, Seconds};
use serde::{Deserialize, Serialize};

/// No question is followed further than this many segments, which is days of music.
const MAX_STEPS: usize = 100_000;

/// A part of a range that repeats. It lies within one pass through one section.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub section: usize,
    /// In the section's beats.
    pub from: f64,
    pub to: f64,
}

/// A pickup that had begun to sound when a request took its section away.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AbandonedPickup {
    /// The index of its section.
    pub section: usize,
    /// The song time at which the section would have begun.
    pub song_time: Seconds,
    /// The song time by which the pickup has faded out.
    pub until: Seconds,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Route {
    /// In order, and never empty. The first also reaches back before its start.
    pub segments: Vec<Segment>,
    /// The range that repeats, if the last segment's exit says so.
    pub pieces: Vec<Piece>,
    /// Decides the random picks.
    pub seed: u64,
    /// The performance beats on which a section begins that was asked for too late for its pickup.
    pub missed_pickups: Vec<f64>,
    pub abandoned_pickups: Vec<AbandonedPickup>,
}

/// A segment, with the one after it: one step of a walk along a route.
#[derive(Clone, Debug)]
pub(crate) struct Leg {
    /// The segment's index. It lies past the route's list if the segment was worked out.
    pub index: usize,
    pub segment: Segment,
    pub next: Option<Segment>,
}

impl Leg {
    /// The performance's beat at which the segment ends.
    pub fn end(&self) -> f64 {
        self.next.as_ref().map_or(f64::INFINITY, |next| next.beat)
    }
}

impl Route {
    pub fn new(opening: Segment, seed: u64) -> Self {
        Self {
            segments: vec![opening],
            pieces: Vec::new(),
            seed,
            missed_pickups: Vec::new(),
            abandoned_pickups: Vec::new(),
        }
    }

    /// The route that a song takes when nothing is asked of it.
    pub fn unasked(form: &Form, seed: u64) -> Self {
        Self::new(Segment::opening(form.start, form.lead_in.0), seed)
    }

    /// The last segment that `has_begun`, or else the first.
    pub fn find(&self, form: &Form, has_begun: impl Fn(&Segment) -> bool) -> Leg {
        let index = self.segments.partition_point(&has_begun).saturating_sub(1);
        let mut leg = self.leg(form, index, self.segments[index].clone());
        for _ in 0..MAX_STEPS {
            match leg.next.take_if(|next| has_begun(next)) {
                Some(next) => leg = self.leg(form, leg.index + 1, next),
                None => return leg,
            }
        }
        Leg { next: None, ..leg }
    }

    /// The segment that the performance's `beat` lies in.
    pub fn at_beat(&self, form: &Form, beat: f64) -> Leg {
        self.find(form, |segment| segment.beat <= beat + SAME_BEAT)
    }

    /// The same, but on a boundary it is the segment that ends there.
    pub fn up_to_beat(&self, form: &Form, beat: f64) -> Leg {
        self.find(form, |segment| segment.beat < beat - SAME_BEAT)
    }

    /// `first`, and all that follow it.
    pub fn walk<'a>(&'a self, form: &'a Form, first: Leg) -> impl Iterator<Item = Leg> + 'a {
        let step = move |leg: &Leg| Some(self.leg(form, leg.index + 1, leg.next.clone()?));
        std::iter::successors(Some(first), step).take(MAX_STEPS)
    }

    /// Makes the list reach as far as the segment of that index.
    pub fn extend_to(&mut self, form: &Form, index: usize) {
        while self.segments.len() <= index
            && let Some(next) = self
                .segments
                .last()
                .and_then(|last| self.successor(form, last))
        {
            self.segments.push(next);
        }
    }

    fn leg(&self, form: &Form, index: usize, segment: Segment) -> Leg {
        let listed = self.segments.get(index + 1).cloned();
        Leg {
            index,
            next: listed.or_else(|| self.successor(form, &segment)),
            segment,
        }
    }

    /// What follows `segment` if no request comes. `None` if it repeats for ever, or ends the song.
    fn successor(&self, form: &Form, segment: &Segment) -> Option<Segment> {
        let section = &form.sections[segment.section];
        let section_end = || Some(segment.lap_start(section, 0.0) + section.length()?.0);
        match segment.exit {
            Exit::To(target) => Some(follow(form, segment, section_end()?, target, 0.0)),
            Exit::Repeat { at, piece } => Some(self.enter_piece(form, segment, at, piece)),
            Exit::Then => {
                let target = pick(&section.then, self.seed, segment.picks)?.section()?;
                let mut next = follow(form, segment, section_end()?, target, 0.0);
                next.picks += u64::from(section.then.len() > 1);
                Some(next)
            }
        }
    }

    /// The segment that plays a piece of the repeating range, from performance beat `at`.
    pub fn enter_piece(&self, form: &Form, before: &Segment, at: f64, index: usize) -> Segment {
        let piece = self.pieces[index];
        Segment {
            exit: Exit::Repeat {
                at: at + (piece.to - piece.from),
                piece: (index + 1) % self.pieces.len(),
            },
            ..follow(form, before, at, piece.section, piece.from)
        }
    }
}

/// The segment that takes over from `before` at performance beat `at`, with beat `from` of the
/// section `target`.
pub(crate) fn follow(form: &Form, before: &Segment, at: f64, target: usize, from: f64) -> Segment {
    let old_section = &form.sections[before.section];
    let new_section = &form.sections[target];
    let song_time = before.song_time_of(old_section, before.place_of(old_section, at));

    let last_bar = before.bar_at(old_section, at - 2.0 * SAME_BEAT);
    let enters_on_bar_line = (from - new_section.bars.bar_at(from).start).abs() < SAME_BEAT;
    let is_same_section = target == before.section;
    // A section that merely plays again keeps its grid, as it does when it repeats by itself.
    let old_place = before.place_of(old_section, at - 2.0 * SAME_BEAT);
    let is_at_its_end =
        |length: crate::Beats| (length.0 - old_place.within).abs() < 4.0 * SAME_BEAT;
    let plays_again =
        is_same_section && from == 0.0 && old_section.length().is_some_and(is_at_its_end);
    let keeps_grid =
        plays_again && old_section.has_regular_bars() && (last_bar.end - at).abs() < SAME_BEAT;

    Segment {
        section: target,
        from,
        beat: at,
        song_time,
        bar: last_bar.index + i64::from(enters_on_bar_line),
        grid_origin: if keeps_grid {
            before.grid_origin
        } else {
            at - from
        },
        section_began: if is_same_section {
            before.section_began
        } else {
            at
        },
        fade_in: before.fade_in.clone().filter(|fade| fade.end > song_time),
        is_requested: false,
        picks: before.picks,
        exit: Exit::Then,
    }
}

/// The `number`th random choice of a performance. It is a hash (SplitMix64's), and not the output
/// of a running RNG, so that it can be worked out at any time and on any thread.
fn pick(choices: &[Next], seed: u64, number: u64) -> Option<Next> {
    let mut hash = seed.wrapping_add((number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^= hash >> 31;
    let index = hash.checked_rem(choices.len() as u64)?;
    Some(choices[index as usize])
}
