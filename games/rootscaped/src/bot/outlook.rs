//! Simulates the near future of one tip, and scores it.
//!
//! | What happens to the tip | Score |
//! |---|---|
//! | It drinks and lives. | About 1.1 to 1.4: sooner is better. |
//! | It only lives. | About 0.2 to 1.1: nearer to a pool is better. |
//! | It drinks, and is then stopped. | About 0.4 to 0.9, because its child may live. |
//! | It is stopped. | -0.6 to 0: later is better. |

use crate::rules::Species;
use crate::rules::disc::{Disc, discs_between, indices_between};
use crate::rules::run::Run;
use crate::rules::tip::{Stride, Tip};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// The length of one simulated step. It is much longer than a tick, to save time.
pub const STEP_SECONDS: f32 = 0.1;

/// Hazards are gathered from this far beyond where the tip can get to, to allow for their size.
const HAZARD_SEARCH_MARGIN: f32 = 3.0;
/// Pools are gathered from as far as this below the tip.
const POOL_SEARCH_DEPTH: f32 = 50.0;
/// To be safe, the bot takes a rock's radius to be this much larger than it is.
const ROCK_MARGIN: f32 = 0.15;
/// Likewise for a part of a bug, which also moves during a step.
const BUG_MARGIN: f32 = 0.45;
/// To be safe, the bot takes a pool's radius to be this much smaller than it is.
const POOL_MARGIN: f32 = 0.3;

/// The score for a drink in the first step.
const DRINK_SCORE: f32 = 1.2;
/// How much less a drink at the end of the simulation scores.
const LATE_DRINK_COST: f32 = 0.3;
/// The share of a drink's score that is kept if the tip is then stopped.
const STOPPED_DRINK_SHARE: f32 = 0.8;
/// The cost of being stopped in the first step. It falls to 0 by the end of the simulation.
const STOP_COST: f32 = 0.6;
/// The cost of a pine's knock on a rock.
const KNOCK_COST: f32 = 0.25;
/// The score for being alive at the end.
const SURVIVAL_SCORE: f32 = 0.2;
/// The score for heading straight down at the end.
const DOWNWARD_SCORE: f32 = 0.03;

/// The score for ending right at a pool.
const GOAL_SCORE: f32 = 0.9;
/// A pool that is this much further away scores 1 less.
const GOAL_DISTANCE_SCALE: f32 = 70.0;
/// Having to make a quarter turn to a pool counts as this much more distance.
const TURN_DISTANCE: f32 = 4.0;
/// Each u of climbing to a pool counts as this much more distance.
const CLIMB_DISTANCE: f32 = 0.6;
/// The share of its score that a pool keeps if the tip would run dry on the way.
const OUT_OF_RANGE_SHARE: f32 = 0.25;

/// One tip and what lies around it. It is gathered once, and used for every turn that is tried.
pub struct Outlook {
    tip: Tip,
    rocks: Vec<Disc>,
    /// For each simulated step, the parts of bugs as they are at its end.
    bugs_by_step: Vec<Vec<Disc>>,
    /// Only those that are full.
    pools: Vec<Disc>,
}

impl Outlook {
    /// Gathers what `tip` could meet in `step_count` steps from `now`.
    pub fn new(run: &Run, tip: Tip, now: Seconds, step_count: usize, numbers: &Numbers) -> Self {
        let earth = &run.earth;
        let depth = tip.position.y;
        let step_length = run.steerings[tip.player]
            .stride(run.species, STEP_SECONDS, numbers)
            .length;
        let reach = step_length * step_count as f32 + HAZARD_SEARCH_MARGIN;

        let mut rocks = Vec::new();
        for rock in discs_between(&earth.rocks, depth - reach, depth + reach) {
            if rock.center.distance(tip.position) < reach {
                rocks.push(rock.grown(ROCK_MARGIN));
            }
        }

        let mut bugs_by_step = Vec::with_capacity(step_count);
        for step in 1..=step_count {
            let time = now + Seconds(f64::from(STEP_SECONDS) * step as f64);
            bugs_by_step.push(bug_parts_near(tip.position, reach, time, run));
        }

        let mut pools = Vec::new();
        for index in indices_between(&earth.pools, depth, depth + POOL_SEARCH_DEPTH) {
            if run.is_pool_full(index, now, numbers) {
                pools.push(earth.pools[index].grown(-POOL_MARGIN));
            }
        }

        Self {
            tip,
            rocks,
            bugs_by_step,
            pools,
        }
    }

