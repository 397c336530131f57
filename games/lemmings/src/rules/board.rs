//! The endless board, made from the seed a stretch at a time, or laid out for a stage of the tour.
//!
//! A *stretch* is a few meadows, a group of hazardous lanes, and the meadow beyond them. The board
//! rolls stretches at random until it has one that is proved to be crossable.

use super::cells::{ALL_CELLS, COLUMNS, Cells, MIDDLE_COLUMN, nearest_free};
use super::lane::{Ground, Kind, Lane};
use super::proof::is_fair;
use super::stretch::{DEBUT_MEADOWS, StretchMaker, number_for};
use crate::tuning::BoardNumbers;
use jam_engine::prelude::*;
use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

/// The leader's first cell.
pub const START: IVec2 = ivec2(MIDDLE_COLUMN, 0);
/// The rows of open meadow that every board begins with.
const OPENING_ROWS: RangeInclusive<i32> = -2..=1;
/// What stands in for every row that has been forgotten or not yet made.
static THICKET: Lane = Lane::Meadow { blocked: ALL_CELLS };

/// Each failed attempt at a stretch makes the next one easier. This many make it as easy as can be.
const ATTEMPTS_TO_EASIEST: f32 = 60.0;
/// After this many, the stretch is one open meadow, which anyone can cross.
const MOST_ATTEMPTS: u32 = 100;

/// A stray before this row waits almost straight ahead, so that a new player meets it.
const EASY_STRAY_ROWS: i32 = 4;
/// Later strays aim to keep this many columns from the sides.
const STRAY_MARGIN: i32 = 2;

/// The first lane of its kind on a board.
#[derive(Clone, Copy, Debug)]
pub struct Debut {
    pub row: i32,
    pub kind: Kind,
}

/// The lanes around the parade.
#[derive(Clone, Debug)]
pub struct Board {
    /// Never empty, and the last is a meadow.
    lanes: VecDeque<Lane>,
    /// The row of the first of `lanes`.
    first_row: i32,
    rng: Dice,
    /// The next stray waits in the first meadow from this row on.
    next_stray_row: i32,
    /// The fewest rows from one stray to the next, if that is not as the tuning's board has it.
    stray_gap: Option<u8>,
    /// Whether its lanes were given. Only open meadows then follow them.
    is_composed: bool,
    /// The kinds of lane that have appeared so far, in order.
    pub debuts: Vec<Debut>,
}

impl Board {
    pub fn new(seed: u64) -> Self {
        Self {
            lanes: OPENING_ROWS.map(|_| Lane::OPEN_MEADOW).collect(),
            first_row: *OPENING_ROWS.start(),
            rng: Dice::seed_from_u64(seed),
            next_stray_row: OPENING_ROWS.end() + 1,
            stray_gap: None,
            is_composed: false,
            debuts: Vec::new(),
        }
    }

    /// The same with a stray every `rows`, or in the first meadow after that.
    pub fn with_strays_every(self, rows: u8) -> Self {
        Self {
            stray_gap: Some(rows),
            ..self
        }
    }

    /// A board that has `lanes` from row 0 on.
    pub fn composed(lanes: &[Lane]) -> Self {
        let behind_start = (*OPENING_ROWS.start()..0).map(|_| Lane::OPEN_MEADOW);
        Self {
            lanes: behind_start.chain(lanes.iter().cloned()).collect(),
            is_composed: true,
            ..Self::new(0)
        }
    }

    /// The rows that it holds.
    pub fn rows(&self) -> Range<i32> {
        self.first_row..self.end()
    }

    /// The lane of any row. One that the board does not hold is a meadow with every cell blocked.
    pub fn lane(&self, row: i32) -> &Lane {
        let Ok(index) = usize::try_from(row - self.first_row) else {
            return &THICKET;
        };
        self.lanes.get(index).unwrap_or(&THICKET)
    }

    pub fn lane_mut(&mut self, row: i32) -> Option<&mut Lane> {
        let index = usize::try_from(row - self.first_row).ok()?;
        self.lanes.get_mut(index)
    }

