//! One run: presses, and the settling of each beat.
//!
//! A beat is settled at its own time if its press has come, else by a late press, else when Okay closes. Nothing
//! that touches the parade happens before then.

use super::board::{Board, START, nearest_free};
use super::flow::Flow;
use super::lane::{Cells, Ground, Kind, Landing, Lane, has, land};
use super::parade::Parade;
use super::{Cause, Event};
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::hecs::{Entity, World};
use jam_engine::prelude::*;
use jam_engine::rhythm::Subscription;
use std::collections::VecDeque;

/// Rows that are kept made ahead of the furthest row, and behind it. A tall window shows 12 each way.
const AHEAD: i32 = 22;
const BEHIND: i32 = 22;
/// How long a hop takes at the least, in beats.
const HOP: f64 = 0.24;
const MILESTONE: i32 = 25;

/// A component: a lemming that waits in this cell.
#[derive(Clone, Copy, Debug)]
pub struct Stray(pub IVec2);

/// The leader's latest move.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub beat: i64,
    pub from: IVec2,
    pub landing: Landing,
    /// `None` for being carried along.
    pub act: Option<Act>,
    pub times: [Seconds; 2],
}

/// The latest beat that has been settled.
#[derive(Clone, Debug)]
pub struct Settled {
    pub beat: i64,
    pub time: Seconds,
    /// The parade as it stood before, which is what traffic had to wait for.
    pub before: Parade,
}

pub struct Run {
    pub seed: u64,
    pub is_practice: bool,
    pub board: Board,
    pub strays: World,
    pub parade: Parade,
    pub flow: Flow,
    pub motion: Motion,
    pub settled: Settled,
    /// When the tail last moved.
    pub tail_moved: Seconds,
    pub rows: i32,
    pub points: u32,
    pub longest_parade: usize,
    /// The row below which the owl hunts, and the beat on which its shadow fell.
    pub edge: f32,
    pub hunted_since: Option<i64>,
    pub end: Option<(Cause, Seconds)>,
    /// What happened in the latest tick.
    pub events: Vec<Event>,
    judge: Judge,
    /// The last beat that has had its action, and an early one that waits for its beat.
    acted: i64,
    intent: Option<(Act, Grade)>,
    /// The latest meadow cell, where a practice goes on after a mishap.
    refuge: IVec2,
    /// Each lane's row, on the beats that it moves. It is drained as beats are settled.
    moves: Bus<i32>,
    subscriptions: VecDeque<(i32, Subscription)>,
}

impl Run {
    pub fn new(seed: u64, is_practice: bool, numbers: &Numbers) -> Self {
        let (parade, long_ago) = (Parade::new(START), Seconds(-1e9));
        let mut run = Self {
            seed,
            is_practice,
            board: Board::new(seed),
            strays: World::new(),
            flow: Flow::default(),
            motion: Motion {
                beat: -1,
                from: START,
                landing: Landing {
                    cell: START,
                    is_blocked: false,
                    is_fatal: false,
                },
                act: None,
                times: [long_ago; 2],
            },
            settled: Settled {
                beat: -1,
                time: long_ago,
                before: parade.clone(),
            },
            parade,
            tail_moved: long_ago,
            rows: 0,
            points: 0,
            longest_parade: 0,
            edge: -f32::from(numbers.owl.slack),
            hunted_since: None,
            end: None,
            events: Vec::new(),
            judge: Judge::new(numbers.timing.windows()),
            acted: -1,
            intent: None,
            refuge: START,
            moves: Bus::new(),
            subscriptions: VecDeque::new(),
        };
        run.roll_board(numbers);
        run
    }

    pub fn update(&mut self, tick: &Tick<Act>, numbers: &Numbers) {
        let map = tick.tempo();
        for press in tick
            .all_presses()
            .filter(|press| press.action.step().is_some())
        {
            self.settle_until(press.time, map, numbers);
            if self.end.is_none() && press.timing.beat >= Beats(0.0) {
                self.take_press(press, map, numbers);
            }
        }
        self.settle_until(tick.time(), map, numbers);
    }

