//! What a bot plays with.

use crate::{Action, Context, Input, Runner};
use jam_clock::Seconds;

/// A bot's way into a game: the same actions as a player's, recorded in the same way.
#[derive(Debug)]
pub struct Hands<'a, A>(pub(crate) &'a mut Runner<A>);

impl<A: Action> Hands<'_, A> {
    /// The time, the tempo and the tuning, as they are before the coming tick.
    pub fn context(&self) -> &Context {
        self.0.context()
    }

    /// Presses and releases `action` now.
    pub fn tap(&mut self, action: A) {
        self.tap_at(action, self.0.time());
    }

    /// Presses and releases `action` at `time`, or now if that has passed.
    pub fn tap_at(&mut self, action: A, time: Seconds) {
        let time = time.max(self.0.time());
        self.0.send(time, Input::press(action));
        self.0.send(time, Input::release(action));
    }

    /// Holds `action` down, or lets it go.
    pub fn hold(&mut self, action: A, held: bool) {
        if self.context().is_held(action) == held {
            return;
        }
        let input = if held {
            Input::press(action)
        } else {
            Input::release(action)
        };
        self.0.send(self.0.time(), input);
    }

    /// Moves the pointer to a place in screen space.
    pub fn point(&mut self, at: glam::Vec2) {
        if self.context().pointer != at {
            self.0.send(self.0.time(), Input::pointer(at));
        }
    }
}
