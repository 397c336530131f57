//! Drifting logs.

use super::step::{self, Wait};
use super::streams::{draw_arrows, item_center, visible_items};
use crate::rules::stream::Stream;
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// Draws the logs of one row.
pub fn draw(scene: &Scene, canvas: &mut Canvas, stream: &Stream, row: i32) {
    let beat = step::current_beat(scene);
    // A log must not drift away from under the leader, so the whole lane waits.
    let wait = match step::parade_before(scene, beat) {
        Some(parade) if parade.leader().y == row => Wait::Leader,
        _ => Wait::Nothing,
    };
    let progress = step::progress(scene, beat, wait);

    for log in visible_items(scene, stream, beat) {
        let bob = vec2(0.0, 5.0 + 1.5 * scene.bounce);
        let at = item_center(stream, log, row, progress) + bob;
        let name = if log.length == 2 { "log-2" } else { "log-3" };
        canvas.sprite(name, at).color(scene.country(row).light);

        let arrows_from = at - vec2(10.0 * stream.direction as f32, 4.0);
        draw_arrows(scene, canvas, "next-drift", stream, log, arrows_from);
    }
}
