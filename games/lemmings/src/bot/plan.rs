//! Finds the best moves for the next few beats, by the real rule of movement.
//!
//! The method is dynamic programming over beats and cells. On each beat every path tries every
//! move, and of the paths that end in one cell only that with the highest score is kept. A path
//! scores for being far ahead and for meeting strays, and loses for risks to leader or tail.

use crate::actions::Act;
use crate::rules::cells::{COLUMNS, MIDDLE_COLUMN, has};
use crate::rules::lane::{Ground, Kind};
use crate::rules::movement::land;
use crate::rules::run::{Player, Style, World};
use crate::tuning::{MAX_TAIL, Numbers};
use jam_engine::prelude::*;

/// The most beats that a plan looks ahead.
pub const MOST_BEATS: usize = 16;
/// The rows behind the leader that a plan may visit.
const ROWS_BACK: i32 = 3;
/// Enough rows for all that a plan can reach.
const ROWS: usize = MOST_BEATS + ROWS_BACK as usize + 2;
/// Paths this many rows behind the furthest are dropped. They do not win, and are most of the work.
const HOPELESS_ROWS: i32 = 7;
/// A plan knows of no more strays than [`Path::met_strays`] has bits.
const MOST_STRAYS: usize = u32::BITS as usize;
/// It goes after strays only when the leader is more than this many rows ahead of the dusk.
const LEAD_FOR_STRAYS: f32 = 2.0;

// On each beat a path scores 1 for each row that it is ahead of its start. These are on that scale.

/// The cost of each column from the middle of the board.
const OFF_CENTRE_COST: f32 = 0.03;
/// The cost of each row by which the leader is less than `SAFE_LEAD` rows ahead of the dusk.
const DUSK_COST: f32 = 40.0;
const SAFE_LEAD: f32 = 1.5;
/// The cost of being on a road that the tail is on too.
const TAILS_ROAD_COST: f32 = 30.0;
/// The same, if the very next move goes where a vehicle stands that may brake and stay there.
const BRAKING_VEHICLE_COST: f32 = 1e4;
/// The cost of letting a train hit the tail.
const LOST_TAIL_COST: f32 = 60.0;
/// The same where strays are what counts.
const PRIZED_TAIL_COST: f32 = 600.0;
/// In a stage, the cost of each row past the next stray, and of each column to its side.
const PAST_STRAY_COST: f32 = 2.0;
const BESIDE_STRAY_COST: f32 = 0.3;
/// A stray is worth as much as being this many rows further on for the whole plan.
const STRAY_ROWS: usize = 5;
/// The same where there is no dusk to run from, and strays are what counts.
const PRIZED_STRAY_ROWS: usize = 12;

/// The first two moves of a path.
#[derive(Clone, Copy)]
pub struct Plan {
    pub first: Act,
    pub second: Act,
}

/// One way for the leader to go, as far as the search has come.
#[derive(Clone, Copy)]
struct Path {
    /// Where it ends.
    cell: IVec2,
    score: f32,
    plan: Plan,
    /// A bit for each of [`Search::strays`] that it has met.
    met_strays: u32,
    /// The rows of the cells that the leader has left, latest first.
    rows_left: [i32; MAX_TAIL],
    /// How many of those cells the tail stands on.
    tail_length: usize,
    /// Where the dusk has got to.
    dusk_row: f32,
}

impl Path {
    /// A path of no moves, with the tail and the dusk as they are for `player`.
    fn starting_at(cell: IVec2, player: &Player) -> Self {
        let mut path = Self {
            cell,
            score: 0.0,
            plan: Plan {
                first: Act::Flourish,
                second: Act::Flourish,
            },
            met_strays: 0,
            rows_left: [cell.y; MAX_TAIL],
            tail_length: 0,
            dusk_row: player.owl.dusk_row,
        };
        for follower in player.parade.tail() {
            path.rows_left[follower.lag.clamp(1, MAX_TAIL) - 1] = follower.cell.y;
            path.tail_length = path.tail_length.max(follower.lag.min(MAX_TAIL));
        }
        path
    }

    /// The rows that the tail stands on.
    fn tail_rows(&self) -> &[i32] {
        &self.rows_left[..self.tail_length]
    }
}

/// The board on one beat of a plan, worked out once for all paths.
struct Forecast {
    /// How many of the plan's moves come before this beat.
    moves_made: usize,
    beat: i64,
    /// The ground of each row from `first_row` on.
    grounds: Vec<Ground>,
    first_row: i32,
    /// The rows that a train fills.
    train_rows: Vec<i32>,
}

