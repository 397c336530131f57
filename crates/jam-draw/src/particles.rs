//! Short-lived specks, for looks only.

use crate::{Canvas, Color, Rect};
use glam::{Vec2, vec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::f32::consts::TAU;

/// Particles that one system holds. Further ones are not born.
const MAX_PARTICLES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Dot,
    Confetti,
    Sprite(&'static str),
}

/// How some particles look and fly. Lengths are in the units of the camera that they are drawn under, and times in
/// the unit of [`Particles::update`]. Each particle's size, speed and life vary a little.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Burst {
    kind: Kind,
    size: f32,
    color: Color,
    speed: f32,
    heading: [f32; 2],
    gravity: Vec2,
    drag: f32,
    spin: f32,
    life: f32,
    additive: bool,
}

impl Burst {
    const fn new(kind: Kind, size: f32) -> Self {
        let (color, heading, gravity) = (Color::WHITE, [0.0, TAU], Vec2::ZERO);
        Self {
            kind,
            size,
            color,
            speed: 0.0,
            heading,
            gravity,
            drag: 0.0,
            spin: 0.0,
            life: 0.6,
            additive: false,
        }
    }

    /// Round specks of about `radius`.
    pub const fn dots(radius: f32) -> Self {
        Self::new(Kind::Dot, radius)
    }

    /// Fluttering slips of paper about `length` long.
    pub const fn confetti(length: f32) -> Self {
        Self::new(Kind::Confetti, length).spin(9.0)
    }

    /// A sprite at about `scale`.
    pub const fn sprites(name: &'static str, scale: f32) -> Self {
        Self::new(Kind::Sprite(name), scale)
    }

    /// Sets the colour, or a sprite's tint.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the highest starting speed.
    pub const fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sends them within a fan `spread` radians wide about `angle`, and not every way.
    pub const fn towards(self, angle: f32, spread: f32) -> Self {
        Self {
            heading: [angle, spread],
            ..self
        }
    }

    /// Sets a steady pull.
    pub const fn gravity(self, gravity: Vec2) -> Self {
        Self { gravity, ..self }
    }

    /// Sets how quickly the air slows them: the share of speed lost in each unit of time.
    pub const fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Sets the fastest spin, in radians for each unit of time.
    pub const fn spin(self, spin: f32) -> Self {
        Self { spin, ..self }
    }

    /// Sets the longest life.
    pub const fn life(self, life: f32) -> Self {
        Self { life, ..self }
    }

    /// Adds their light to what lies beneath.
    pub const fn additive(self) -> Self {
        Self {
            additive: true,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Particle {
    burst: Burst,
    at: Vec2,
    velocity: Vec2,
    age: f32,
}

/// Up to 4,096 live particles, with their own random stream, so that they cannot disturb a game's rules.
#[derive(Clone, Debug)]
pub struct Particles {
    live: Vec<Particle>,
    rng: Xoshiro256PlusPlus,
}

impl Default for Particles {
    fn default() -> Self {
        Self {
            live: Vec::new(),
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
        }
    }
}

impl Particles {
    /// Releases `count` particles at `at`. A fraction is the chance of one more, so `rate * dt` gives a steady stream.
    pub fn emit(&mut self, at: Vec2, count: f32, burst: Burst) {
        let count = (count + self.rng.random::<f32>()) as usize;
        for _ in 0..count.min(MAX_PARTICLES - self.live.len()) {
            let mut between = |low: f32, high: f32| low + (high - low) * self.rng.random::<f32>();
            let heading =
                Vec2::from_angle(burst.heading[0] + burst.heading[1] * between(-0.5, 0.5));
            let velocity = heading * burst.speed * between(0.35, 1.0);
            let (size, life, spin) = (
                burst.size * between(0.7, 1.2),
                burst.life * between(0.6, 1.0),
                burst.spin * between(-1.0, 1.0),
            );
            self.live.push(Particle {
                burst: Burst {
                    size,
                    life,
                    spin,
                    ..burst
                },
                at,
                velocity,
                age: 0.0,
            });
        }
    }

    /// Lets `dt` pass.
    pub fn update(&mut self, dt: f32) {
        self.live.retain_mut(|particle| {
            particle.velocity = (particle.velocity + particle.burst.gravity * dt)
                * (-particle.burst.drag * dt).exp();
            particle.at += particle.velocity * dt;
            particle.age += dt;
            particle.age < particle.burst.life
        });
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.live.clear();
    }

    /// Draws them under the canvas's current camera.
    pub fn draw(&self, canvas: &mut Canvas) {
        for &Particle { burst, at, age, .. } in &self.live {
            let left = (3.0 * (1.0 - age / burst.life)).min(1.0);
            let (color, angle) = (burst.color.alpha(left), burst.spin * age);
            match burst.kind {
                Kind::Dot => drop(
                    canvas
                        .circle(at, burst.size * (0.4 + 0.6 * left))
                        .color(color)
                        .additive(burst.additive),
                ),
                Kind::Confetti => {
                    let size =
                        vec2(1.0, 0.15 + 0.45 * (age * 11.0 + burst.spin).sin().abs()) * burst.size;
                    canvas
                        .rect(Rect::centered(at, size))
                        .rotate(angle + burst.spin)
                        .color(color)
                        .additive(burst.additive);
                }
                Kind::Sprite(name) => drop(
                    canvas
                        .sprite(name, at)
                        .scale(burst.size)
                        .rotate(angle)
                        .color(color)
                        .additive(burst.additive),
                ),
            }
        }
    }
}
