//! Choosing a section's *pins*: the moments that stay unstretched and exactly on time when its speed
//! changes with the pitch held.
//!
//! Pins must not lie close together, so candidates are taken in this order, and each is kept if
//! there is still room for it:
//!
//! 1. The attacks on a beat, strongest first.
//! 2. The first beat, where other music may lead into it.
//! 3. The other attacks, strongest first.
//! 4. The beats that have no attack, so that the stretched audio never strays far from the beat.

use super::attacks::Attack;
use crate::song::MIN_PIN_GAP;
use jam_clock::form::{Next, Section};
use jam_clock::{Beats, Frames};
use std::collections::BTreeSet;

/// An attack within this many frames of a beat counts as on that beat: 12.5 ms.
const ON_BEAT: i64 = 600;

/// Returns the pins in order. They, the `attacks` and the recording's `end` are recording frames.
pub(super) fn choose(section: &Section, mut attacks: Vec<Attack>, end: i64) -> Vec<i64> {
    attacks.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    let (on_beat, off_beat): (Vec<Attack>, Vec<Attack>) = attacks
        .iter()
        .partition(|attack| is_on_beat(section, attack.frame));

    let first_beat = frame_of(section, 0.0);
    let last_allowed = match section.length().filter(|_| section.then != [Next::End]) {
        // The pin on a first beat follows the end, and needs its gap there too.
        Some(length) => frame_of(section, length.0) - MIN_PIN_GAP,
        None => end,
    };
    let mut pins = Pins {
        frames: BTreeSet::new(),
        first_beat,
        last_allowed,
    };

    for attack in on_beat {
        pins.add_if_room(attack.frame);
    }
    pins.add_if_room(first_beat);
    for attack in off_beat {
        pins.add_if_room(attack.frame);
    }
    for beat in 0.. {
        let frame = frame_of(section, f64::from(beat));
        if frame > last_allowed {
            break;
        }
        pins.add_if_room(frame);
    }
    pins.frames.into_iter().collect()
}

/// The pins that have been chosen so far.
struct Pins {
    frames: BTreeSet<i64>,
    first_beat: i64,
    /// No pin may lie after this frame.
    last_allowed: i64,
}

impl Pins {
    fn add_if_room(&mut self, mut frame: i64) {
        // An attack just before the first beat is outside the loop, so later passes would lose its
        // pin. Move it onto the beat.
        if (self.first_beat - ON_BEAT..self.first_beat).contains(&frame) {
            frame = self.first_beat;
        }
        let too_near = frame - MIN_PIN_GAP + 1..frame + MIN_PIN_GAP;
        let has_room = self.frames.range(too_near).next().is_none();
        if has_room && frame <= self.last_allowed {
            self.frames.insert(frame);
        }
    }
}

fn is_on_beat(section: &Section, frame: i64) -> bool {
    // In a metre such as 7/8, every other bar's beats lie halfway between whole ones.
    let step = if section.has_regular_bars() { 1.0 } else { 0.5 };
    let beat = section.beat_at(Frames(frame).to_seconds() - section.offset);
    let nearest_beat = (beat.0 / step).round() * step;
    (frame_of(section, nearest_beat) - frame).abs() <= ON_BEAT
}

/// The recording frame of a beat.
fn frame_of(section: &Section, beat: f64) -> i64 {
    (section.offset + section.seconds_at(Beats(beat)))
        .to_frames()
        .0
}
