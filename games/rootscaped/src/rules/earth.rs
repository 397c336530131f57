//! The ground: pools, rocks and bugs' homes. All of it is made at once from the seed, so no route can change it.

use super::bugs::{Bug, Kind};
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use std::f32::consts::TAU;

/// The width of the columns that each hold a pool in every row.
const COLUMN: f32 = 25.0;
/// The area that the tuning counts rocks and bugs in.
const PLOT: f32 = 71.0 * 40.0;
/// How far rocks and bugs' homes keep from pools.
const CLEARANCE: f32 = 2.0;
/// Room to either side of the way from one pool to the next.
const CORRIDOR: f32 = 0.8;
/// Nothing round is larger than this.
const LARGEST: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    pub at: Vec2,
    pub radius: f32,
}

impl Disc {
    /// How far along the way from `from` to `to` it is first touched, from 0 to 1. No step is too long for this.
    pub fn touched(self, from: Vec2, to: Vec2) -> Option<f32> {
        let (offset, step) = (from - self.at, to - from);
        let (outside, closing) = (
            offset.length_squared() - self.radius * self.radius,
            -offset.dot(step),
        );
        let discriminant = closing * closing - step.length_squared() * outside;
        if outside <= 0.0 {
            return Some(0.0);
        }
        (closing > 0.0 && discriminant >= 0.0)
            .then(|| (closing - discriminant.sqrt()) / step.length_squared())
            .filter(|&part| part <= 1.0)
    }

    pub fn grown(self, margin: f32) -> Self {
        Self {
            radius: self.radius + margin,
            ..self
        }
    }

    /// What stops a root: a little inside the art.
    pub fn core(self) -> Self {
        Self {
            radius: self.radius * 0.9,
            ..self
        }
    }
}

/// Each list is in order of depth.
#[derive(Clone, Debug, PartialEq)]
pub struct Earth {
    pub pools: Vec<Disc>,
    pub rocks: Vec<Disc>,
    pub bugs: Vec<Bug>,
    pub half_width: f32,
    pub water_table: f32,
}

/// The indices of the discs that could reach between two depths.
pub fn between(discs: &[Disc], top: f32, bottom: f32) -> std::ops::Range<usize> {
    discs.partition_point(|disc| disc.at.y < top - LARGEST)
        ..discs.partition_point(|disc| disc.at.y <= bottom + LARGEST)
}

impl Earth {
    pub fn new(seed: u64, numbers: &Numbers) -> Self {
        let (mut dice, world) = (Dice::seed_from_u64(seed), &numbers.world);
        let first = Disc {
            at: vec2(0.0, super::tip::SEED.y + world.first_pool[0]),
            radius: world.first_pool[1],
        };
        let mut earth = Self {
            pools: vec![first],
            rocks: Vec::new(),
            bugs: Vec::new(),
            half_width: world.width / 2.0,
            water_table: world.water_table,
        };
        earth.dig_pools(&mut dice, numbers);
        for (index, stratum) in numbers.stratum.iter().enumerate() {
            let bottom = numbers
                .stratum
                .get(index + 1)
                .map_or(world.water_table, |next| next.top)
                .min(world.water_table - 4.0);
            let area = Rect {
                min: vec2(-earth.half_width, stratum.top.max(world.hazards_from)),
                max: vec2(earth.half_width, bottom),
            };
            let plots = area.size().element_product().max(0.0) / PLOT;
            for _ in 0..(stratum.rocks * plots) as u32 {
                let radius = stratum.rock_radius * dice.random_range(0.6..1.4);
                earth.rocks.extend(earth.find_room(&mut dice, area, radius));
            }
            let (mut budget, total) = (
                stratum.bugs * plots,
                stratum
                    .kinds
                    .iter()
                    .map(|&weight| u32::from(weight))
                    .sum::<u32>(),
            );
            while budget >= 1.0 && total > 0 {
                let kinds = Kind::ALL
                    .into_iter()
                    .zip(stratum.kinds)
                    .flat_map(|(kind, weight)| std::iter::repeat_n(kind, weight.into()));
                let kind = kinds
                    .into_iter()
                    .nth(dice.random_range(0..total) as usize)
                    .unwrap_or(Kind::Beetle);
                budget -= kind.cost();
                // Its whole beat, not only its home, lies below the first hazards.
                let range = Rect {
                    min: vec2(
                        area.min.x + 4.0,
                        area.min.y.max(world.hazards_from + super::bugs::RANGE),
                    ),
                    max: area.max - vec2(4.0, 0.0),
                };
                let (phase, side) = (
                    dice.random_range(0.0..TAU),
                    if dice.random() { 1.0 } else { -1.0 },
                );
                earth
                    .bugs
                    .extend(earth.find_room(&mut dice, range, 1.2).map(|home| Bug {
                        kind,
                        home: home.at,
                        phase,
                        side,
                        lunge: None,
                    }));
            }
        }
        earth.rocks.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
        earth.bugs.sort_by(|a, b| a.home.y.total_cmp(&b.home.y));
        earth.clear_ways(numbers);
        earth
    }

