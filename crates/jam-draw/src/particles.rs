//! Short-lived specks, for looks only.

use crate::{Canvas, Color, Rect};
use glam::{Vec2, vec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::f32::consts::TAU;
use std::ops::Range;

/// Particles that one system holds. Further ones are not born.
const MAX_PARTICLES: usize = 4096;

// Each particle gets a random share of its burst's values, from these ranges.
const SPREAD_SHARE: Range<f32> = -0.5..0.5;
const SPEED_SHARE: Range<f32> = 0.35..1.0;
const SIZE_SHARE: Range<f32> = 0.7..1.2;
const LIFE_SHARE: Range<f32> = 0.6..1.0;
const SPIN_SHARE: Range<f32> = -1.0..1.0;

/// A particle fades out over the last `1 / FADE_RATE` of its life.
const FADE_RATE: f32 = 3.0;
/// How fast confetti tumbles, in radians for each unit of time.
const TUMBLE_SPEED: f32 = 11.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Dot,
    Confetti,
    Sprite(&'static str),
}

/// How some particles look and fly. Lengths are in the units of the camera that they are drawn
/// under, and times in the unit of [`Particles::update`]. Each particle's size, speed and life vary
/// a little.
#[doc(alias = "emitter")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Burst {
    kind: Kind,
    /// A dot's radius, a slip's length or a sprite's scale.
    size: f32,
    color: Color,
    speed: f32,
    /// The angle in the middle of the fan that they fly out in.
    direction: f32,
    /// The width of that fan, in radians.
    spread: f32,
    gravity: Vec2,
    drag: f32,
    spin: f32,
    life: f32,
    additive: bool,
}

impl Burst {
    const fn new(kind: Kind, size: f32) -> Self {
        Self {
            kind,
            size,
            color: Color::WHITE,
            speed: 0.0,
            direction: 0.0,
            spread: TAU,
            gravity: Vec2::ZERO,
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
            direction: angle,
            spread,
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

    /// Whether its particles would be somewhere. Others would take the room of those that are.
    fn is_finite(&self) -> bool {
        let numbers = [
            self.size,
            self.speed,
            self.direction,
            self.spread,
            self.drag,
            self.spin,
        ];
        // An endless life is of use for stars or snow.
        numbers.iter().all(|number| number.is_finite())
            && self.gravity.is_finite()
            && self.life > 0.0
    }
}

#[derive(Clone, Copy, Debug)]
struct Particle {
    /// Its burst, but with this particle's own size, life and spin.
    burst: Burst,
    at: Vec2,
    velocity: Vec2,
    age: f32,
}

impl Particle {
    /// Moves it on by `dt`: gravity speeds it up, and drag slows it exponentially.
    fn advance(&mut self, dt: f32) {
        self.velocity += self.burst.gravity * dt;
        self.velocity *= libm::expf(-self.burst.drag * dt);
        self.at += self.velocity * dt;
        self.age += dt;
    }

    fn draw(&self, canvas: &mut Canvas) {
        let burst = &self.burst;
        let life_left = 1.0 - self.age / burst.life;
        let opacity = (FADE_RATE * life_left).min(1.0);
        let color = burst.color.alpha(opacity);
        let angle = burst.spin * self.age;
        match burst.kind {
            Kind::Dot => {
                // It shrinks as it fades.
                let radius = burst.size * (0.4 + 0.6 * opacity);
                canvas
                    .circle(self.at, radius)
                    .color(color)
                    .additive(burst.additive);
            }
            Kind::Confetti => {
                // A slip seems to tumble because its height swings. The spin is random, so it also
                // serves to start each slip at its own phase and angle.
                let facing = (self.age * TUMBLE_SPEED + burst.spin).sin().abs();
                let size = vec2(1.0, 0.15 + 0.45 * facing) * burst.size;
                canvas
                    .rect(Rect::centered(self.at, size))
                    .rotate(angle + burst.spin)
                    .color(color)
                    .additive(burst.additive);
            }
            Kind::Sprite(name) => {
                canvas
                    .sprite(name, self.at)
                    .scale(burst.size)
                    .rotate(angle)
                    .color(color)
                    .additive(burst.additive);
            }
        }
    }
}

/// Up to 4,096 live particles. They have their own RNG, so they cannot disturb a game's rules.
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
    /// Releases `count` particles at `at`. A fraction is the chance of one more, so `rate * dt`
    /// gives a steady stream. None is released if its place or its flight is not finite.
    #[doc(alias = "spawn")]
    pub fn emit(&mut self, at: Vec2, count: f32, burst: Burst) {
        if !at.is_finite() || !burst.is_finite() {
            return;
        }
        let count = (count + self.rng.random::<f32>()) as usize;
        let room = MAX_PARTICLES - self.live.len();
        for _ in 0..count.min(room) {
            let particle = self.random_particle(at, burst);
            self.live.push(particle);
        }
    }

    /// Lets `dt` pass, if it is finite.
    pub fn update(&mut self, dt: f32) {
        if !dt.is_finite() {
            return;
        }
        for particle in &mut self.live {
            particle.advance(dt);
        }
        self.live
            .retain(|particle| particle.age < particle.burst.life);
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.live.clear();
    }

    /// Draws them under the canvas's current camera.
    pub fn draw(&self, canvas: &mut Canvas) {
        for particle in &self.live {
            particle.draw(canvas);
        }
    }

    fn random_particle(&mut self, at: Vec2, mut burst: Burst) -> Particle {
        let angle = burst.direction + burst.spread * self.random_in(SPREAD_SHARE);
        let velocity = Vec2::from_angle(angle) * burst.speed * self.random_in(SPEED_SHARE);
        burst.size *= self.random_in(SIZE_SHARE);
        burst.life *= self.random_in(LIFE_SHARE);
        burst.spin *= self.random_in(SPIN_SHARE);
        Particle {
            burst,
            at,
            velocity,
            age: 0.0,
        }
    }

    fn random_in(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.rng.random::<f32>()
    }
}
