//! A bot that plays the game, for `--autoplay` and for tuning the difficulty.
//!
//! A few times a second it picks the tips that matter most, simulates each of a few turns for them,
//! and makes the turn that scores best. Its [`Skill`] gives it a person's limits.

mod outlook;
#[cfg(test)]
mod tests;

use crate::actions::Act;
use crate::rules::run::Run;
use crate::rules::tip::{Stride, Tip};
use crate::rules::{ASCENT, BLOOM, Rootscaped, Scene};
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use outlook::{Outlook, STEP_SECONDS};

/// The lengths of the turns that it tries to each side, in simulated steps.
const TURN_LENGTHS: [usize; 6] = [1, 2, 3, 5, 7, 10];
/// When it picks the tips to watch, a full load of water counts as much as this depth.
const DEPTH_PER_WATER: f32 = 30.0;
/// The best tip's score is added this many more times, because one tip that thrives matters more
/// than several that only last a little longer.
const BEST_TIP_WEIGHT: f32 = 2.0;
/// Taken off a turn's score for each step that it lasts, so that it turns no more than it needs to.
const TURN_COST: f32 = 0.004;
/// How long it looks at the roots after a run.
const WAIT_AFTER_RUN: Seconds = Seconds(4.5);
/// How long it looks at the tree in blossom before it plays again.
const WAIT_AFTER_BLOOM: Seconds = Seconds(5.0);

/// How well the bot plays.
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
    /// The skill of `--autoplay`.
    pub const GOOD: Self = Self {
        reaction: 0.5,
        look_ahead: 1.1,
        attention: 3,
        clumsiness: 0.14,
    };
}

/// A choice that the bot can make: hold a direction for a while, and then let go.
#[derive(Clone, Copy)]
struct Turn {
    /// -1 for left, 1 for right, and 0 for no key.
    axis: f32,
    /// How many simulated steps the key is held for.
    steps: usize,
}

impl Turn {
    const NONE: Self = Self {
        axis: 0.0,
        steps: 0,
    };

    /// The strides that the tips of the player in `seat` would take in the next `step_count`
    /// simulated steps.
    fn strides(self, seat: usize, step_count: usize, run: &Run, numbers: &Numbers) -> Vec<Stride> {
        let mut steering = run.steerings[seat];
        let mut strides = Vec::with_capacity(step_count);
        for step in 0..step_count {
            let axis = if step < self.steps { self.axis } else { 0.0 };
            steering.ease_towards(axis, STEP_SECONDS, numbers);
            strides.push(steering.stride(run.species, STEP_SECONDS, numbers));
        }
        strides
    }
}

/// The bot.
pub struct Gardener {
    skill: Skill,
    /// The index of the player that it is.
    seat: usize,
    /// Chooses its mistakes.
    rng: Dice,
    next_decision: Seconds,
    /// The direction of its latest turn.
    turn_axis: f32,
    /// When it lets go of that turn.
    turn_end: Seconds,
}

impl Gardener {
    /// A bot whose mistakes follow from `seed`.
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self {
            skill,
            seat: 0,
            rng: Dice::seed_from_u64(seed),
            next_decision: Seconds(0.0),
            turn_axis: 0.0,
            turn_end: Seconds(0.0),
        }
    }

    /// The same bot as the second of two players.
    #[cfg(test)]
    pub fn second(self) -> Self {
        Self { seat: 1, ..self }
    }

    /// Starts the best turn, but gets its length a little wrong.
    fn decide(&mut self, run: &Run, now: Seconds, numbers: &Numbers) {
        let turn = self.best_turn(run, now, numbers);
        let error = self.skill.clumsiness * self.rng.random_range(-1.0..1.0);
        let seconds = turn.steps as f32 * STEP_SECONDS + error;
        self.turn_axis = turn.axis;
        self.turn_end = now + Seconds(seconds.into());
        self.next_decision = now + Seconds(self.skill.reaction.into());
    }

    /// The turn that scores best for the tips that it watches. Of equal turns, the last tried wins.
    fn best_turn(&self, run: &Run, now: Seconds, numbers: &Numbers) -> Turn {
        let step_count = (self.skill.look_ahead / STEP_SECONDS) as usize;
        let mut outlooks = Vec::new();
        for tip in self.watched_tips(run) {
            outlooks.push(Outlook::new(run, tip, now, step_count, numbers));
        }

        let score_of = |turn: Turn| {
            let strides = turn.strides(self.seat, step_count, run, numbers);
            score_strides(&strides, &outlooks, run, numbers) - TURN_COST * turn.steps as f32
        };

        let mut best = Turn::NONE;
        let mut best_score = score_of(best);
        for steps in TURN_LENGTHS {
            for axis in [-1.0, 1.0] {
                let turn = Turn { axis, steps };
                let score = score_of(turn);
                if score >= best_score {
                    best = turn;
                    best_score = score;
                }
            }
        }
        best
    }

    /// The deepest and wettest tips, as many as it can watch.
    fn watched_tips(&self, run: &Run) -> Vec<Tip> {
        let importance = |tip: &Tip| tip.position.y + DEPTH_PER_WATER * tip.water;
        let mut tips: Vec<Tip> = run.tips.query::<&Tip>().iter().copied().collect();
        tips.retain(|tip| tip.player == self.seat);
        tips.sort_by(|a, b| importance(b).total_cmp(&importance(a)));
        tips.truncate(self.skill.attention);
        tips
    }
}

/// How good `strides` would be for all the watched tips together.
fn score_strides(strides: &[Stride], outlooks: &[Outlook], run: &Run, numbers: &Numbers) -> f32 {
    let mut sum = 0.0;
    let mut best = f32::MIN;
    for outlook in outlooks {
        let score = outlook.score(strides, run, numbers);
        sum += score;
        best = best.max(score);
    }
    sum + BEST_TIP_WEIGHT * best
}

impl Bot<Rootscaped> for Gardener {
    fn act(&mut self, game: &Rootscaped, hands: &mut Hands<Act>) {
        let hands = &mut hands.of_player(self.seat);
        let now = hands.context().time();
        if game.scene() == Scene::Underground
            && now >= self.next_decision
            && let Some(run) = &game.run
        {
            self.decide(run, now, &hands.context().tuning());
        }

        let has_seen_enough = match game.scene() {
            Scene::Over => now > game.scenes.began() + WAIT_AFTER_RUN,
            Scene::Tree => now > game.scenes.began() + ASCENT + BLOOM + WAIT_AFTER_BLOOM,
            _ => false,
        };
        if has_seen_enough {
            hands.tap(Act::Continue);
        }

        let is_turning = now < self.turn_end;
        hands.hold(Act::Left, is_turning && self.turn_axis < 0.0);
        hands.hold(Act::Right, is_turning && self.turn_axis > 0.0);
    }
}
