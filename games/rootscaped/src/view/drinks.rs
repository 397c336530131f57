//! The drinks that are running up the roots. Each is a bead of light, which keeps pace with the
//! pulse that the trail shows.

use super::ground::Ground;
use super::lights;
use super::palette::WATER;
use jam_engine::prelude::*;

/// How fast a drink runs up towards the seed, in u a second.
pub const SPEED: f32 = 24.0;
/// Its bead fades in this many seconds, by when it has left the view.
const LIFE: f32 = 2.4;
/// With more drinks than this under way, a new one gets no bead.
const MOST_BEADS: usize = 24;

/// A drink on its way.
#[derive(Clone)]
struct Bead {
    /// The root, from the pool upwards.
    path: Vec<Vec2>,
    start: Seconds,
}

impl Bead {
    /// Where it is after `age` seconds. `None` once it has come to the end of its path.
    fn position(&self, age: f32) -> Option<Vec2> {
        let mut distance = SPEED * age.max(0.0);
        for &[from, to] in self.path.array_windows() {
            let length = from.distance(to);
            if distance < length {
                return Some(from.lerp(to, distance / length));
            }
            distance -= length;
        }
        None
    }
}

/// All the beads of one run.
#[derive(Clone, Default)]
pub struct Drinks {
    beads: Vec<Bead>,
}

impl Drinks {
    /// Starts a bead along `path`, which leads from the pool up the root.
    pub fn add(&mut self, path: impl Iterator<Item = Vec2>, now: Seconds) {
        // The points of a path are over 1 u apart.
        let most_points = (SPEED * LIFE) as usize;
        self.beads.retain(|bead| (now - bead.start).to_f32() < LIFE);
        if self.beads.len() < MOST_BEADS {
            let path = path.take(most_points).collect();
            self.beads.push(Bead { path, start: now });
        }
    }

    /// Where each bead is, and how bright from 0 to 1.
    fn shown(&self, ground: &Ground) -> impl Iterator<Item = (Vec2, f32)> {
        self.beads.iter().filter_map(|bead| {
            let age = (ground.time - bead.start).to_f32();
            let brightness = 1.0 - ease::progress(age, 0.6 * LIFE, LIFE);
            let position = bead.position(age).filter(|_| brightness > 0.0)?;
            Some((ground.stretched(position), brightness))
        })
    }

    pub fn light_soil(&self, ground: &Ground, canvas: &mut Canvas) {
        for (position, brightness) in self.shown(ground) {
            lights::add_water(canvas, position, 9.0, brightness);
        }
    }

    pub fn draw(&self, ground: &Ground, canvas: &mut Canvas) {
        for (position, brightness) in self.shown(ground) {
            for (radius, color) in [(2.6, WATER.alpha(0.55)), (0.9, Color::WHITE)] {
                canvas
                    .circle(position, radius)
                    .soft()
                    .color(color.alpha(color.a * brightness))
                    .additive(true);
            }
        }
    }
}
