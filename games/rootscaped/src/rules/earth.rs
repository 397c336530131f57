//! The ground's pools, rocks and bugs.
//!
//! All of it is generated from the seed before the run starts, so the player's route cannot change
//! it. There are three steps:
//!
//! 1. Pools go on a jittered grid: each cell has one, at a random place inside it.
//! 2. Rocks and bugs go to random places that are not too near a pool or a rock.
//! 3. Rocks are removed where they would cut a pool off from all the deeper ones.

use super::bugs::{self, Bug, Kind};
use super::disc::{Disc, discs_between};
use super::random_sign;
use super::tip::SEED_POSITION;
use crate::tuning::{Numbers, Stratum};
use jam_engine::prelude::*;
use std::f32::consts::TAU;
use std::ops::Range;

/// About how wide a cell of the pools' grid is. The tuning gives its height.
const CELL_WIDTH: f32 = 25.0;
/// No row of pools starts this close to the water table.
const LAST_ROW_MARGIN: f32 = 20.0;
/// No pool's centre is this close to the water table.
const LAST_POOL_MARGIN: f32 = 8.0;

/// The area that the tuning counts rocks and bugs in.
const PLOT_AREA: f32 = 71.0 * 40.0;
/// No rock's centre or bug's home is this close to the water table.
const LAST_HAZARD_MARGIN: f32 = 4.0;
/// No bug's home is this close to a wall.
const HOME_WALL_MARGIN: f32 = 4.0;
/// The room that a bug's home takes.
pub const HOME_RADIUS: f32 = 1.2;
/// The least gap between a pool and a rock or a bug's home.
const POOL_GAP: f32 = 2.0;
/// The least gap between a rock and another rock or a bug's home.
const ROCK_GAP: f32 = 0.3;
/// How far above and below a new rock or home to look for pools that are too near it.
const POOL_SEARCH_RANGE: f32 = 6.0;
/// After this many random places with no room, a rock or a bug is left out.
const PLACEMENT_TRIES: u32 = 8;

/// A pool counts as being in a deeper row when it is this much deeper than another.
const MIN_DESCENT: f32 = 13.0;
/// The share of its water that a tip has for going straight. It needs the rest to turn round.
const STRAIGHT_SHARE: f32 = 0.85;
/// The free room on each side of an open path between two pools.
const PATH_MARGIN: f32 = 0.8;

/// Everything in the ground. Each list is sorted by depth, so that it can be searched quickly.
#[derive(Clone, Debug, PartialEq)]
pub struct Earth {
    pub pools: Vec<Disc>,
    pub rocks: Vec<Disc>,
    pub bugs: Vec<Bug>,
    /// The distance from the middle to each wall.
    pub half_width: f32,
    /// The depth that wins the run.
    pub water_table: f32,
}

impl Earth {
    /// Generates the world of `seed`.
    pub fn new(seed: u64, numbers: &Numbers) -> Self {
        let mut rng = Dice::seed_from_u64(seed);
        let world = &numbers.world;
        let first_pool = Disc {
            center: vec2(0.0, SEED_POSITION.y + world.first_pool.depth),
            radius: world.first_pool.radius,
        };
        let mut earth = Self {
            pools: vec![first_pool],
            rocks: Vec::new(),
            bugs: Vec::new(),
            half_width: world.width / 2.0,
            water_table: world.water_table,
        };

        earth.add_pools(numbers, &mut rng);
        earth
            .pools
            .sort_by(|a, b| a.center.y.total_cmp(&b.center.y));

        for (index, stratum) in numbers.stratum.iter().enumerate() {
            let area = earth.hazard_area(index, numbers);
            earth.add_rocks(stratum, area, &mut rng);
            earth.add_bugs(stratum, area, numbers, &mut rng);
        }
        earth
            .rocks
            .sort_by(|a, b| a.center.y.total_cmp(&b.center.y));
        earth.bugs.sort_by(|a, b| a.home.y.total_cmp(&b.home.y));

        earth.open_paths(numbers);
        earth
    }

