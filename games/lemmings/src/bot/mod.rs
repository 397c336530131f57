//! A player made of numbers, for `--autoplay` and for tuning the difficulty.

mod plan;
#[cfg(test)]
mod tests;

use crate::actions::Act;
use crate::rules::{Lemmings, MOURNING};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

#[derive(Clone, Copy, Debug)]
pub struct Skill {
    /// The standard deviation of its presses.
    pub scatter: Seconds,
    /// How long after a move it can take in where that led. Until then it goes by its old plan.
    pub reaction: Seconds,
    /// Beats that it plans for.
    pub look_ahead: usize,
    /// The chance on each beat, at speed 1, of a wrong move or none. It grows with the speed.
    pub slips: f64,
}

impl Skill {
    pub const FLAWLESS: Self = Self {
        scatter: Seconds(0.0),
        reaction: Seconds(0.0),
        look_ahead: plan::DEEPEST,
        slips: 0.0,
    };
}

pub struct Marcher {
    skill: Skill,
    dice: Dice,
    /// The run that it is playing, by when that began; the last beat that it has decided; and when it will press.
    run: Seconds,
    decided: i64,
    press: Option<Seconds>,
    /// What it meant to do next.
    planned: Option<Act>,
}

impl Marcher {
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self {
            skill,
            dice: Dice::seed_from_u64(seed),
            run: Seconds(-1.0),
            decided: -1,
            press: None,
            planned: None,
        }
    }
}

impl Bot<Lemmings> for Marcher {
    fn act(&mut self, game: &Lemmings, hands: &mut Hands<Act>) {
        let (now, map) = (hands.context().time(), hands.context().tempo());
        let Some(playing) = &game.playing else { return };
        let run = &playing.run;
        if let Some((_, ended)) = run.end {
            return hands.hold(Act::Flourish, now > ended + MOURNING + Seconds(3.0));
        }
        if std::mem::replace(&mut self.run, playing.began) != playing.began {
            (self.decided, self.press, self.planned) = (-1, None, None);
            return hands.hold(Act::Flourish, false);
        }
        let beat = run.settled.beat + 1;
        let press = *self.press.get_or_insert_with(|| {
            // Twelve uniform numbers add up to nearly a normal one, and need no maths that differs by platform.
            let normal = (0..12).map(|_| self.dice.random::<f64>()).sum::<f64>() - 6.0;
            map.time_of(Beats(beat.max(self.decided + 1) as f64)) + self.skill.scatter * normal
        });
        if press > now + Seconds(0.01) {
            return;
        }

        let numbers = hands.context().tuning::<Numbers>();
        let beat = self.decided + 1;
        let cell = if run.has_acted() {
            run.motion.landing.cell
        } else {
            run.parade.leader()
        };
        let [fresh, next] = plan::best_moves(run, &numbers, cell, beat, self.skill.look_ahead);
        let has_seen = press >= run.motion.times[0] + self.skill.reaction;
        let mut act = self
            .planned
            .replace(next)
            .filter(|_| !has_seen)
            .or(Some(fresh));
        if self.dice.random::<f64>() < self.skill.slips * map.speed_at(now) {
            act = Act::MOVES[..4]
                .get(self.dice.random_range(0..5_u32) as usize)
                .copied();
        }
        act.into_iter().for_each(|act| hands.tap_at(act, press));
        (self.decided, self.press) = (beat, None);
    }
}
