//! An endless line of vehicles or logs.
//!
//! A stream stores no positions. It works out where each item is from the beat.
//!
//! Positions here are *places*, not columns. Place 0 is the cell at which items enter the board,
//! and places count up in the direction of travel. That way one set of formulas serves both
//! directions.

use super::cells::{COLUMNS, Cells};
use super::pattern::{Pattern, common_cycle, rhythm_of};
use jam_engine::prelude::*;
use std::hash::{Hash, Hasher};

/// More cells than any item is long.
const LONGER_THAN_ANY_ITEM: i32 = 4;

/// A pattern of items that repeats for ever, and steps along its lane on the beat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stream {
    /// 1 to the right, -1 to the left.
    pub direction: i32,
    /// The cells that it moves in one step.
    pub stride: i32,
    /// The beats from one step to the next.
    pub period: i64,
    /// The beat after whose step the front of item 0 is at place 0.
    pub phase: i64,
    /// The items of one repeat, from the front.
    pub pattern: Vec<Slot>,
    /// The cells after which the pattern repeats.
    pub pattern_length: i32,
    /// Every time that a vehicle has braked, oldest first.
    pub brakes: Vec<Brake>,
    /// In the tour, the notes on which it steps. Its `period` is then the longest gap between two.
    pub notes: Option<Notes>,
}

/// The notes of a score that a stream follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Notes {
    /// The beats by which it has taken a step.
    pub beats: Pattern,
    /// Whether the notes come half a beat before those. Only the view needs to know.
    pub is_off_beat: bool,
}

/// A stream that follows no notes hashes as it did in the first release.
impl Hash for Stream {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.direction, self.stride, self.period, self.phase).hash(state);
        (&self.pattern, self.pattern_length, &self.brakes).hash(state);
        if let Some(notes) = self.notes {
            notes.hash(state);
        }
    }
}

/// One item of a stream's pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// The cells from the front of the pattern back to the front of this item.
    pub behind: i32,
    pub length: i32,
}

/// A step that one vehicle skipped. All the vehicles behind it skipped that step too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Brake {
    /// The vehicle's [`Item::number`].
    pub item: i64,
    pub beat: i64,
}

/// One vehicle or log on one beat.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// Its number in the line. Those behind it have higher ones.
    pub number: i64,
    pub length: i32,
    /// The place of its front before the beat.
    pub from: i32,
    /// The place of its front after the beat.
    pub to: i32,
}

impl Item {
    /// The place of its rear after the beat.
    fn rear(self) -> i32 {
        self.to - self.length + 1
    }
}

/// The column of a place, in a lane whose things move in `direction`.
pub fn column_of(place: i32, direction: i32) -> i32 {
    if direction > 0 {
        place
    } else {
        COLUMNS - 1 - place
    }
}

impl Stream {
    pub fn steps_on(&self, beat: i64) -> bool {
        self.steps_until(beat) > self.steps_until(beat - 1)
    }

    /// The beats on which it steps.
    pub fn rhythm(&self) -> Rhythm {
        match self.notes {
            Some(notes) => rhythm_of(notes.beats.length(), |beat| notes.beats.has(beat)),
            None => Rhythm::every(Beats(self.period as f64)).shifted(Beats(self.phase as f64)),
        }
    }

    /// The beats after which it has come round by whole patterns.
    pub fn cycle(&self) -> i64 {
        let beats = self.notes.map_or(self.period, |it| it.beats.length());
        let steps = self.notes.map_or(1, |it| it.beats.count());
        let cells = steps * i64::from(self.stride);
        beats * common_cycle([cells, self.pattern_length.into()]) / cells
    }

    /// The direction in which it moves on `beat`, or 0 if it rests.
    pub fn direction_on(&self, beat: i64) -> i32 {
        if self.steps_on(beat) {
            self.direction
        } else {
            0
        }
    }

    /// The items within `margin` cells of the board on `beat`, frontmost first.
    pub fn items(&self, beat: i64, margin: i32) -> impl Iterator<Item = Item> {
        // Start from a repeat of the pattern that has surely left the board, even if it has taken
        // part in every brake.
        let fewest_steps = self.steps_until(beat) - self.brakes.len() as i64;
        let travelled = i64::from(self.stride) * fewest_steps;
        let out_of_sight = i64::from(COLUMNS + margin + LONGER_THAN_ANY_ITEM);
        let repeat = (travelled - out_of_sight).div_euclid(self.pattern_length.into());
        let first_number = repeat * self.pattern.len() as i64;

        // Go back along the line until an item has not yet arrived, and skip those that have left.
        (first_number..)
            .map(move |number| self.item(number, beat))
            .take_while(move |item| item.to >= -margin)
            .filter(move |item| item.from - item.length < COLUMNS + margin)
    }

    /// The cells that an item stands on after the beat.
    pub fn covered(&self, item: Item) -> Cells {
        self.cells(item.rear(), item.to)
    }

    /// The cells that it stands on after the beat, and those that it passed over on the way.
    pub fn swept(&self, item: Item) -> Cells {
        self.cells(item.rear().min(item.from + 1), item.to)
    }

    /// Makes a vehicle, and all those behind it, skip their step on `beat`.
    pub fn brake(&mut self, item: i64, beat: i64) {
        match self.brakes.last_mut() {
            // In a duel, the other parade may have stopped one further back already.
            Some(last) if last.beat == beat => last.item = last.item.min(item),
            _ => self.brakes.push(Brake { item, beat }),
        }
    }

    /// The frontmost item that drives into any of `cells` on `beat`.
    pub fn first_to_reach(&self, beat: i64, cells: Cells) -> Option<Item> {
        self.items(beat, 0)
            .find(|item| self.cells(item.from + 1, item.to) & cells != 0)
    }

    fn item(&self, number: i64, beat: i64) -> Item {
        Item {
            number,
            length: self.slot(number).length,
            from: self.front(number, beat - 1),
            to: self.front(number, beat),
        }
    }

    fn slot(&self, number: i64) -> Slot {
        self.pattern[number.rem_euclid(self.pattern.len() as i64) as usize]
    }

    /// The steps taken after beat `phase`, up to and including `beat`, if nothing braked.
    fn steps_until(&self, beat: i64) -> i64 {
        match self.notes {
            Some(notes) => notes.beats.count_until(beat - self.phase),
            None => (beat - self.phase).div_euclid(self.period),
        }
    }

    /// The place of an item's front after `beat`: how far it has travelled, less how far back in
    /// the line it started.
    fn front(&self, number: i64, beat: i64) -> i32 {
        let skipped_steps = self
            .brakes
            .iter()
            .filter(|brake| brake.item <= number && brake.beat <= beat)
            .count() as i64;
        let travelled = i64::from(self.stride) * (self.steps_until(beat) - skipped_steps);
        let repeat = number.div_euclid(self.pattern.len() as i64);
        let front_of_repeat = travelled - repeat * i64::from(self.pattern_length);
        front_of_repeat as i32 - self.slot(number).behind
    }

    /// The cells from place `first` to place `last`, as far as they are on the board.
    fn cells(&self, first: i32, last: i32) -> Cells {
        let mut cells = 0;
        for place in first.max(0)..=last.min(COLUMNS - 1) {
            cells |= 1 << column_of(place, self.direction);
        }
        cells
    }
}