    /// The depth at which the stratum with this index ends.
    pub fn stratum_bottom(&self, index: usize, numbers: &Numbers) -> f32 {
        match numbers.stratum.get(index + 1) {
            Some(next) => next.top,
            None => self.water_table,
        }
    }

    /// The indices of the bugs that could have a part between two depths.
    pub fn bug_indices_between(&self, top: f32, bottom: f32) -> Range<usize> {
        let highest_home = top - bugs::VERTICAL_RANGE;
        let lowest_home = bottom + bugs::VERTICAL_RANGE;
        let start = self.bugs.partition_point(|bug| bug.home.y < highest_home);
        let end = self.bugs.partition_point(|bug| bug.home.y <= lowest_home);
        start..end
    }

    /// The bugs that could have a part between two depths.
    pub fn bugs_between(&self, top: f32, bottom: f32) -> &[Bug] {
        &self.bugs[self.bug_indices_between(top, bottom)]
    }

    /// Where a tip that has drunk at `pool` could go next, nearest first: the pools in deeper rows
    /// and the water table, as far away as `reach`. The nearest is listed even if it is further.
    pub fn next_goals(&self, pool: Disc, reach: f32) -> Vec<Vec2> {
        let start = pool.center;
        let mut goals = Vec::new();
        for other in discs_between(&self.pools, start.y, start.y + reach) {
            if other.center.y > start.y + MIN_DESCENT {
                goals.push(other.center);
            }
        }
        goals.push(vec2(start.x, self.water_table));

        goals.sort_by(|a, b| a.distance(start).total_cmp(&b.distance(start)));
        let count_in_reach = goals.partition_point(|goal| goal.distance(start) <= reach);
        goals.truncate(count_in_reach.max(1));
        goals
    }

    /// Puts one pool in each cell of a grid, row by row.
    fn add_pools(&mut self, numbers: &Numbers, rng: &mut Dice) {
        let width = 2.0 * self.half_width;
        let columns = (width / CELL_WIDTH).round();
        let cell_width = width / columns;

        let mut row_top = numbers.world.pools_from;
        while row_top < self.water_table - LAST_ROW_MARGIN {
            let stratum = &numbers.stratum[numbers.stratum_at(row_top)];
            for column in 0..columns as u32 {
                let radius = stratum.pool_radius * rng.random_range(0.8..1.2);
                // A pool stays near the middle of its row, so that the rows do not run together.
                let across_cell: f32 = rng.random_range(0.05..0.95);
                let down_cell: f32 = rng.random_range(0.3..0.7);
                let x = cell_width * (column as f32 + across_cell) - self.half_width;
                let y = row_top + stratum.row_height * down_cell;

                let max_x = self.half_width - radius;
                let max_y = self.water_table - LAST_POOL_MARGIN;
                let center = vec2(x.clamp(-max_x, max_x), y.min(max_y));
                self.pools.push(Disc { center, radius });
            }
            row_top += stratum.row_height;
        }
    }

    /// The part of a stratum that may hold rocks and bugs. If none does, its height is negative.
    fn hazard_area(&self, index: usize, numbers: &Numbers) -> Rect {
        let top = numbers.stratum[index].top.max(numbers.world.hazards_from);
        let max_bottom = self.water_table - LAST_HAZARD_MARGIN;
        let bottom = self.stratum_bottom(index, numbers).min(max_bottom);
        Rect {
            min: vec2(-self.half_width, top),
            max: vec2(self.half_width, bottom),
        }
    }

    /// Scatters a stratum's rocks over `area`.
    fn add_rocks(&mut self, stratum: &Stratum, area: Rect, rng: &mut Dice) {
        let count = (stratum.rocks * plots_in(area)) as u32;
        for _ in 0..count {
            let radius = stratum.rock_radius * rng.random_range(0.6..1.4);
            if let Some(rock) = self.find_room(area, radius, rng) {
                self.rocks.push(rock);
            }
        }
    }

