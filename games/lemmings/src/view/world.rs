//! The two passes over the board that a run and the title share.

use super::scene::Scene;
use super::{ground, movers, scenery};
use jam_engine::prelude::*;

/// Draws the ground and all that lies flat on it.
pub fn draw_flat(scene: &Scene, canvas: &mut Canvas) {
    ground::draw(scene, canvas);
    for row in scene.rows() {
        scenery::draw_flat(scene, canvas, row);
        movers::draw_flat(scene, canvas, row);
    }
}

/// Draws what stands in one row. The caller adds that row's lemmings before it goes on to the next,
/// so that nearer things hide them.
pub fn draw_standing(scene: &Scene, canvas: &mut Canvas, row: i32) {
    scenery::draw_standing(scene, canvas, row);
    movers::draw_standing(scene, canvas, row);
}
