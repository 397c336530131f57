//! The growing end of a root, and the steering that all tips share.

use super::disc::Disc;
use super::species::Species;
use crate::tuning::Numbers;
use jam_engine::hecs::World;
use jam_engine::prelude::*;
use std::ops::{Deref, DerefMut};

/// Where the tree's seed lies. Every root starts here, and none may rise above it.
pub const SEED_POSITION: Vec2 = vec2(0.0, 1.2);

/// A player's input, which acts on all of their tips at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    /// From -1 to 1, eased. Positive turns a tip that points down to the right of the screen.
    pub turn: f32,
    /// Whether a turn is being held. If not, tips droop.
    pub is_steered: bool,
    pub is_boosted: bool,
}

impl Steering {
    /// Moves `turn` towards `axis` at a constant rate. The axis is -1 for left and 1 for right.
    pub fn ease_towards(&mut self, axis: f32, dt: f32, numbers: &Numbers) {
        let max_change = dt / numbers.motion.ease;
        self.turn += (axis - self.turn).clamp(-max_change, max_change);
        self.is_steered = axis != 0.0;
    }

    /// What `dt` seconds of this steering do to a tip of `species`.
    pub fn stride(self, species: Species, dt: f32, numbers: &Numbers) -> Stride {
        let motion = &numbers.motion;
        let mut speed = motion.speed.normal;
        let mut turn_rate = motion.turn.normal;
        let mut thirst_rate = 1.0;
        if species == Species::Poplar {
            // Speeding up brakes it to the pace of the others.
            let pace = if self.is_boosted {
                1.0
            } else {
                numbers.species.poplar_pace
            };
            speed *= pace;
            turn_rate *= pace;
        } else if self.is_boosted {
            speed = motion.speed.boosted;
            turn_rate = motion.turn.boosted;
            thirst_rate = numbers.thirst.boost_cost;
        }

        // With y pointing down, a positive angle turns a falling tip to the left.
        let turn_angle = -self.turn * turn_rate.to_radians() * dt;
        let droop_angle = if self.is_steered {
            0.0
        } else {
            motion.droop.to_radians() * dt
        };
        let is_pulled = species == Species::Willow && !self.is_steered;
        let pull = if is_pulled {
            numbers.species.willow_pull
        } else {
            0.0
        };
        Stride {
            pull: pull.to_radians() * dt,
            turn: Vec2::from_angle(turn_angle),
            droop: Vec2::from_angle(droop_angle),
            length: speed * dt,
            water_used: species.thirst(numbers) * thirst_rate * dt / numbers.thirst.capacity,
        }
    }
}

/// One step of movement. It is the same for every tip, so its sines are worked out only once.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    /// The rotation that the player asks for, as (cos, sin) of its angle.
    turn: Vec2,
    /// The rotation towards straight down, as (cos, sin) of its angle.
    droop: Vec2,
    /// The most radians by which a tip bends towards a pool.
    pub pull: f32,
    /// How far a tip moves.
    pub length: f32,
    /// The share of a full tip's water that the step takes.
    pub water_used: f32,
}

/// The growing end of a root. It is the one component of a run's entities.
#[derive(Clone, Copy, Debug)]
pub struct Tip {
    /// Tips are numbered from 0 in order of birth.
    pub number: usize,
    pub position: Vec2,
    /// The direction that it grows in, of length 1.
    pub heading: Vec2,
    /// From 1, full, to 0, dry.
    pub water: f32,
    /// The index of the player who steers it.
    pub player: usize,
    /// Whether it turns against the steering, as half of a maple's tips do.
    pub is_mirrored: bool,
}

impl Tip {
    /// Turns the tip by up to `angle` towards the nearest of `pools` that lies ahead, within `reach`.
    pub fn bend_towards(&mut self, pools: impl Iterator<Item = Disc>, reach: f32, angle: f32) {
        let offsets = pools.map(|pool| pool.center - self.position);
        let nearest = offsets
            .filter(|offset| offset.dot(self.heading) > 0.0 && offset.length() < reach)
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        if let Some(offset) = nearest {
            // For a small angle this sine is the angle itself.
            let sine = self.heading.perp_dot(offset.normalize_or_zero());
            self.heading = Vec2::from_angle(sine.clamp(-angle, angle)).rotate(self.heading);
        }
    }

    /// Turns the tip, and returns where the stride would take it. It does not move the tip, since
    /// something may be in the way.
    pub fn aim(&mut self, stride: Stride, half_width: f32) -> Vec2 {
        // The opposite angle has the opposite sine.
        let mirror = if self.is_mirrored { -1.0 } else { 1.0 };
        let mut heading = (stride.turn * vec2(1.0, mirror)).rotate(self.heading);

        // A tip that is within one droop of straight down would only swing from side to side.
        let droop_sine = stride.droop.y;
        if heading.y < 0.0 || heading.x.abs() > droop_sine {
            // A tip that points left droops by the opposite angle, which has the opposite sine.
            let droop = stride.droop * vec2(1.0, heading.x.signum());
            heading = droop.rotate(heading);
        }

        // It bounces off the walls and the surface.
        let next = self.position + heading * stride.length;
        if next.x.abs() > half_width {
            heading.x = -heading.x.abs() * next.x.signum();
        }
        if next.y < SEED_POSITION.y {
            heading.y = heading.y.abs();
        }

        self.heading = heading.normalize_or(Vec2::Y);
        self.position + self.heading * stride.length
    }
}

/// A world with an entity for each living [`Tip`].
#[derive(Default)]
pub struct Tips(World);

/// A `World` cannot be cloned by itself. The copy has its tips in the same order.
impl Clone for Tips {
    fn clone(&self) -> Self {
        let mut copy = World::new();
        for &tip in self.0.query::<&Tip>().iter() {
            copy.spawn((tip,));
        }
        Self(copy)
    }
}

impl Deref for Tips {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl DerefMut for Tips {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0
    }
}
