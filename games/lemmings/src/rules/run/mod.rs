//! One run, from the count-in to its end.
//!
//! A run is a [`World`], and one [`Player`] or two. Each player takes a [`Turn`] in each tick:
//! [`beats`] decides when a beat takes effect, and [`outcomes`] what then happens to the parade.

mod beats;
mod outcomes;
mod player;
mod world;

pub use player::{End, Player};
pub use world::{Style, World};

use super::board::START;
use super::event::Cause;
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use std::cmp::Ordering;

/// Of the rows behind the furthest, this many count in the hash of the state.
const HASHED_ROWS_BEHIND: i32 = 8;

/// The state of one run.
#[derive(Clone)]
pub struct Run {
    pub world: World,
    /// One, or two in a duel.
    pub players: Vec<Player>,
}

/// A player, with all that their moves act on.
struct Turn<'a> {
    world: &'a mut World,
    player: &'a mut Player,
    rival: Option<&'a Player>,
    tempo: &'a TempoMap,
    numbers: &'a Numbers,
}

impl Run {
    pub fn new(seed: u64, style: Style, numbers: &Numbers) -> Self {
        let starts = match style {
            Style::Duel => vec![START - IVec2::X, START + IVec2::X],
            _ => vec![START],
        };
        Self {
            world: World::new(seed, style, numbers),
            players: starts.iter().map(|&at| Player::new(at, numbers)).collect(),
        }
    }

    /// The only player, or the first of two.
    pub fn player(&self) -> &Player {
        &self.players[0]
    }

    pub fn is_duel(&self) -> bool {
        self.players.len() > 1
    }

    /// How it ended. The players of a duel end together.
    pub fn end(&self) -> Option<End> {
        self.player().end
    }

    pub fn is_over(&self) -> bool {
        self.end().is_some()
    }

    /// Whether it ended by reaching its goal.
    pub fn is_finished(&self) -> bool {
        self.end().is_some_and(|end| end.cause == Cause::Finished)
    }

    /// The furthest row that anyone has reached.
    pub fn rows(&self) -> i32 {
        self.players.iter().map(|it| it.rows).max().unwrap_or(0)
    }

    /// The index of the player who is ahead in a duel: by followers, and then by points. `None` if
    /// they are level.
    pub fn winner(&self) -> Option<usize> {
        let standing = |player: &Player| (player.followers(), player.points);
        match standing(self.player()).cmp(&standing(self.players.get(1)?)) {
            Ordering::Greater => Some(0),
            Ordering::Less => Some(1),
            Ordering::Equal => None,
        }
    }

    /// Plays one tick.
    pub fn update(&mut self, tick: &Tick<Act>, numbers: &Numbers) {
        for player in &mut self.players {
            player.events.clear();
        }
        let tempo = tick.tempo();
        for press in tick.all_presses() {
            if let Some((index, act)) = Act::move_of(press)
                && index < self.players.len()
            {
                self.turn(index, tempo, numbers).take_press(act, press);
            }
        }
        for index in self.turn_order() {
            self.turn(index, tempo, numbers).settle_until(tick.time());
        }

        if tick.pressed(Act::GiveUp) {
            self.finish(Cause::GaveUp, tick.time());
        } else if self.is_duel_decided(numbers) {
            self.finish(Cause::Finished, tick.time());
        }
    }

    fn turn<'a>(&'a mut self, index: usize, tempo: &'a TempoMap, numbers: &'a Numbers) -> Turn<'a> {
        let (before, rest) = self.players.split_at_mut(index);
        let (player, after) = rest.split_first_mut().expect("there is such a player");
        Turn {
            world: &mut self.world,
            player,
            rival: before.first().or(after.first()),
            tempo,
            numbers,
        }
    }

    /// Two leaders can land on one stray on the same beat. It goes to the one whose press was
    /// nearer to the beat, so that one moves first.
    fn turn_order(&self) -> impl Iterator<Item = usize> + use<> {
        let starts = |index: usize| self.players[index].motion.starts;
        // Both were early, or else the first to press has moved already.
        let first = usize::from(self.is_duel() && starts(1) > starts(0));
        [first, 1 - first].into_iter().take(self.players.len())
    }

    /// A duel ends when a band is full, or after its last beat.
    fn is_duel_decided(&self, numbers: &Numbers) -> bool {
        let is_full = |it: &Player| it.followers() >= numbers.parade.most_followers.into();
        let is_done = |it: &Player| it.next_beat() >= numbers.duel.beats.into();
        self.is_duel() && (self.players.iter().any(is_full) || self.players.iter().all(is_done))
    }

    fn finish(&mut self, cause: Cause, time: Seconds) {
        for player in &mut self.players {
            player.finish(cause, time);
        }
    }

    pub fn add_to_hash(&self, hash: &mut StateHash) {
        let world = &self.world;
        hash.add(world.seed);
        for player in &self.players {
            player.add_to_hash(hash);
        }
        hash.add(world.strays.count())
            .add_floats([self.player().owl.dusk_row]);
        for row in self.rows() - HASHED_ROWS_BEHIND..world.board.end() {
            hash.add(world.board.lane(row));
        }
    }
}
