//! The kinds of particle. Their speeds and lives are in beats, except for the cannon's.

use crate::view::palette::{LEMON, RED, TEAL};
use jam_engine::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI};

/// A landing on dry ground.
pub const DUST: Burst = Burst::sprites("puff", 0.28)
    .speed(70.0)
    .drag(3.0)
    .towards(FRAC_PI_2, PI)
    .life(0.55);
/// A landing on a log or a lily pad.
pub const DROPLETS: Burst = Burst::dots(3.5).speed(130.0).drag(2.0).life(0.6);
/// A perfect press.
pub const SPARKS: Burst = Burst::sprites("sparkle", 0.8)
    .speed(190.0)
    .drag(3.0)
    .life(0.8)
    .spin(3.0);
pub const FLOURISH_NOTES: Burst = Burst::sprites("note", 0.8).speed(170.0).drag(2.0).life(1.0);
/// What rises from a band that is in step.
pub const BAND_NOTES: Burst = Burst::sprites("note", 0.7).speed(70.0).life(1.6);
/// A stray that has been met.
pub const GREETINGS: Burst = Burst::sprites("bubble-stray", 0.7)
    .speed(170.0)
    .drag(2.5)
    .life(1.1);
/// A mishap in a mode that forgives.
pub const STARS: Burst = Burst::sprites("star", 1.0)
    .speed(220.0)
    .drag(2.0)
    .spin(5.0)
    .life(1.0);
/// A run that ends in the water.
pub const SPLASH: Burst = Burst::dots(5.0)
    .gravity(vec2(0.0, 300.0))
    .speed(230.0)
    .life(1.2);
/// A run that ends under a vehicle or a train.
pub const CRASH: Burst = Burst::sprites("puff", 0.6).drag(3.0).speed(230.0).life(1.2);
pub const SNOW: Burst = Burst::sprites("snowflake", 0.6)
    .speed(40.0)
    .towards(1.9, 0.6)
    .spin(1.0)
    .life(5.0);

pub const CONFETTI_COLORS: [Color; 5] =
    [RED, LEMON, TEAL, Color::hex(0xff74ae), Color::hex(0xb183ff)];
/// A milestone, a new best, or a parade that is back in step.
pub const CONFETTI: Burst = Burst::confetti(12.0)
    .speed(430.0)
    .drag(2.0)
    .gravity(vec2(0.0, 130.0))
    .life(3.0);
/// The confetti around the results of a best run. This one is timed in seconds.
pub const CANNON: Burst = Burst::confetti(15.0)
    .speed(1300.0)
    .drag(1.6)
    .gravity(vec2(0.0, 330.0))
    .life(2.6);
