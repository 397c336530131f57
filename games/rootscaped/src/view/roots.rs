//! The root system: one forking trail, its rootlets, and what happens at the tips.

use super::{Ground, INK, WATER, is_distant};
use crate::rules::run::{Cause, Event, Run};
use crate::rules::tip::{SEED, Tip};
use jam_engine::prelude::*;
use std::f32::consts::{FRAC_PI_2, TAU};

pub const WOOD: Color = Color::hex(0xf1dbb0);
/// Wet, half dry, dry and dead.
const THIRST: [Color; 4] = [
    WATER,
    Color::hex(0xfbeec8),
    Color::hex(0xffb43c),
    Color::hex(0x8a6a58),
];
const ROOTLETS: [&str; 6] = [
    "rootlet-a",
    "rootlet-b",
    "rootlet-c",
    "rootlet-d",
    "rootlet-e",
    "rootlet-f",
];
/// More tips than this are a crowd, which gets less detail each.
const CROWD: u32 = 12;

struct Strand {
    branch: Branch,
    /// Its last point, before the wobble.
    last: Vec2,
    length: f32,
    next_rootlet: f32,
    born: Seconds,
    died: Option<Seconds>,
}

struct Rootlet {
    at: Vec2,
    angle: f32,
    strand: u32,
    born: Seconds,
}

#[derive(Default)]
pub struct Roots {
    trail: Trail,
    /// By tip number.
    strands: Vec<Strand>,
    rootlets: Vec<Rootlet>,
    specks: Particles,
    /// Where a tip has just drunk or been stopped, its colour, and when.
    rings: Vec<(Vec2, Color, Seconds)>,
    now: Seconds,
    crowding: f32,
}

/// From 0 towards 1: how much finer and straighter the roots are for being many, or they would be one slab.
fn crowding(run: &Run) -> f32 {
    1.0 - 1.0 / (1.0 + (run.tips.len() as f32 / 32.0).powf(1.6)).sqrt()
}

impl Roots {
    pub fn new(run: &Run) -> Self {
        let mut roots = Self {
            crowding: crowding(run),
            ..Self::default()
        };
        roots.trail.push(SEED, 0.0);
        for number in 0..run.tips.len() {
            let branch = if number == 0 {
                Branch::MAIN
            } else {
                roots.trail.fork(Branch::MAIN)
            };
            roots.strands.push(Strand {
                branch,
                last: SEED,
                length: 0.0,
                next_rootlet: 2.0,
                born: Seconds(-9.0),
                died: None,
            });
        }
        roots
    }

    /// Adds a point if the tip has gone `step` since the last.
    fn extend(&mut self, tip: &Tip, step: f32, now: Seconds) {
        let strand = &mut self.strands[tip.number];
        let moved = strand.last.distance(tip.at);
        if moved >= step {
            (strand.last, strand.length) = (tip.at, strand.length + moved);
            let wobble = 0.13
                * ((strand.length * 0.9).sin() + 0.6 * (strand.length * 2.1).sin())
                * f32::from(step > 0.0)
                * (1.0 - 2.0 * self.crowding).max(0.0);
            self.trail
                .grow(strand.branch, tip.at + tip.heading.perp() * wobble, 0.0);
        }
        if strand.length >= strand.next_rootlet {
            strand.next_rootlet += step.max(0.3) * step.max(0.3) * 21.0;
            let count = self.rootlets.len() as i32;
            let side = if (strand.next_rootlet / 1.9) as i32 % 2 == 0 {
                1.0
            } else {
                -1.0
            };
            let angle = tip.heading.to_angle() + side * (0.6 + 0.6 * ease::scatter([count, 0, 0]));
            self.rootlets.push(Rootlet {
                at: tip.at,
                angle,
                strand: tip.number as u32,
                born: now,
            });
        }
    }

    /// Keeps up with the rules. Call it after every tick.
    pub fn follow(&mut self, run: &Run, is_growing: bool, now: Seconds) {
        for event in &run.events {
            match *event {
                Event::Drank { tip, child, .. } => {
                    self.extend(&tip, 0.0, now);
                    let parent = self.strands[tip.number].branch;
                    self.trail.pulse(parent, now, 42.0);
                    if child.is_some() {
                        self.strands.push(Strand {
                            branch: self.trail.fork(parent),
                            last: tip.at,
                            length: 0.0,
                            next_rootlet: 2.5,
                            born: now,
                            died: None,
                        });
                    }
                    self.specks.emit(
                        tip.at,
                        14.0,
                        Burst::sprites("droplet", 0.035)
                            .speed(12.0)
                            .drag(3.0)
                            .gravity(vec2(0.0, 8.0))
                            .life(0.8),
                    );
                    self.rings.push((tip.at, WATER, now));
                }
                Event::Stopped { tip, cause } => {
                    self.extend(&tip, 0.0, now);
                    self.strands[tip.number].died = Some(now);
                    let color =
                        Color::hex([0xc9c2c8, 0xf5343f, 0xc9742f, 0x8a6a58][cause as usize]);
                    let speed = if matches!(cause, Cause::Rock | Cause::Bug) {
                        13.0
                    } else {
                        4.0
                    };
                    self.specks.emit(
                        tip.at,
                        16.0,
                        Burst::confetti(0.45)
                            .color(color)
                            .speed(speed)
                            .drag(3.5)
                            .gravity(vec2(0.0, 6.0))
                            .life(1.0),
                    );
                    self.rings.push((tip.at, color, now));
                }
                Event::Woke { .. } | Event::Entered { .. } => {}
            }
        }
        let step = 0.3 + 0.002 * run.tips.len() as f32;
        for tip in run.tips.query::<&Tip>().iter().filter(|_| is_growing) {
            self.extend(tip, step, now);
        }
    }

