//! What is drawn at the tips: each tip with its water gauge, the crumbs that it throws up, and a
//! burst and a ring wherever one drinks or stops.

use super::SCREEN_SIDE;
use super::ground::view_size;
use super::palette::{DANGER, DEAD, DRY, HALF_DRY, INK, WATER};
use super::panels::player_badge;
use crate::rules::run::{Cause, Event, Run};
use crate::rules::tip::Tip;
use jam_engine::prelude::*;
use std::f32::consts::{FRAC_PI_2, TAU};

/// More tips than this are a crowd, in which each gets less detail.
const CROWD: u32 = 12;
/// A gauge's colours, from empty to full.
const GAUGE_COLORS: [Color; 6] = [DRY, DRY, HALF_DRY, HALF_DRY, WATER, WATER];
/// In a crowd, only a tip with less water than this has a gauge.
const LOW_WATER: f32 = 0.4;
/// A gauge throbs when its tip has less water than this.
const ALARM_WATER: f32 = 0.3;
/// Tips are drawn larger when the view is larger than this, so that they stay easy to see.
const ENLARGE_FROM_VIEW: f32 = 38.0;
/// Seconds that a ring lasts.
const RING_LIFE: f32 = 0.6;

/// A ring that spreads from where a tip has drunk or stopped.
#[derive(Clone)]
struct Ring {
    center: Vec2,
    color: Color,
    start: Seconds,
}

/// The particles and rings of one run.
#[derive(Clone, Default)]
pub struct TipEffects {
    particles: Particles,
    rings: Vec<Ring>,
    /// The time of the latest frame.
    now: Seconds,
}

impl TipEffects {
    /// Starts the effects of an event of the rules.
    pub fn observe(&mut self, event: Event, now: Seconds) {
        match event {
            Event::Drank { tip, .. } => {
                let droplets = Burst::sprites("droplet", 0.035)
                    .speed(12.0)
                    .drag(3.0)
                    .gravity(vec2(0.0, 8.0))
                    .life(0.8);
                self.particles.emit(tip.position, 14.0, droplets);
                self.rings.push(Ring {
                    center: tip.position,
                    color: WATER,
                    start: now,
                });
            }
            Event::Stopped { tip, cause } => {
                let color = match cause {
                    Cause::Rock => Color::hex(0xc9c2c8),
                    Cause::Bug => DANGER,
                    Cause::Dry => Color::hex(0xc9742f),
                    Cause::Withered => DEAD,
                };
                let speed = match cause {
                    Cause::Rock | Cause::Bug => 13.0,
                    Cause::Dry | Cause::Withered => 4.0,
                };
                self.splinter(tip.position, color, speed);
                self.rings.push(Ring {
                    center: tip.position,
                    color,
                    start: now,
                });
            }
            Event::Knocked { tip } => self.splinter(tip.position, Color::hex(0xc9c2c8), 9.0),
            Event::Ate { bug } => self.splinter(bug, DANGER, 13.0),
            Event::GrubWoke { .. } | Event::Entered { .. } => {}
        }
    }

    fn splinter(&mut self, at: Vec2, color: Color, speed: f32) {
        let splinters = Burst::confetti(0.45)
            .color(color)
            .speed(speed)
            .drag(3.5)
            .gravity(vec2(0.0, 6.0))
            .life(1.0);
        self.particles.emit(at, 16.0, splinters);
    }

    /// Lets each tip throw one frame's crumbs of soil behind it.
    pub fn throw_crumbs(&mut self, run: &Run, view: &View) {
        let per_second = if run.is_boosted() { 45.0 } else { 20.0 };
        // A crowd throws no more in all than `CROWD` tips would.
        let share = (CROWD as f32 / run.tips.len() as f32).min(1.0);
        let count = view.dt() * per_second * share;
        let crumbs = Burst::sprites("crumb", 0.032)
            .speed(7.0)
            .drag(3.0)
            .spin(5.0)
            .life(0.7);
        for tip in run.tips.query::<&Tip>().iter() {
            let backwards = (-tip.heading).to_angle();
            self.particles
                .emit(tip.position, count, crumbs.towards(backwards, 3.6));
        }
    }

    /// Moves the particles and rings on by one frame.
    pub fn update(&mut self, view: &View) {
        self.now = view.time();
        self.particles.update(view.dt());
        self.rings.retain(|ring| view.since(ring.start) < RING_LIFE);
    }

    /// Draws each living tip and its gauge. Tips are smaller the nearer `crowding` is to 1.
    pub fn draw_tips(&self, run: &Run, crowding: f32, canvas: &mut Canvas, view: &View) {
        let badge_size = view.text_size(17.0) * view_size(canvas) / SCREEN_SIDE;
        let size = (view_size(canvas) / ENLARGE_FROM_VIEW).max(1.0).sqrt();
        let is_crowd = run.tips.len() > CROWD;
        for tip in run.tips.query::<&Tip>().iter() {
            if !run.is_zen && (!is_crowd || tip.water < LOW_WATER) {
                self.draw_gauge(tip, size, canvas);
            }
            canvas
                .sprite("tip", tip.position - tip.heading * 0.1)
                .scale(0.048 * size * (1.0 - 0.6 * crowding))
                .rotate(tip.heading.to_angle());
            if tip.is_mirrored {
                draw_mirror_mark(tip, size, canvas);
            }
            if run.is_duo() {
                let side = if tip.player == 0 { -1.0 } else { 1.0 };
                let at = tip.position + vec2(side * 1.1, -0.6) * (size + 0.8 * badge_size);
                player_badge(canvas, tip.player, at, badge_size);
            }
        }
    }

    /// Draws the ring around a tip that shows how much water it has left.
    fn draw_gauge(&self, tip: &Tip, size: f32, canvas: &mut Canvas) {
        let center = tip.position;
        let radius = 0.95 * size;
        let color = Color::ramp(&GAUGE_COLORS, tip.water);
        let throb = 1.0 + (self.now.0 * 12.0).sin() as f32;
        let alarm = (ALARM_WATER - tip.water).max(0.0) * throb;

        // A glow.
        canvas
            .circle(center, 3.2 * size)
            .soft()
            .color(color.alpha(0.16 + 0.4 * alarm))
            .additive(true);
        // A dark track with a thin line along it.
        canvas
            .ring(center, radius)
            .width(0.42 * size)
            .color(INK.alpha(0.55));
        canvas
            .ring(center, radius)
            .width(0.07 * size)
            .color(color.alpha(0.45));
        // The water, clockwise from the top.
        canvas
            .arc(center, radius, -FRAC_PI_2, TAU * tip.water)
            .width((0.22 + 0.3 * alarm) * size)
            .color(color);
    }

    /// Draws the rings and the particles.
    pub fn draw(&self, canvas: &mut Canvas) {
        for ring in &self.rings {
            let progress = (self.now - ring.start).to_f32() / RING_LIFE;
            canvas
                .ring(ring.center, 1.0 + 3.6 * ease::slow_out(progress))
                .width(0.4 * (1.0 - progress))
                .color(ring.color.alpha(1.0 - progress));
        }
        self.particles.draw(canvas);
    }
}

/// A diamond around a tip that turns the other way.
fn draw_mirror_mark(tip: &Tip, size: f32, canvas: &mut Canvas) {
    let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    canvas
        .polygon(corners.map(|corner| tip.position + 1.75 * size * corner))
        .color(Color::TRANSPARENT)
        .outline(0.16 * size, Color::hex(0xff9a5c));
}
