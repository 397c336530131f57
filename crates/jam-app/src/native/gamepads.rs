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
        let Some(event) = gamepads.translate(reported) else {
            continue;
        };
        let has_game_ended = to_game.send(ToGame::event_now(event)).is_err();
        if has_game_ended {
            return;
        }
    }
}

/// Makes all the gamepads look like one.
///
/// Any of them becomes the one in use by a press or a firm push. Only that one moves the stick, and
/// only its loss is reported.
#[derive(Default)]
struct Gamepads {
    /// gilrs's number for the gamepad in use.
    in_use: Option<usize>,
    /// Its left stick. gilrs reports one axis at a time.
    stick: Vec2,
}

impl Gamepads {
    fn translate(&mut self, reported: gilrs::Event) -> Option<Event> {
        let pad = usize::from(reported.id);
        match reported.event {
            EventType::ButtonPressed(button, _) => self.press(pad, button),
            EventType::ButtonReleased(button, _) => control_of(button).map(Event::Up),
            EventType::AxisChanged(axis, push, _) => self.move_axis(pad, axis, push),
            EventType::Disconnected => self.disconnect(pad),
            _ => None,
        }
    }

    fn press(&mut self, pad: usize, button: Button) -> Option<Event> {
        self.switch_to(pad);
        control_of(button).map(Event::down)
    }

    fn move_axis(&mut self, pad: usize, axis: Axis, push: f32) -> Option<Event> {
        if push.abs() > FIRM_PUSH {
            self.switch_to(pad);
        }
        if self.in_use != Some(pad) {
            return None;
        }
        match axis {
            Axis::LeftStickX => self.stick.x = push,
            // gilrs's y points up, and ours down.
            Axis::LeftStickY => self.stick.y = -push,
            _ => return None,
        }
        Some(Event::Stick(self.stick))
    }

    fn disconnect(&mut self, pad: usize) -> Option<Event> {
        if self.in_use != Some(pad) {
            return None;
        }
        self.in_use = None;
        Some(Event::GamepadLost)
    }

    fn switch_to(&mut self, pad: usize) {
        if self.in_use != Some(pad) {
            self.in_use = Some(pad);
            self.stick = Vec2::ZERO;
        }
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

    #[test]
    fn only_the_gamepad_in_use_moves_the_stick_or_can_be_lost() {
        let mut gamepads = Gamepads::default();

        // Gamepad 1 comes into use by a press.
        let Some(Event::Down { control, .. }) = gamepads.press(1, Button::DPadUp) else {
            panic!("the press was not passed on");
        };
        assert_eq!(control, Control::PadUp);

        // Gamepad 2 only drifts.
        assert!(gamepads.move_axis(2, Axis::LeftStickX, 0.1).is_none());
        assert!(gamepads.disconnect(2).is_none());

        // Gamepad 3 takes over by a firm push.
        let pushed = gamepads.move_axis(3, Axis::LeftStickY, 1.0);
        assert!(matches!(pushed, Some(Event::Stick(Vec2::NEG_Y))));
        assert!(matches!(gamepads.disconnect(3), Some(Event::GamepadLost)));
    }
}
