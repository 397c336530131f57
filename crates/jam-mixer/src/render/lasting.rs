//! The sounds that are started in game time, but go on during a pause.
//!
//! Their commands wait for their game frame, and are then handed to a deck that runs in stream time.

use super::deck::Deck;
use super::schedule::Schedule;
use crate::command::{Scheduled, TimedCommand};

/// How many of their commands can wait.
const MAX_WAITING: usize = 4096;

pub(super) struct Lasting {
    /// In game time.
    pub waiting: Schedule,
    /// In stream time.
    pub deck: Deck,
}

impl Lasting {
    pub fn new() -> Self {
        Self {
            waiting: Schedule::new(MAX_WAITING),
            deck: Deck::new(MAX_WAITING),
        }
    }

    pub fn schedule(&mut self, scheduled: Scheduled) {
        if let Err(refused) = self.waiting.insert(scheduled) {
            self.deck.refuse(refused);
        }
    }

    /// Hands over what is due before game frame `end`. A game frame plus `shift` is a stream frame.
    pub fn hand_over(&mut self, end: i64, shift: i64) {
        while let Some(due) = self.waiting.pop_due(end - 1) {
            self.hand_over_one(due, shift);
        }
    }

    /// The same for a jump of game time from frame `left` to `end`. A sound that was due on the way
    /// joins in progress.
    pub fn skip(&mut self, left: i64, end: i64, shift: i64) {
        while let Some(mut due) = self.waiting.pop_due(end - 1) {
            if let TimedCommand::StartVoice(start) = &mut due.command {
                start.plays_whole &= due.at <= left;
            }
            self.hand_over_one(due, shift);
        }
    }

    fn hand_over_one(&mut self, due: Scheduled, shift: i64) {
        if self.waiting.holds_voice_of(&due.command) {
            return self.waiting.amend(&due.command);
        }
        self.deck.schedule(Scheduled {
            at: due.at + shift,
            beat: None,
            ..due
        });
    }
}
