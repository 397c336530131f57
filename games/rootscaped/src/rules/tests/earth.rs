//! What holds for every generated world.

use super::{new_sim, run_of};
use crate::actions::Act;
use crate::rules::Species;
use crate::rules::bugs::{Kind, VERTICAL_RANGE};
use crate::rules::disc::{Disc, discs_between};
use crate::rules::earth::{Earth, HOME_RADIUS};
use crate::rules::run::Run;
use crate::rules::tip::{Steering, Stride, Tip};
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use std::ops::Range;

/// How far a tip gets on one fill of water: 8 seconds at 7 u a second.
const ONE_FILL: f32 = 56.0;

/// Steers a tip along a straight line by pure pursuit: it always turns towards a point on the line
/// that is a little ahead of the tip.
struct Pilot {
    left: Stride,
    straight: Stride,
    right: Stride,
}

impl Pilot {
    const STEP_SECONDS: f32 = 0.04;
    /// How far ahead along the line it aims.
    const LOOK_AHEAD: f32 = 2.5;
    /// It goes straight while the point that it aims at is no further than this to either side.
    const TOLERANCE: f32 = 0.15;

    fn new(numbers: &Numbers) -> Self {
        let stride = |turn| {
            let steering = Steering {
                turn,
                is_steered: true,
                is_boosted: false,
            };
            steering.stride(Species::Wild, Self::STEP_SECONDS, numbers)
        };
        Self {
            left: stride(-1.0),
            straight: stride(0.0),
            right: stride(1.0),
        }
    }

    /// Whether a full tip that heads down from `start` gets to `goal` alive.
    fn reaches(&self, start: Vec2, goal: Vec2, earth: &Earth) -> bool {
        let rocks = discs_between(&earth.rocks, start.y, start.y + ONE_FILL);
        let direction = (goal - start).normalize();
        let mut tip = Tip {
            number: 0,
            position: start,
            heading: Vec2::Y,
            water: 1.0,
            player: 0,
            is_mirrored: false,
        };
        while tip.water > 0.0 && tip.position.distance(goal) > 1.0 {
            let from = tip.position;
            let progress = (from - start).dot(direction);
            let stride =
                self.stride_towards(start + direction * (progress + Self::LOOK_AHEAD), &tip);
            let to = tip.aim(stride, earth.half_width);
            if rocks.iter().any(|rock| rock.hitbox().is_touched(from, to)) {
                return false;
            }
            tip.position = to;
            tip.water -= stride.water_used;
        }
        tip.water > 0.0
    }

    fn stride_towards(&self, target: Vec2, tip: &Tip) -> Stride {
        let to_the_left = tip.heading.perp_dot(target - tip.position);
        if to_the_left >= Self::TOLERANCE {
            self.left
        } else if to_the_left >= -Self::TOLERANCE {
            self.straight
        } else {
            self.right
        }
    }
}

fn assert_every_pool_has_a_way_on(seeds: Range<u64>) {
    let numbers = new_sim().context().tuning::<Numbers>();
    let pilot = Pilot::new(&numbers);
    for seed in seeds {
        let earth = Earth::new(seed, &numbers);
        for &pool in &earth.pools {
            let goals = earth.next_goals(pool, ONE_FILL);
            let has_way_on = goals
                .iter()
                .any(|&goal| pilot.reaches(pool.center, goal, &earth));
            assert!(has_way_on, "seed {seed}: no way on from {pool:?}");
        }
    }
}

#[test]
fn from_every_pool_of_20_seeds_a_steered_tip_reaches_a_deeper_one_on_one_fill() {
    assert_every_pool_has_a_way_on(0..20);
}

mod sweeps {
    #[test]
    fn every_pool_of_980_more_seeds_has_a_way_on() {
        super::assert_every_pool_has_a_way_on(20..1000);
    }
}

#[test]
fn hazards_begin_at_depth_26_and_keep_2_away_from_pools() {
    let numbers = new_sim().context().tuning::<Numbers>();
    for seed in 0..10 {
        let earth = Earth::new(seed, &numbers);
        let mut hazards = earth.rocks.clone();
        for bug in &earth.bugs {
            hazards.push(Disc {
                center: bug.home,
                radius: HOME_RADIUS,
            });
        }

        for hazard in hazards {
            assert!(hazard.center.y - hazard.radius >= 26.0);
            for pool in &earth.pools {
                let min_distance = pool.radius + hazard.radius + 1.999;
                assert!(pool.center.distance(hazard.center) >= min_distance);
            }
        }
    }
}

#[test]
fn every_kind_of_bug_appears_and_stays_within_its_range() {
    let numbers = new_sim().context().tuning::<Numbers>();
    for seed in 0..10 {
        let earth = Earth::new(seed, &numbers);

        for kind in Kind::ALL {
            assert!(earth.bugs.iter().any(|bug| bug.kind == kind));
        }
        for bug in &earth.bugs {
            for sample in 0..40 {
                let beat = sample as f32 * 1.7;
                bug.visit_parts(beat, earth.half_width, |part| {
                    let extent = (part.body.center - bug.home).abs() + part.body.radius;
                    assert!(extent.x <= bug.horizontal_range());
                    assert!(extent.y <= VERTICAL_RANGE);
                });
            }
        }
    }
}

/// The run's earth with its grubs' lunges forgotten, since those do depend on the route.
fn earth_without_lunges(run: &Run) -> Earth {
    let mut earth = run.earth.clone();
    for bug in &mut earth.bugs {
        bug.lunge = None;
    }
    earth
}

#[test]
fn the_world_is_the_same_whatever_the_route() {
    let mut circling = new_sim().skipping_title();
    circling.send(Input::press(Act::Left), Seconds(1.0));
    let mut diving = new_sim().autoplaying();

    let shallow = run_of(circling.run_to(Seconds(7.0)));
    let deep = run_of(diving.run_to(Seconds(25.0)));

    assert!(deep.harvest.depth > 2.0 * shallow.harvest.depth);
    assert!(earth_without_lunges(shallow) == earth_without_lunges(deep));
}