    /// Scatters a stratum's bugs over `area`.
    fn add_bugs(&mut self, stratum: &Stratum, area: Rect, numbers: &Numbers, rng: &mut Dice) {
        // Each kind is listed as many times as its weight, so any entry can be picked at random.
        let mut kinds = Vec::new();
        for (kind, weight) in Kind::ALL.into_iter().zip(stratum.kinds) {
            kinds.extend(std::iter::repeat_n(kind, weight.into()));
        }
        if kinds.is_empty() {
            return;
        }

        // A bug must never wander above the depth at which hazards begin.
        let highest_home = numbers.world.hazards_from + bugs::VERTICAL_RANGE;
        let home_area = Rect {
            min: vec2(area.min.x + HOME_WALL_MARGIN, area.min.y.max(highest_home)),
            max: vec2(area.max.x - HOME_WALL_MARGIN, area.max.y),
        };

        let mut budget = stratum.bugs * plots_in(area);
        while budget >= 1.0 {
            let kind = kinds[rng.random_range(0..kinds.len() as u32) as usize];
            budget -= kind.cost();
            let phase = rng.random_range(0.0..TAU);
            let facing = random_sign(rng);
            if let Some(home) = self.find_room(home_area, HOME_RADIUS, rng) {
                self.bugs.push(Bug {
                    kind,
                    home: home.center,
                    phase,
                    facing,
                    lunge: None,
                });
            }
        }
    }

    /// A disc at a random place in `area` that is clear of the pools and the rocks, if a few tries
    /// find one. The whole disc is below the top of `area`.
    fn find_room(&self, area: Rect, radius: f32, rng: &mut Dice) -> Option<Disc> {
        let top_margin = vec2(0.0, radius);
        let is_tall_enough = area.size().y > radius;
        for _ in 0..PLACEMENT_TRIES {
            let fraction = vec2(rng.random(), rng.random());
            let center = area.min + top_margin + fraction * (area.size() - top_margin);
            let disc = Disc { center, radius };
            if is_tall_enough && self.has_room_for(disc) {
                return Some(disc);
            }
        }
        None
    }

    /// Whether `disc` keeps its distance from every pool and rock.
    fn has_room_for(&self, disc: Disc) -> bool {
        let depth = disc.center.y;
        let pools = discs_between(
            &self.pools,
            depth - POOL_SEARCH_RANGE,
            depth + POOL_SEARCH_RANGE,
        );
        // The rocks are not sorted yet, so all of them are checked.
        pools.iter().all(|&pool| disc.is_clear_of(pool, POOL_GAP))
            && self
                .rocks
                .iter()
                .all(|&rock| disc.is_clear_of(rock, ROCK_GAP))
    }

    /// Makes sure that a straight path leads on from every pool. Where rocks block the paths to all
    /// of its next goals, those on the shortest path are removed.
    fn open_paths(&mut self, numbers: &Numbers) {
        let reach = STRAIGHT_SHARE * numbers.motion.speed.normal * numbers.thirst.capacity;
        for &pool in &self.pools {
            let start = pool.center;
            let goals = self.next_goals(pool, reach);
            // The nearest goal may be beyond the reach, so look for rocks twice as far.
            let rocks = discs_between(&self.rocks, start.y, start.y + 2.0 * reach);
            let is_blocked = |goal| rocks.iter().any(|&rock| blocks_path(rock, start, goal));
            if goals.iter().all(|&goal| is_blocked(goal)) {
                self.rocks
                    .retain(|&rock| !blocks_path(rock, start, goals[0]));
            }
        }
    }
}

/// The size of `area`, in the plots that the tuning counts rocks and bugs in.
fn plots_in(area: Rect) -> f32 {
    area.size().element_product().max(0.0) / PLOT_AREA
}

/// Whether `rock` is on or too near the straight path from `start` to `goal`.
fn blocks_path(rock: Disc, start: Vec2, goal: Vec2) -> bool {
    rock.grown(PATH_MARGIN).is_touched(start, goal)
}
