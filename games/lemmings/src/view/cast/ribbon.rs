//! The ribbon that streams from the leader's baton.
//!
//! The ribbon is a trail of the points that its tip has passed through. Those points are kept in
//! the coordinates of the air, which blows past, so the ribbon flies even while the leader stands:
//!
//! ```text
//! point in the world = point in the air + wind so far + CARRIED × baton
//! ```

use jam_engine::prelude::*;
use std::f32::consts::TAU;

/// How long a point lasts, which sets the ribbon's length.
const LIFE: Beats = Beats(1.7);
/// How far the air moves in a beat.
const WIND: Vec2 = vec2(-104.0, 30.0);
/// How much of the baton's travel the air keeps up with, so that a hop does not pull the loops
/// straight.
const CARRIED: f32 = 0.7;
/// The radii of the ellipse that the ribbon's tip goes round, once a beat.
const TWIRL_RADII: Vec2 = vec2(40.0, 29.0);
/// Enough points for round loops at any frame rate.
const POINTS_PER_BEAT: f64 = 48.0;

/// Where the baton was at some beat.
#[derive(Clone, Copy)]
struct Sample {
    beat: Beats,
    baton: Vec2,
}

/// A ribbon on a cord, which is twirled in time with the music.
#[derive(Clone)]
pub struct Ribbon {
    trail: Trail,
    latest: Option<Sample>,
}

impl Default for Ribbon {
    fn default() -> Self {
        Self {
            trail: Trail::ribbon(LIFE),
            latest: None,
        }
    }
}

/// How far the air has moved since beat 0.
fn wind(beat: Beats) -> Vec2 {
    WIND * beat.to_f32()
}

/// From the baton to the ribbon's tip.
fn twirl(beat: Beats) -> Vec2 {
    Vec2::from_angle(-TAU * beat.phase()) * TWIRL_RADII
}

impl Ribbon {
    /// Adds the points from the last frame to this one, in which the baton is at `baton`.
    pub fn wave(&mut self, baton: Vec2, beat: Beats) {
        let now = Sample { beat, baton };
        let before = self.latest.unwrap_or(now);
        // The beat jumps when a song starts. The ribbon then starts again too.
        if now.beat < before.beat || now.beat > before.beat + LIFE {
            *self = Self::default();
            return;
        }
        self.latest = Some(now);

        let elapsed = now.beat - before.beat;
        let points = (elapsed.0 * POINTS_PER_BEAT).ceil();
        for point in 1..=points as u32 {
            let part = f64::from(point) / points;
            let beat = before.beat + elapsed * part;
            let baton = before.baton.lerp(now.baton, part as f32);
            let in_air = baton * (1.0 - CARRIED) + twirl(beat) - wind(beat);
            self.trail.push(in_air, beat);
        }
    }

    /// `camera` is the one that the canvas has, and has again afterwards.
    pub fn draw(&self, color: Color, canvas: &mut Canvas, camera: &Camera, beat: Beats) {
        // To move the camera against the air is the same as to move every point with it.
        let baton = self.latest.map_or(Vec2::ZERO, |latest| latest.baton);
        let mut air_camera = *camera;
        air_camera.center -= wind(beat) + baton * CARRIED;
        canvas.set_camera(&air_camera);
        // A coloured ribbon over a wider white one, which shows as its edges.
        self.draw_stripe(canvas, 16.0, Color::WHITE);
        self.draw_stripe(canvas, 12.5, color);
        canvas.set_camera(camera);

        // A cord ties it to the baton, for as long as it is being waved.
        if self
            .latest
            .is_some_and(|latest| beat < latest.beat + Beats(0.1))
        {
            canvas
                .line(baton, baton + twirl(beat))
                .width(1.6)
                .color(color);
        }
    }

    fn draw_stripe(&self, canvas: &mut Canvas, width: f32, color: Color) {
        canvas
            .trail(&self.trail)
            .width(Width::ribbon(width).swelling(Beats(0.4)))
            .color(color)
            .fade_over(LIFE);
    }
}