    /// Whether the next beat has had its action.
    pub fn has_acted(&self) -> bool {
        self.acted > self.settled.beat
    }

    fn take_press(&mut self, press: Press<Act>, map: &TempoMap, numbers: &Numbers) {
        let (beat, error, grade) = (
            press.timing.beat.0 as i64,
            press.timing.error,
            self.judge.grade(press),
        );
        let is_repeat = beat <= self.acted;
        self.events.push(Event::Pressed {
            act: press.action,
            grade,
            error,
            is_repeat,
        });
        let change = if grade.is_hit() {
            self.flow.hit(&numbers.timing)
        } else {
            self.flow.miss(beat, &numbers.timing)
        };
        self.events.extend(change.map(Event::Flow));
        if is_repeat {
            return;
        }
        self.acted = beat;
        self.flow.note(error);

        // A miss so late that its beat is settled still hops, among that beat's hazards as they now stand.
        let is_belated = beat <= self.settled.beat;
        let ground = |row| match self.board.ground(row, beat.max(self.settled.beat)) {
            ground if is_belated => Ground {
                deadly: ground.deadly_after,
                traffic: 0,
                drift: 0,
                ..ground
            },
            ground => ground,
        };
        let (from, step) = (
            self.parade.leader(),
            press.action.step().unwrap_or_default(),
        );
        let landing = land(from, step, ground);
        let lands = press
            .timing
            .target
            .max(press.time + press.timing.beat_length * HOP);
        self.motion = Motion {
            beat,
            from,
            landing,
            act: Some(press.action),
            times: [press.time, lands],
        };
        if landing.is_blocked {
            self.events.push(Event::Bumped);
        }
        if is_belated {
            self.parade
                .advance(landing.cell, press.action == Act::Flourish, &numbers.parade);
            self.tail_moved = press.time;
            self.arrive(landing, grade, numbers);
        } else {
            self.intent = Some((press.action, grade));
            self.settle_until(press.time, map, numbers);
        }
    }

    fn settle_until(&mut self, now: Seconds, map: &TempoMap, numbers: &Numbers) {
        while self.end.is_none() {
            let beat = Beats((self.settled.beat + 1) as f64);
            let due = match self.intent {
                Some(_) => map.time_of(beat).max(self.motion.times[0]),
                None => self.judge.windows().closes(map, beat),
            };
            // A press on the very edge of Okay is still in time.
            if now < due || (now == due && self.intent.is_none()) {
                return;
            }
            self.settle(due, map.beat_length(beat), numbers);
        }
    }

    fn settle(&mut self, time: Seconds, beat_length: Seconds, numbers: &Numbers) {
        let (beat, from, intent) = (
            self.settled.beat + 1,
            self.parade.leader(),
            self.intent.take(),
        );
        self.settled = Settled {
            beat,
            time,
            before: self.parade.clone(),
        };
        let counts = self.acted >= 0 || beat >= numbers.timing.grace.into();
        if intent.is_none() && counts {
            let change = self.flow.miss(beat, &numbers.timing);
            self.events.extend(change.map(Event::Flow));
        }
        let (act, grade) = intent.map_or((None, Grade::Miss), |(act, grade)| (Some(act), grade));
        let step = act.and_then(Act::step).unwrap_or_default();
        let cell = land(from, step, |row| self.board.ground(row, beat)).cell;
        self.parade
            .advance(cell, act == Some(Act::Flourish), &numbers.parade);
        self.tail_moved = time;

        for event in self.moves.advance_to(Beats(beat as f64)) {
            self.brake(event.value, beat);
        }
        // Traffic that has braked for the tail no longer threatens the leader either.
        let landing = land(from, step, |row| self.board.ground(row, beat));
        if act.is_none() && (cell != from || landing.is_fatal) {
            self.motion = Motion {
                beat,
                from,
                landing,
                act,
                times: [time, time + beat_length * HOP],
            };
        }
        self.arrive(landing, grade, numbers);
        if self.end.is_none() {
            self.endanger_tail(beat, numbers);
        }
        if self.end.is_none() && counts && !self.is_practice {
            self.creep(beat, time, numbers);
        }
    }

