//! Followers that have been knocked out of the parade. Ages here are in seconds.

use crate::rules::event::Cause;
use crate::view::layout::center_of;
use jam_engine::prelude::*;
use std::f32::consts::TAU;

/// How long a lost follower can be seen.
const LIFE: f32 = 1.2;
/// How long one takes to fly to where it will wait as a stray.
const RESCUE_FLIGHT: f32 = 0.7;

/// One lost follower.
#[derive(Clone)]
struct Tumbler {
    from: Vec2,
    /// Where it lands as a stray, if it does.
    landing: Option<Vec2>,
    cause: Cause,
    time: Seconds,
}

/// All the lost followers that can still be seen.
#[derive(Clone, Default)]
pub struct Tumblers {
    tumblers: Vec<Tumbler>,
}

impl Tumblers {
    /// Adds a follower for each of `cells`. The first few fly to `landings`.
    pub fn add(&mut self, cells: &[IVec2], landings: &[IVec2], cause: Cause, time: Seconds) {
        for (index, &cell) in cells.iter().enumerate() {
            self.tumblers.push(Tumbler {
                from: center_of(cell),
                landing: landings.get(index).copied().map(center_of),
                cause,
                time,
            });
        }
    }

    pub fn forget_old(&mut self, view: &View) {
        self.tumblers
            .retain(|tumbler| view.since(tumbler.time) < LIFE);
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &View) {
        for (index, tumbler) in self.tumblers.iter().enumerate() {
            let age = view.since(tumbler.time);
            // They scatter to the right and the left in turn, each a little further.
            let side = if index % 2 == 0 { 1.0 } else { -1.0 };
            let away = vec2(side * (150.0 + 40.0 * index as f32), 90.0);

            let from = tumbler.from;
            if let Some(landing) = tumbler.landing {
                draw_flying(canvas, from, landing, age / RESCUE_FLIGHT, side);
                continue;
            }
            match tumbler.cause {
                Cause::Water | Cause::Adrift => draw_swimming(canvas, from, away.x, age),
                Cause::Ravine => draw_falling(canvas, from, age),
                _ => draw_flying(canvas, from, from + away, age / LIFE, side),
            }
        }
    }
}

/// Two somersaults in an arc, fading at the end. `spin` is 1 for clockwise, and -1 for the reverse.
fn draw_flying(canvas: &mut Canvas, from: Vec2, to: Vec2, progress: f32, spin: f32) {
    let height = 110.0 * ease::arc(progress);
    canvas
        .sprite("tumbling", from.lerp(to, progress) - vec2(0.0, height))
        .rotate(spin * 2.0 * TAU * progress)
        .alpha(6.0 * (1.0 - progress));
}

/// It swims off along the river, and fades at the end of its life.
fn draw_swimming(canvas: &mut Canvas, from: Vec2, speed: f32, age: f32) {
    canvas
        .sprite("follower-swim", from + vec2(speed * age, 0.0))
        .alpha(3.6 - 3.0 * age);
}

/// It spins and shrinks into the depths.
fn draw_falling(canvas: &mut Canvas, at: Vec2, age: f32) {
    canvas
        .sprite("tumbling", at)
        .scale((1.0 - 1.4 * age).max(0.0))
        .rotate(6.0 * age);
}
