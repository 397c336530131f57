//! Ignoring the presses that were meant for the screen before. Times are stream times.
//!
//! A player who has just lost is still steering or drumming. So a gate closes as play ends, and
//! opens once the next screen has been shown and the player's hands have rested.

use jam_clock::Seconds;

/// A press this soon after a screen appears cannot be an answer to it.
const REACTION_TIME: Seconds = Seconds(0.2);
/// Hands have rested when they have let this many beats pass, which is more than a late press takes.
const REST_BEATS: f64 = 1.3;
/// The least and the most that this may be, at any tempo.
const SHORTEST_REST: Seconds = Seconds(0.6);
const LONGEST_REST: Seconds = Seconds(1.6);
/// A player who has kept a shown screen's gate closed for this long is told why.
const ADVICE_DELAY: Seconds = Seconds(2.0);

#[derive(Clone, Copy, Debug)]
struct Wait {
    rest: Seconds,
    shown_at: Option<Seconds>,
    /// When the gate opens in any case.
    deadline: Option<Seconds>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gate {
    /// `None` while it is open.
    wait: Option<Wait>,
    /// When the player last pressed or released something, if they have.
    busy_at: Option<Seconds>,
}

impl Gate {
    /// How long the hands of a player must rest, who has been playing to beats of this length.
    pub fn rest_after_play(beat_length: Seconds) -> Seconds {
        let rest = beat_length * REST_BEATS;
        rest.max(SHORTEST_REST).min(LONGEST_REST)
    }

    /// Closes it until a screen has been shown and the hands have rested, or until `deadline`.
    pub fn close(&mut self, rest: Seconds, deadline: Option<Seconds>) {
        self.wait = Some(Wait {
            rest,
            shown_at: None,
            deadline,
        });
    }

    pub fn remove_deadline(&mut self) {
        if let Some(wait) = &mut self.wait {
            wait.deadline = None;
        }
    }

    pub fn open(&mut self) {
        self.wait = None;
    }

    pub fn is_open(&self) -> bool {
        self.wait.is_none()
    }

    /// Notes that a frame has shown the screen.
    pub fn note_shown(&mut self, now: Seconds) {
        if let Some(wait) = &mut self.wait {
            wait.shown_at.get_or_insert(now);
        }
    }

    /// Notes that the player has pressed or released something.
    pub fn note_busy(&mut self, at: Seconds) {
        self.update(at);
        self.busy_at = Some(self.busy_at.map_or(at, |before| before.max(at)));
    }

    /// Notes a press, and returns whether it may pass.
    pub fn admit(&mut self, at: Seconds) -> bool {
        self.note_busy(at);
        self.is_open()
    }

    /// Opens it if the wait is over.
    pub fn update(&mut self, now: Seconds) {
        let Some(wait) = self.wait else { return };
        let is_seen = wait.shown_at.is_some_and(|at| now >= at + REACTION_TIME);
        let is_overdue = wait.deadline.is_some_and(|deadline| now >= deadline);
        if is_overdue || (is_seen && self.has_rested(wait.rest, now)) {
            self.open();
        }
    }

    pub fn has_rested(&self, rest: Seconds, now: Seconds) -> bool {
        self.busy_at.is_none_or(|at| now >= at + rest)
    }

    /// Whether the player keeps it closed by pressing on and on, and may wonder why nothing happens.
    pub fn is_held_shut(&self, now: Seconds) -> bool {
        let shown_at = self.wait.and_then(|wait| wait.shown_at);
        shown_at.is_some_and(|at| now > at + ADVICE_DELAY)
    }
}
