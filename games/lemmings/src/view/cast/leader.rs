//! The leader, and the owl's shadow over it.

use super::endings;
use super::pose::{LEADER_SCALE, Pose, leader_pose};
use crate::actions::Act;
use crate::rules::event::Cause;
use crate::rules::run::Run;
use crate::view::layout::standing;
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// Draws the leader as it hops, or as it meets its end.
pub fn draw(scene: &Scene, run: &Run, canvas: &mut Canvas) {
    let pose = leader_pose(run, scene.view);
    let death = run.end.filter(|end| end.cause != Cause::GaveUp);
    if let Some(death) = death {
        // Until then, the fatal hop is still in the air.
        let age = scene.view.since(death.time);
        if age > 0.0 {
            endings::draw(canvas, death.cause, pose.at, age);
            return;
        }
    }

    let is_scared = death.is_some() || run.owl.hunting_since.is_some();
    let shown_act = if pose.is_turned { run.motion.act } else { None };
    let name = match shown_act {
        Some(Act::Up) => "leader-up",
        Some(Act::Left | Act::Right) => "leader-side",
        Some(Act::Flourish) => "leader-flourish",
        _ if is_scared => "leader-scared",
        _ => "leader-down",
    };
    // The shadow shrinks as the leader rises.
    canvas
        .sprite("shadow", pose.at)
        .scale(1.05 - pose.height / 120.0);
    let squash = pose.squash + 0.04 * scene.bounce;
    standing(canvas, name, pose.body(), LEADER_SCALE, squash).flip(shown_act == Some(Act::Left));

    if let Some(since) = run.owl.hunting_since {
        draw_owl_shadow(scene, canvas, pose, since);
    }
}

/// The shadow spirals in on the leader from beat `since`, and grows until the owl swoops.
fn draw_owl_shadow(scene: &Scene, canvas: &mut Canvas, leader: Pose, since: i64) {
    let warning_beats = scene.numbers.owl.warning.into();
    let nearness = ease::progress(scene.beats_past(since), 0.0, warning_beats);
    let angle = (scene.beat * 1.6) as f32;
    let offset = Vec2::from_angle(angle) * vec2(130.0, 50.0) * (1.0 - nearness);
    canvas
        .sprite("owl-shadow", leader.at + offset + vec2(0.0, 10.0))
        .scale(1.0 + 0.9 * nearness)
        .alpha(0.6 + nearness);
}
