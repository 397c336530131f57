//! What the players of a run share.

use crate::rules::board::Board;
use crate::rules::lane_moves::LaneMoves;
use crate::rules::pulse::Pulse;
use crate::rules::strays::Strays;
use crate::rules::tour::Course;
use crate::tuning::Numbers;
use std::sync::Arc;

/// Rows that are kept ready ahead of the furthest row reached. A tall window shows 12 each way.
const ROWS_AHEAD: i32 = 22;
/// Rows that are kept behind it.
const ROWS_BEHIND: i32 = 22;

/// What kind of run it is.
#[derive(Clone, Debug)]
pub enum Style {
    /// The main game: an endless board, the owl, and one life.
    Parade,
    /// No owl, and a mishap only sends the leader back to the last meadow.
    Practice,
    /// A stage of the tour: no owl, and a finish line.
    Stage(Arc<Course>),
    /// Two parades gather the same strays. A mishap costs followers.
    Duel,
}

/// The board, and the strays on it.
#[derive(Clone)]
pub struct World {
    pub seed: u64,
    pub style: Style,
    pub board: Board,
    pub strays: Strays,
    pub pulse: Pulse,
    pub(super) lane_moves: LaneMoves,
}

impl World {
    pub(super) fn new(seed: u64, style: Style, numbers: &Numbers) -> Self {
        let board = match &style {
            Style::Parade | Style::Practice => Board::new(seed),
            Style::Duel => Board::new(seed).with_strays_every(numbers.duel.stray_gap),
            Style::Stage(course) => Board::composed(&course.lanes),
        };
        let mut world = Self {
            seed,
            style,
            board,
            strays: Strays::default(),
            pulse: Pulse::default(),
            lane_moves: LaneMoves::new(),
        };
        if let Style::Stage(course) = &world.style {
            world.pulse = course.pulse.clone();
            for &stray in &course.strays {
                world.strays.add(stray);
            }
        }
        for row in world.board.rows() {
            world.lane_moves.add(row, world.board.lane(row));
        }
        world.scroll_to(0, numbers);
        world
    }

    /// The course, if this is a stage of the tour.
    pub fn course(&self) -> Option<&Course> {
        match &self.style {
            Style::Stage(course) => Some(course),
            _ => None,
        }
    }

    /// Whether the leader goes on after what would otherwise end the run.
    pub fn forgives(&self) -> bool {
        match &self.style {
            Style::Parade => false,
            Style::Practice | Style::Duel => true,
            Style::Stage(course) => course.stage.forgives,
        }
    }

    /// The index of the country that a row lies in.
    pub fn country_at(&self, row: i32, numbers: &Numbers) -> usize {
        match self.course() {
            Some(course) => course.stage.country as usize,
            None => numbers.board.country_at(row),
        }
    }

    /// Makes the rows ahead of `row`, and forgets those far behind it.
    pub(super) fn scroll_to(&mut self, row: i32, numbers: &Numbers) {
        while self.board.end() < row + ROWS_AHEAD {
            let first_new_row = self.board.end();
            for stray in self.board.extend(&numbers.board) {
                self.strays.add(stray);
            }
            for row in first_new_row..self.board.end() {
                self.lane_moves.add(row, self.board.lane(row));
            }
        }

        let oldest_row = row - ROWS_BEHIND;
        self.board.forget_before(oldest_row);
        self.lane_moves.forget_before(oldest_row);
        self.strays.forget_before(oldest_row);
    }

    /// Puts a lane in place of the one that the seed gave.
    #[cfg(test)]
    pub fn set_lane(&mut self, row: i32, lane: crate::rules::lane::Lane) {
        self.lane_moves.replace(row, &lane);
        *self.board.lane_mut(row).unwrap() = lane;
    }
}
