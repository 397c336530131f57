//! One player's share of a run.

use crate::actions::Act;
use crate::rules::event::{Cause, Event};
use crate::rules::flow::Flow;
use crate::rules::movement::Landing;
use crate::rules::owl::Owl;
use crate::rules::parade::Parade;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// The time of something that has not happened in this run.
const LONG_AGO: Seconds = Seconds(-1e9);

/// The leader's latest move. It starts at the press, which may be before its beat is settled.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// The beat that it belongs to, or -1 before the first move.
    pub beat: i64,
    pub from: IVec2,
    pub landing: Landing,
    /// `None` if the player pressed nothing, and the leader was carried along or hit.
    pub act: Option<Act>,
    pub starts: Seconds,
    pub lands: Seconds,
}

/// The latest beat that has been settled, which means that it has taken effect.
#[derive(Clone, Debug)]
pub struct Settled {
    /// -1 before the first beat.
    pub beat: i64,
    pub time: Seconds,
    /// The parade as it stood before, which is what traffic had to wait for.
    pub parade_before: Parade,
}

/// How and when a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    pub cause: Cause,
    /// When the player sees it happen. That is a little in the future if the leader is in the air.
    pub time: Seconds,
}

/// A press whose beat is not yet settled.
#[derive(Clone, Copy, Debug)]
pub(super) struct PendingMove {
    pub act: Act,
    pub grade: Grade,
}

/// A parade, and how its player has done.
#[derive(Clone)]
pub struct Player {
    pub parade: Parade,
    pub flow: Flow,
    pub owl: Owl,
    pub motion: Motion,
    pub settled: Settled,
    /// When the tail last moved.
    pub tail_moved: Seconds,
    /// The furthest row reached, which is the score.
    pub rows: i32,
    pub points: u32,
    /// The most followers that there have been at once.
    pub longest_parade: usize,
    /// `None` while the run goes on.
    pub end: Option<End>,
    /// What happened in the latest tick.
    pub events: Vec<Event>,
    pub(super) judge: Judge,
    /// The latest beat that has had a press, or -1.
    pub(super) last_pressed_beat: i64,
    pub(super) pending: Option<PendingMove>,
    /// The leader's latest meadow cell, from which it goes on after a mishap.
    pub(super) checkpoint: IVec2,
}

impl Player {
    /// A leader alone in the cell `start`.
    pub(super) fn new(start: IVec2, numbers: &Numbers) -> Self {
        Self {
            parade: Parade::new(start),
            flow: Flow::default(),
            owl: Owl::new(&numbers.owl),
            motion: Motion {
                beat: -1,
                from: start,
                landing: Landing::safe(start),
                act: None,
                starts: LONG_AGO,
                lands: LONG_AGO,
            },
            settled: Settled {
                beat: -1,
                time: LONG_AGO,
                parade_before: Parade::new(start),
            },
            tail_moved: LONG_AGO,
            rows: 0,
            points: 0,
            longest_parade: 0,
            end: None,
            events: Vec::new(),
            judge: Judge::new(numbers.timing.windows()),
            last_pressed_beat: -1,
            pending: None,
            checkpoint: start,
        }
    }

    pub fn is_over(&self) -> bool {
        self.end.is_some()
    }

    /// The first beat that has not been settled.
    pub fn next_beat(&self) -> i64 {
        self.settled.beat + 1
    }

    /// Whether the next beat has had its press already.
    pub fn has_pressed_next_beat(&self) -> bool {
        self.last_pressed_beat >= self.next_beat()
    }

    pub fn followers(&self) -> usize {
        self.parade.followers.len()
    }

    /// Ends the run for this player, unless it has ended.
    pub(super) fn finish(&mut self, cause: Cause, time: Seconds) {
        if !self.is_over() {
            self.end = Some(End { cause, time });
            self.events.push(Event::Ended(cause));
        }
    }

    pub(super) fn add_to_hash(&self, hash: &mut StateHash) {
        hash.add(self.rows)
            .add(self.points)
            .add(self.parade.leader())
            .add(&self.parade.followers)
            .add(&self.flow)
            .add(self.settled.beat)
            .add(self.end.map(|end| end.cause));
    }
}