    /// A parade in step has right of way.
    fn brake(&mut self, row: i32, beat: i64) {
        let cells: Cells = if self.flow.is_out_of_step {
            0
        } else {
            self.parade.tail_cells(row)
        };
        if let Some(Lane::Road(_, stream)) = self.board.lane_mut(row).filter(|_| cells != 0)
            && let Some(item) = stream.first_to_reach(beat, cells)
        {
            let is_new = stream.brakes.last() != Some(&(item.number, beat - stream.period));
            stream.brakes.push((item.number, beat));
            self.events.push(Event::Braked {
                cell: ivec2(stream.mirror(item.from), row),
                is_new,
            });
        }
    }

    fn arrive(&mut self, landing: Landing, grade: Grade, numbers: &Numbers) {
        let cell = landing.cell;
        if landing.is_fatal {
            return self.fall(Cause::of(self.board.lane(cell.y).kind(), cell));
        }
        if self.board.lane(cell.y).kind() == Kind::Meadow {
            self.refuge = cell;
        }
        let met = self
            .strays
            .query_mut::<(Entity, &Stray)>()
            .into_iter()
            .find(|(_, stray)| stray.0 == cell)
            .map(|met| met.0);
        if met.is_some_and(|stray| self.strays.despawn(stray).is_ok()) {
            let has_room = self.parade.followers.len() < numbers.parade.most_followers.into();
            if has_room {
                self.parade.join();
                self.longest_parade = self.longest_parade.max(self.parade.followers.len());
            } else {
                self.points = self
                    .points
                    .saturating_add(numbers.points.spare_stray.into());
            }
            self.events.push(Event::Met { has_room });
        }
        if cell.y > self.rows {
            self.rows = cell.y;
            let base = [
                0,
                numbers.points.okay,
                numbers.points.great,
                numbers.points.perfect,
            ][grade as usize];
            let gained = u32::from(base)
                * (4 + self.parade.followers.len() as u32)
                * (1 + (self.flow.combo / 8).min(3))
                / 4;
            self.points = self.points.saturating_add(gained);
            self.events.push(Event::NewRow {
                is_milestone: self.rows % MILESTONE == 0,
            });
            self.roll_board(numbers);
        }
    }

    fn endanger_tail(&mut self, beat: i64, numbers: &Numbers) {
        let is_hit = |cell: IVec2| {
            let is_exposed =
                self.flow.is_out_of_step || self.board.lane(cell.y).kind() == Kind::Railway;
            is_exposed && has(self.board.ground(cell.y, beat).deadly, cell.x)
        };
        if let Some(&hit) = self
            .parade
            .tail()
            .filter(|follower| is_hit(follower.cell))
            .min_by_key(|follower| follower.lag)
        {
            self.lose_tail(
                hit.lag,
                Cause::of(self.board.lane(hit.cell.y).kind(), hit.cell),
                numbers,
            );
        }
    }

    /// A few of those lost land as strays, in the next meadows ahead.
    fn lose_tail(&mut self, lag: usize, cause: Cause, numbers: &Numbers) {
        let (lost, leader) = (self.parade.cut(lag), self.parade.leader());
        let meadows = (leader.y + 1..self.board.end())
            .filter(|&row| self.board.lane(row).kind() == Kind::Meadow);
        let mut landings = Vec::new();
        for (row, side) in meadows
            .zip([1, -1].into_iter().cycle())
            .take(lost.len().div_ceil(2).min(numbers.parade.rescued.into()))
        {
            let taken = self
                .strays
                .query_mut::<&Stray>()
                .into_iter()
                .filter(|stray| stray.0.y == row)
                .fold(0, |cells, stray| cells | 1 << stray.0.x);
            landings.extend(
                nearest_free(
                    self.board.ground(row, 0).blocked | taken,
                    leader.x + 2 * side,
                )
                .map(|column| ivec2(column, row)),
            );
        }
        self.strays
            .extend(landings.iter().map(|&cell| (Stray(cell),)));
        if !lost.is_empty() {
            self.events.push(Event::Lost {
                cause,
                lost,
                landings,
            });
        }
    }

