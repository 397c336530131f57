//! Several players at one machine, and what each of them does.

use crate::senses::Senses;
use crate::tick::of_action;
use crate::{Action, Context, Cue, Pad, Press, Tick};
use glam::{Vec2, vec2};
use std::sync::Arc;

/// How many players a game can have. They are numbered from 0.
pub const MAX_PLAYERS: usize = 4;

/// One player's place. Actions are given by their index.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Seat {
    pub is_taken: bool,
    pub is_unplugged: bool,
    pub held: Vec<bool>,
    /// For each action, how far a stick or a trigger pushes it, from 0 to 1.
    pub pushes: Vec<f32>,
    pub stick: Vec2,
}

impl Seat {
    pub fn empty<A: Action>() -> Self {
        Self {
            held: vec![false; A::BINDINGS.len()],
            pushes: vec![0.0; A::BINDINGS.len()],
            ..Self::default()
        }
    }

    /// Adds what is held and pushed at `other`. Of two pushes the stronger counts.
    fn add(&mut self, other: &Self) {
        for (held, other) in self.held.iter_mut().zip(&other.held) {
            *held |= other;
        }
        for (push, &other) in self.pushes.iter_mut().zip(&other.pushes) {
            *push = push.max(other);
        }
        if other.stick.length_squared() > self.stick.length_squared() {
            self.stick = other.stick;
        }
    }
}

/// What one player does in one tick. Its methods are like those of [`Tick`], which answer for all
/// the players together.
#[derive(Clone, Debug)]
pub struct PlayerInput<A> {
    index: usize,
    seat: Seat,
    is_new: bool,
    presses: Vec<Press<A>>,
    releases: Vec<Press<A>>,
    senses: Arc<Senses>,
}

impl<A: Action> PlayerInput<A> {
    /// The player's number, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Whether they have joined.
    pub fn has_joined(&self) -> bool {
        self.seat.is_taken
    }

    /// Whether they have joined in this very tick.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// Whether their gamepad is unplugged. Their place is kept for the next one that is pressed.
    pub fn is_unplugged(&self) -> bool {
        self.seat.is_unplugged
    }

    /// Their presses of `action` in this tick.
    pub fn presses(&self, action: A) -> impl Iterator<Item = Press<A>> + use<A> {
        of_action(&self.presses, action)
    }

    /// Their releases of `action` in this tick.
    pub fn releases(&self, action: A) -> impl Iterator<Item = Press<A>> + use<A> {
        of_action(&self.releases, action)
    }

    /// Whether they have pressed `action` in this tick.
    pub fn pressed(&self, action: A) -> bool {
        self.presses.iter().any(|press| press.action == action)
    }

    /// Whether they hold `action` at the end of this tick, or have tapped it within it.
    pub fn is_held(&self, action: A) -> bool {
        self.seat.held[action.index()] || self.pressed(action)
    }

    /// See [`Tick::axis`].
    pub fn axis(&self, negative: A, positive: A) -> f32 {
        f32::from(self.is_held(positive)) - f32::from(self.is_held(negative))
    }

    /// See [`Tick::strength`].
    pub fn strength(&self, action: A) -> f32 {
        self.senses.note_analog();
        let push = self.seat.pushes[action.index()];
        if push > 0.0 {
            push
        } else {
            f32::from(self.is_held(action))
        }
    }

    /// See [`Tick::analog_axis`].
    pub fn analog_axis(&self, negative: A, positive: A) -> f32 {
        self.strength(positive) - self.strength(negative)
    }

    /// See [`Tick::analog_stick`].
    pub fn analog_stick(&self, [left, right, up, down]: [A; 4]) -> Vec2 {
        vec2(self.analog_axis(left, right), self.analog_axis(up, down)).clamp_length_max(1.0)
    }
}

impl PlayerInput<Pad> {
    /// See [`Tick::stick`].
    pub fn stick(&self) -> Vec2 {
        self.senses.note_analog();
        if self.seat.stick != Vec2::ZERO {
            return self.seat.stick;
        }
        let across = self.axis(Pad::Left, Pad::Right);
        let down = self.axis(Pad::Up, Pad::Down);
        vec2(across, down).normalize_or_zero()
    }
}

/// The players.
impl Context {
    /// How many players may join. It is 1 until the rules [seat more](Tick::seat_players).
    pub fn seat_count(&self) -> usize {
        self.seat_count
    }

    /// Whether that player has joined. In a game for one, player 0 always has.
    pub fn has_joined(&self, player: usize) -> bool {
        self.seats.get(player).is_some_and(|seat| seat.is_taken)
    }

