//! Finding the best moves for the next few beats, by the real rule of movement.

use crate::actions::Act;
use crate::rules::lane::{COLUMNS, Ground, Kind, has, land};
use crate::rules::run::{Run, Stray};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// The most beats that a plan looks ahead.
pub const DEEPEST: usize = 16;
/// Rows behind the leader that a plan may visit.
const BACK: i32 = 3;
const ROWS: usize = DEEPEST + BACK as usize + 2;

/// The best way found to one cell on one beat.
#[derive(Clone, Copy)]
struct Way {
    worth: f32,
    first_moves: [Act; 2],
    /// A bit for each stray that it has met.
    met: u32,
    /// The rows of the leader's latest cells, and how many of them the tail stands on.
    trail: [i32; 8],
    tail: usize,
    /// The row below which the owl hunts.
    edge: f32,
}

/// The first two moves of the best plan from `cell`, whose first move is on `beat`. If every plan is fatal, those
/// of the one that lasts longest.
pub fn best_moves(run: &Run, numbers: &Numbers, cell: IVec2, beat: i64, depth: usize) -> [Act; 2] {
    let followers = run.parade.followers.len();
    let longest_tail = followers.min(numbers.parade.longest_tail.into());
    let wants_strays =
        followers < numbers.parade.most_followers.into() && cell.y as f32 > run.edge + 2.0;
    let strays: Vec<IVec2> = run
        .strays
        .query::<&Stray>()
        .iter()
        .map(|stray| stray.0)
        .filter(|_| wants_strays)
        .take(32)
        .collect();
    let mut start = Way {
        worth: 0.0,
        first_moves: [Act::Flourish; 2],
        met: 0,
        trail: [cell.y; 8],
        tail: 0,
        edge: run.edge,
    };
    for follower in run.parade.tail() {
        (start.trail[follower.lag.clamp(1, 8) - 1], start.tail) =
            (follower.cell.y, start.tail.max(follower.lag.min(8)));
    }

    let mut ways = vec![(cell, start)];
    for ahead in 0..depth.min(DEEPEST) {
        let (lowest, beat) = (cell.y - BACK, beat + ahead as i64);
        let grounds: Vec<Ground> = (lowest - 1..=cell.y + ahead as i32 + 1)
            .map(|row| run.board.ground(row, beat))
            .collect();
        let is_train = |row: i32| {
            run.board.lane(row).kind() == Kind::Railway && run.board.ground(row, beat).deadly != 0
        };
        let trains: Vec<i32> = (cell.y - 8..=cell.y + ahead as i32)
            .filter(|&row| is_train(row))
            .collect();
        let mut reached = [[None::<Way>; COLUMNS as usize]; ROWS];
        for (&(from, way), act) in ways.iter().flat_map(|way| Act::MOVES.map(|act| (way, act))) {
            let landing = land(from, act.step().unwrap_or_default(), |row| {
                grounds[(row - lowest + 1) as usize]
            });
            let to = landing.cell;
            if landing.is_fatal || landing.is_blocked || to.y < lowest {
                continue;
            }
            let mut way = way;
            if let Some(first) = way.first_moves.get_mut(ahead) {
                *first = act;
            }
            if to != from {
                way.trail.rotate_right(1);
                (way.trail[0], way.tail) = (from.y, (way.tail + 1).min(longest_tail));
            }
            way.tail = way.tail.saturating_sub(if act == Act::Flourish {
                numbers.parade.gather.into()
            } else {
                0
            });
            way.worth += (to.y - cell.y) as f32 - 0.03 * (to.x - COLUMNS / 2).abs() as f32;
            way.edge =
                (way.edge + numbers.owl.creep).max(to.y as f32 - f32::from(numbers.owl.slack));
            way.worth -= 40.0 * (way.edge + 1.5 - to.y as f32).max(0.0);
            // Traffic that brakes for the tail is not where a plan expects it, so a plan keeps out of the tail's roads.
            if way.trail[..way.tail].contains(&to.y) && run.board.lane(to.y).kind() == Kind::Road {
                let may_stay_put =
                    ahead == 0 && has(run.board.ground(to.y, beat - 1).deadly_after, to.x);
                way.worth -= if may_stay_put { 1e4 } else { 30.0 };
            }
            if way.trail[..way.tail].iter().any(|row| trains.contains(row)) {
                (way.worth, way.tail) = (way.worth - 60.0, 0);
            }
            if let Some(stray) = strays
                .iter()
                .position(|&stray| stray == to)
                .filter(|stray| way.met >> stray & 1 == 0)
            {
                // Sooner is better, or a plan could put it off for ever.
                (way.worth, way.met) =
                    (way.worth + (5 * depth - ahead) as f32, way.met | 1 << stray);
            }
            let best = &mut reached[(to.y - lowest) as usize][to.x as usize];
            if best.is_none_or(|best| way.worth > best.worth) {
                *best = Some(way);
            }
        }
        let rows = (lowest..).zip(&reached);
        let next: Vec<_> = rows
            .flat_map(|(row, ways)| {
                (0..)
                    .zip(ways)
                    .filter_map(move |(column, way)| Some((ivec2(column, row), (*way)?)))
            })
            .collect();
        let Some(&(furthest, _)) = next.last() else {
            break;
        };
        // Ways that have fallen this far behind do not win, and are most of the work.
        ways = next
            .into_iter()
            .filter(|(cell, way)| cell.y + 7 > furthest.y || way.met != 0)
            .collect();
    }
    // What follows a plan is unknown, except that a meadow is safe.
    let worth = |(cell, way): &(IVec2, Way)| {
        way.worth
            + (depth * depth) as f32 / 4.0
                * f32::from(run.board.lane(cell.y).kind() == Kind::Meadow)
    };
    ways.iter()
        .max_by(|a, b| worth(a).total_cmp(&worth(b)))
        .map_or(start.first_moves, |best| best.1.first_moves)
}