    pub fn update(&mut self, run: &Run, is_growing: bool, view: &View) {
        self.now = view.time();
        for strand in &self.strands {
            let (params, dead) = (
                self.trail.params_mut(strand.branch),
                strand.died.map_or(0.0, |died| view.since(died)),
            );
            // A dead root is kept alive in the picture of the whole, where all of them are.
            let rest = if is_growing { -1.0 } else { 0.55 };
            params.wetness += (rest - params.wetness)
                * ease::approach(0.3, view.dt())
                * f32::from(strand.died.is_some() || !is_growing);
            params.weight = ease::smooth(view.since(strand.born) / 1.5)
                * (1.0 - 0.55 * ease::smooth(dead / 6.0));
        }
        self.crowding += (crowding(run) - self.crowding) * ease::approach(0.5, view.dt());
        let crumbs = view.dt()
            * if run.steering.is_boosted { 45.0 } else { 20.0 }
            * (CROWD as f32 / run.tips.len() as f32).min(1.0);
        for tip in run.tips.query::<&Tip>().iter().filter(|_| is_growing) {
            self.trail
                .params_mut(self.strands[tip.number].branch)
                .wetness = if run.is_zen { 0.75 } else { tip.water };
            let burst = Burst::sprites("crumb", 0.032)
                .speed(7.0)
                .drag(3.0)
                .spin(5.0)
                .life(0.7);
            self.specks.emit(
                tip.at,
                crumbs,
                burst.towards((-tip.heading).to_angle(), 3.6),
            );
        }
        self.specks.update(view.dt());
        self.rings.retain(|ring| view.since(ring.2) < 0.6);
    }

    pub fn draw(&self, ground: &Ground, canvas: &mut Canvas) {
        let area = canvas.visible().grown(4.0);
        let strength =
            1.0 - ease::progress(area.size().min_element(), 130.0, 220.0).max(1.5 * self.crowding);
        for (index, rootlet) in self
            .rootlets
            .iter()
            .enumerate()
            .filter(|(_, rootlet)| strength > 0.0 && area.contains(ground.place(rootlet.at)))
        {
            let roll = |salt| ease::scatter([index as i32, salt, 0]);
            let grown = ease::slow_out(((ground.time - rootlet.born).to_f32() - 0.7) / 3.5);
            let is_dead = self.strands[rootlet.strand as usize]
                .died
                .is_some_and(|died| died < rootlet.born + Seconds(3.0));
            let color = if is_dead {
                THIRST[3]
            } else {
                WOOD.mix(THIRST[3], 0.35)
            };
            let scale = grown
                * (0.036 + 0.02 * roll(2))
                * vec2(1.0, if roll(3) < 0.5 { 1.0 } else { -1.0 });
            canvas
                .sprite(ROOTLETS[(roll(1) * 6.0) as usize], ground.place(rootlet.at))
                .stretch(scale)
                .rotate(rootlet.angle)
                .color(color.alpha(0.8 * strength));
        }
        if self.trail.length() > 0.0 {
            // From afar they are drawn thicker, or the fine ones would be lost.
            let width = (0.75 * area.size().min_element() / 720.0).max(0.46)
                * (1.0 - self.crowding.max(0.5 * ground.slimness));
            let material = Material::hydration(if is_distant(canvas) {
                width * 39.0
            } else {
                18.0
            });
            let trail = canvas.trail(&self.trail).stretch(vec2(ground.stretch, 1.0));
            trail
                .width(Width::botanical(width, 5.0))
                .material(material)
                .color(WOOD)
                .at_time(ground.time);
        }
    }

    /// Each tip, and a gauge of its water.
    pub fn draw_tips(&self, run: &Run, canvas: &mut Canvas) {
        let size = (canvas.visible().size().min_element() / 46.0)
            .max(1.0)
            .sqrt();
        for tip in run.tips.query::<&Tip>().iter() {
            let color = Color::ramp(
                &[
                    THIRST[2], THIRST[2], THIRST[1], THIRST[1], THIRST[0], THIRST[0],
                ],
                tip.water,
            );
            if !run.is_zen && (run.tips.len() <= CROWD || tip.water < 0.4) {
                let (radius, alarm) = (
                    0.95 * size,
                    (0.3 - tip.water).max(0.0) * (1.0 + (self.now.0 * 12.0).sin() as f32),
                );
                canvas
                    .circle(tip.at, 3.2 * size)
                    .soft()
                    .color(color.alpha(0.16 + 0.4 * alarm))
                    .additive(true);
                canvas
                    .ring(tip.at, radius)
                    .width(0.42 * size)
                    .color(INK.alpha(0.55));
                canvas
                    .ring(tip.at, radius)
                    .width(0.07 * size)
                    .color(color.alpha(0.45));
                canvas
                    .arc(tip.at, radius, -FRAC_PI_2, TAU * tip.water)
                    .width((0.22 + 0.3 * alarm) * size)
                    .color(color);
            }
            canvas
                .sprite("tip", tip.at - tip.heading * 0.1)
                .scale(0.048 * size * (1.0 - 0.6 * self.crowding))
                .rotate(tip.heading.to_angle());
        }
    }

    pub fn draw_specks(&self, canvas: &mut Canvas) {
        for &(at, color, time) in &self.rings {
            let age = (self.now - time).to_f32() / 0.6;
            canvas
                .ring(at, 1.0 + 3.6 * ease::slow_out(age))
                .width(0.4 * (1.0 - age))
                .color(color.alpha(1.0 - age));
        }
        self.specks.draw(canvas);
    }
}
