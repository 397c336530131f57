//! Gamepads, on a thread of their own so that a press is stamped as it comes.

use crate::input::Event;
use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;
use jam_sim::Control;

fn control(button: Button) -> Option<Control> {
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

/// Any gamepad can take over by a press or a firm push. Only the one in use can be lost.
#[derive(Default)]
struct Pads {
    in_use: Option<usize>,
    stick: Vec2,
}

enum Change {
    Button(Button, bool),
    Axis(Axis, f32),
    Gone,
}

impl Pads {
    fn translate(&mut self, pad: usize, change: Change) -> Option<Event> {
        let takes_over = matches!(change, Change::Button(_, true))
            || matches!(change, Change::Axis(_, push) if push.abs() > 0.3);
        if takes_over && self.in_use.replace(pad) != Some(pad) {
            self.stick = Vec2::ZERO;
        }
        match change {
            Change::Button(button, true) => return Some(Event::Down(control(button)?, None)),
            Change::Button(button, false) => return Some(Event::Up(control(button)?)),
            _ if self.in_use != Some(pad) => return None,
            Change::Axis(Axis::LeftStickX, push) => self.stick.x = push,
            Change::Axis(Axis::LeftStickY, push) => self.stick.y = -push,
            Change::Axis(..) => return None,
            Change::Gone => return self.in_use.take().map(|_| Event::GamepadLost),
        }
        Some(Event::Stick(self.stick))
    }
}

/// Sends events until `send` returns false. A system without gamepad support simply has none.
pub(super) fn watch(send: impl Fn(Event) -> bool + Send + 'static) {
    std::thread::spawn(move || {
        let (Ok(mut gilrs), mut pads) = (Gilrs::new(), Pads::default()) else {
            return;
        };
        loop {
            let Some(event) = gilrs.next_event_blocking(Some(std::time::Duration::from_secs(1)))
            else {
                continue;
            };
            let change = match event.event {
                EventType::ButtonPressed(button, _) => Change::Button(button, true),
                EventType::ButtonReleased(button, _) => Change::Button(button, false),
                EventType::AxisChanged(axis, push, _) => Change::Axis(axis, push),
                EventType::Disconnected => Change::Gone,
                _ => continue,
            };
            if pads
                .translate(event.id.into(), change)
                .is_some_and(|event| !send(event))
            {
                return;
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_gamepad_in_use_moves_the_stick_or_can_be_lost() {
        let mut pads = Pads::default();
        assert!(matches!(
            pads.translate(1, Change::Button(Button::DPadUp, true)),
            Some(Event::Down(Control::PadUp, _))
        ));
        assert!(
            pads.translate(2, Change::Axis(Axis::LeftStickX, 0.1))
                .is_none()
        );
        assert!(pads.translate(2, Change::Gone).is_none());
        assert!(matches!(
            pads.translate(3, Change::Axis(Axis::LeftStickY, 1.0)),
            Some(Event::Stick(Vec2::NEG_Y))
        ));
        assert!(matches!(
            pads.translate(3, Change::Gone),
            Some(Event::GamepadLost)
        ));
    }
}