    /// Whether that player's gamepad is unplugged.
    pub fn is_unplugged(&self, player: usize) -> bool {
        self.seats.get(player).is_some_and(|seat| seat.is_unplugged)
    }

    /// Whether that player holds `action` down.
    pub fn is_held_by(&self, player: usize, action: impl Action) -> bool {
        let seat = self.seats.get(player);
        seat.is_some_and(|seat| seat.held[action.index()])
    }
}

/// The players, and analogue input.
impl<A: Action> Tick<'_, A> {
    /// Lets up to `count` players join, from 1 to 4. It does no harm to call it in every tick.
    ///
    /// With more than one, each gamepad and each [part of the keyboard](Action::KEYBOARD_PARTS) can
    /// be a player. It joins by a press, which does nothing else. With 1, which is how a game
    /// starts, all of them are player 0.
    #[doc(alias("multiplayer", "co_op", "join"))]
    pub fn seat_players(&mut self, count: usize) {
        let context = &mut *self.context;
        if !(1..=MAX_PLAYERS).contains(&count) {
            let mistake = format!("a game seats from 1 to {MAX_PLAYERS} players, not {count}.");
            return context.cues.push(Cue::Mistake(mistake));
        }
        if count == context.seat_count {
            return;
        }
        // A lone player has every device, so nobody keeps a seat between one player and several.
        let is_or_was_alone = count == 1 || context.seat_count == 1;
        let kept = if is_or_was_alone { 0 } else { count };
        context.seats[kept..].fill(Seat::empty::<A>());
        context.seats[0].is_taken |= count == 1;
        context.seat_count = count;
        context.cues.push(Cue::SeatPlayers(count));
    }

    /// Frees the seat of one of several players, for someone else to join.
    #[doc(alias("leave", "kick"))]
    pub fn dismiss_player(&mut self, player: usize) {
        let context = &mut *self.context;
        if context.seat_count > 1 && context.has_joined(player) {
            context.seats[player] = Seat::empty::<A>();
            context.cues.push(Cue::DismissPlayer(player));
        }
    }

    /// What each player who has joined does, in the order of their numbers.
    pub fn players(&self) -> impl Iterator<Item = PlayerInput<A>> + use<A> {
        let joined = (0..MAX_PLAYERS).filter(|&index| self.context.has_joined(index));
        let players: Vec<_> = joined.map(|index| self.player(index)).collect();
        players.into_iter()
    }

    /// What one player does, by their number from 0.
    ///
    /// # Panics
    /// If the number is 4 or more.
    pub fn player(&self, index: usize) -> PlayerInput<A> {
        let theirs = |all: &[Press<A>]| {
            let presses = all.iter().filter(|press| press.player == index);
            presses.copied().collect()
        };
        PlayerInput {
            index,
            seat: self.context.seats[index].clone(),
            is_new: self.inputs.joined.contains(&index),
            presses: theirs(&self.inputs.presses),
            releases: theirs(&self.inputs.releases),
            senses: self.context.senses.clone(),
        }
    }

    /// How far `action` is pushed, from 0 to 1. A stick or a trigger that is bound to it gives the
    /// values between, and a key gives 0 or 1.
    #[doc(alias("analog", "analogue", "trigger"))]
    pub fn strength(&self, action: A) -> f32 {
        self.everyone().strength(action)
    }

    /// The [strength](Self::strength) of `positive`, less that of `negative`: from -1 to 1.
    pub fn analog_axis(&self, negative: A, positive: A) -> f32 {
        self.everyone().analog_axis(negative, positive)
    }

    /// Four actions as one direction, within a radius of 1. They are left, right, up and down.
    pub fn analog_stick(&self, directions: [A; 4]) -> Vec2 {
        self.everyone().analog_stick(directions)
    }

    /// All the players' input, as if it were one player's.
    fn everyone(&self) -> PlayerInput<A> {
        let mut seat = Seat::empty::<A>();
        for other in &self.context.seats {
            seat.add(other);
        }
        PlayerInput {
            index: 0,
            seat,
            is_new: false,
            presses: self.inputs.presses.clone(),
            releases: Vec::new(),
            senses: self.context.senses.clone(),
        }
    }
}

impl Tick<'_, Pad> {
    /// The direction being held, within a radius of 1: the analogue stick if it is pushed, else the four directions.
    pub fn stick(&self) -> Vec2 {
        self.everyone().stick()
    }
}
