//! What a bot plays with.

use crate::{Action, Context, Input, Runner, TextEnd};
use jam_clock::Seconds;

/// A bot's way into a game: the same actions as a player's, recorded in the same way.
#[derive(Debug)]
pub struct Hands<'a, A> {
    pub(crate) runner: &'a mut Runner<A>,
    /// The number of the player whose hands they are.
    player: usize,
}

impl<'a, A: Action> Hands<'a, A> {
    pub(crate) fn new(runner: &'a mut Runner<A>) -> Self {
        Self { runner, player: 0 }
    }

    /// The time, the tempo and the tuning, as they are before the coming tick.
    pub fn context(&self) -> &Context {
        self.runner.context()
    }

    /// The hands of one of [several players](crate::Tick::seat_players), who joins if there is a seat.
    pub fn of_player(&mut self, player: usize) -> Hands<'_, A> {
        if player < self.context().seat_count() && !self.context().has_joined(player) {
            self.runner.send(self.runner.time(), Input::join(player));
        }
        Hands {
            runner: self.runner,
            player,
        }
    }

    /// Presses and releases `action` now.
    pub fn tap(&mut self, action: A) {
        self.tap_at(action, self.runner.time());
    }

    /// Presses and releases `action` at `time`, or now if that has passed.
    pub fn tap_at(&mut self, action: A, time: Seconds) {
        let time = time.max(self.runner.time());
        self.send(time, Input::press(action));
        self.send(time, Input::release(action));
    }

    /// Holds `action` down, or lets it go.
    pub fn hold(&mut self, action: A, held: bool) {
        if self.context().is_held_by(self.player, action) == held {
            return;
        }
        let input = if held {
            Input::press(action)
        } else {
            Input::release(action)
        };
        self.send(self.runner.time(), input);
    }

    /// Pushes `action` as a stick would, by a [strength](crate::Tick::strength) from 0 to 1.
    pub fn push(&mut self, action: A, strength: f32) {
        if self.context().seats[self.player].pushes[action.index()] != strength {
            self.send(self.runner.time(), Input::push(action, strength));
        }
    }

    /// Moves the pointer to a place in screen space.
    pub fn point(&mut self, at: glam::Vec2) {
        if self.context().pointer != at {
            self.runner.send(self.runner.time(), Input::pointer(at));
        }
    }

    /// Puts `text` in the field that is being [edited](crate::Tick::edit), and confirms it.
    pub fn enter_text(&mut self, text: &str) {
        let now = self.runner.time();
        self.runner.send(now, Input::text(text));
        self.runner.send(now, Input::end_text(TextEnd::Confirmed));
    }

    pub(crate) fn send(&mut self, time: Seconds, input: Input) {
        self.runner.send(time, input.by(self.player));
    }
}
