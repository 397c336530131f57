//! Gamepads. They have a thread of their own, so that a press is stamped as soon as it comes.

use super::messages::ToGame;
use crate::input::{Analog, Event, PadChange, Stamped};
use gilrs::{Axis, Button, EventType, Gilrs};
use jam_sim::Control;
use std::collections::BTreeMap;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

/// The longest that one wait for an event lasts.
const WAIT_TIMEOUT: Duration = Duration::from_secs(1);
/// How long ago a change has happened on average, when gilrs reports it. On Windows gilrs reads the
/// pads every 8 ms. Elsewhere the system wakes it.
const MEAN_DELAY: Duration = Duration::from_millis(if cfg!(windows) { 4 } else { 0 });

/// Starts the thread that sends the gamepads' events to the game.
pub(super) fn spawn(to_game: Sender<ToGame>) {
    std::thread::spawn(move || forward_events(&to_game));
}

fn forward_events(to_game: &Sender<ToGame>) {
    // A system with no support for gamepads simply has none.
    let Ok(mut gilrs) = Gilrs::new() else { return };
    // gilrs reports one axis at a time, so the others are remembered, by gamepad.
    let mut analogs: BTreeMap<usize, Analog> = BTreeMap::new();
    loop {
        let Some(reported) = gilrs.next_event_blocking(Some(WAIT_TIMEOUT)) else {
            continue;
        };
        let gamepad = usize::from(reported.id);
        if let Some(change) = translate(reported.event, analogs.entry(gamepad).or_default()) {
            let event = Event::Gamepad(gamepad, change);
            let at = Instant::now() - MEAN_DELAY;
            let has_game_ended = to_game.send(ToGame::Event(Stamped { at, event })).is_err();
            if has_game_ended {
                return;
            }
        }
    }
}

/// Returns `None` for an event that a game has no use for.
fn translate(event: EventType, analog: &mut Analog) -> Option<PadChange> {
    match event {
        EventType::ButtonPressed(button, _) => control_of(button).map(PadChange::Down),
        EventType::ButtonReleased(button, _) => control_of(button).map(PadChange::Up),
        EventType::ButtonChanged(button, push, _) => move_trigger(analog, button, push),
        EventType::AxisChanged(axis, push, _) => move_axis(analog, axis, push),
        EventType::Disconnected => {
            *analog = Analog::default();
            Some(PadChange::Unplugged)
        }
        _ => None,
    }
}

fn move_trigger(analog: &mut Analog, button: Button, push: f32) -> Option<PadChange> {
    match control_of(button)? {
        Control::TriggerLeft => analog.left_trigger = push,
        Control::TriggerRight => analog.right_trigger = push,
        _ => return None,
    }
    Some(PadChange::Moved(*analog))
}

fn move_axis(analog: &mut Analog, axis: Axis, push: f32) -> Option<PadChange> {
    // gilrs's y points up, and ours down.
    match axis {
        Axis::LeftStickX => analog.left_stick.x = push,
        Axis::LeftStickY => analog.left_stick.y = -push,
        Axis::RightStickX => analog.right_stick.x = push,
        Axis::RightStickY => analog.right_stick.y = -push,
        _ => return None,
    }
    Some(PadChange::Moved(*analog))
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
    fn axes_add_up_to_sticks_whose_y_points_down() {
        let mut analog = Analog::default();
        move_axis(&mut analog, Axis::LeftStickY, 1.0);
        move_axis(&mut analog, Axis::RightStickX, -0.5);
        let change = move_trigger(&mut analog, Button::RightTrigger2, 0.25);

        let expected = Analog {
            left_stick: glam::Vec2::NEG_Y,
            right_stick: glam::vec2(-0.5, 0.0),
            left_trigger: 0.0,
            right_trigger: 0.25,
        };
        assert_eq!(change, Some(PadChange::Moved(expected)));
        // This is the bumper.
        assert_eq!(move_trigger(&mut analog, Button::RightTrigger, 1.0), None);
    }
}