impl Forecast {
    fn ground(&self, row: i32) -> Ground {
        self.grounds[(row - self.first_row) as usize]
    }
}

/// What stays the same throughout one search.
struct Search<'a> {
    world: &'a World,
    numbers: &'a Numbers,
    start: IVec2,
    /// The lowest row that a path may visit.
    lowest_row: i32,
    /// The beats that it plans for.
    depth: usize,
    /// The cells that the tail covers at full stretch.
    longest_tail: usize,
    /// The strays that are worth meeting.
    strays: Vec<IVec2>,
    /// Whether strays matter more than rows, as in a stage or a duel.
    prizes_strays: bool,
}

/// The best plan of `depth` beats from `start`, whose first move is on `first_beat`. If every path
/// is fatal, it is the plan of one that lasts longest.
pub fn best_plan(
    world: &World,
    player: &Player,
    numbers: &Numbers,
    start: IVec2,
    first_beat: i64,
    depth: usize,
) -> Plan {
    let search = Search::new(world, player, numbers, start, depth);
    let no_moves = Path::starting_at(start, player);

    let mut paths = vec![no_moves];
    for moves_made in 0..depth.min(MOST_BEATS) {
        let forecast = search.forecast(first_beat, moves_made);
        let mut longer_paths = search.extend_all(&paths, &forecast);
        let Some(furthest) = longer_paths.last() else {
            break;
        };
        let hopeless_row = furthest.cell.y - HOPELESS_ROWS;
        longer_paths.retain(|path| path.cell.y > hopeless_row || path.met_strays != 0);
        paths = longer_paths;
    }

    let best = paths
        .iter()
        .max_by(|a, b| search.final_score(a).total_cmp(&search.final_score(b)));
    best.unwrap_or(&no_moves).plan
}

impl<'a> Search<'a> {
    fn new(
        world: &'a World,
        player: &Player,
        numbers: &'a Numbers,
        start: IVec2,
        depth: usize,
    ) -> Self {
        let followers = player.parade.followers.len();
        let has_room = followers < numbers.parade.most_followers.into();
        let has_time = start.y as f32 > player.owl.dusk_row + LEAD_FOR_STRAYS;
        let mut strays = Vec::new();
        let prizes_strays = matches!(world.style, Style::Stage(_) | Style::Duel);
        if has_room && (has_time || prizes_strays) {
            strays = world.strays.cells();
            strays.truncate(MOST_STRAYS);
        }
        Self {
            world,
            numbers,
            start,
            lowest_row: start.y - ROWS_BACK,
            depth,
            longest_tail: followers.min(numbers.parade.longest_tail.into()),
            strays,
            prizes_strays,
        }
    }

    fn forecast(&self, first_beat: i64, moves_made: usize) -> Forecast {
        let board = &self.world.board;
        let beat = first_beat + moves_made as i64;
        let furthest_row = self.start.y + moves_made as i32;

        // A move can aim one row beyond those that the paths have reached.
        let first_row = self.lowest_row - 1;
        let grounds = (first_row..=furthest_row + 1)
            .map(|row| board.ground(row, beat))
            .collect();
        let train_rows = (self.start.y - MAX_TAIL as i32..=furthest_row)
            .filter(|&row| board.kind(row) == Kind::Railway && board.ground(row, beat).deadly != 0)
            .collect();
        Forecast {
            moves_made,
            beat,
            grounds,
            first_row,
            train_rows,
        }
    }

    /// Tries every move after each of `paths`. Returns the best path to each cell that is reached,
    /// from the lowest row to the furthest.
    fn extend_all(&self, paths: &[Path], forecast: &Forecast) -> Vec<Path> {
        let mut best_by_cell = [[None::<Path>; COLUMNS as usize]; ROWS];
        for path in paths {
            for act in Act::MOVES {
                let step = act.step().unwrap_or_default();
                let landing = land(path.cell, step, |row| forecast.ground(row));
                let to = landing.cell;
                if landing.is_fatal || landing.is_blocked || !self.may_visit(path, to.y) {
                    continue;
                }

                let mut longer = *path;
                self.make_move(&mut longer, act, to, forecast);
                let best = &mut best_by_cell[(to.y - self.lowest_row) as usize][to.x as usize];
                if best.as_ref().is_none_or(|best| longer.score > best.score) {
                    *best = Some(longer);
                }
            }
        }
        best_by_cell
            .as_flattened()
            .iter()
            .flatten()
            .copied()
            .collect()
    }