    /// How well off the tip would be after `strides`, one for each step. Higher is better.
    pub fn score(&self, strides: &[Stride], run: &Run, numbers: &Numbers) -> f32 {
        let mut tip = self.tip;
        // Only the first drink counts.
        let mut drink_score = None;
        let mut has_knocked = false;
        for (step, &stride) in strides.iter().enumerate() {
            let lateness = step as f32 / strides.len() as f32;
            let from = tip.position;
            if stride.pull > 0.0 {
                let reach = numbers.species.willow_reach;
                tip.bend_towards(self.pools.iter().copied(), reach, stride.pull);
            }
            let to = tip.aim(stride, run.earth.half_width);
            tip.position = to;
            tip.water -= stride.water_used;

            let meets_rock = touches_any(&self.rocks, from, to);
            let meets_bug = touches_any(&self.bugs_by_step[step], from, to);
            let eats = meets_bug && run.species == Species::Fig;
            let glances = meets_rock && run.species == Species::Pine;
            if glances && !has_knocked {
                has_knocked = true;
                tip.water -= numbers.species.pine_rock_cost;
            }

            if drink_score.is_none() && (eats || touches_any(&self.pools, from, to)) {
                drink_score = Some(DRINK_SCORE - LATE_DRINK_COST * lateness);
                tip.water = 1.0;
            }
            let is_stopped = tip.water <= 0.0 || meets_rock != glances || meets_bug != eats;
            if is_stopped && !run.is_zen {
                let for_drinking = drink_score.unwrap_or(0.0) * STOPPED_DRINK_SHARE;
                return for_drinking - STOP_COST + STOP_COST * lateness;
            }
        }
        let for_water = drink_score.unwrap_or_else(|| self.best_goal_score(&tip, run, numbers));
        let for_knock = if has_knocked { KNOCK_COST } else { 0.0 };
        SURVIVAL_SCORE + DOWNWARD_SCORE * tip.heading.y + for_water - for_knock
    }

    /// The score of the best place for `tip` to go on to: a pool or the water table. At least 0.
    fn best_goal_score(&self, tip: &Tip, run: &Run, numbers: &Numbers) -> f32 {
        let range = tip.water * numbers.thirst.capacity * numbers.motion.speed.normal;
        let water_table = vec2(tip.position.x, run.earth.water_table);
        let mut best = goal_score(tip, water_table, range);
        for pool in &self.pools {
            best = best.max(goal_score(tip, pool.center, range));
        }
        best.max(0.0)
    }
}

/// The parts of bugs that are within `reach` of `position` at `time`, with a margin for safety.
fn bug_parts_near(position: Vec2, reach: f32, time: Seconds, run: &Run) -> Vec<Disc> {
    let earth = &run.earth;
    let beat = run.beat_at(time);
    let mut parts = Vec::new();
    // Tips mostly head down, so it looks only half as far up.
    for bug in earth.bugs_between(position.y - reach / 2.0, position.y + reach) {
        if (bug.home.x - position.x).abs() >= bug.horizontal_range() + reach {
            continue;
        }
        bug.visit_parts(beat, earth.half_width, |part| {
            if part.body.center.distance(position) < reach {
                parts.push(part.body.grown(BUG_MARGIN));
            }
        });
    }
    parts
}

/// Whether a point that moves from `from` to `to` touches one of `discs`.
fn touches_any(discs: &[Disc], from: Vec2, to: Vec2) -> bool {
    discs.iter().any(|disc| disc.is_touched(from, to))
}

/// How well placed `tip` is to reach `goal`, with water left for a distance of `range`.
fn goal_score(tip: &Tip, goal: Vec2, range: f32) -> f32 {
    let offset = goal - tip.position;
    // 0 if the goal is straight ahead, 1 if it is to the side, and 2 if it is behind.
    let turning = 1.0 - offset.normalize_or_zero().dot(tip.heading);
    let climb = (-offset.y).max(0.0);
    let distance = offset.length() + TURN_DISTANCE * turning + CLIMB_DISTANCE * climb;

    let score = GOAL_SCORE - distance / GOAL_DISTANCE_SCALE;
    if distance < range {
        score
    } else {
        score * OUT_OF_RANGE_SHARE
    }
}
