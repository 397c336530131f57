//! What a move leads to: braking traffic, strays, points, lost followers and the end of the run.

use super::{Style, Turn};
use crate::rules::cells::{has, nearest_free};
use crate::rules::event::{Cause, Event};
use crate::rules::lane::{Kind, Lane};
use crate::rules::movement::Landing;
use crate::rules::owl::OwlMove;
use crate::rules::parade::Parade;
use crate::rules::stream::{Brake, column_of};
use crate::tuning::PointNumbers;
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
/// How long it takes besides, when the owl carries the leader there.
const OWL_FLIGHT_TIME: Seconds = Seconds(0.15);

impl Turn<'_> {
    /// Stops the vehicle that would drive into the tail in `row`. A parade has this right of way
    /// only while it is in step.
    pub(super) fn brake_for_tail(&mut self, row: i32, beat: i64) {
        let tail = self.player.parade.tail_cells(row);
        if self.player.flow.is_out_of_step || tail == 0 {
            return;
        }
        let Some(Lane::Road { stream, .. }) = self.world.board.lane_mut(row) else {
            return;
        };
        let Some(vehicle) = stream.first_to_reach(beat, tail) else {
            return;
        };

        let item = vehicle.number;
        let has_just_braked = |last: &Brake| last.item == item && beat - last.beat <= stream.period;
        self.player.events.push(Event::Braked {
            cell: ivec2(column_of(vehicle.from, stream.direction), row),
            is_new: !stream.brakes.last().is_some_and(has_just_braked),
        });
        stream.brake(item, beat);
    }

    /// Deals with what the leader finds in the cell that it lands in.
    pub(super) fn arrive(&mut self, landing: Landing, grade: Grade) {
        let cell = landing.cell;
        let kind = self.world.board.kind(cell.y);
        if landing.is_fatal {
            let cause = Cause::of(kind, cell);
            if self.world.forgives() {
                self.recover(cause, self.player.checkpoint);
            } else {
                self.player.finish(cause, self.player.motion.lands);
            }
            return;
        }

        if kind == Kind::Meadow {
            self.player.checkpoint = cell;
        }
        if self.world.strays.take(cell) {
            self.welcome_stray();
        }
        if cell.y > self.player.rows {
            self.reach_new_row(cell.y, grade);
        }
    }

    fn welcome_stray(&mut self) {
        let has_room =
            self.player.parade.followers.len() < self.numbers.parade.most_followers.into();
        if has_room {
            self.player.parade.join();
            self.player.longest_parade = self
                .player
                .longest_parade
                .max(self.player.parade.followers.len());
        } else {
            self.add_points(self.numbers.points.spare_stray.into());
        }
        self.player.events.push(Event::Met { has_room });
    }

    fn reach_new_row(&mut self, row: i32, grade: Grade) {
        self.player.rows = row;
        self.add_points(self.points_for_row(grade, &self.numbers.points));
        self.player.events.push(Event::NewRow {
            is_milestone: row % MILESTONE_ROWS == 0,
        });
        self.world.scroll_to(row, self.numbers);
        if self.world.course().is_some_and(|it| row >= it.finish_row()) {
            self.player
                .finish(Cause::Finished, self.player.motion.lands);
        }
    }

    /// The grade's points × (1 + followers / 4) × the combo's multiplier, rounded down.
    fn points_for_row(&self, grade: Grade, numbers: &PointNumbers) -> u32 {
        let base = match grade {
            Grade::Miss => 0,
            Grade::Okay => numbers.okay,
            Grade::Great => numbers.great,
            Grade::Perfect => numbers.perfect,
        };
        let followers = self.player.parade.followers.len() as u32;
        let multiplier = (1 + self.player.flow.combo / COMBO_PER_MULTIPLIER).min(TOP_MULTIPLIER);
        u32::from(base) * (FOLLOWERS_TO_DOUBLE + followers) * multiplier / FOLLOWERS_TO_DOUBLE
    }

    fn add_points(&mut self, points: u32) {
        self.player.points = self.player.points.saturating_add(points);
    }

    /// What happens where a run that forgives would end. The leader hops to the meadow cell `to`. In
    /// a practice it loses all followers, in a duel half of them, and in a stage none.
    fn recover(&mut self, cause: Cause, to: IVec2) {
        let followers = self.player.followers();
        let kept = match self.world.style {
            Style::Duel => followers / 2,
            Style::Stage(_) => followers,
            _ => 0,
        };
        let cell = self.player.parade.leader();
        let cells = self.player.parade.cut(0).split_off(kept);
        let landings = match self.world.style {
            Style::Duel => self.scatter_strays(cells.len()),
            _ => Vec::new(),
        };

        let player = &mut *self.player;
        player.events.push(Event::Mishap { cause, cell });
        player.events.push(Event::Lost {
            cause,
            cells,
            landings,
        });
        player.parade = Parade::new(to);
        for _ in 0..kept {
            player.parade.join();
        }
        player.checkpoint = to;
        player.flow.combo = 0;

        player.motion.from = cell;
        player.motion.landing = Landing::safe(to);
        player.motion.lands += HOP_BACK_TIME;
    }

    /// Cuts the tail off at the first follower that a hazard hits on `beat`, if any is hit.
    pub(super) fn hit_tail(&mut self, beat: i64) {
        let first_hit = self
            .player
            .parade
            .tail()
            .filter(|follower| self.is_follower_hit(follower.cell, beat))
            .min_by_key(|follower| follower.lag);
        let Some(&hit) = first_hit else {
            return;
        };

        let cells = self.player.parade.cut(hit.lag);
        let rescued = cells
            .len()
            .div_ceil(2)
            .min(self.numbers.parade.rescued.into());
        let landings = self.scatter_strays(rescued);
        self.player.events.push(Event::Lost {
            cause: Cause::of(self.world.board.kind(hit.cell.y), hit.cell),
            cells,
            landings,
        });
    }

    /// A tail in step is safe from everything but trains.
    fn is_follower_hit(&self, cell: IVec2, beat: i64) -> bool {
        let is_exposed =
            self.player.flow.is_out_of_step || self.world.board.kind(cell.y) == Kind::Railway;
        is_exposed && has(self.world.board.ground(cell.y, beat).deadly, cell.x)
    }

    /// Puts a stray in each of the next `count` meadows, to the leader's right and left in turn.
    /// Returns their cells.
    fn scatter_strays(&mut self, count: usize) -> Vec<IVec2> {
        let leader = self.player.parade.leader();
        let rows_ahead = leader.y + 1..self.world.board.end();
        let meadows = rows_ahead.filter(|&row| self.world.board.kind(row) == Kind::Meadow);

        let mut cells = Vec::new();
        let mut side = 1;
        for row in meadows.take(count) {
            let taken = self.world.board.ground(row, 0).blocked | self.world.strays.in_row(row);
            if let Some(column) = nearest_free(taken, leader.x + RESCUE_OFFSET * side) {
                let cell = ivec2(column, row);
                self.world.strays.add(cell);
                cells.push(cell);
            }
            side = -side;
        }
        cells
    }

    /// Gives the owl its turn on `beat`, which was settled at `time`.
    pub(super) fn advance_owl(&mut self, beat: i64, time: Seconds) {
        let player = &mut *self.player;
        let row = player.parade.leader().y;
        let numbers = &self.numbers.owl;
        let owl_move = match (&self.world.style, self.rival) {
            (Style::Parade, _) => player.owl.advance(beat, row, &player.flow, numbers),
            // In a duel the dusk only follows whoever is ahead.
            (_, Some(rival)) => {
                let front_row = rival.parade.leader().y.max(row);
                player.owl.dusk_row = (front_row - i32::from(self.numbers.duel.slack)) as f32;
                player.owl.hunt(beat, row, numbers)
            }
            _ => OwlMove::Waits,
        };
        match (owl_move, self.rival) {
            (OwlMove::Waits, _) => {}
            (OwlMove::StartsHunting, _) => player.events.push(Event::Hunted),
            // The owl lets a hop land first.
            (OwlMove::Swoops, None) => player.finish(Cause::Owl, time.max(player.motion.lands)),
            // It drops one of two where the other last stood on grass.
            (OwlMove::Swoops, Some(rival)) => {
                player.owl.hunting_since = None;
                player.motion.starts = time;
                player.motion.lands = time + OWL_FLIGHT_TIME;
                self.recover(Cause::Owl, rival.checkpoint);
            }
        }
    }
}
