//! Choosing a section's *pins*: the moments that stay unstretched and exactly on time when its speed
//! changes with the pitch held.
//!
//! Pins must not lie close together. Where candidates do, this is their order:
//!
//! 1. The attacks on a beat, strongest first.
//! 2. The first beat, where other music may lead into it.
//! 3. The other attacks, strongest first.
//! 4. The beats that have no attack, so that the stretched audio never strays far from the beat.
//!
//! In each of two *rounds*, a candidate becomes a pin if no better one is near it, and those near a
//! pin are dropped. So a pin depends only on the audio within [`REACH`] of it, and a streamed song
//! gets the same pins as one that is decoded whole.

use super::attacks::Attack;
use crate::song::MIN_PIN_GAP;
use jam_clock::form::{Next, Section};
use jam_clock::{Beats, Frames};
use std::ops::Range;

/// An attack within this many frames of a beat counts as on that beat: 12.5 ms.
const ON_BEAT: i64 = 600;
/// How long after a note begins its attack may be found: 2 ms.
const SWELL: i64 = 96;
const ROUNDS: i64 = 2;
/// How far from a pin an attack can decide whether it is one, in frames.
pub(super) const REACH: i64 = (2 * ROUNDS - 1) * MIN_PIN_GAP + ON_BEAT;

/// The worst comes first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Merit {
    BareBeat,
    Attack { strength: f32 },
    FirstBeat,
    AttackOnBeat { strength: f32 },
}

#[derive(Clone, Copy)]
struct Candidate {
    frame: i64,
    merit: Merit,
}

impl Candidate {
    /// Of two with the same merit, the earlier wins.
    fn beats(&self, other: &Self) -> bool {
        self.merit > other.merit || (self.merit == other.merit && self.frame < other.frame)
    }
}

/// The pins `within` a range, in order. `attacks` must hold all that are in [`REACH`] of that. All
/// frames, with the recording's `end`, are recording frames.
pub(super) fn choose(
    section: &Section,
    attacks: Vec<Attack>,
    end: i64,
    within: Range<i64>,
) -> Vec<i64> {
    let last_allowed = match section.length().filter(|_| section.then != [Next::End]) {
        // The pin on a first beat follows the end, and needs its gap there too.
        Some(length) => frame_of(section, length.0) - MIN_PIN_GAP,
        None => end,
    };
    let around = within.start - REACH..(within.end + REACH).min(last_allowed + 1);
    let mut candidates = beat_candidates(section, &around);
    candidates.extend(attacks.iter().map(|attack| candidate_of(section, attack)));
    candidates.retain(|candidate| candidate.frame <= last_allowed);
    candidates.sort_by_key(|candidate| candidate.frame);

    let mut pins = Vec::new();
    for _ in 0..ROUNDS {
        let winners = winners(&candidates);
        candidates.retain(|candidate| near(&winners, candidate.frame).is_empty());
        pins.extend(winners.iter().map(|winner| winner.frame));
    }
    pins.retain(|pin| within.contains(pin));
    pins.sort_unstable();
    pins.dedup();
    pins
}

/// The candidates that have no better one near them.
fn winners(candidates: &[Candidate]) -> Vec<Candidate> {
    let is_unbeaten = |candidate: &&Candidate| {
        let rivals = near(candidates, candidate.frame);
        !rivals.iter().any(|rival| rival.beats(candidate))
    };
    candidates.iter().filter(is_unbeaten).copied().collect()
}

/// Those of `candidates`, which are in order, that are too near `frame` to be pins beside it.
fn near(candidates: &[Candidate], frame: i64) -> &[Candidate] {
    let start = candidates.partition_point(|other| other.frame <= frame - MIN_PIN_GAP);
    let end = candidates.partition_point(|other| other.frame < frame + MIN_PIN_GAP);
    &candidates[start..end]
}

fn beat_candidates(section: &Section, frames: &Range<i64>) -> Vec<Candidate> {
    let first = beat_at(section, frames.start).floor().max(0.0) as u32;
    let candidates = (first..).map(|beat| Candidate {
        frame: frame_of(section, f64::from(beat)),
        merit: match beat {
            0 => Merit::FirstBeat,
            _ => Merit::BareBeat,
        },
    });
    candidates
        .take_while(|candidate| candidate.frame < frames.end)
        .collect()
}

fn candidate_of(section: &Section, attack: &Attack) -> Candidate {
    let strength = attack.strength;
    let merit = if is_on_beat(section, attack.frame) {
        Merit::AttackOnBeat { strength }
    } else {
        Merit::Attack { strength }
    };
    // An attack just before the first beat is outside the loop, so later passes would lose its pin.
    // One just after it is a note on the beat that takes a moment to swell. Move both onto the beat.
    let first_beat = frame_of(section, 0.0);
    let is_on_first = (first_beat - ON_BEAT..=first_beat + SWELL).contains(&attack.frame);
    let frame = if is_on_first {
        first_beat
    } else {
        attack.frame
    };
    Candidate { frame, merit }
}

fn is_on_beat(section: &Section, frame: i64) -> bool {
    // In a metre such as 7/8, every other bar's beats lie halfway between whole ones.
    let step = if section.has_regular_bars() { 1.0 } else { 0.5 };
    let nearest_beat = (beat_at(section, frame) / step).round() * step;
    (frame_of(section, nearest_beat) - frame).abs() <= ON_BEAT
}

/// The beat at a recording frame.
fn beat_at(section: &Section, frame: i64) -> f64 {
    section
        .beat_at(Frames(frame).to_seconds() - section.offset)
        .0
}

/// The recording frame of a beat.
fn frame_of(section: &Section, beat: f64) -> i64 {
    (section.offset + section.seconds_at(Beats(beat)))
        .to_frames()
        .0
}
