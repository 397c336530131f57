//! Routing gamepads. To the menus and to a lone player they all look like one: the one in use. Each
//! of several players gets their own besides.

use super::Session;
use crate::input::{Analog, Holder, Layout, PadChange, Slot, Source};
use glam::Vec2;
use jam_clock::Seconds;
use jam_sim::{Control, Device, Input};
use std::collections::BTreeMap;

/// What the rules have been told of one player's sticks and triggers.
#[derive(Default)]
pub(super) struct SentAnalog {
    stick: Vec2,
    /// The strength of each action that has had one.
    pushes: BTreeMap<usize, f32>,
}

impl Session {
    pub(super) fn on_gamepad(&mut self, at: Seconds, gamepad: usize, change: PadChange) {
        if matches!(change, PadChange::Moved(analog) if analog.is_firm()) {
            self.use_gamepad(at, gamepad);
        }
        for button in self.gamepads.buttons_of(gamepad, change) {
            match button {
                PadChange::Down(control) => self.on_gamepad_down(at, gamepad, control),
                PadChange::Up(control) => self.on_gamepad_up(at, gamepad, control),
                _ => {}
            }
        }
        match change {
            PadChange::Moved(analog) => self.on_analog(at, gamepad, analog),
            PadChange::Unplugged => self.on_unplugged(at, gamepad),
            PadChange::Down(_) | PadChange::Up(_) => {}
        }
    }

    /// Makes `gamepad` the one in use. The one before lets go of all that it holds.
    fn use_gamepad(&mut self, at: Seconds, gamepad: usize) {
        if self.gamepads.in_use.replace(gamepad) == Some(gamepad) {
            return;
        }
        for control in self.shell.controls.forget(Device::Gamepad) {
            self.release(at, Holder::Control(control));
        }
        if self.shell.controls.seats.is_for_one() {
            self.send_analog(self.transport.time_at(at), 0, Analog::default());
        }
    }

    fn on_gamepad_down(&mut self, at: Seconds, gamepad: usize, control: Control) {
        self.use_gamepad(at, gamepad);
        let source = Source::Gamepad(gamepad);
        let seats = &self.shell.controls.seats;
        let is_seated = seats.player_on(source).is_some();
        let is_button = !Analog::is_stick(control);
        // A player gets their seat back even in the pause menu, and that press does nothing else.
        if !is_seated && is_button && seats.kept_seat_for(source).is_some() {
            self.shell.controls.device = Device::Gamepad;
            self.join(at, source);
            return;
        }
        if !seats.is_for_one() && !self.shell.is_open() {
            // Start pauses, unless it is how this gamepad joins.
            let joins = !is_seated && seats.first_free().is_some() && self.shell.typing.is_none();
            if control != Control::PadStart || joins {
                self.press_control(at, Holder::OnGamepad(gamepad, control), control);
            }
            if control == Control::PadStart && joins {
                return;
            }
        }
        self.on_control_down(at, control, None);
    }

    fn on_gamepad_up(&mut self, at: Seconds, gamepad: usize, control: Control) {
        self.release(at, Holder::OnGamepad(gamepad, control));
        if self.gamepads.in_use == Some(gamepad) {
            self.on_control_up(at, control);
        }
    }

    fn on_analog(&mut self, at: Seconds, gamepad: usize, analog: Analog) {
        let seats = &self.shell.controls.seats;
        let player = if seats.is_for_one() {
            (self.gamepads.in_use == Some(gamepad)).then_some(0)
        } else {
            seats.player_on(Source::Gamepad(gamepad))
        };
        if let Some(player) = player
            && !self.shell.is_open()
            && self.shell.typing.is_none()
        {
            self.send_analog(self.transport.time_at(at), player, analog.filtered());
        }
    }

    fn on_unplugged(&mut self, at: Seconds, gamepad: usize) {
        let was_in_use = self
            .gamepads
            .in_use
            .take_if(|in_use| *in_use == gamepad)
            .is_some();
        // A player who has moved on to another device is not disturbed.
        let was_in_hand = was_in_use && self.shell.controls.device == Device::Gamepad;
        if was_in_hand {
            self.shell.controls.device = Device::Keyboard;
        }
        if !self.shell.controls.seats.is_for_one() {
            self.unplug_player(at, gamepad);
        } else if was_in_hand {
            self.release_everything();
            self.interrupt(at);
        } else if was_in_use {
            self.send_analog(self.transport.time_at(at), 0, Analog::default());
        }
    }

    /// Tells the rules what has changed of a player's stick, and of the strengths of their actions.
    pub(super) fn send_analog(&mut self, time: Seconds, player: usize, analog: Analog) {
        let controls = &self.shell.controls;
        let layout = if controls.seats.is_for_one() {
            Layout::Main
        } else {
            Layout::Gamepad(player)
        };
        let sent = &mut self.sent_analog[player];
        let mut inputs = Vec::new();
        if sent.stick != analog.left_stick {
            sent.stick = analog.left_stick;
            inputs.push(Input::stick(analog.left_stick));
        }
        for action in 0..self.shell.info.actions.len() {
            let bound = controls.bindings.of(Slot { layout, action }).iter();
            let strength = bound
                .map(|&control| analog.push_of(control))
                .fold(0.0, f32::max);
            let before = sent.pushes.insert(action, strength).unwrap_or(0.0);
            if strength != before {
                inputs.push(self.game.push_input(action, strength));
            }
        }
        for input in inputs {
            self.send(time, input.by(player));
        }
    }
}
