//! A centipede crosses the world from wall to wall, again and again, at the depth of its home.
//! Every segment follows the same sine wave, `y = home.y + amplitude × sin(frequency × x + phase)`.

use super::{Bug, Part};
use crate::rules::disc::Disc;
use jam_engine::libm::{cosf, sinf};
use jam_engine::prelude::*;

const SEGMENT_COUNT: usize = 14;
/// The number of the first segment.
pub const HEAD: usize = 0;
/// The number of the last segment.
pub const TAIL: usize = SEGMENT_COUNT - 1;
/// The distance along x from one segment to the next.
const SEGMENT_SPACING: f32 = 0.78;
const SEGMENT_RADIUS: f32 = 0.8;
/// Along x, in u a beat.
const SPEED: f32 = 3.6;
/// How far the wave goes above and below the home.
const WAVE_AMPLITUDE: f32 = 3.4;
/// In radians for each u along x.
const WAVE_FREQUENCY: f32 = 0.24;
/// How much longer a lap is than the world is wide. The tail has left before the next lap starts.
const LAP_MARGIN: f32 = 40.0;
/// How far outside the wall the head starts a lap.
const START_MARGIN: f32 = 8.0;

/// Calls `visit` with each segment as it is on `beat`. The head comes last, so it is drawn on top.
pub fn visit_parts(centipede: &Bug, beat: f32, half_width: f32, mut visit: impl FnMut(Part)) {
    let lap_length = 2.0 * half_width + LAP_MARGIN;
    let distance_into_lap = (SPEED * beat + centipede.phase * lap_length) % lap_length;
    let head_x = distance_into_lap - half_width - START_MARGIN;

    for segment in (HEAD..=TAIL).rev() {
        // This x is for a centipede that heads right. `facing` mirrors it.
        let x = head_x - SEGMENT_SPACING * segment as f32;
        let angle = WAVE_FREQUENCY * x + centipede.phase;
        let y = centipede.home.y + WAVE_AMPLITUDE * sinf(angle);
        let slope = WAVE_AMPLITUDE * WAVE_FREQUENCY * cosf(angle);
        visit(Part {
            body: Disc {
                center: vec2(centipede.facing * x, y),
                radius: SEGMENT_RADIUS,
            },
            heading: vec2(centipede.facing, slope),
            segment,
        });
    }
}
