//! Gamepads. They have a thread of their own, so that a press is stamped as soon as it comes.

use super::messages::ToGame;
use crate::input::Event;
use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;
use jam_sim::Control;
use std::sync::mpsc::Sender;
use std::time::Duration;

/// An axis that is pushed further than this makes its gamepad the one in use. Drift is less.
const FIRM_PUSH: f32 = 0.3;
/// The longest that one wait for an event lasts.
const WAIT_TIMEOUT: Duration = Duration::from_secs(1);

/// Starts the thread that sends the gamepads' events to the game.
pub(super) fn spawn(to_game: Sender<ToGame>) {
    std::thread::spawn(move || forward_events(&to_game));
}

fn forward_events(to_game: &Sender<ToGame>) {
    // A system with no support for gamepads simply has none.
    let Ok(mut gilrs) = Gilrs::new() else { return };
    let mut gamepads = Gamepads::default();
    loop {
        let Some(reported) = gilrs.next_event_blocking(Some(WAIT_TIMEOUT)) else {
            continue;
        };
        for event in gamepads.translate(reported) {
            let has_game_ended = to_game.send(ToGame::event_now(event)).is_err();
            if has_game_ended {
                return;
            }
        }
    }
}

/// Makes all the gamepads look like one.
///
/// Any of them becomes the one in use by a press or a firm push, and the one before then lets go of
/// all that it holds. Only the one in use moves the stick, and only its loss is reported.
#[derive(Default)]
struct Gamepads {
    /// gilrs's number for the gamepad in use.
    in_use: Option<usize>,
    /// Its buttons that are down.
    down: Vec<Control>,
    /// Its left stick. gilrs reports one axis at a time.
    stick: Vec2,
}

impl Gamepads {
    fn translate(&mut self, reported: gilrs::Event) -> Vec<Event> {
        let pad = usize::from(reported.id);
        match reported.event {
            EventType::ButtonPressed(button, _) => self.press(pad, button),
            EventType::ButtonReleased(button, _) => self.release(pad, button),
            EventType::AxisChanged(axis, push, _) => self.move_axis(pad, axis, push),
            EventType::Disconnected => self.disconnect(pad),
            _ => Vec::new(),
        }
    }

    fn press(&mut self, pad: usize, button: Button) -> Vec<Event> {
        let mut events = self.switch_to(pad);
        if let Some(control) = control_of(button) {
            self.down.push(control);
            events.push(Event::down(control));
        }
        events
    }

    fn release(&mut self, pad: usize, button: Button) -> Vec<Event> {
        if self.in_use != Some(pad) {
            return Vec::new();
        }
        let control = control_of(button);
        let released = self.down.extract_if(.., |down| Some(*down) == control);
        released.map(Event::Up).collect()
    }

    fn move_axis(&mut self, pad: usize, axis: Axis, push: f32) -> Vec<Event> {
        let mut events = Vec::new();
        if push.abs() > FIRM_PUSH {
            events = self.switch_to(pad);
        }
        if self.in_use != Some(pad) {
            return events;
        }
        match axis {
            Axis::LeftStickX => self.stick.x = push,
            // gilrs's y points up, and ours down.
            Axis::LeftStickY => self.stick.y = -push,
            _ => return events,
        }
        events.push(Event::Stick(self.stick));
        events
    }

    fn disconnect(&mut self, pad: usize) -> Vec<Event> {
        if self.in_use != Some(pad) {
            return Vec::new();
        }
        self.in_use = None;
        let mut events = self.let_go();
        events.push(Event::GamepadLost);
        events
    }

    /// Makes `pad` the one in use. Returns the releases of the one before.
    fn switch_to(&mut self, pad: usize) -> Vec<Event> {
        if self.in_use == Some(pad) {
            return Vec::new();
        }
        self.in_use = Some(pad);
        self.let_go()
    }

    /// Releases every button, and centres the stick.
    fn let_go(&mut self) -> Vec<Event> {
        let mut events: Vec<Event> = self.down.drain(..).map(Event::Up).collect();
        if self.stick != Vec2::ZERO {
            self.stick = Vec2::ZERO;
            events.push(Event::Stick(Vec2::ZERO));
        }
        events
    }
}

fn control_of(button: Button) -> Option<Control> {
    Some(match button {
        Button::South => Control::PadSouth,
        Button::East => Control::PadEast,
        Button::West => Control::PadWest,
        Button::North => Control::PadNorth,
        Button::DPadUp => Control::PadUp,
        Button::DPadDown => Control::PadDown,
        Button::DPadLeft => Control::PadLeft,
        Button::DPadRight => Control::PadRight,
        Button::LeftTrigger => Control::BumperLeft,
        Button::RightTrigger => Control::BumperRight,
        Button::LeftTrigger2 => Control::TriggerLeft,
        Button::RightTrigger2 => Control::TriggerRight,
        Button::Start => Control::PadStart,
        Button::Select => Control::PadSelect,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_events(actual: Vec<Event>, expected: &[Event]) {
        // An event has no `PartialEq`.
        assert_eq!(format!("{actual:?}"), format!("{expected:?}"));
    }

    #[test]
    fn only_the_gamepad_in_use_moves_the_stick_or_can_be_lost() {
        let mut pads = Gamepads::default();

        // Gamepad 1 comes into use by a firm push.
        let pushed = pads.move_axis(1, Axis::LeftStickY, 1.0);
        assert_events(pushed, &[Event::Stick(Vec2::NEG_Y)]);

        // Gamepad 2 only drifts.
        assert_events(pads.move_axis(2, Axis::LeftStickX, 0.1), &[]);
        assert_events(pads.disconnect(2), &[]);

        let lost = [Event::Stick(Vec2::ZERO), Event::GamepadLost];
        assert_events(pads.disconnect(1), &lost);
    }

    #[test]
    fn a_gamepad_lets_go_of_everything_when_another_takes_over() {
        let mut pads = Gamepads::default();
        pads.press(1, Button::South);
        pads.move_axis(1, Axis::LeftStickX, 1.0);

        let taken_over = [
            Event::Up(Control::PadSouth),
            Event::Stick(Vec2::ZERO),
            Event::down(Control::PadSouth),
        ];
        assert_events(pads.press(2, Button::South), &taken_over);

        // The first one's release must not end the second one's press.
        assert_events(pads.release(1, Button::South), &[]);
        let released = [Event::Up(Control::PadSouth)];
        assert_events(pads.release(2, Button::South), &released);
    }
}