    /// A stage ends at its finish, so a path that is there goes no further, and meets no more strays.
    fn may_visit(&self, path: &Path, row: i32) -> bool {
        let finish = self.world.course().map_or(i32::MAX, |it| it.finish_row());
        row >= self.lowest_row && row <= finish && (path.cell.y < finish || row == finish)
    }

    /// Adds a move that ends in `to` to a path, and scores it.
    fn make_move(&self, path: &mut Path, act: Act, to: IVec2, forecast: &Forecast) {
        match forecast.moves_made {
            0 => path.plan.first = act,
            1 => path.plan.second = act,
            _ => {}
        }
        if to != path.cell {
            path.rows_left.rotate_right(1);
            path.rows_left[0] = path.cell.y;
            path.tail_length = (path.tail_length + 1).min(self.longest_tail);
        }
        if act == Act::Flourish {
            let gathered = usize::from(self.numbers.parade.gather);
            path.tail_length = path.tail_length.saturating_sub(gathered);
        }
        path.cell = to;

        self.score_progress(path);
        if !self.prizes_strays {
            self.score_dusk(path);
        }
        self.score_tail(path, forecast);
        self.score_stray(path, forecast);
    }

    fn score_progress(&self, path: &mut Path) {
        let rows_gained = (path.cell.y - self.start.y) as f32;
        let off_centre = (path.cell.x - MIDDLE_COLUMN).abs() as f32;
        path.score += rows_gained - OFF_CENTRE_COST * off_centre - self.cost_of_passing(path);
    }

    /// In a stage, it costs to be past the next stray, or beside it. Otherwise each plan would run
    /// ahead first, and mean to come back.
    fn cost_of_passing(&self, path: &Path) -> f32 {
        if self.world.course().is_none() {
            return 0.0;
        }
        let strays = self.strays.iter().enumerate();
        let waiting = strays.filter(|(index, _)| path.met_strays & (1 << index) == 0);
        let in_reach = waiting
            .map(|(_, &it)| it)
            .filter(|it| it.y >= self.lowest_row);
        let Some(stray) = in_reach.min_by_key(|stray| stray.y) else {
            return 0.0;
        };
        let away = (path.cell - stray).as_vec2();
        PAST_STRAY_COST * away.y.max(0.0) + BESIDE_STRAY_COST * away.x.abs()
    }

    /// Moves the dusk on as it does for a parade in step, and charges for being near it.
    fn score_dusk(&self, path: &mut Path) {
        let owl = &self.numbers.owl;
        let row = path.cell.y as f32;
        path.dusk_row = (path.dusk_row + owl.creep).max(row - f32::from(owl.slack));
        path.score -= DUSK_COST * (path.dusk_row + SAFE_LEAD - row).max(0.0);
    }

    fn score_tail(&self, path: &mut Path, forecast: &Forecast) {
        let board = &self.world.board;
        let cell = path.cell;
        // Traffic that brakes for the tail is not where the forecast has it, so keep the leader
        // off the tail's roads.
        if path.tail_rows().contains(&cell.y) && board.kind(cell.y) == Kind::Road {
            let is_vehicle_there_now = forecast.moves_made == 0
                && has(board.ground(cell.y, forecast.beat - 1).deadly_after, cell.x);
            path.score -= if is_vehicle_there_now {
                BRAKING_VEHICLE_COST
            } else {
                TAILS_ROAD_COST
            };
        }

        let trains = &forecast.train_rows;
        if path.tail_rows().iter().any(|row| trains.contains(row)) {
            path.score -= if self.prizes_strays {
                PRIZED_TAIL_COST
            } else {
                LOST_TAIL_COST
            };
            path.tail_length = 0;
        }
    }

    fn score_stray(&self, path: &mut Path, forecast: &Forecast) {
        let Some(index) = self.strays.iter().position(|&stray| stray == path.cell) else {
            return;
        };
        let bit = 1 << index;
        if path.met_strays & bit == 0 {
            path.met_strays |= bit;
            // Sooner is better, or one plan after another could put it off for ever.
            let rows = if self.prizes_strays {
                PRIZED_STRAY_ROWS
            } else {
                STRAY_ROWS
            };
            path.score += (rows * self.depth - forecast.moves_made) as f32;
        }
    }

    /// What follows a plan is unknown, except that a meadow is safe. So to end in one earns a
    /// bonus, which grows with the square of the depth as the score for progress does.
    fn final_score(&self, path: &Path) -> f32 {
        if self.world.board.kind(path.cell.y) == Kind::Meadow {
            path.score + (self.depth * self.depth) as f32 / 4.0
        } else {
            path.score
        }
    }
}
