//! The leader, and the owl's shadow over it.

use super::endings;
use super::pose::{LEADER_SCALE, Pose, leader_pose};
use crate::actions::Act;
use crate::rules::event::Cause;
use crate::rules::run::{Player, Run, World};
use crate::view::layout::standing;
use crate::view::palette::{CREAM, INK};
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// Draws the leader as it hops, or as it meets its end.
pub fn draw(scene: &Scene, world: &World, player: &Player, canvas: &mut Canvas) {
    let pose = leader_pose(world, player, scene.view);
    let death = player.end.filter(|end| end.cause.is_fatal());
    if let Some(death) = death {
        // Until then, the fatal hop is still in the air.
        let age = scene.view.since(death.time);
        if age > 0.0 {
            endings::draw(canvas, death.cause, pose.at, age);
            return;
        }
    }

    let shown_act = if pose.is_turned {
        player.motion.act
    } else {
        None
    };
    // The shadow shrinks as the leader rises.
    canvas
        .sprite("shadow", pose.at)
        .scale(1.05 - pose.height / 120.0);
    let squash = pose.squash + 0.04 * scene.bounce;
    let name = sprite_of(player, shown_act);
    standing(canvas, name, pose.body(), LEADER_SCALE, squash).flip(shown_act == Some(Act::Left));

    if let Some(since) = player.owl.hunting_since {
        draw_owl_shadow(scene, canvas, pose, since);
    }
}

/// Draws the leader of an earlier run, faintly and with a label.
pub fn draw_ghost(run: &Run, canvas: &mut Canvas, view: &View, label_size: f32) {
    let player = run.player();
    let pose = leader_pose(&run.world, player, view);
    let shown_act = player.motion.act.filter(|_| pose.is_turned);
    let name = match player.end {
        Some(end) if end.cause.is_fatal() && view.since(end.time) > 0.0 => "leader-dizzy",
        _ => sprite_of(player, shown_act),
    };
    standing(canvas, name, pose.body(), LEADER_SCALE, pose.squash)
        .flip(shown_act == Some(Act::Left))
        .color(Color::hex(0xb8dcff).alpha(0.5));
    canvas
        .text(pose.body() + vec2(0.0, 50.0), "your best")
        .size(label_size)
        .color(CREAM)
        .backdrop(INK);
}

/// The leader's sprite. `shown_act` is the move whose way it still faces.
fn sprite_of(player: &Player, shown_act: Option<Act>) -> &'static str {
    let cause = player.end.map(|end| end.cause);
    let is_scared = cause.is_some_and(Cause::is_fatal) || player.owl.hunting_since.is_some();
    match shown_act {
        Some(Act::Up) => "leader-up",
        Some(Act::Left | Act::Right) => "leader-side",
        Some(Act::Flourish) => "leader-flourish",
        _ if cause == Some(Cause::Finished) => "leader-flourish",
        _ if is_scared => "leader-scared",
        _ => "leader-down",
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
