//! A bot that plays the game, for `--autoplay` and for tuning the difficulty.

mod plan;
#[cfg(test)]
mod tests;

use crate::actions::Act;
use crate::rules::run::{Player, World};
use crate::rules::{INPUT_PAUSE_AFTER_RUN, Lemmings};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// How long the bot looks at the results before it starts another run.
const TIME_AT_RESULTS: Seconds = Seconds(3.0);
/// It chooses a move this long before it presses, which is a little more than one tick.
const DECIDES_AHEAD: Seconds = Seconds(0.01);

/// How well a bot plays.
#[derive(Clone, Copy, Debug)]
pub struct Skill {
    /// The standard deviation of its timing errors.
    pub scatter: Seconds,
    /// How long after a move it can take in where that led. Until then it goes by its old plan.
    pub reaction: Seconds,
    /// The beats that it plans for.
    pub look_ahead: usize,
    /// The chance on each beat, at speed 1, of a wrong move or none. It grows with the speed.
    pub slips: f64,
}

impl Skill {
    pub const FLAWLESS: Self = Self {
        scatter: Seconds(0.0),
        reaction: Seconds(0.0),
        look_ahead: plan::MOST_BEATS,
        slips: 0.0,
    };
}

/// A bot that plans a move for each beat, and presses it as well as its skill allows.
pub struct Marcher {
    skill: Skill,
    /// The index of the player that it is.
    seat: usize,
    rng: Dice,
    /// When the run that it is playing began.
    run_began: Option<Seconds>,
    /// The first beat for which it has not yet chosen a move.
    next_beat: i64,
    /// When it will press for that beat, once that has been rolled.
    press_time: Option<Seconds>,
    /// The move that its last plan had for that beat.
    planned: Option<Act>,
}

impl Marcher {
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self {
            skill,
            seat: 0,
            rng: Dice::seed_from_u64(seed),
            run_began: None,
            next_beat: 0,
            press_time: None,
            planned: None,
        }
    }

    /// The same bot as the second player of a duel.
    #[cfg(test)]
    pub fn second(self) -> Self {
        Self { seat: 1, ..self }
    }

    fn begin_run(&mut self, began: Seconds) {
        self.run_began = Some(began);
        self.next_beat = 0;
        self.press_time = None;
        self.planned = None;
    }

    /// When it will next press: the time of the beat, and a random error that is rolled only once.
    fn next_press_time(&mut self, world: &World, player: &Player, tempo: &TempoMap) -> Seconds {
        if let Some(time) = self.press_time {
            return time;
        }
        let beat = player.next_beat().max(self.next_beat);
        let error = self.skill.scatter * roll_normal(&mut self.rng);
        let time = tempo.time_of(world.pulse.song_beat(beat)) + error;
        self.press_time = Some(time);
        time
    }

    /// Plans afresh, and returns the move to press at `press_time`.
    fn choose_move(
        &mut self,
        world: &World,
        player: &Player,
        numbers: &Numbers,
        press_time: Seconds,
    ) -> Act {
        let from = if player.has_pressed_next_beat() {
            // The leader is still in the air.
            player.motion.landing.cell
        } else {
            player.parade.leader()
        };
        let plan = plan::best_plan(
            world,
            player,
            numbers,
            from,
            self.next_beat,
            self.skill.look_ahead,
        );

        let has_reacted = press_time >= player.motion.starts + self.skill.reaction;
        let act = match self.planned {
            Some(planned) if !has_reacted => planned,
            _ => plan.first,
        };
        self.planned = Some(plan.second);
        act
    }

    /// What it presses when it means to press `act`. A slip is any onward move or none, all as
    /// likely.
    fn maybe_slip(&mut self, act: Act, speed: f64) -> Option<Act> {
        let slips = self.rng.random::<f64>() < self.skill.slips * speed;
        if !slips {
            return Some(act);
        }
        let outcomes = Act::ONWARD_MOVES.len() as u32 + 1;
        let roll = self.rng.random_range(0..outcomes);
        Act::ONWARD_MOVES.get(roll as usize).copied()
    }
}

impl Bot<Lemmings> for Marcher {
    fn act(&mut self, game: &Lemmings, hands: &mut Hands<Act>) {
        let Some(playing) = &game.playing else {
            return;
        };
        let world = &playing.run.world;
        let player = &playing.run.players[self.seat];
        let hands = &mut hands.of_player(self.seat);
        let now = hands.context().time();
        if let Some(end) = player.end {
            let restarts = now > end.time + INPUT_PAUSE_AFTER_RUN + TIME_AT_RESULTS;
            hands.hold(Act::Flourish, restarts);
            return;
        }
        if self.run_began != Some(playing.began) {
            self.begin_run(playing.began);
            // Let go of the key that started this run.
            hands.hold(Act::Flourish, false);
            return;
        }

        let tempo = hands.context().tempo();
        let press_time = self.next_press_time(world, player, tempo);
        if press_time > now + DECIDES_AHEAD {
            return;
        }

        let numbers = hands.context().tuning::<Numbers>();
        let intended = self.choose_move(world, player, &numbers, press_time);
        if let Some(act) = self.maybe_slip(intended, tempo.speed_at(now)) {
            hands.tap_at(act, press_time);
        }
        self.next_beat += 1;
        self.press_time = None;
    }
}

/// A number from nearly the standard normal distribution, by the Irwin-Hall method: twelve uniform
/// numbers add up to a mean of 6 and a variance of 1. It needs no maths that differs by platform.
fn roll_normal(rng: &mut Dice) -> f64 {
    let sum: f64 = (0..12).map(|_| rng.random::<f64>()).sum();
    sum - 6.0
}
