//! The limit on sounds that are scheduled ahead.

use jam_clock::{Frames, Seconds};
use jam_mixer::{Mixer, Play};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many sounds the rules can schedule ahead. The mixer has some room beyond that, for sounds
/// that play at once and for those that a change of speed has put off.
pub(crate) const MAX_SCHEDULED: usize = Mixer::MAX_SCHEDULED - 384;

/// Counts the sounds that wait for their beat, so that the rules are told before the mixer has to
/// drop one.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScheduledSounds {
    /// When each is due, as a heap whose top is the soonest.
    frames: BinaryHeap<Reverse<Frames>>,
}

impl ScheduledSounds {
    /// Counts a sound that is asked for at `now`. Returns whether there is room for it.
    pub fn add(&mut self, play: Play, now: Seconds) -> bool {
        while self
            .frames
            .peek()
            .is_some_and(|soonest| soonest.0 <= now.to_frames())
        {
            self.frames.pop();
        }
        if play.time() <= now {
            return true;
        }
        let has_room = self.frames.len() < MAX_SCHEDULED;
        if has_room {
            self.frames.push(Reverse(play.time().to_frames()));
        }
        has_room
    }

    pub fn clear(&mut self) {
        self.frames.clear();
    }
}
