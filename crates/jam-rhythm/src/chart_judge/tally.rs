//! The sums for a results screen.

use super::{Outcome, Verdict};
use crate::Grade;
use jam_clock::Seconds;

/// What a Perfect is worth. A Great is worth 2, and an Okay 1.
const FULL_POINTS: u32 = 3;

/// All of a [`ChartJudge`](crate::ChartJudge)'s verdicts, summed up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// The notes of each grade, from Miss to Perfect.
    notes: [u32; 4],
    held: u32,
    dropped: u32,
    strays: u32,
    mines: u32,
    combo: u32,
    best_combo: u32,
    points: u32,
    possible_points: u32,
    /// Of each press that hit a note.
    errors: Vec<Seconds>,
    /// How far the histogram reaches to either side.
    reach: Seconds,
}

impl Tally {
    /// How many notes got `grade`. A long note counts by its start.
    pub fn notes(&self, grade: Grade) -> u32 {
        self.notes[grade as usize]
    }

    /// How many verdicts had this `outcome`.
    pub fn count(&self, outcome: Outcome) -> u32 {
        match outcome {
            Outcome::Hit => self.errors.len() as u32,
            Outcome::Missed => self.notes(Grade::Miss),
            Outcome::Held => self.held,
            Outcome::Dropped => self.dropped,
            Outcome::Stray => self.strays,
            Outcome::Mine => self.mines,
        }
    }

    /// How many notes have been hit since the last miss of any kind.
    pub fn combo(&self) -> u32 {
        self.combo
    }

    /// The longest combo so far.
    pub fn best_combo(&self) -> u32 {
        self.best_combo
    }

    /// From 0 to 1, and 1 before the first note. A Perfect counts in full, a Great two thirds, and an
    /// Okay one third. The end of a long note counts as one more note, and so does a mine that is set
    /// off. Stray presses do not count.
    pub fn accuracy(&self) -> f64 {
        match self.possible_points {
            0 => 1.0,
            possible => f64::from(self.points) / f64::from(possible),
        }
    }

    /// The mean error of the hits. Late is positive.
    pub fn mean_error(&self) -> Seconds {
        let sum: f64 = self.errors.iter().map(|error| error.0).sum();
        Seconds(sum / self.errors.len().max(1) as f64)
    }

    /// How many hits fell in each of `bins` equal parts of the widest window, from early to late.
    /// With an odd number, the middle one is on time.
    pub fn histogram(&self, bins: usize) -> Vec<u32> {
        let mut counts = vec![0; bins];
        for error in &self.errors {
            let share = (error.0 / self.reach.0 + 1.0) / 2.0;
            let bin = ((share * bins as f64) as usize).min(bins.saturating_sub(1));
            if let Some(count) = counts.get_mut(bin) {
                *count += 1;
            }
        }
        counts
    }

    /// `reach` is the widest window.
    pub(super) fn add(&mut self, verdict: &Verdict, reach: Seconds) {
        self.reach = reach;
        let is_long = verdict.note.is_some_and(|note| note.is_long());
        let mut worth = FULL_POINTS;
        match verdict.outcome {
            Outcome::Hit => {
                self.notes[verdict.grade as usize] += 1;
                self.errors.extend(verdict.error);
                self.combo += 1;
            }
            Outcome::Missed => {
                self.notes[Grade::Miss as usize] += 1;
                worth += if is_long { FULL_POINTS } else { 0 };
            }
            Outcome::Held => self.held += 1,
            Outcome::Dropped => self.dropped += 1,
            Outcome::Mine => self.mines += 1,
            Outcome::Stray => {
                self.strays += 1;
                worth = 0;
            }
        }
        // A grade's number is its points.
        self.points += verdict.grade as u32;
        self.possible_points += worth;
        self.best_combo = self.best_combo.max(self.combo);
        if !verdict.grade.is_hit() {
            self.combo = 0;
        }
    }
}
