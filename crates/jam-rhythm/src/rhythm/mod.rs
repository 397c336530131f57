//! Sets of beats.
//!
//! Every rhythm is a step pattern, as on a drum machine: a *cycle* of equal *steps*, each of which
//! is a *hit* or a rest. "Every two beats" is a cycle of one step that is two beats long. Hits are
//! numbered from 0, and a hit's place is calculated from its number, so no rounding error adds up.
//!
//! ```text
//! pattern     x . . x | x . . x | x . .
//! step        0 1 2 3   4 5 6 7   8 9 10
//! hit index   0     1   2     3   4
//! ```

mod on_map;

use jam_clock::{Beats, TempoMap};
use std::ops::Range;

/// The shortest step, in beats.
const MIN_STEP_LENGTH: f64 = 0.001;
/// A cycle has one bit of a `u64` for each step.
const MAX_STEPS_PER_CYCLE: u32 = u64::BITS;
/// The `total_hits` of a rhythm that never ends.
const ENDLESS: u64 = u64::MAX;
/// Cycles are not counted beyond this, so that asking about an infinite beat neither overflows nor
/// loops for ever.
const MAX_CYCLES: u64 = 1_000_000_000_000;
/// A beat that was converted to seconds and back can be a tiny bit too small. This fraction of a
/// step keeps it out of the step before.
const ROUNDING_MARGIN: f64 = 1e-9;

/// What a rhythm's hits are tied to in a song that branches or changes its metre.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Anchor {
    Grid,
    Bars,
    /// The start of each pass through a section.
    Laps,
    /// One beat of the performance, whatever is played there.
    Beat,
}

/// A set of beats, counted from beat 0. [`Beats`] converts to one: `Beats(2.0)` is every two beats.
///
/// A [`Playhead`](crate::Playhead) starts a rhythm afresh wherever the song's
/// [grid](jam_clock::Grid) does, so that it always agrees with the bar lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rhythm {
    /// In beats.
    step_length: f64,
    /// One bit for each step of the cycle, lowest first. It is set for a hit.
    hit_mask: u64,
    steps_per_cycle: u32,
    /// The beat on which step 0 lies.
    phase: f64,
    /// How many beats before its place each hit falls due.
    lead: f64,
    /// The rhythm ends after this many hits.
    total_hits: u64,
    anchor: Anchor,
}

/// One of a [`Rhythm`]'s beats.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "hit")]
pub struct Step {
    /// Where it lies, even if it was delivered early. [`TempoMap::time_of`] gives its exact time.
    pub beat: Beats,
    /// How many of the rhythm's beats came before it, since the grid last started afresh. A
    /// pattern's rests do not count.
    pub index: u64,
}

impl Rhythm {
    /// Beat 0 and every `period` after it. A fraction gives a subdivision: `Beats(1.0 / 3.0)` is
    /// triplets.
    ///
    /// # Panics
    /// If `period` is less than a thousandth of a beat, or is not finite.
    pub fn every(period: Beats) -> Self {
        assert!(
            period.0 >= MIN_STEP_LENGTH && period.0.is_finite(),
            "a rhythm cannot repeat every {} beats",
            period.0
        );
        Self {
            step_length: period.0,
            hit_mask: 1,
            steps_per_cycle: 1,
            phase: 0.0,
            lead: 0.0,
            total_hits: ENDLESS,
            anchor: Anchor::Grid,
        }
    }

    /// The first beat of each bar.
    pub fn bars(map: &TempoMap) -> Self {
        Self {
            anchor: Anchor::Bars,
            ..Self::every(map.bar())
        }
    }

    /// The first beat of each loop, or beat 0 alone if the song does not loop. With sections, each
    /// time that one begins or repeats.
    pub fn loops(map: &TempoMap) -> Self {
        let plain = match map.loop_length() {
            Some(length) => Self::every(length),
            None => Self::once(Beats(0.0)),
        };
        Self {
            anchor: Anchor::Laps,
            ..plain
        }
    }

