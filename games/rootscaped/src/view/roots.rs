//! The roots. The rules keep only the tips, so this records where each has been, as a branch of one
//! forking [`Trail`]. The fine rootlets along them are sprites.

use super::SCREEN_SIDE;
use super::crowded_soil::{CrowdedSoil, TAIL_LIFE};
use super::drinks::{self, Drinks};
use super::ground::{Ground, Quality, is_distant};
use super::palette::{DEAD, ROOT};
use crate::rules::Scene;
use crate::rules::run::{Event, Run};
use crate::rules::tip::{SEED_POSITION, Tip};
use jam_engine::prelude::*;
use std::iter::{once, successors};

/// The wetness of a root that is shown as healthy. The trail's scale goes from 1, wet, through 0,
/// dry, to -1, dead.
pub const HEALTHY_WETNESS: f32 = 0.55;
const DEAD_WETNESS: f32 = -1.0;
/// In Zen a tip is always full, but it is not shown at its brightest.
const ZEN_WETNESS: f32 = 0.75;
/// The length behind a tip that shows its wetness, seen close up.
pub const WET_LENGTH: f32 = 18.0;
/// The width of a root at its tip, seen close up.
const TIP_WIDTH: f32 = 0.72;

/// The distance between two points of a root, when there are few tips.
const POINT_SPACING: f32 = 0.3;
/// Each living tip adds this to the distance, so that many tips do not make too many points.
const POINT_SPACING_PER_TIP: f32 = 0.002;

pub const ROOTLET_SPRITES: [&str; 6] = [
    "rootlet-a",
    "rootlet-b",
    "rootlet-c",
    "rootlet-d",
    "rootlet-e",
    "rootlet-f",
];

/// The root that one tip has left behind.
#[derive(Clone)]
struct Strand {
    branch: Branch,
    /// Whether its tip has gone on where there was no room to keep its root.
    is_broken_off: bool,
    /// Where its tip was when its last point was added.
    last_position: Vec2,
    length: f32,
    /// The length at which it gets its next rootlet.
    next_rootlet: f32,
    /// The index of its latest rootlet, or of the last one on its way from the seed.
    last_rootlet: Option<usize>,
    born: Seconds,
    died: Option<Seconds>,
}

/// A fine side root, which is only for looks.
#[derive(Clone)]
struct Rootlet {
    position: Vec2,
    angle: f32,
    /// The index of the strand that it grows from.
    strand: usize,
    /// The index of the one before it on the way from the seed. Drinks follow these links.
    previous: Option<usize>,
    born: Seconds,
}

/// Every root of one run.
#[derive(Clone, Default)]
pub struct Roots {
    trail: Trail,
    /// Indexed by the tip's number.
    strands: Vec<Strand>,
    rootlets: Vec<Rootlet>,
    soil: CrowdedSoil,
    pub drinks: Drinks,
    /// Follows [`crowding_of`] with some lag, so that the roots do not jump in width.
    crowding: f32,
}

/// From 0 for a few tips towards 1 for very many: `1 - 1 / √(1 + (tips / 32)^1.6)`.
fn crowding_of(run: &Run) -> f32 {
    1.0 - 1.0 / (1.0 + (run.tips.len() as f32 / 32.0).powf(1.6)).sqrt()
}

impl Roots {
    /// The roots of a run that has not started: one strand of no length for each tip.
    pub fn new(run: &Run) -> Self {
        let mut trail = Trail::new();
        trail.push(SEED_POSITION, 0.0);
        let mut strands = Vec::new();
        for number in 0..run.tips.len() {
            let branch = if number == 0 {
                Branch::MAIN
            } else {
                trail.fork(Branch::MAIN)
            };
            strands.push(Strand {
                branch,
                is_broken_off: false,
                last_position: SEED_POSITION,
                length: 0.0,
                next_rootlet: 2.0,
                last_rootlet: None,
                // Long ago, so that it has its full width from the start.
                born: Seconds(-9.0),
                died: None,
            });
        }
        Self {
            trail,
            strands,
            rootlets: Vec::new(),
            soil: CrowdedSoil::default(),
            drinks: Drinks::default(),
            crowding: crowding_of(run),
        }
    }

    /// How crowded the roots are, from 0 towards 1. Crowded roots are drawn finer and straighter,
    /// or they would merge into one slab.
    pub fn crowding(&self) -> f32 {
        self.crowding
    }