    fn creep(&mut self, beat: i64, time: Seconds, numbers: &Numbers) {
        let (owl, row) = (&numbers.owl, self.parade.leader().y as f32);
        // It stops a row past the leader, who stays in view for the owl's warning.
        let crept = (self.edge
            + if self.flow.is_out_of_step {
                owl.creep_out_of_step
            } else {
                owl.creep
            })
        .min(row + 1.0);
        self.edge = self.edge.max(crept).max(row - f32::from(owl.slack));
        match self.hunted_since {
            _ if row >= self.edge => self.hunted_since = None,
            None => {
                self.hunted_since = Some(beat);
                self.events.push(Event::Hunted);
            }
            Some(since) if beat - since >= owl.warning.into() => {
                self.finish(Cause::Owl, time.max(self.motion.times[1]))
            }
            Some(_) => {}
        }
    }

    fn fall(&mut self, cause: Cause) {
        if !self.is_practice {
            return self.finish(cause, self.motion.times[1]);
        }
        let cell = self.parade.leader();
        let lost = self.parade.cut(0);
        self.parade = Parade::new(self.refuge);
        self.events.extend([
            Event::Mishap { cause, cell },
            Event::Lost {
                cause,
                lost,
                landings: Vec::new(),
            },
        ]);
        self.flow.combo = 0;
        self.motion.landing = Landing {
            cell: self.refuge,
            is_blocked: false,
            is_fatal: false,
        };
        (self.motion.from, self.motion.times) = (
            cell,
            [self.motion.times[0], self.motion.times[1] + Seconds(0.12)],
        );
    }

    pub fn finish(&mut self, cause: Cause, time: Seconds) {
        self.end = Some((cause, time));
        self.events.push(Event::Ended(cause));
    }

    /// Makes the rows ahead and forgets those far behind, with their strays and their places on the bus.
    fn roll_board(&mut self, numbers: &Numbers) {
        while self.board.end() < self.rows + AHEAD {
            let first = self.board.end();
            self.strays.extend(
                self.board
                    .extend(&numbers.board)
                    .into_iter()
                    .map(|cell| (Stray(cell),)),
            );
            for row in first..self.board.end() {
                self.subscriptions.extend(
                    self.board
                        .lane(row)
                        .rhythm()
                        .map(|rhythm| (row, self.moves.subscribe(rhythm, row))),
                );
            }
        }
        let oldest = self.rows - BEHIND;
        self.board.forget_before(oldest);
        while let Some((_, subscription)) =
            self.subscriptions.pop_front_if(|(row, _)| *row < oldest)
        {
            self.moves.unsubscribe(subscription);
        }
        let query = self.strays.query_mut::<(Entity, &Stray)>();
        let left: Vec<_> = query
            .into_iter()
            .filter(|(_, stray)| stray.0.y < oldest)
            .map(|(entity, _)| entity)
            .collect();
        left.into_iter()
            .for_each(|stray| _ = self.strays.despawn(stray));
    }

    /// Puts a lane in place of the one that the seed gave.
    #[cfg(test)]
    pub fn set_lane(&mut self, row: i32, lane: Lane) {
        self.subscriptions
            .iter()
            .filter(|old| old.0 == row)
            .for_each(|old| self.moves.unsubscribe(old.1));
        lane.rhythm()
            .map(|rhythm| self.moves.subscribe(rhythm, row));
        *self.board.lane_mut(row).unwrap() = lane;
    }

    pub fn add_to(&self, hash: &mut StateHash) {
        hash.add((
            self.seed,
            self.rows,
            self.points,
            self.parade.leader(),
            &self.parade.followers,
            &self.flow,
            self.settled.beat,
        ));
        hash.add((self.end.map(|end| end.0), self.strays.len()))
            .add_floats([self.edge]);
        (self.rows - 8..self.board.end()).for_each(|row| _ = hash.add(self.board.lane(row)));
    }
}