    /// One beat.
    pub fn once(beat: Beats) -> Self {
        Self {
            phase: beat.0,
            total_hits: 1,
            anchor: Anchor::Beat,
            ..Self::every(Beats(1.0))
        }
    }

    /// A repeating pattern such as `"x..x..x."`, in which each character lasts one `step`. An `x`
    /// is a hit and a `.` is a rest. Spaces and `|` are ignored.
    ///
    /// # Panics
    /// If the pattern has any other character, no step or more than 64, or if `step` would make
    /// [`every`](Self::every) panic.
    pub fn pattern(pattern: &str, step: Beats) -> Self {
        Self::try_pattern(pattern, step).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The same for a pattern that comes from a file. An error says what is wrong with it.
    ///
    /// # Panics
    /// If `step` would make [`every`](Self::every) panic.
    pub fn try_pattern(pattern: &str, step: Beats) -> Result<Self, String> {
        let mut hit_mask = 0;
        let mut steps_per_cycle = 0;
        for character in pattern.chars() {
            if character.is_whitespace() || character == '|' {
                continue;
            }
            let is_hit = match character {
                'x' | 'X' => true,
                '.' => false,
                _ => {
                    return Err(format!(
                        "pattern {pattern:?} has {character:?}: use x for a hit and . for a rest"
                    ));
                }
            };
            if steps_per_cycle >= MAX_STEPS_PER_CYCLE {
                return Err(format!(
                    "pattern {pattern:?} has more than {MAX_STEPS_PER_CYCLE} steps"
                ));
            }
            if is_hit {
                hit_mask |= 1 << steps_per_cycle;
            }
            steps_per_cycle += 1;
        }
        if steps_per_cycle == 0 {
            return Err("a pattern needs at least one step".to_owned());
        }
        Ok(Self {
            hit_mask,
            steps_per_cycle,
            total_hits: if hit_mask == 0 { 0 } else { ENDLESS },
            ..Self::every(step)
        })
    }

    /// Moves every beat later by `phase`.
    #[must_use]
    pub fn shifted(self, phase: Beats) -> Self {
        Self {
            phase: self.phase + phase.0,
            ..self
        }
    }

    /// Delivers each beat `lead` ahead of its place, to schedule a sound or show a warning.
    ///
    /// If the audio device needs a sound further ahead than that, the beat comes that much sooner.
    #[must_use]
    #[doc(alias = "lookahead")]
    pub fn early(self, lead: Beats) -> Self {
        Self {
            lead: lead.0,
            ..self
        }
    }

    /// Whether `beat` lies within a step that is a hit. Use it for things that a pattern switches
    /// on and off.
    ///
    /// It counts from beat 0. To agree with a song's [grid](jam_clock::Grid), which starts afresh
    /// with each section, subtract that grid's origin from `beat`.
    pub fn is_on(&self, beat: Beats) -> bool {
        let step = ((beat.0 - self.phase) / self.step_length + ROUNDING_MARGIN).floor();
        let step_in_cycle = step.rem_euclid(f64::from(self.steps_per_cycle)) as u32;
        let is_hit = (self.hit_mask >> step_in_cycle) & 1 == 1;
        // A pattern also reaches back, into a count-in. A single beat does not.
        let is_in_range = self.anchor != Anchor::Beat || step == 0.0;
        is_hit && is_in_range && self.total_hits > 0
    }

    /// The beats that fall due after `after`, up to and including `up_to`.
    ///
    /// Start each call where the last one ended, and you get each beat exactly once. Start the
    /// first call at minus infinity. This knows no song, and so counts plainly from beat 0.
    pub fn between(self, after: Beats, up_to: Beats) -> Steps {
        let indices = self.hits_due_by(after)..self.hits_due_by(up_to);
        Steps {
            remaining: Remaining::Counted {
                rhythm: self,
                indices,
            },
            cancelled: Vec::new(),
        }
    }

    /// Whether it has a hit each time a section begins, however few it has without a song.
    pub(crate) fn follows_laps(&self) -> bool {
        self.anchor == Anchor::Laps
    }

    pub(crate) fn is_once(&self) -> bool {
        self.anchor == Anchor::Beat
    }

    pub(crate) fn lead(&self) -> Beats {
        Beats(self.lead)
    }

    /// Hit number `index`, or `None` if the rhythm ends before it.
    pub(crate) fn nth_hit(&self, index: u64) -> Option<Step> {
        if index >= self.total_hits {
            return None;
        }
        let cycle = index / self.hits_per_cycle();
        let step_in_cycle = nth_set_bit(self.hit_mask, index % self.hits_per_cycle());
        let step = cycle as f64 * f64::from(self.steps_per_cycle) + f64::from(step_in_cycle);
        Some(Step {
            beat: Beats(self.phase + step * self.step_length),
            index,
        })
    }

    /// The beat on which `hit` is delivered.
    pub(crate) fn due(&self, hit: Step) -> Beats {
        hit.beat - Beats(self.lead)
    }

    /// How many hits have fallen due by `beat`. This is also the index of the next one.
    pub(crate) fn hits_due_by(&self, beat: Beats) -> u64 {
        // Division alone could round differently from `nth_hit`, and a hit would then come twice or
        // never. So division only skips to one cycle short of `beat`, and the rest is counted.
        let cycle_length = self.step_length * f64::from(self.steps_per_cycle);
        let cycles_to_beat = (beat.0 + self.lead - self.phase) / cycle_length;
        // The cast turns a negative number into 0.
        let skipped_cycles = (cycles_to_beat - 1.0).min(MAX_CYCLES as f64) as u64;
        let mut count = (skipped_cycles * self.hits_per_cycle()).min(self.total_hits);
        if skipped_cycles == MAX_CYCLES {
            return count;
        }
        while let Some(hit) = self.nth_hit(count)
            && self.due(hit) <= beat
        {
            count += 1;
        }
        count
    }

    fn hits_per_cycle(&self) -> u64 {
        u64::from(self.hit_mask.count_ones())
    }
}

/// The position of set bit number `n`, both counted from 0 at the lowest bit.
fn nth_set_bit(mut bits: u64, n: u64) -> u32 {
    for _ in 0..n {
        // This clears the lowest set bit.
        bits &= bits - 1;
    }
    bits.trailing_zeros()
}

impl From<Beats> for Rhythm {
    fn from(period: Beats) -> Self {
        Self::every(period)
    }
}

/// The beats of a [`Rhythm`] that have fallen due, as an iterator. It borrows nothing.
#[derive(Clone, Debug)]
pub struct Steps {
    remaining: Remaining,
    cancelled: Vec<Step>,
}

/// The steps that are still to come.
#[derive(Clone, Debug)]
enum Remaining {
    Counted { rhythm: Rhythm, indices: Range<u64> },
    Listed(std::vec::IntoIter<Step>),
}

impl Steps {
    pub(crate) fn listed(delivered: Vec<Step>, cancelled: Vec<Step>) -> Self {
        Self {
            remaining: Remaining::Listed(delivered.into_iter()),
            cancelled,
        }
    }

    /// The beats that were delivered [early](Rhythm::early), and that a jump has just taken away.
    ///
    /// A beat that the new music has in the same place is not cancelled, and is not delivered
    /// again. One that only the new music has is delivered at once, with less warning.
    pub fn cancelled(self) -> impl Iterator<Item = Step> {
        self.cancelled.into_iter()
    }
}

impl Iterator for Steps {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        match &mut self.remaining {
            Remaining::Counted { rhythm, indices } => rhythm.nth_hit(indices.next()?),
            Remaining::Listed(steps) => steps.next(),
        }
    }
}
