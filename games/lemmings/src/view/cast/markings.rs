//! What is marked on the ground under the parade.

use super::pose::footing;
use crate::rules::lane::Kind;
use crate::rules::run::{Player, World};
use crate::view::layout::{CELL, center_of};
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// Draws the tail's right of way, and a ring on the cell that the leader lands in.
pub fn draw_markings(scene: &Scene, world: &World, player: &Player, canvas: &mut Canvas) {
    let opacity = right_of_way_opacity(scene, player);
    let mut previous_cell = None;
    for follower in player.parade.tail() {
        // Followers that share a cell come one after the other. Mark it only once.
        if previous_cell != Some(follower.cell) {
            draw_right_of_way(world, canvas, follower.cell, opacity);
        }
        previous_cell = Some(follower.cell);
    }

    if !player.is_over() {
        let at = footing(world, player.motion.landing.cell) + vec2(0.0, 2.0);
        canvas
            .sprite("leader-ring", at)
            .scale(1.05 + 0.1 * scene.bounce);
    }
}

/// The marks flicker after one miss, and go out when the parade is out of step.
fn right_of_way_opacity(scene: &Scene, player: &Player) -> f32 {
    if player.flow.is_out_of_step || player.is_over() {
        0.0
    } else if player
        .flow
        .is_warned(player.next_beat(), &scene.numbers.timing)
    {
        0.55 + 0.35 * (scene.view.time().0 * 12.0).sin() as f32
    } else {
        1.0
    }
}

/// A glow where being in step protects the tail, and on a road a zebra crossing too.
fn draw_right_of_way(world: &World, canvas: &mut Canvas, cell: IVec2, opacity: f32) {
    let at = center_of(cell);
    let kind = world.board.kind(cell.y);
    if !matches!(kind, Kind::Meadow | Kind::Railway) {
        canvas
            .ellipse(at, vec2(1.15, 0.85) * CELL)
            .soft()
            .color(Color::hex(0xffe28a).alpha(0.55 * opacity))
            .additive(true);
    }
    if kind == Kind::Road {
        canvas.sprite("right-of-way", at).alpha(opacity);
    }
}
