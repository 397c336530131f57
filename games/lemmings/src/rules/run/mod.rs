//! One run, from the count-in to its end.
//!
//! This file has the run's state. [`beats`] decides when each beat takes effect, and [`outcomes`]
//! what then happens to the parade.

mod beats;
mod outcomes;

use super::board::{Board, START};
use super::event::{Cause, Event};
use super::flow::Flow;
use super::lane_moves::LaneMoves;
use super::movement::Landing;
use super::owl::Owl;
use super::parade::Parade;
use super::strays::Strays;
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// Rows that are kept ready ahead of the furthest row reached. A tall window shows 12 each way.
const ROWS_AHEAD: i32 = 22;
/// Rows that are kept behind it.
const ROWS_BEHIND: i32 = 22;
/// Of those, this many count in the hash of the state.
const HASHED_ROWS_BEHIND: i32 = 8;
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
struct PendingMove {
    act: Act,
    grade: Grade,
}

/// The state of one run.
#[derive(Clone)]
pub struct Run {
    pub seed: u64,
    pub is_practice: bool,
    pub board: Board,
    pub strays: Strays,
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
    judge: Judge,
    /// The latest beat that has had a press, or -1.
    last_pressed_beat: i64,
    pending: Option<PendingMove>,
    /// The leader's latest meadow cell, from which a practice goes on after a mishap.
    checkpoint: IVec2,
    lane_moves: LaneMoves,
}

impl Run {
    pub fn new(seed: u64, is_practice: bool, numbers: &Numbers) -> Self {
        let mut run = Self {
            seed,
            is_practice,
            board: Board::new(seed),
            strays: Strays::default(),
            parade: Parade::new(START),
            flow: Flow::default(),
            owl: Owl::new(&numbers.owl),
            motion: Motion {
                beat: -1,
                from: START,
                landing: Landing::safe(START),
                act: None,
                starts: LONG_AGO,
                lands: LONG_AGO,
            },
            settled: Settled {
                beat: -1,
                time: LONG_AGO,
                parade_before: Parade::new(START),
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
            checkpoint: START,
            lane_moves: LaneMoves::new(),
        };
        run.scroll_board(numbers);
        run
    }

    /// Plays one tick.
    pub fn update(&mut self, tick: &Tick<Act>, numbers: &Numbers) {
        self.events.clear();
        let tempo = tick.tempo();
        for press in tick.all_presses() {
            let is_move = press.action.step().is_some();
            if !is_move {
                continue;
            }
            // What was due before the press happens first, and may end the run.
            self.settle_until(press.time, tempo, numbers);
            let is_in_count_in = press.timing.beat < Beats(0.0);
            if !self.is_over() && !is_in_count_in {
                self.take_press(press, tempo, numbers);
            }
        }
        self.settle_until(tick.time(), tempo, numbers);

        if !self.is_over() && tick.pressed(Act::GiveUp) {
            self.finish(Cause::GaveUp, tick.time());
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

    fn finish(&mut self, cause: Cause, time: Seconds) {
        self.end = Some(End { cause, time });
        self.events.push(Event::Ended(cause));
    }

    /// Makes the rows ahead, and forgets those far behind.
    fn scroll_board(&mut self, numbers: &Numbers) {
        while self.board.end() < self.rows + ROWS_AHEAD {
            let first_new_row = self.board.end();
            for stray in self.board.extend(&numbers.board) {
                self.strays.add(stray);
            }
            for row in first_new_row..self.board.end() {
                self.lane_moves.add(row, self.board.lane(row));
            }
        }

        let oldest_row = self.rows - ROWS_BEHIND;
        self.board.forget_before(oldest_row);
        self.lane_moves.forget_before(oldest_row);
        self.strays.forget_before(oldest_row);
    }

    /// Puts a lane in place of the one that the seed gave.
    #[cfg(test)]
    pub fn set_lane(&mut self, row: i32, lane: super::lane::Lane) {
        self.lane_moves.replace(row, &lane);
        *self.board.lane_mut(row).unwrap() = lane;
    }

    pub fn add_to_hash(&self, hash: &mut StateHash) {
        hash.add(self.seed)
            .add(self.rows)
            .add(self.points)
            .add(self.parade.leader())
            .add(&self.parade.followers)
            .add(&self.flow)
            .add(self.settled.beat)
            .add(self.end.map(|end| end.cause))
            .add(self.strays.count())
            .add_floats([self.owl.dusk_row]);
        for row in self.rows - HASHED_ROWS_BEHIND..self.board.end() {
            hash.add(self.board.lane(row));
        }
    }
}
