//! The endless board, made from the seed a stretch at a time.

use super::lane::{ALL, COLUMNS, Cells, Footholds, Ground, Kind, Lane, Stream, Vehicle, has};
use super::proof::is_crossable;
use crate::tuning::BoardNumbers;
use jam_engine::prelude::*;
use std::collections::VecDeque;

pub const START: IVec2 = ivec2(COLUMNS / 2, 0);
/// What lies behind the start, and behind the rows that are kept.
static THICKET: Lane = Lane::Meadow { blocked: ALL };

#[derive(Debug)]
pub struct Board {
    /// Never empty, and the last is a meadow.
    lanes: VecDeque<Lane>,
    first: i32,
    dice: Dice,
    next_stray: i32,
    /// The row at which each kind of lane first appeared.
    pub firsts: Vec<(i32, Kind)>,
}

impl Board {
    pub fn new(seed: u64) -> Self {
        let lanes = (-2..=1).map(|_| Lane::Meadow { blocked: 0 }).collect();
        Self {
            lanes,
            first: -2,
            dice: Dice::seed_from_u64(seed),
            next_stray: 2,
            firsts: Vec::new(),
        }
    }

    pub fn lane(&self, row: i32) -> &Lane {
        usize::try_from(row - self.first)
            .ok()
            .and_then(|index| self.lanes.get(index))
            .unwrap_or(&THICKET)
    }

    pub fn lane_mut(&mut self, row: i32) -> Option<&mut Lane> {
        self.lanes.get_mut(usize::try_from(row - self.first).ok()?)
    }

    pub fn ground(&self, row: i32, beat: i64) -> Ground {
        self.lane(row).ground(beat)
    }

    /// The row after the last that has been made.
    pub fn end(&self) -> i32 {
        self.first + self.lanes.len() as i32
    }

    pub fn forget_before(&mut self, row: i32) {
        while self.first < row && self.lanes.len() > 1 {
            self.lanes.pop_front();
            self.first += 1;
        }
    }

    /// Adds a stretch: any further meadow, some lanes, and the meadow beyond. Returns where its strays wait.
    pub fn extend(&mut self, numbers: &BoardNumbers) -> Vec<IVec2> {
        let start = self.end();
        let firsts = numbers.first.each();
        let is_new = |kind: Kind| self.firsts.iter().all(|first| first.1 != kind);
        let debut = Kind::HAZARDS
            .into_iter()
            .zip(firsts)
            .find(|&(kind, row)| is_new(kind) && start + 2 >= row)
            .map(|(kind, _)| kind);
        let known = Kind::HAZARDS.map(|kind| !is_new(kind));
        let mut maker = Maker {
            dice: &mut self.dice,
            numbers,
            hardness: 0.0,
            blocked: 0.0,
        };
        let mut attempt = 0;
        let stretch = loop {
            // Each failed roll is a little kinder, down to an open meadow, which anyone can cross.
            let patience = (1.0 - attempt as f32 / 60.0).max(0.0);
            maker.hardness = if debut.is_some() {
                0.0
            } else {
                (start as f32 / f32::from(numbers.hardest_at)).min(1.0) * patience
            };
            maker.blocked = numbers.blocked * patience;
            let stretch = if attempt < 100 {
                maker.stretch(start, debut, known)
            } else {
                vec![Lane::Meadow { blocked: 0 }]
            };
            let lanes: Vec<&Lane> = self.lanes.back().into_iter().chain(&stretch).collect();
            if is_crossable(&lanes, 2 * lanes.len() + 7) {
                break stretch;
            }
            attempt += 1;
        };

        let mut strays = Vec::new();
        for (row, lane) in (start..).zip(stretch) {
            if Some(lane.kind()) == debut {
                self.firsts.push((row, lane.kind()));
            }
            if let Lane::Meadow { blocked } = lane
                && row >= self.next_stray
            {
                let aim = if row < 4 {
                    START.x + self.dice.random_range(-1..=1)
                } else {
                    self.dice.random_range(2..COLUMNS - 2)
                };
                strays.extend(nearest_free(blocked, aim).map(|column| ivec2(column, row)));
                self.next_stray = row
                    + i32::from(
                        self.dice
                            .random_range(numbers.stray_gap[0]..=numbers.stray_gap[1]),
                    );
            }
            self.lanes.push_back(lane);
        }
        strays
    }
}

pub fn nearest_free(blocked: Cells, aim: i32) -> Option<i32> {
    (0..COLUMNS)
        .filter(|&column| !has(blocked, column))
        .min_by_key(|column| (column - aim).abs())
}

struct Maker<'a> {
    dice: &'a mut Dice,
    numbers: &'a BoardNumbers,
    /// From 0 to 1.
    hardness: f32,
    blocked: f32,
}