    fn dig_pools(&mut self, dice: &mut Dice, numbers: &Numbers) {
        let columns = (2.0 * self.half_width / COLUMN).round();
        let (mut top, width) = (numbers.world.pools_from, 2.0 * self.half_width / columns);
        while top < self.water_table - 20.0 {
            let stratum = &numbers.stratum[numbers.stratum_at(top)];
            for column in 0..columns as u32 {
                let radius = stratum.pool_radius * dice.random_range(0.8..1.2);
                let x = width * (column as f32 + dice.random_range(0.05..0.95)) - self.half_width;
                let y = (top + stratum.row_height * dice.random_range(0.3..0.7))
                    .min(self.water_table - 8.0);
                self.pools.push(Disc {
                    at: vec2(
                        x.clamp(radius - self.half_width, self.half_width - radius),
                        y,
                    ),
                    radius,
                });
            }
            top += stratum.row_height;
        }
        self.pools.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
    }

    /// A place in `area` that is clear of the pools and of the latest rocks, if a few tries find one.
    fn find_room(&self, dice: &mut Dice, area: Rect, radius: f32) -> Option<Disc> {
        let mut tries = (0..8).map(|_| Disc {
            at: area.min
                + vec2(0.0, radius)
                + vec2(dice.random(), dice.random()) * (area.size() - vec2(0.0, radius)),
            radius,
        });
        tries.find(|disc| {
            let is_clear = |other: &Disc, gap: f32| {
                disc.at.distance_squared(other.at)
                    >= (disc.radius + other.radius + gap) * (disc.radius + other.radius + gap)
            };
            let pools = &self.pools[between(&self.pools, disc.at.y - 6.0, disc.at.y + 6.0)];
            area.size().y > radius
                && pools.iter().all(|pool| is_clear(pool, CLEARANCE))
                && self.rocks.iter().all(|rock| is_clear(rock, 0.3))
        })
    }

    /// Where a tip that has drunk at `pool` could go next, nearest first: pools in a deeper row, or the water table.
    pub fn onward(&self, pool: Disc, reach: f32) -> Vec<Vec2> {
        let pools = &self.pools[between(&self.pools, pool.at.y, pool.at.y + reach)];
        let deeper = pools
            .iter()
            .map(|pool| pool.at)
            .filter(|at| at.y > pool.at.y + 13.0)
            .chain([vec2(pool.at.x, self.water_table)]);
        let mut places: Vec<Vec2> = deeper.collect();
        places.sort_by(|a, b| a.distance(pool.at).total_cmp(&b.distance(pool.at)));
        places.truncate(
            places
                .partition_point(|place| place.distance(pool.at) <= reach)
                .max(1),
        );
        places
    }

    /// Makes sure of a straight way on from every pool, by removing the rocks on the shortest if none is open.
    fn clear_ways(&mut self, numbers: &Numbers) {
        // Some of a fill goes on turning round.
        let reach = 0.85 * numbers.motion.speed[0] * numbers.thirst.capacity;
        for pool in self.pools.clone() {
            let blocks =
                |rock: &Disc, to: Vec2| rock.grown(CORRIDOR).touched(pool.at, to).is_some();
            let (places, rocks) = (
                self.onward(pool, reach),
                &self.rocks[between(&self.rocks, pool.at.y, pool.at.y + 2.0 * reach)],
            );
            if places
                .iter()
                .all(|&to| rocks.iter().any(|rock| blocks(rock, to)))
            {
                self.rocks.retain(|rock| !blocks(rock, places[0]));
            }
        }
    }
}
