//! Where a lemming is in its hop, and how it is squashed and stretched.

use crate::actions::Act;
use crate::rules::run::{Player, World};
use crate::view::layout::center_of;
use jam_engine::prelude::*;

/// How much larger the leader is drawn than the others.
pub const LEADER_SCALE: f32 = 1.2;
/// From the leader's body to the tip of its baton.
const BATON_TIP: Vec2 = vec2(38.0, -34.0);
/// How high the leader jumps.
const HOP_HEIGHT: f32 = 26.0;
const FLOURISH_HEIGHT: f32 = 16.0;
/// How far a blocked hop goes before it bounces back.
const BUMP_DISTANCE: f32 = 20.0;

/// A hop that is lower than this squashes and stretches less.
const FULL_SQUASH_HEIGHT: f32 = 20.0;
/// A lemming faces the way of its hop until this progress, which is a while after it has landed.
const TURNS_BACK_AT: f32 = 1.9;
/// The leader's hop starts at this progress, so that it shows in the first frame after the press.
const HEAD_START: f32 = 0.12;
/// A progress at which a hop has long been over.
const AT_REST: f32 = 9.0;

/// A lemming at one moment of a hop.
#[derive(Clone, Copy)]
pub struct Pose {
    /// The point on the ground beneath it.
    pub at: Vec2,
    /// How far above that it is.
    pub height: f32,
    /// Negative while it is stretched.
    pub squash: f32,
    /// Whether it still faces the way of the hop.
    pub is_turned: bool,
}

impl Pose {
    /// `progress` is 0 at take-off and 1 at the landing, and goes on growing at the same rate.
    pub fn hopping(from: Vec2, to: Vec2, progress: f32, height: f32) -> Self {
        // It leaves fast, and slows down towards the landing.
        let part_left = (1.0 - progress.clamp(0.0, 1.0)).powf(1.6);
        Self {
            at: from.lerp(to, 1.0 - part_left),
            height: height * ease::arc(progress),
            squash: squash_at(progress) * (height / FULL_SQUASH_HEIGHT).min(1.0),
            is_turned: (0.0..TURNS_BACK_AT).contains(&progress),
        }
    }

    /// Where its sprite goes.
    pub fn body(self) -> Vec2 {
        self.at - vec2(0.0, self.height)
    }

    /// Where the ribbon is tied, if this is the leader.
    pub fn baton(self) -> Vec2 {
        self.body() + BATON_TIP
    }
}

fn squash_at(progress: f32) -> f32 {
    if progress <= 0.0 {
        0.0
    } else if progress < 1.0 {
        // Stretched in the air, from the very take-off.
        -0.2 * ease::arc(0.25 + 0.75 * progress)
    } else {
        // Squashed by the landing, and then a damped spring: amplitude × e^(-decay t) × cos(ω t).
        let since_landing = progress - 1.0;
        0.24 * (-2.6 * since_landing).exp() * (3.2 * since_landing).cos()
    }
}

/// Where a lemming stands in `cell`. On a log or a lily pad, that is a little higher.
pub fn footing(world: &World, cell: IVec2) -> Vec2 {
    let is_water = world.board.kind(cell.y).is_water();
    let lift = if is_water { 17.0 } else { 4.0 };
    center_of(cell) - vec2(0.0, lift)
}

/// The leader at the moment shown.
pub fn leader_pose(world: &World, player: &Player, view: &View) -> Pose {
    let motion = player.motion;
    let has_moved = motion.beat >= 0;
    let progress = if has_moved {
        let seconds = (motion.lands - motion.starts).to_f32().max(0.01);
        (view.since(motion.starts) / seconds).max(HEAD_START)
    } else {
        AT_REST
    };
    let height = match motion.act {
        None => 0.0,
        Some(Act::Flourish) => FLOURISH_HEIGHT,
        Some(_) => HOP_HEIGHT,
    };
    let from = footing(world, motion.from);
    let to = footing(world, motion.landing.cell);
    let mut pose = Pose::hopping(from, to, progress, height);

    if motion.landing.is_blocked
        && let Some(step) = motion.act.and_then(Act::step)
    {
        let towards_obstacle = vec2(step.x as f32, -step.y as f32);
        pose.at += towards_obstacle * BUMP_DISTANCE * ease::arc(progress);
    }
    pose
}
