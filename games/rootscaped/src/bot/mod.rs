//! A player made of numbers, for `--autoplay` and for tuning the difficulty. Now and then it imagines a few turns
//! for the tips that it is watching, and takes the one that ends best.

#[cfg(test)]
mod tests;

use crate::actions::Act;
use crate::rules::earth::{Disc, between};
use crate::rules::run::Run;
use crate::rules::tip::Tip;
use crate::rules::{ASCENT, BLOOM, Rootscaped, Scene};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// Seconds in one imagined step, and how many steps each imagined turn is held for.
const STEP: f32 = 0.1;
const TURNS: [usize; 6] = [1, 2, 3, 5, 7, 10];

#[derive(Clone, Copy, Debug)]
pub struct Skill {
    /// Seconds from one decision to the next.
    pub reaction: f32,
    /// Seconds that it looks ahead.
    pub look_ahead: f32,
    /// How many tips it can watch.
    pub attention: usize,
    /// The most seconds by which it holds a turn too long or too short.
    pub clumsiness: f32,
}

impl Skill {
    pub const GOOD: Self = Self {
        reaction: 0.5,
        look_ahead: 1.1,
        attention: 3,
        clumsiness: 0.14,
    };
}

pub struct Gardener {
    skill: Skill,
    dice: Dice,
    decides_at: Seconds,
    /// The turn being made, and when it ends.
    turn: (f32, Seconds),
}

/// What lies around one tip.
struct Outlook {
    tip: Tip,
    rocks: Vec<Disc>,
    /// For each imagined step.
    bugs: Vec<Vec<Disc>>,
    pools: Vec<Disc>,
}

impl Outlook {
    fn new(run: &Run, tip: Tip, now: Seconds, steps: usize, numbers: &Numbers) -> Self {
        let (earth, reach) = (
            &run.earth,
            run.steering.stride(STEP, numbers).length * steps as f32 + 3.0,
        );
        let is_near = |disc: &Disc| disc.at.distance(tip.at) < reach;
        let bugs = &earth.bugs[run.bugs_between(tip.at.y - reach / 2.0, tip.at.y + reach)];
        let bugs_at = |step: usize| {
            let (mut parts, beat) = (
                Vec::new(),
                run.beat_at(now + Seconds(f64::from(STEP) * (step + 1) as f64)),
            );
            for bug in bugs
                .iter()
                .filter(|bug| (bug.home.x - tip.at.x).abs() < bug.breadth() + reach)
            {
                bug.parts(beat, earth.half_width, |part| {
                    parts.extend(Some(part.body.grown(0.45)).filter(is_near))
                });
            }
            parts
        };
        let pools = between(&earth.pools, tip.at.y, tip.at.y + 50.0)
            .filter(|&pool| run.is_full(pool, now, numbers));
        Self {
            tip,
            rocks: earth.rocks[between(&earth.rocks, tip.at.y - reach, tip.at.y + reach)]
                .iter()
                .copied()
                .filter(is_near)
                .map(|rock| rock.grown(0.15))
                .collect(),
            bugs: (0..steps).map(bugs_at).collect(),
            pools: pools.map(|pool| earth.pools[pool].grown(-0.3)).collect(),
        }
    }

