//! Proves that a stretch of lanes can be crossed.
//!
//! The method is a search backwards from the goal. A cell is *good* on a beat if the goal can be
//! reached from it. At first only the goal's row is good. Each round then adds the cells from which
//! one move ends safely in a good cell, so after `n` rounds the good cells are those within `n`
//! moves of the goal. Lanes repeat, so only the beats of one [`CYCLE`] need be looked at.
//!
//! This is [`land`](super::movement::land) turned round, for all the columns of a row at once. A
//! test checks that the two agree.

use super::cells::{ALL_CELLS, Cells};
use super::lane::{CYCLE, Ground, Kind, Lane};

const BEATS: usize = CYCLE as usize;

/// What the search knows about one row.
struct Row {
    is_meadow: bool,
    /// The cells that are not blocked.
    free: Cells,
    /// The ground on each beat of the cycle.
    grounds: [Ground; BEATS],
    /// For each beat of the cycle, the good cells of a leader whose next move is on that beat.
    good: [Cells; BEATS],
}

impl Row {
    fn new(lane: &Lane) -> Self {
        let grounds: [Ground; BEATS] = std::array::from_fn(|beat| lane.ground(beat as i64));
        Self {
            is_meadow: lane.kind() == Kind::Meadow,
            free: ALL_CELLS & !grounds[0].blocked,
            grounds,
            good: [0; BEATS],
        }
    }

    /// The cells in which a move on `beat` ends safely, with the goal still in reach.
    fn good_landings(&self, beat: usize) -> Cells {
        self.good[(beat + 1) % BEATS] & !self.grounds[beat].deadly
    }

    /// The cells from which a move on `beat` has a good landing, in this row or the one `ahead`.
    fn good_starts(&self, ahead: &Self, beat: usize) -> Cells {
        let ground = self.grounds[beat];
        let mut starts = ahead.good_landings(beat);
        // A hop left, a flourish and a hop right.
        for step in [-1, 0, 1] {
            let mut cells = leading_to(self.good_landings(beat), ground.drift + step);
            // A hop against the traffic cannot start from a cell that a vehicle is entering.
            if step != 0 && step == -ground.traffic {
                cells &= !ground.deadly;
            }
            starts |= cells;
        }
        starts & self.free
    }

    /// Whether every free cell is good on every beat.
    fn is_all_good(&self) -> bool {
        self.good.iter().all(|&cells| cells == self.free)
    }
}

/// The cells from which a step of `columns` to the right ends in `cells`.
fn leading_to(cells: Cells, columns: i32) -> Cells {
    let shifted = if columns < 0 {
        cells << -columns
    } else {
        cells >> columns
    };
    shifted & ALL_CELLS
}

/// Whether a lone leader can reach the last of `lanes` within `most_moves`, without hopping back.
/// That must hold from every free meadow cell of the other lanes, and starting on any beat.
pub fn is_crossable(lanes: &[&Lane], most_moves: usize) -> bool {
    let mut rows: Vec<Row> = lanes.iter().map(|lane| Row::new(lane)).collect();
    let goal = rows.len() - 1;
    rows[goal].good = [rows[goal].free; BEATS];

    for _ in 0..most_moves {
        // Going from the nearest row, each row sees the one ahead as the last round left it. So a
        // round adds exactly one move.
        for index in 0..goal {
            let row = &rows[index];
            let ahead = &rows[index + 1];
            rows[index].good = std::array::from_fn(|beat| row.good_starts(ahead, beat));
        }
        let mut meadows = rows[..goal].iter().filter(|row| row.is_meadow);
        if meadows.all(Row::is_all_good) {
            return true;
        }
    }
    false
}
