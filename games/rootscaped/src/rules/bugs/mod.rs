//! The four kinds of bug. Each has a file that says how it moves.
//!
//! A bug stores no position. Where it is follows from the beat by a formula, so the rules, the view
//! and the bot, which asks about the future, all agree. The formulas use `libm`, whose sines are
//! the same on every platform.

pub mod ants;
mod beetle;
pub mod centipede;
pub mod grub;

use super::disc::Disc;
use grub::Lunge;
use jam_engine::prelude::*;

/// No part of a bug is ever further above or below its home than this.
pub const VERTICAL_RANGE: f32 = 8.0;
/// Added to how far the middle of a part can go, to make room for its body.
const BODY_MARGIN: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Beetle,
    /// A whole column of ants.
    Ants,
    Grub,
    Centipede,
}

impl Kind {
    /// In the order of the weights in the tuning's `kinds`.
    pub const ALL: [Self; 4] = [Self::Beetle, Self::Ants, Self::Grub, Self::Centipede];

    /// How many bugs it counts as when a stratum is filled.
    pub fn cost(self) -> f32 {
        match self {
            Self::Beetle | Self::Grub => 1.0,
            Self::Ants | Self::Centipede => 3.0,
        }
    }
}

/// A beetle, a grub, a centipede or a column of ants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bug {
    pub kind: Kind,
    /// The point that it moves around.
    pub home: Vec2,
    /// A random number from 0 to 2π, so that two bugs of one kind do not move alike.
    pub phase: f32,
    /// 1 if it heads right, and -1 if it is mirrored and heads left.
    pub facing: f32,
    /// A grub's latest lunge, which may be over. Other kinds have none.
    pub lunge: Option<Lunge>,
}

/// One round piece of a bug: a beetle, a grub, one ant or one segment of a centipede.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub body: Disc,
    /// The direction that it points in, of any length.
    pub heading: Vec2,
    /// Its place in a centipede, counted from the head. It is 0 for the other kinds.
    pub segment: usize,
}

impl Part {
    /// A part that belongs to no centipede.
    fn single(center: Vec2, radius: f32, heading: Vec2) -> Self {
        Self {
            body: Disc { center, radius },
            heading,
            segment: 0,
        }
    }
}

impl Bug {
    /// No part of it is ever further left or right of its home than this.
    pub fn horizontal_range(&self) -> f32 {
        match self.kind {
            Kind::Beetle => beetle::AMPLITUDE.x + BODY_MARGIN,
            Kind::Ants => ants::HALF_LENGTH + BODY_MARGIN,
            Kind::Grub => grub::MAX_REACH + BODY_MARGIN,
            Kind::Centipede => f32::INFINITY,
        }
    }

    /// Calls `visit` with each of its parts, as they are on `beat`. The walls are `half_width` from
    /// the middle. It takes a closure and returns no list, so that it allocates nothing.
    pub fn visit_parts(&self, beat: f32, half_width: f32, mut visit: impl FnMut(Part)) {
        match self.kind {
            Kind::Beetle => visit(beetle::part(self, beat)),
            Kind::Ants => ants::visit_parts(self, beat, visit),
            Kind::Grub => visit(grub::part(self, beat)),
            Kind::Centipede => centipede::visit_parts(self, beat, half_width, visit),
        }
    }
}
