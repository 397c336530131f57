//! Rolls the lanes of one stretch at random. The board then checks that they can be crossed.

use super::cells::{COLUMNS, MIDDLE_COLUMN};
use super::lane::{Footholds, Kind, Lane, Railway, Vehicle};
use super::pattern::Pattern;
use super::stream::{Slot, Stream};
use crate::tuning::ByKind;
use jam_engine::prelude::*;
use std::ops::RangeInclusive;

/// The meadows before the first lane of a new kind, which give the player time to look at it.
pub const DEBUT_MEADOWS: i32 = 2;
/// A stretch that begins before this row keeps the three middle columns of its meadows clear.
const CLEAR_PATH_ROWS: i32 = 6;
/// How many times as often the outermost columns of a meadow are blocked.
const EDGE_BLOCKING: f32 = 3.0;
/// Up to this many cells are added to the gaps in traffic, on the easiest roads.
const MOST_EXTRA_GAP: f32 = 3.0;
/// The cells after which the pattern of a road, or of all but the slowest logs, repeats.
const PATTERN_LENGTH: i32 = 24;
/// Trains come on the first beat of a bar.
const BEATS_PER_BAR: i64 = 4;

/// A probability that depends on the difficulty.
#[derive(Clone, Copy)]
struct Chance {
    /// The probability at difficulty 0.
    easy: f32,
    /// The probability at difficulty 1.
    hard: f32,
}

impl Chance {
    const fn new(easy: f32, hard: f32) -> Self {
        Self { easy, hard }
    }

    const fn fixed(probability: f32) -> Self {
        Self::new(probability, probability)
    }
}

// Each chance in these lists adds one lane.
const LEADING_MEADOWS: [Chance; 2] = [Chance::new(0.75, 0.3), Chance::new(0.25, 0.05)];
const EXTRA_ROADS: [Chance; 3] = [
    Chance::new(0.55, 0.95),
    Chance::new(0.05, 0.7),
    Chance::new(0.0, 0.35),
];
const EXTRA_RIVERS: [Chance; 2] = [Chance::new(0.45, 0.9), Chance::new(0.0, 0.5)];
const EXTRA_CLIFFS: [Chance; 1] = [Chance::new(0.1, 0.7)];

const LORRIES: Chance = Chance::fixed(0.3);
const SCOOTERS: Chance = Chance::new(0.0, 0.45);
const FREQUENT_TRAINS: Chance = Chance::new(0.5, 1.0);
/// A lane of lily pads in a river of logs, or the other way round.
const MIXED_RIVER: Chance = Chance::fixed(0.3);
const FAST_LOGS: Chance = Chance::new(0.0, 0.4);
const SLOW_LOGS: Chance = Chance::new(0.35, 0.1);
const SHORT_LOGS: Chance = Chance::new(0.15, 1.0);
/// Each of these moves a foothold one further along [`FootholdPlan::patterns`].
const LATER_PATTERN: [Chance; 2] = [Chance::new(0.7, 0.9), Chance::new(0.0, 0.5)];

/// What a lane of footholds is rolled from.
struct FootholdPlan {
    /// About what share of the columns have a foothold.
    density: f32,
    /// The patterns to choose from. The later ones are more common at a higher difficulty.
    patterns: [Pattern; 3],
}

const LILY_PADS: FootholdPlan = FootholdPlan {
    density: 0.6,
    patterns: [
        Pattern::ALWAYS,
        Pattern::of_four(0b0111),
        Pattern::of_four(0b0111),
    ],
};
const PLANKS: FootholdPlan = FootholdPlan {
    density: 0.45,
    patterns: [
        Pattern::of_four(0b0011),
        Pattern::of_four(0b0111),
        Pattern::of_four(0b0011),
    ],
};

/// What a [`Stream`] is rolled from. Each comes round within 48 beats, which keeps the proof quick.
struct StreamPlan {
    stride: i32,
    period: i64,
    pattern_length: i32,
    /// The lengths of its items, in cells.
    lengths: RangeInclusive<i32>,
    /// The gaps between them, in cells.
    gaps: RangeInclusive<i32>,
}

/// The number that a table of the tuning has for `kind`.
pub fn number_for(kind: Kind, table: ByKind) -> i32 {
    match kind {
        Kind::Meadow => 0,
        Kind::Road => table.road.into(),
        Kind::Logs => table.logs.into(),
        Kind::Railway => table.railway.into(),
        Kind::Pads => table.pads.into(),
        Kind::Cliff => table.cliff.into(),
    }
}