    /// Forks or ends a strand for an event of the rules.
    pub fn observe(&mut self, event: Event, now: Seconds) {
        match event {
            Event::Drank { tip, child, .. } => {
                self.extend_exactly_to(&tip, now);
                let parent = self.strands[tip.number].branch;
                let is_broken_off = self.strands[tip.number].is_broken_off;
                let last_rootlet = self.strands[tip.number].last_rootlet;
                if !is_broken_off {
                    self.trail.pulse(parent, now, drinks::SPEED);
                    let upwards = successors(last_rootlet, |&index| self.rootlets[index].previous);
                    let path = upwards.map(|index| self.rootlets[index].position);
                    self.drinks.add(once(tip.position).chain(path), now);
                }
                if child.is_some() {
                    self.strands.push(Strand {
                        branch: self.trail.fork(parent),
                        is_broken_off,
                        last_position: tip.position,
                        length: 0.0,
                        next_rootlet: 2.5,
                        last_rootlet,
                        born: now,
                        died: None,
                    });
                }
            }
            Event::Stopped { tip, .. } => {
                self.extend_exactly_to(&tip, now);
                self.strands[tip.number].died = Some(now);
            }
            _ => {}
        }
    }

    /// Extends the strand of each tip that has moved far enough. Call it after every tick of a run.
    pub fn follow_tips(&mut self, run: &Run, now: Seconds) {
        let spacing = POINT_SPACING + POINT_SPACING_PER_TIP * run.tips.len() as f32;
        for tip in run.tips.query::<&Tip>().iter() {
            let strand = &mut self.strands[tip.number];
            if strand.last_position.distance(tip.position) >= spacing {
                strand.move_to(tip.position);
                let sideways = tip.heading.perp() * wobble(strand.length, self.crowding);
                self.grow(tip, tip.position + sideways, now);
            }
            self.add_rootlet_if_due(tip, spacing, now);
        }
    }

    /// Extends a strand to the very place where its tip has drunk or stopped.
    fn extend_exactly_to(&mut self, tip: &Tip, now: Seconds) {
        self.strands[tip.number].move_to(tip.position);
        self.grow(tip, tip.position, now);
        self.add_rootlet_if_due(tip, POINT_SPACING, now);
    }

    /// Adds `point` to the strand of `tip`, if the soil has room for it.
    fn grow(&mut self, tip: &Tip, point: Vec2, now: Seconds) {
        let strand = &mut self.strands[tip.number];
        if !self.soil.admit(tip.number, point, now) {
            strand.is_broken_off = true;
            return;
        }
        if strand.is_broken_off {
            // It starts afresh, or a straight line would join it to where it broke off.
            self.trail.params_mut(strand.branch).wetness = HEALTHY_WETNESS;
            strand.branch = self.trail.add_branch();
            strand.is_broken_off = false;
            strand.last_rootlet = None;
        }
        self.trail.grow(strand.branch, point, 0.0);
    }

    /// Adds a rootlet at `tip` if its strand has grown far enough since the last one.
    fn add_rootlet_if_due(&mut self, tip: &Tip, point_spacing: f32, now: Seconds) {
        let strand = &mut self.strands[tip.number];
        if strand.length < strand.next_rootlet {
            return;
        }
        // With a few tips they are about 1.3 u apart, and take turns on the left and the right.
        // With many tips they thin out even faster than the points do.
        strand.next_rootlet += point_spacing * point_spacing * 14.0;
        if strand.is_broken_off {
            return;
        }
        let is_even = (strand.next_rootlet / 1.3) as i32 % 2 == 0;
        let side = if is_even { 1.0 } else { -1.0 };
        let index = self.rootlets.len();
        let spread = 0.6 + 0.6 * ease::scatter([index as i32, 0, 0]);
        self.rootlets.push(Rootlet {
            position: tip.position,
            angle: tip.heading.to_angle() + side * spread,
            strand: tip.number,
            previous: strand.last_rootlet.replace(index),
            born: now,
        });
    }

    /// Moves the colour and the width of each strand on by one frame.
    pub fn update(&mut self, run: &Run, scene: Scene, view: &View) {
        let is_growing = scene == Scene::Underground;
        let wetness_rate = ease::approach(0.3, view.dt());
        for strand in &self.strands {
            let params = self.trail.params_mut(strand.branch);
            if !is_growing {
                // After a run nearly every root is dead, but they are shown in good health.
                params.wetness += (HEALTHY_WETNESS - params.wetness) * wetness_rate;
            } else if strand.died.is_some() {
                params.wetness += (DEAD_WETNESS - params.wetness) * wetness_rate;
            }

            // A new strand thickens the roots that carry it, and a dead one lets them shrink.
            let seconds_dead = strand.died.map_or(0.0, |died| view.since(died));
            let grown = ease::smooth(view.since(strand.born) / 1.5);
            let shrunk = 0.55 * ease::smooth(seconds_dead / 6.0);
            params.weight = grown * (1.0 - shrunk);
        }

        if is_growing {
            for tip in run.tips.query::<&Tip>().iter() {
                let params = self.trail.params_mut(self.strands[tip.number].branch);
                params.wetness = if run.is_zen { ZEN_WETNESS } else { tip.water };
            }
        }
        self.crowding += (crowding_of(run) - self.crowding) * ease::approach(0.5, view.dt());
    }