    pub fn kind(&self, row: i32) -> Kind {
        self.lane(row).kind()
    }

    pub fn ground(&self, row: i32, beat: i64) -> Ground {
        self.lane(row).ground(beat)
    }

    /// The row after the last that has been made.
    pub fn end(&self) -> i32 {
        self.first_row + self.lanes.len() as i32
    }

    /// Drops the lanes before `row`, so that a long run takes no more memory than a short one.
    pub fn forget_before(&mut self, row: i32) {
        while self.first_row < row && self.lanes.len() > 1 {
            self.lanes.pop_front();
            self.first_row += 1;
        }
    }

    /// Adds a stretch. Returns the cells in which its strays wait.
    pub fn extend(&mut self, numbers: &BoardNumbers) -> Vec<IVec2> {
        if self.is_composed {
            self.lanes.push_back(Lane::OPEN_MEADOW);
            return Vec::new();
        }
        let debut = self.due_debut(numbers);
        let mut strays = Vec::new();
        for lane in self.roll_crossable_stretch(debut, numbers) {
            let row = self.end();
            let kind = lane.kind();
            if debut == Some(kind) {
                self.debuts.push(Debut { row, kind });
            }
            if let Lane::Meadow { blocked } = lane
                && row >= self.next_stray_row
                && let Some(stray) = self.place_stray(row, blocked, numbers)
            {
                strays.push(stray);
            }
            self.lanes.push_back(lane);
        }
        strays
    }

    /// The kind of lane that the next stretch is to show for the first time, if one is due.
    fn due_debut(&self, numbers: &BoardNumbers) -> Option<Kind> {
        let row = self.end() + DEBUT_MEADOWS;
        for kind in Kind::HAZARDS {
            let has_appeared = self.debuts.iter().any(|debut| debut.kind == kind);
            if !has_appeared && row >= number_for(kind, numbers.first) {
                return Some(kind);
            }
        }
        None
    }

    /// Rolls stretches, each a little easier than the last, until one can be crossed.
    fn roll_crossable_stretch(&mut self, debut: Option<Kind>, numbers: &BoardNumbers) -> Vec<Lane> {
        let first_row = self.end();
        let known_kinds: Vec<Kind> = self.debuts.iter().map(|debut| debut.kind).collect();
        let full_difficulty = if debut.is_some() {
            0.0
        } else {
            (first_row as f32 / f32::from(numbers.hardest_at)).min(1.0)
        };

        for attempt in 0..MOST_ATTEMPTS {
            let strictness = (1.0 - attempt as f32 / ATTEMPTS_TO_EASIEST).max(0.0);
            let maker = StretchMaker {
                rng: &mut self.rng,
                first_row,
                debut,
                known_kinds: &known_kinds,
                weights: numbers.country[numbers.country_at(first_row)],
                difficulty: full_difficulty * strictness,
                blocked_share: numbers.blocked * strictness,
            };
            let stretch = maker.make();
            if self.can_cross(&stretch) {
                return stretch;
            }
        }
        vec![Lane::OPEN_MEADOW]
    }

    /// Whether `stretch` can be crossed from the board's last meadow.
    fn can_cross(&self, stretch: &[Lane]) -> bool {
        let mut lanes = vec![self.lane(self.end() - 1)];
        lanes.extend(stretch);
        is_fair(&lanes)
    }

    /// Chooses a stray's cell in the meadow at `row`, and how far on the next stray will be.
    fn place_stray(&mut self, row: i32, blocked: Cells, numbers: &BoardNumbers) -> Option<IVec2> {
        let aim = if row < EASY_STRAY_ROWS {
            START.x + self.rng.random_range(-1..=1)
        } else {
            self.rng.random_range(STRAY_MARGIN..COLUMNS - STRAY_MARGIN)
        };
        let [shortest_gap, longest_gap] = numbers.stray_gap;
        let gap = self.rng.random_range(shortest_gap..=longest_gap);
        self.next_stray_row = row + i32::from(self.stray_gap.unwrap_or(gap));

        let column = nearest_free(blocked, aim)?;
        Some(ivec2(column, row))
    }
}