    /// How well off the tip would be after these strides: below 0 if it is stopped, and above 1 if it drinks.
    fn worth(&self, strides: &[crate::rules::tip::Stride], run: &Run, numbers: &Numbers) -> f32 {
        let (mut tip, mut drinks) = (self.tip, 0.0);
        for (step, (&stride, bugs)) in strides.iter().zip(&self.bugs).enumerate() {
            let (from, to, late) = (
                tip.at,
                tip.aim(stride, run.earth.half_width),
                step as f32 / strides.len() as f32,
            );
            (tip.at, tip.water) = (to, tip.water - stride.thirst);
            if drinks == 0.0
                && self
                    .pools
                    .iter()
                    .any(|pool| pool.touched(from, to).is_some())
            {
                (drinks, tip.water) = (1.2 - 0.3 * late, 1.0);
            }
            if !run.is_zen
                && (tip.water <= 0.0
                    || self
                        .rocks
                        .iter()
                        .chain(bugs)
                        .any(|disc| disc.touched(from, to).is_some()))
            {
                return drinks * 0.8 - 0.6 + 0.6 * late;
            }
        }
        let range = tip.water * numbers.thirst.capacity * numbers.motion.speed[0];
        let places = self
            .pools
            .iter()
            .map(|pool| pool.at)
            .chain([vec2(tip.at.x, run.earth.water_table)]);
        let prospect = |place: Vec2| {
            let way = place - tip.at;
            let cost = way.length()
                + 4.0 * (1.0 - way.normalize_or_zero().dot(tip.heading))
                + 0.6 * (-way.y).max(0.0);
            (0.9 - cost / 70.0) * if cost < range { 1.0 } else { 0.25 }
        };
        0.2 + 0.03 * tip.heading.y
            + if drinks > 0.0 {
                drinks
            } else {
                places.map(prospect).fold(0.0, f32::max)
            }
    }
}

impl Gardener {
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self {
            skill,
            dice: Dice::seed_from_u64(seed),
            decides_at: Seconds(0.0),
            turn: (0.0, Seconds(0.0)),
        }
    }

    /// The way to turn, and for how many seconds.
    fn decide(&self, run: &Run, now: Seconds, numbers: &Numbers) -> (f32, f32) {
        let steps = (self.skill.look_ahead / STEP) as usize;
        let mut tips: Vec<Tip> = run.tips.query::<&Tip>().iter().copied().collect();
        tips.sort_by(|a, b| (b.at.y + 30.0 * b.water).total_cmp(&(a.at.y + 30.0 * a.water)));
        let outlooks: Vec<Outlook> = tips
            .iter()
            .take(self.skill.attention)
            .map(|&tip| Outlook::new(run, tip, now, steps, numbers))
            .collect();
        let worth = |(axis, held): (f32, usize)| {
            let mut steering = run.steering;
            let stride = |step| {
                steering.ease(if step < held { axis } else { 0.0 }, STEP, numbers);
                steering.stride(STEP, numbers)
            };
            let strides: Vec<_> = (0..steps).map(stride).collect();
            let worths = outlooks
                .iter()
                .map(|outlook| outlook.worth(&strides, run, numbers));
            // One tip that thrives matters more than several that linger.
            let (sum, best) = worths.fold((0.0, f32::MIN), |(sum, best), worth| {
                (sum + worth, best.max(worth))
            });
            sum + 2.0 * best - 0.004 * held as f32
        };
        let turns = [(0.0, 0)].into_iter().chain(
            TURNS
                .into_iter()
                .flat_map(|held| [(-1.0, held), (1.0, held)]),
        );
        turns
            .map(|turn| (worth(turn), turn))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or((0.0, 0.0), |(_, (axis, held))| (axis, held as f32 * STEP))
    }
}

impl Bot<Rootscaped> for Gardener {
    fn act(&mut self, game: &Rootscaped, hands: &mut Hands<Act>) {
        let now = hands.context().time();
        match (game.scene, &game.run) {
            (Scene::Underground, Some(run)) if now >= self.decides_at => {
                let (axis, held) = self.decide(run, now, &hands.context().tuning());
                let held = held + self.skill.clumsiness * self.dice.random_range(-1.0..1.0);
                (self.turn, self.decides_at) = (
                    (axis, now + Seconds(held.into())),
                    now + Seconds(self.skill.reaction.into()),
                );
            }
            (Scene::Over, _) if now > game.since + Seconds(4.5) => hands.tap(Act::Continue),
            (Scene::Tree, _) if now > game.since + ASCENT + BLOOM + Seconds(5.0) => {
                hands.tap(Act::Continue)
            }
            _ => {}
        }
        let axis = if now < self.turn.1 { self.turn.0 } else { 0.0 };
        hands.hold(Act::Left, axis < 0.0);
        hands.hold(Act::Right, axis > 0.0);
    }
}
