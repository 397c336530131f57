//! The prints that the leader leaves in the meadows.

use jam_engine::prelude::*;
use std::collections::VecDeque;
use std::f32::consts::FRAC_PI_2;

/// The most pairs of prints that are kept.
const MOST_PAIRS: usize = 15;
/// Where the left and the right paw land, after a hop ahead.
const PAWS: [Vec2; 2] = [vec2(-9.0, 30.0), vec2(9.0, 14.0)];
/// Prints fade between these ages, in seconds.
const FADES_FROM: f32 = 2.0;
const GONE_AT: f32 = 6.0;

/// The two prints of one landing.
#[derive(Clone)]
struct Pair {
    at: Vec2,
    /// 0 for a hop ahead.
    angle: f32,
    time: Seconds,
}

/// The prints of the latest landings, newest first.
#[derive(Clone, Default)]
pub struct Footprints {
    pairs: VecDeque<Pair>,
}

impl Footprints {
    /// Adds the prints of a hop that went from `from`, and landed at `at`.
    pub fn add(&mut self, from: Vec2, at: Vec2, time: Seconds) {
        let angle = (at - from).to_angle() + FRAC_PI_2;
        self.pairs.push_front(Pair { at, angle, time });
        self.pairs.truncate(MOST_PAIRS);
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &View) {
        for pair in &self.pairs {
            let faded = ease::progress(view.since(pair.time), FADES_FROM, GONE_AT);
            let color = Color::hex(0x1d4a2a).alpha(0.22 * (1.0 - faded));
            for paw in PAWS {
                let offset = Vec2::from_angle(pair.angle).rotate(paw);
                canvas
                    .sprite("paw-print", pair.at + vec2(0.0, 10.0) + offset)
                    .rotate(pair.angle)
                    .scale(0.8)
                    .color(color);
            }
        }
    }
}
