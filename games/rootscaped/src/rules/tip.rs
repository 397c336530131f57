//! One growing tip.

use crate::tuning::Numbers;
use jam_engine::prelude::*;

pub const SEED: Vec2 = vec2(0.0, 1.2);

/// The player's one hand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    /// From -1 to 1, eased. Positive turns a falling tip to the right of the screen.
    pub turn: f32,
    pub is_steered: bool,
    pub is_boosted: bool,
}

impl Steering {
    pub fn ease(&mut self, axis: f32, dt: f32, numbers: &Numbers) {
        let most = dt / numbers.motion.ease;
        self.turn += (axis - self.turn).clamp(-most, most);
        self.is_steered = axis != 0.0;
    }

    /// What `dt` does to every tip.
    pub fn stride(self, dt: f32, numbers: &Numbers) -> Stride {
        let (motion, gear) = (&numbers.motion, usize::from(self.is_boosted));
        Stride {
            turn: Vec2::from_angle(-self.turn * motion.turn[gear].to_radians() * dt),
            droop: Vec2::from_angle(if self.is_steered {
                0.0
            } else {
                motion.droop.to_radians() * dt
            }),
            length: motion.speed[gear] * dt,
            thirst: [1.0, numbers.thirst.boost_cost][gear] * dt / numbers.thirst.capacity,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stride {
    /// These two are rotations.
    turn: Vec2,
    droop: Vec2,
    pub length: f32,
    pub thirst: f32,
}

/// A component.
#[derive(Clone, Copy, Debug)]
pub struct Tip {
    /// Tips are numbered in order of birth.
    pub number: usize,
    pub at: Vec2,
    pub heading: Vec2,
    /// From 1, full, to 0.
    pub water: f32,
}

impl Tip {
    /// Turns, and returns where it would get to. The walls and the surface turn it back.
    pub fn aim(&mut self, stride: Stride, half_width: f32) -> Vec2 {
        let mut heading = stride.turn.rotate(self.heading);
        if heading.y < 0.0 || heading.x.abs() > stride.droop.y {
            heading = (stride.droop * vec2(1.0, heading.x.signum())).rotate(heading);
        }
        let next = self.at + heading * stride.length;
        if next.x.abs() > half_width {
            heading.x = -heading.x.abs() * next.x.signum();
        }
        if next.y < SEED.y {
            heading.y = heading.y.abs();
        }
        self.heading = heading.normalize_or(Vec2::Y);
        self.at + self.heading * stride.length
    }
}