impl Maker<'_> {
    fn chance(&mut self, easy: f32, hard: f32) -> bool {
        self.dice.random::<f32>() < easy + (hard - easy) * self.hardness
    }

    fn stretch(&mut self, start: i32, debut: Option<Kind>, known: [bool; 5]) -> Vec<Lane> {
        let meadows = if debut.is_some() {
            2
        } else {
            u32::from(self.chance(0.75, 0.3)) + u32::from(self.chance(0.25, 0.05))
        };
        let mut lanes: Vec<Lane> = (0..meadows).map(|_| self.meadow(start)).collect();
        let weights = self.numbers.country[self.numbers.country_at(start)].each();
        let weights: [i32; 5] =
            std::array::from_fn(|index| weights[index] * i32::from(known[index]));
        let mut roll = self
            .dice
            .random_range(0..weights.iter().sum::<i32>().max(1));
        let chosen = Kind::HAZARDS.into_iter().zip(weights).find(|&(_, weight)| {
            roll -= weight;
            roll < 0
        });
        let kind = debut
            .or(chosen.map(|(kind, _)| kind))
            .unwrap_or(Kind::Meadow);
        let width = match kind {
            _ if debut.is_some() => 1,
            Kind::Road => {
                1 + [(0.55, 0.95), (0.05, 0.7), (0.0, 0.35)]
                    .into_iter()
                    .filter(|&(easy, hard)| self.chance(easy, hard))
                    .count()
            }
            Kind::Logs | Kind::Pads => {
                1 + [(0.45, 0.9), (0.0, 0.5)]
                    .into_iter()
                    .filter(|&(easy, hard)| self.chance(easy, hard))
                    .count()
            }
            Kind::Cliff => 1 + usize::from(self.chance(0.1, 0.7)),
            Kind::Railway | Kind::Meadow => 1,
        };
        let mut direction = if self.dice.random() { 1 } else { -1 };
        for _ in 0..width {
            let mixes = debut.is_none() && kind.is_water() && known[3] && self.chance(0.3, 0.3);
            lanes.push(match kind {
                Kind::Road => self.road(direction, debut.is_some()),
                Kind::Logs | Kind::Pads if (kind == Kind::Logs) != mixes => self.logs(direction),
                Kind::Logs | Kind::Pads => {
                    Lane::Pads(self.footholds(0.6, &[0b1111, 0b0111, 0b0111]))
                }
                Kind::Cliff => Lane::Cliff(self.footholds(0.45, &[0b0011, 0b0111, 0b0011])),
                Kind::Railway => {
                    let period = if self.chance(0.5, 1.0) { 16 } else { 24 };
                    Lane::Railway {
                        direction,
                        period,
                        phase: 4 * self.dice.random_range(0..period / 4),
                    }
                }
                Kind::Meadow => self.meadow(start),
            });
            direction = -direction;
        }
        lanes.push(self.meadow(start));
        lanes
    }

    fn meadow(&mut self, row: i32) -> Lane {
        let chance = |column: i32| match (column - START.x).abs() {
            0..=1 if row < 6 => 0.0,
            5 => 3.0 * self.blocked,
            _ => self.blocked,
        };
        Lane::Meadow {
            blocked: (0..COLUMNS)
                .filter(|&column| self.dice.random::<f32>() < chance(column))
                .fold(0, |cells, column| cells | 1 << column),
        }
    }

    fn road(&mut self, direction: i32, is_debut: bool) -> Lane {
        let room = (3.0 * (1.0 - self.hardness)).round() as i32;
        if !is_debut && self.chance(0.3, 0.3) {
            Lane::Road(
                Vehicle::Lorry,
                self.stream(direction, 1, 2, 24, [3, 3], [3, 5 + room]),
            )
        } else if self.chance(0.0, 0.45) {
            Lane::Road(
                Vehicle::Scooter,
                self.stream(direction, 2, 1, 24, [1, 1], [5, 8 + room]),
            )
        } else {
            Lane::Road(
                Vehicle::Car,
                self.stream(direction, 1, 1, 24, [1, 1], [2 + room / 2, 4 + room]),
            )
        }
    }

    fn logs(&mut self, direction: i32) -> Lane {
        let (period, ring) = match () {
            () if self.chance(0.0, 0.4) => (1, 24),
            () if self.chance(0.35, 0.1) => (4, 12),
            () => (2, 24),
        };
        let shortest = if self.chance(0.15, 1.0) { 2 } else { 3 };
        Lane::Logs(self.stream(direction, 1, period, ring, [shortest, 3], [1, 2]))
    }

    /// `ring` must be such that the stream repeats within `CYCLE`.
    fn stream(
        &mut self,
        direction: i32,
        stride: i32,
        period: i64,
        ring: i32,
        lengths: [i32; 2],
        gaps: [i32; 2],
    ) -> Stream {
        let first = self.dice.random_range(0..gaps[1]);
        let (mut items, mut behind) = (Vec::new(), first);
        while behind + lengths[0] + gaps[0] <= ring + first {
            let length = self
                .dice
                .random_range(lengths[0]..=lengths[1])
                .min(ring + first - behind - gaps[0]);
            items.push((behind - first, length));
            behind += length + self.dice.random_range(gaps[0]..=gaps[1]);
        }
        let phase = period * i64::from(self.dice.random_range(0..ring));
        Stream {
            direction,
            stride,
            period,
            phase,
            items,
            ring,
            brakes: Vec::new(),
        }
    }

    /// Neighbours share a pattern, turned by one of two amounts, so that a lane has a rhythm that can be learnt.
    fn footholds(&mut self, density: f32, patterns: &[u8; 3]) -> Footholds {
        let turn = self.dice.random_range(0..2_u8);
        std::array::from_fn(|_| {
            let pattern =
                patterns[usize::from(self.chance(0.7, 0.9)) + usize::from(self.chance(0.0, 0.5))];
            let turn = turn + 2 * self.dice.random_range(0..2_u8);
            if self.chance(density + 0.1, density - 0.08) {
                (pattern << turn | pattern >> (4 - turn)) & 0b1111
            } else {
                0
            }
        })
    }
}