    /// Draws the rootlets, which lie under the roots.
    pub fn draw_rootlets(&self, ground: &Ground, canvas: &mut Canvas) {
        // A rootlet that starts just off screen can reach into view.
        let area = canvas.visible().grown(6.0);
        let view_size = area.size().min_element();

        let too_distant = 1.0 - ground.details_at(view_size);
        let too_crowded = 1.5 * self.crowding;
        let opacity = 1.0 - too_distant.max(too_crowded);
        if opacity > 0.0 {
            for (index, rootlet) in self.rootlets.iter().enumerate() {
                if area.contains(ground.stretched(rootlet.position)) {
                    self.draw_rootlet(index, opacity, ground, canvas);
                }
            }
        }
    }

    fn draw_rootlet(&self, index: usize, opacity: f32, ground: &Ground, canvas: &mut Canvas) {
        let rootlet = &self.rootlets[index];
        let random = |property| ease::scatter([index as i32, property, 0]);
        let sprite = ROOTLET_SPRITES[(random(1) * ROOTLET_SPRITES.len() as f32) as usize];
        let size = 0.05 + 0.055 * random(2) * random(4);
        let mirror = if random(3) < 0.5 { 1.0 } else { -1.0 };

        // It starts to grow a moment after the tip has passed.
        let age = (ground.time - rootlet.born).to_f32();
        let grown = ease::slow_out((age - 0.5) / 2.2);
        // Only the rootlets near the end of a dead root die with it.
        let died = self.strands[rootlet.strand].died;
        let is_dead = died.is_some_and(|died| died < rootlet.born + Seconds(3.0));
        let color = if is_dead { DEAD } else { ROOT.mix(DEAD, 0.1) };

        canvas
            .sprite(sprite, ground.stretched(rootlet.position))
            .stretch(grown * size * vec2(1.0, mirror))
            .rotate(rootlet.angle)
            .color(color.alpha(0.8 * opacity));
    }

    /// Draws the roots themselves.
    pub fn draw(&self, ground: &Ground, canvas: &mut Canvas) {
        if self.trail.length() == 0.0 {
            return;
        }
        let view_size = canvas.visible().size().min_element();
        // From far away the roots keep a width on screen, or the fine ones would be lost.
        let full_width = (0.75 * view_size / SCREEN_SIDE).max(TIP_WIDTH);
        let room = 1.0 - self.crowding;
        // Close up they start wider, so they must thin out faster.
        let room = room.powf(1.0 + 0.6 * TIP_WIDTH / full_width);
        let width = full_width * room.min(1.0 - 0.7 * ground.root_slimness);
        let wet_length = if is_distant(canvas) {
            width * 39.0
        } else {
            WET_LENGTH
        };
        // These are the views with the most segments, and the least to see of each.
        let is_busy = self.crowding > 0.5 || is_distant(canvas) || ground.root_slimness > 0.0;
        let is_coarse = is_busy && ground.quality == Quality::Plain;
        if let Some(tails) = self.soil.tails() {
            canvas
                .trail(tails)
                .stretch(vec2(ground.stretch, 1.0))
                .width(width)
                .color(ROOT)
                .coarse(is_coarse)
                .fade_over(TAIL_LIFE)
                .at_time(ground.time);
        }
        canvas
            .trail(&self.trail)
            .stretch(vec2(ground.stretch, 1.0))
            .width(Width::botanical(width, 5.0))
            .material(Material::hydration(wet_length))
            .color(ROOT)
            .coarse(is_coarse)
            .at_time(ground.time);
    }
}

impl Strand {
    /// Records that its tip has got to `position`.
    fn move_to(&mut self, position: Vec2) {
        self.length += self.last_position.distance(position);
        self.last_position = position;
    }
}

/// How far to one side of its true path a root is drawn, `length` along it, to look less machined.
fn wobble(length: f32, crowding: f32) -> f32 {
    let wave = (length * 0.9).sin() + 0.6 * (length * 2.1).sin();
    0.13 * wave * (1.0 - 2.0 * crowding).max(0.0)
}