/// One attempt at a stretch.
pub struct StretchMaker<'a> {
    pub rng: &'a mut Dice,
    pub first_row: i32,
    /// The kind of lane that this stretch shows for the first time. It gets one lane to itself.
    pub debut: Option<Kind>,
    /// The kinds that have had their debut. Only they are chosen at random.
    pub known_kinds: &'a [Kind],
    /// How often each kind is chosen in this country.
    pub weights: ByKind,
    /// From 0 to 1.
    pub difficulty: f32,
    /// The share of a meadow's cells that are blocked.
    pub blocked_share: f32,
}

impl StretchMaker<'_> {
    /// Rolls up to two meadows, a group of hazardous lanes, and one more meadow.
    pub fn make(mut self) -> Vec<Lane> {
        let mut lanes = Vec::new();
        for _ in 0..self.roll_leading_meadows() {
            lanes.push(self.meadow());
        }

        let random_kind = self.roll_kind();
        let kind = self.debut.unwrap_or(random_kind);
        let width = self.roll_width(kind);
        let mut direction = if self.rng.random() { 1 } else { -1 };
        for _ in 0..width {
            lanes.push(self.lane(kind, direction));
            // Neighbouring lanes move in opposite directions.
            direction = -direction;
        }

        lanes.push(self.meadow());
        lanes
    }

    /// Rolls whether something happens, at this stretch's difficulty.
    fn happens(&mut self, chance: Chance) -> bool {
        let probability = chance.easy + (chance.hard - chance.easy) * self.difficulty;
        self.rng.random::<f32>() < probability
    }

    /// Rolls each of `chances`, and counts those that happen.
    fn count_of(&mut self, chances: &[Chance]) -> usize {
        let mut count = 0;
        for &chance in chances {
            if self.happens(chance) {
                count += 1;
            }
        }
        count
    }

    fn roll_leading_meadows(&mut self) -> usize {
        if self.debut.is_some() {
            DEBUT_MEADOWS as usize
        } else {
            self.count_of(&LEADING_MEADOWS)
        }
    }

    /// Chooses one of the known kinds by weight, or a meadow if none of them has any.
    fn roll_kind(&mut self) -> Kind {
        let total: i32 = Kind::HAZARDS.iter().map(|&kind| self.weight(kind)).sum();
        let mut roll = self.rng.random_range(0..total.max(1));
        for kind in Kind::HAZARDS {
            if roll < self.weight(kind) {
                return kind;
            }
            roll -= self.weight(kind);
        }
        Kind::Meadow
    }

    fn weight(&self, kind: Kind) -> i32 {
        if self.known_kinds.contains(&kind) {
            number_for(kind, self.weights)
        } else {
            0
        }
    }

    /// How many lanes of `kind` lie side by side.
    fn roll_width(&mut self, kind: Kind) -> usize {
        if self.debut.is_some() {
            return 1;
        }
        match kind {
            Kind::Road => 1 + self.count_of(&EXTRA_ROADS),
            Kind::Logs | Kind::Pads => 1 + self.count_of(&EXTRA_RIVERS),
            Kind::Cliff => 1 + self.count_of(&EXTRA_CLIFFS),
            Kind::Railway | Kind::Meadow => 1,
        }
    }

    /// One lane of a group of `kind`.
    fn lane(&mut self, kind: Kind, direction: i32) -> Lane {
        match self.mix_river(kind) {
            Kind::Meadow => self.meadow(),
            Kind::Road => self.road(direction),
            Kind::Logs => self.logs(direction),
            Kind::Railway => self.railway(direction),
            Kind::Pads => Lane::Pads(self.footholds(&LILY_PADS)),
            Kind::Cliff => Lane::Cliff(self.footholds(&PLANKS)),
        }
    }

    /// Sometimes swaps logs for lily pads or the reverse, once the player has seen lily pads.
    fn mix_river(&mut self, kind: Kind) -> Kind {
        let may_mix = self.debut.is_none() && self.known_kinds.contains(&Kind::Pads);
        let other = match kind {
            Kind::Logs => Kind::Pads,
            Kind::Pads => Kind::Logs,
            _ => return kind,
        };
        if may_mix && self.happens(MIXED_RIVER) {
            other
        } else {
            kind
        }
    }

    fn meadow(&mut self) -> Lane {
        let mut blocked = 0;
        for column in 0..COLUMNS {
            if self.rng.random::<f32>() < self.blocking_probability(column) {
                blocked |= 1 << column;
            }
        }
        Lane::Meadow { blocked }
    }

    fn blocking_probability(&self, column: i32) -> f32 {
        let is_in_middle = (column - MIDDLE_COLUMN).abs() <= 1;
        if is_in_middle && self.first_row < CLEAR_PATH_ROWS {
            0.0
        } else if column == 0 || column == COLUMNS - 1 {
            EDGE_BLOCKING * self.blocked_share
        } else {
            self.blocked_share
        }
    }

    fn road(&mut self, direction: i32) -> Lane {
        let vehicle = if self.debut.is_none() && self.happens(LORRIES) {
            Vehicle::Lorry
        } else if self.happens(SCOOTERS) {
            Vehicle::Scooter
        } else {
            Vehicle::Car
        };
        let extra_gap = (MOST_EXTRA_GAP * (1.0 - self.difficulty)).round() as i32;
        let plan = match vehicle {
            Vehicle::Lorry => StreamPlan {
                stride: 1,
                period: 2,
                pattern_length: PATTERN_LENGTH,
                lengths: 3..=3,
                gaps: 3..=5 + extra_gap,
            },
            Vehicle::Scooter => StreamPlan {
                stride: 2,
                period: 1,
                pattern_length: PATTERN_LENGTH,
                lengths: 1..=1,
                gaps: 5..=8 + extra_gap,
            },
            Vehicle::Car => StreamPlan {
                stride: 1,
                period: 1,
                pattern_length: PATTERN_LENGTH,
                lengths: 1..=1,
                gaps: 2 + extra_gap / 2..=4 + extra_gap,
            },
        };
        let stream = self.stream(&plan, direction);
        Lane::Road { vehicle, stream }
    }

    fn logs(&mut self, direction: i32) -> Lane {
        let mut plan = StreamPlan {
            stride: 1,
            period: 2,
            pattern_length: PATTERN_LENGTH,
            lengths: 3..=3,
            gaps: 1..=2,
        };
        if self.happens(FAST_LOGS) {
            plan.period = 1;
        } else if self.happens(SLOW_LOGS) {
            // At half the speed, only half the pattern comes round in time.
            plan.period = 4;
            plan.pattern_length = PATTERN_LENGTH / 2;
        }
        if self.happens(SHORT_LOGS) {
            plan.lengths = 2..=3;
        }
        Lane::Logs(self.stream(&plan, direction))
    }

    fn railway(&mut self, direction: i32) -> Lane {
        let bars_between_trains: i64 = if self.happens(FREQUENT_TRAINS) { 4 } else { 6 };
        let first_bar = self.rng.random_range(0..bars_between_trains);
        Lane::Railway(Railway {
            direction,
            period: BEATS_PER_BAR * bars_between_trains,
            phase: BEATS_PER_BAR * first_bar,
        })
    }

    fn stream(&mut self, plan: &StreamPlan, direction: i32) -> Stream {
        // This number is not used. Without the draw, every seed would give another board.
        self.rng.random_range(0..*plan.gaps.end());

        let pattern = self.pattern(plan);
        let steps_late = self.rng.random_range(0..plan.pattern_length);
        Stream {
            direction,
            stride: plan.stride,
            period: plan.period,
            phase: plan.period * i64::from(steps_late),
            pattern,
            pattern_length: plan.pattern_length,
            brakes: Vec::new(),
            notes: None,
        }
    }

    /// Lays items and gaps in turn, from the front, for as long as another item fits.
    fn pattern(&mut self, plan: &StreamPlan) -> Vec<Slot> {
        // The last item must leave a gap before the first of the next repeat.
        let room = plan.pattern_length - plan.gaps.start();
        let mut pattern = Vec::new();
        let mut behind = 0;
        while behind + plan.lengths.start() <= room {
            let wanted_length = self.rng.random_range(plan.lengths.clone());
            let length = wanted_length.min(room - behind);
            pattern.push(Slot { behind, length });
            behind += length + self.rng.random_range(plan.gaps.clone());
        }
        pattern
    }

    /// A lane's footholds are in time with each other or two beats apart. That gives the lane a
    /// rhythm that can be learnt.
    fn footholds(&mut self, plan: &FootholdPlan) -> Footholds {
        let lane_delay = self.rng.random_range(0..2_u8);
        let is_present = Chance::new(plan.density + 0.1, plan.density - 0.08);
        let mut footholds = [Pattern::NEVER; COLUMNS as usize];
        for foothold in &mut footholds {
            let pattern = plan.patterns[self.count_of(&LATER_PATTERN)];
            let delay = lane_delay + 2 * self.rng.random_range(0..2_u8);
            if self.happens(is_present) {
                *foothold = pattern.delayed(delay);
            }
        }
        Box::new(footholds)
    }
}
