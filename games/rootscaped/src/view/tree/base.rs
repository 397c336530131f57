//! The foot of a tree: the flare where its trunk widens into the ground, and a few great roots.
//!
//! These roots are only for looks. Each is a random walk that bends slowly downwards, and puts out
//! shorter roots of the same kind. Lengths are in u. An angle of 0 points right, and π / 2 down.

use super::GROWING_SECONDS;
use crate::view::palette::ROOT;
use crate::view::roots::{HEALTHY_WETNESS, WET_LENGTH};
use jam_engine::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI};

/// How many steps the curve on each side of the flare has.
const FLARE_STEPS: u32 = 8;

const MAX_GREAT_ROOTS: f32 = 6.0;
/// The outermost great roots start this many radians below the horizontal.
const FAN_MARGIN: f32 = 0.24;
/// No root ever heads less than this many radians below the horizontal.
const MIN_DESCENT: f32 = 0.08;
/// The length of one step of a root, in tree units.
const STEP_IN_UNITS: f32 = 9.0;
/// The most that a root turns at random in one step, in radians.
const WANDER: f32 = 0.25;
/// How far it also turns towards straight down in each step.
const DROOP: f32 = 0.012;
/// A root puts out a side root once in this many steps.
const STEPS_PER_FORK: u32 = 5;

/// The flare and the great roots. The times in both trails are the tree's ages.
#[derive(Clone)]
pub struct Base {
    flare: Trail,
    roots: Trail,
    trunk_width: f32,
    tree_height: f32,
    /// The length of a tree unit.
    unit: f32,
}

/// A root that is yet to be grown.
struct RootPlan {
    branch: Branch,
    angle: f32,
    /// How far its start is from the trunk, measured along the roots.
    start_distance: f32,
    length: f32,
}

impl Base {
    /// Makes the foot of a tree of this size.
    pub fn new(trunk_width: f32, tree_height: f32, unit: f32, rng: &mut Dice) -> Self {
        let mut base = Self {
            flare: flare(trunk_width),
            roots: Trail::new(),
            trunk_width,
            tree_height,
            unit,
        };
        base.grow_great_roots(rng);
        base
    }

    /// Grows a fan of roots from just below the trunk. A taller tree gets more of them.
    fn grow_great_roots(&mut self, rng: &mut Dice) {
        self.roots
            .push(vec2(0.0, 0.4 * self.trunk_width + 6.0 * self.unit), 0.0);
        let count = (2.0 + self.tree_height / 11.0).min(MAX_GREAT_ROOTS) as u32;
        let last = count - 1;
        for index in 0..count {
            // A fork starts at its parent's present end, so the main branch must grow last.
            let branch = if index == last {
                Branch::MAIN
            } else {
                self.roots.fork(Branch::MAIN)
            };
            let angle = FAN_MARGIN + (PI - 2.0 * FAN_MARGIN) * index as f32 / last as f32;
            // A root that runs sideways is up to twice as long as one that runs down.
            let length = 0.85 * self.tree_height * (0.5 + 0.5 * angle.cos().abs());
            self.grow_root(
                RootPlan {
                    branch,
                    angle,
                    start_distance: 0.0,
                    length,
                },
                rng,
            );
        }
    }

    /// Grows one root, and by recursion its side roots.
    fn grow_root(&mut self, plan: RootPlan, rng: &mut Dice) {
        let step_length = STEP_IN_UNITS * self.unit;
        let step_count = (plan.length / self.unit / STEP_IN_UNITS) as u32;
        self.roots.params_mut(plan.branch).wetness = HEALTHY_WETNESS;

        let mut angle = plan.angle;
        for step in 1..=step_count {
            angle += rng.random_range(-WANDER..WANDER) + DROOP * (FRAC_PI_2 - angle).signum();
            angle = angle.clamp(MIN_DESCENT, PI - MIN_DESCENT);
            let end = self.roots.tip(plan.branch).unwrap_or_default();
            let distance = plan.start_distance + step as f32 * step_length;
            // The longest roots finish at about the same time as the boughs.
            let born = GROWING_SECONDS * distance / (0.9 * self.tree_height);
            self.roots.grow(
                plan.branch,
                end + Vec2::from_angle(angle) * step_length,
                born,
            );

            let steps_left = step_count - step;
            let is_fork_due = (step + 1).is_multiple_of(STEPS_PER_FORK);
            if is_fork_due && steps_left >= STEPS_PER_FORK {
                // Two side roots turn downwards, and then one turns upwards.
                let downwards = angle.cos().signum();
                let is_third = (step + 1).is_multiple_of(3 * STEPS_PER_FORK);
                let side = if is_third { -downwards } else { downwards };
                let turn: f32 = rng.random_range(0.5..0.9);
                let share_of_rest: f32 = rng.random_range(0.35..0.65);
                let side_root = RootPlan {
                    branch: self.roots.fork(plan.branch),
                    angle: angle + turn * side,
                    start_distance: distance,
                    length: steps_left as f32 * step_length * share_of_rest,
                };
                self.grow_root(side_root, rng);
            }
        }
    }

    /// Draws the flare as it is at `age`, in the trunk's material and colour.
    pub fn draw_flare(&self, canvas: &mut Canvas, bark: Material, color: Color, age: f32) {
        let width = Width::tapered(0.86 * self.trunk_width, 1.1 * self.trunk_width);
        canvas
            .trail(&self.flare)
            .width(width.swelling(3.0))
            .material(bark)
            .color(color)
            .at_time(age);
    }

    /// Draws the great roots as they are at `age`.
    pub fn draw_roots(&self, canvas: &mut Canvas, age: f32, is_coarse: bool) {
        // Cross-sections add up at each fork. So the more tips there are, the thinner each must be
        // for all of them together to match the trunk. There is about one in 80 tree units of root.
        let tip_count = self.roots.length() / (80.0 * self.unit);
        let tip_width = 0.62 * self.trunk_width / tip_count.max(2.0).sqrt();
        canvas
            .trail(&self.roots)
            .width(Width::botanical(tip_width, 60.0 * self.unit).swelling(4.0))
            .material(Material::hydration(WET_LENGTH))
            .color(ROOT)
            .coarse(is_coarse)
            .at_time(age);
    }
}

/// Two curves, one on each side, that start inside the trunk and bend outwards down to the ground.
fn flare(trunk_width: f32) -> Trail {
    let mut trail = Trail::new();
    for side in [-1.0, 1.0] {
        let branch = trail.add_branch();
        for step in 0..=FLARE_STEPS {
            // `t` is 0 at the top and 1 on the ground. The two distances are in trunk widths.
            let t = step as f32 / FLARE_STEPS as f32;
            let outwards = 0.02 + 1.3 * t.powf(2.2);
            let height = 2.3 * (1.0 - t).powf(1.5);
            let born = 1.5 + 3.0 * t;
            trail.grow(branch, trunk_width * vec2(side * outwards, -height), born);
        }
    }
    trail
}
