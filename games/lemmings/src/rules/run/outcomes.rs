//! What a move leads to: braking traffic, strays, points, lost followers and the end of the run.

use super::Run;
use crate::rules::cells::{has, nearest_free};
use crate::rules::event::{Cause, Event};
use crate::rules::lane::{Kind, Lane};
use crate::rules::movement::Landing;
use crate::rules::owl::OwlMove;
use crate::rules::parade::Parade;
use crate::rules::stream::{Brake, column_of};
use crate::tuning::{Numbers, PointNumbers};
use jam_engine::prelude::*;

/// Every row that is a multiple of this is celebrated.
const MILESTONE_ROWS: i32 = 25;
/// Each this many hits in a row add one to the multiplier of points, up to `TOP_MULTIPLIER`.
const COMBO_PER_MULTIPLIER: u32 = 8;
const TOP_MULTIPLIER: u32 = 4;
/// This many followers double the points.
const FOLLOWERS_TO_DOUBLE: u32 = 4;
/// A lost follower aims to land this many columns to one side of the leader.
const RESCUE_OFFSET: i32 = 2;
/// How much longer a hop takes when it goes back to the checkpoint.
const HOP_BACK_TIME: Seconds = Seconds(0.12);

impl Run {
    /// Stops the vehicle that would drive into the tail in `row`. A parade has this right of way
    /// only while it is in step.
    pub(super) fn brake_for_tail(&mut self, row: i32, beat: i64) {
        let tail = self.parade.tail_cells(row);
        if self.flow.is_out_of_step || tail == 0 {
            return;
        }
        let Some(Lane::Road { stream, .. }) = self.board.lane_mut(row) else {
            return;
        };
        let Some(vehicle) = stream.first_to_reach(beat, tail) else {
            return;
        };

        let item = vehicle.number;
        let one_step_ago = Brake {
            item,
            beat: beat - stream.period,
        };
        self.events.push(Event::Braked {
            cell: ivec2(column_of(vehicle.from, stream.direction), row),
            is_new: stream.brakes.last() != Some(&one_step_ago),
        });
        stream.brakes.push(Brake { item, beat });
    }

    /// Deals with what the leader finds in the cell that it lands in.
    pub(super) fn arrive(&mut self, landing: Landing, grade: Grade, numbers: &Numbers) {
        let cell = landing.cell;
        let kind = self.board.kind(cell.y);
        if landing.is_fatal {
            let cause = Cause::of(kind, cell);
            if self.is_practice {
                self.return_to_checkpoint(cause);
            } else {
                self.finish(cause, self.motion.lands);
            }
            return;
        }

        if kind == Kind::Meadow {
            self.checkpoint = cell;
        }
        if self.strays.take(cell) {
            self.welcome_stray(numbers);
        }
        if cell.y > self.rows {
            self.reach_new_row(cell.y, grade, numbers);
        }
    }

    fn welcome_stray(&mut self, numbers: &Numbers) {
        let has_room = self.parade.followers.len() < numbers.parade.most_followers.into();
        if has_room {
            self.parade.join();
            self.longest_parade = self.longest_parade.max(self.parade.followers.len());
        } else {
            self.add_points(numbers.points.spare_stray.into());
        }
        self.events.push(Event::Met { has_room });
    }

    fn reach_new_row(&mut self, row: i32, grade: Grade, numbers: &Numbers) {
        self.rows = row;
        self.add_points(self.points_for_row(grade, &numbers.points));
        self.events.push(Event::NewRow {
            is_milestone: row % MILESTONE_ROWS == 0,
        });
        self.scroll_board(numbers);
    }

    /// The grade's points × (1 + followers / 4) × the combo's multiplier, rounded down.
    fn points_for_row(&self, grade: Grade, numbers: &PointNumbers) -> u32 {
        let base = match grade {
            Grade::Miss => 0,
            Grade::Okay => numbers.okay,
            Grade::Great => numbers.great,
            Grade::Perfect => numbers.perfect,
        };
        let followers = self.parade.followers.len() as u32;
        let multiplier = (1 + self.flow.combo / COMBO_PER_MULTIPLIER).min(TOP_MULTIPLIER);
        u32::from(base) * (FOLLOWERS_TO_DOUBLE + followers) * multiplier / FOLLOWERS_TO_DOUBLE
    }

    fn add_points(&mut self, points: u32) {
        self.points = self.points.saturating_add(points);
    }

    /// What a practice does where a run would end. The leader loses all followers, and hops back
    /// to the last meadow.
    fn return_to_checkpoint(&mut self, cause: Cause) {
        let cell = self.parade.leader();
        self.events.push(Event::Mishap { cause, cell });
        self.events.push(Event::Lost {
            cause,
            cells: self.parade.cut(0),
            landings: Vec::new(),
        });
        self.parade = Parade::new(self.checkpoint);
        self.flow.combo = 0;

        self.motion.from = cell;
        self.motion.landing = Landing::safe(self.checkpoint);
        self.motion.lands += HOP_BACK_TIME;
    }

    /// Cuts the tail off at the first follower that a hazard hits on `beat`, if any is hit.
    pub(super) fn hit_tail(&mut self, beat: i64, numbers: &Numbers) {
        let first_hit = self
            .parade
            .tail()
            .filter(|follower| self.is_follower_hit(follower.cell, beat))
            .min_by_key(|follower| follower.lag);
        let Some(&hit) = first_hit else {
            return;
        };

        let cells = self.parade.cut(hit.lag);
        let rescued = cells.len().div_ceil(2).min(numbers.parade.rescued.into());
        let landings = self.scatter_strays(rescued);
        self.events.push(Event::Lost {
            cause: Cause::of(self.board.kind(hit.cell.y), hit.cell),
            cells,
            landings,
        });
    }

    /// A tail in step is safe from everything but trains.
    fn is_follower_hit(&self, cell: IVec2, beat: i64) -> bool {
        let is_exposed = self.flow.is_out_of_step || self.board.kind(cell.y) == Kind::Railway;
        is_exposed && has(self.board.ground(cell.y, beat).deadly, cell.x)
    }

    /// Puts a stray in each of the next `count` meadows, to the leader's right and left in turn.
    /// Returns their cells.
    fn scatter_strays(&mut self, count: usize) -> Vec<IVec2> {
        let leader = self.parade.leader();
        let rows_ahead = leader.y + 1..self.board.end();
        let meadows = rows_ahead.filter(|&row| self.board.kind(row) == Kind::Meadow);

        let mut cells = Vec::new();
        let mut side = 1;
        for row in meadows.take(count) {
            let taken = self.board.ground(row, 0).blocked | self.strays.in_row(row);
            if let Some(column) = nearest_free(taken, leader.x + RESCUE_OFFSET * side) {
                let cell = ivec2(column, row);
                self.strays.add(cell);
                cells.push(cell);
            }
            side = -side;
        }
        cells
    }

    /// Gives the owl its turn on `beat`, which was settled at `time`.
    pub(super) fn advance_owl(&mut self, beat: i64, time: Seconds, numbers: &Numbers) {
        let row = self.parade.leader().y;
        match self.owl.advance(beat, row, &self.flow, &numbers.owl) {
            OwlMove::Waits => {}
            OwlMove::StartsHunting => self.events.push(Event::Hunted),
            // The owl lets a hop land first.
            OwlMove::Swoops => self.finish(Cause::Owl, time.max(self.motion.lands)),
        }
    }
}
