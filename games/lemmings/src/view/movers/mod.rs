//! What moves in the lanes: traffic, logs, trains, lily pads and planks.

mod footholds;
mod logs;
mod step;
mod streams;
mod traffic;
mod trains;

use super::scene::Scene;
use crate::rules::lane::Lane;
use jam_engine::prelude::*;

/// Draws what lies flat in one row.
pub fn draw_flat(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let scene = &scene.for_lane(row);
    match scene.lane(row) {
        Lane::Logs(stream) => logs::draw(scene, canvas, stream, row),
        Lane::Pads(pads) => footholds::draw_pads(scene, canvas, pads, row),
        Lane::Cliff(planks) => footholds::draw_planks(scene, canvas, planks, row),
        Lane::Railway(railway) => trains::draw_warning(scene, canvas, *railway, row),
        Lane::Meadow { .. } | Lane::Road { .. } => {}
    }
}

/// Draws what stands in one row.
pub fn draw_standing(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let scene = &scene.for_lane(row);
    match scene.lane(row) {
        Lane::Road { vehicle, stream } => traffic::draw(scene, canvas, *vehicle, stream, row),
        Lane::Railway(railway) => trains::draw(scene, canvas, *railway, row),
        Lane::Meadow { .. } | Lane::Logs(_) | Lane::Pads(_) | Lane::Cliff(_) => {}
    }
}
