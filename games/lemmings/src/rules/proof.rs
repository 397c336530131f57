//! Proves that a stretch of lanes can be crossed.
//!
//! The method is a search backwards from the goal. A cell is *good* on a beat if the goal can be
//! reached from it. At first only the goal's row is good. Each round then adds the cells from which
//! one move ends safely in a good cell, so after `n` rounds the good cells are those within `n`
//! moves of the goal. Lanes repeat, so only the beats of one *cycle* need be looked at.
//!
//! This is [`land`](super::movement::land) turned round, for all the columns of a row at once. A
//! test checks that the two agree.

use super::cells::{ALL_CELLS, Cells};
use super::lane::{Ground, Kind, Lane};
use super::pattern::common_cycle;

/// A stretch must be crossable in this many moves for each lane, and `SPARE_MOVES` more.
const MOVES_PER_LANE: usize = 2;
const SPARE_MOVES: usize = 7;

/// What the search knows about one row.
struct Row {
    is_meadow: bool,
    /// The cells that are not blocked.
    free: Cells,
    /// The ground on each beat of the cycle.
    grounds: Vec<Ground>,
    /// For each beat of the cycle, the good cells of a leader whose next move is on that beat.
    good: Vec<Cells>,
}

impl Row {
    fn new(lane: &Lane, cycle: i64) -> Self {
        let grounds: Vec<Ground> = (0..cycle).map(|beat| lane.ground(beat)).collect();
        Self {
            is_meadow: lane.kind() == Kind::Meadow,
            free: ALL_CELLS & !grounds[0].blocked,
            good: vec![0; grounds.len()],
            grounds,
        }
    }

    /// The cells in which a move on `beat` ends safely, with the goal still in reach.
    fn good_landings(&self, beat: usize) -> Cells {
        self.good[(beat + 1) % self.good.len()] & !self.grounds[beat].deadly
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

/// Whether `lanes` are fair: they can be crossed in a number of moves that suits their width.
pub fn is_fair(lanes: &[&Lane]) -> bool {
    is_crossable(lanes, MOVES_PER_LANE * lanes.len() + SPARE_MOVES)
}

/// Whether a lone leader can reach the last of `lanes` within `most_moves`, without hopping back.
/// That must hold from every free meadow cell of the other lanes, and starting on any beat.
pub fn is_crossable(lanes: &[&Lane], most_moves: usize) -> bool {
    let cycle = common_cycle(lanes.iter().map(|lane| lane.cycle()));
    let mut rows: Vec<Row> = lanes.iter().map(|lane| Row::new(lane, cycle)).collect();
    let goal = rows.len() - 1;
    rows[goal].good = vec![rows[goal].free; cycle as usize];

    for _ in 0..most_moves {
        // Going from the nearest row, each row sees the one ahead as the last round left it. So a
        // round adds exactly one move.
        for index in 0..goal {
            let row = &rows[index];
            let ahead = &rows[index + 1];
            let beats = 0..row.good.len();
            rows[index].good = beats.map(|beat| row.good_starts(ahead, beat)).collect();
        }
        let mut meadows = rows[..goal].iter().filter(|row| row.is_meadow);
        if meadows.all(Row::is_all_good) {
            return true;
        }
    }
    false
}
