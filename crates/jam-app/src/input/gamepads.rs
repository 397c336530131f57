//! What each gamepad is doing. A stick is both four buttons and four strengths.

use glam::Vec2;
use jam_sim::Control;
use serde::Deserialize;
use std::collections::BTreeMap;

/// A stick that is pushed further than this presses that direction.
const STICK_PRESS: f32 = 0.55;
/// It releases the direction within this. The gap keeps a trembling stick from pressing again.
const STICK_RELEASE: f32 = 0.35;
/// How much weaker than the other axis a push may be and still press, so that diagonals press both.
const DIAGONAL_TOLERANCE: f32 = 0.05;
/// A stick or a trigger that is pushed further than this is in somebody's hand. Drift is less.
const FIRM_PUSH: f32 = 0.3;
/// The fractions of a stick's and of a trigger's travel that count as no push.
const STICK_DEAD_ZONE: f32 = 0.2;
const TRIGGER_DEAD_ZONE: f32 = 0.05;
/// The steps from no push to a full one. Rounding to them keeps recordings small.
const STEPS: f32 = 64.0;

/// What a host reports of one gamepad. `web/gamepads.js` writes it as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) enum PadChange {
    Down(Control),
    Up(Control),
    Moved(Analog),
    Unplugged,
}

/// A gamepad's sticks and triggers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) struct Analog {
    /// Each axis goes from -1 to 1, and y points down.
    pub left_stick: Vec2,
    pub right_stick: Vec2,
    /// From 0 to 1.
    pub left_trigger: f32,
    pub right_trigger: f32,
}

/// One of the four directions of a stick.
struct StickDirection {
    control: Control,
    /// Where that stick is.
    stick: Vec2,
    /// How far it is pushed this way. It is negative for the opposite way.
    push: f32,
}

impl Analog {
    /// As the rules get it: rising from 0 at the edge of the dead zone, and rounded.
    pub fn filtered(self) -> Self {
        let beyond = |push: f32, dead_zone: f32| ((push - dead_zone) / (1.0 - dead_zone)).max(0.0);
        let filter_stick = |stick: Vec2| {
            let push = beyond(stick.length(), STICK_DEAD_ZONE);
            (stick.normalize_or_zero() * push * STEPS).round() / STEPS
        };
        let filter_trigger = |push| (beyond(push, TRIGGER_DEAD_ZONE) * STEPS).round() / STEPS;
        Self {
            left_stick: filter_stick(self.left_stick),
            right_stick: filter_stick(self.right_stick),
            left_trigger: filter_trigger(self.left_trigger),
            right_trigger: filter_trigger(self.right_trigger),
        }
    }

    /// How far `control` is pushed, from 0 to 1. It is 0 for a plain button.
    pub fn push_of(&self, control: Control) -> f32 {
        let push = match control {
            Control::TriggerLeft => self.left_trigger,
            Control::TriggerRight => self.right_trigger,
            _ => {
                let direction = self.directions().find(|other| other.control == control);
                direction.map_or(0.0, |direction| direction.push)
            }
        };
        push.clamp(0.0, 1.0)
    }

    pub fn is_firm(&self) -> bool {
        let sticks = self.left_stick.length().max(self.right_stick.length());
        sticks.max(self.left_trigger).max(self.right_trigger) > FIRM_PUSH
    }

    /// Whether `control` is a direction of a stick.
    pub fn is_stick(control: Control) -> bool {
        let mut directions = Self::default().directions();
        directions.any(|direction| direction.control == control)
    }

    fn directions(&self) -> impl Iterator<Item = StickDirection> + use<> {
        use Control::*;
        let left = self.left_stick;
        let right = self.right_stick;
        let all = [
            (StickUp, left, -left.y),
            (StickDown, left, left.y),
            (StickLeft, left, -left.x),
            (StickRight, left, left.x),
            (RightStickUp, right, -right.y),
            (RightStickDown, right, right.y),
            (RightStickLeft, right, -right.x),
            (RightStickRight, right, right.x),
        ];
        all.into_iter()
            .map(|(control, stick, push)| StickDirection {
                control,
                stick,
                push,
            })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Gamepads {
    /// The controls that are down on each, by the host's number for it.
    down: BTreeMap<usize, Vec<Control>>,
    /// The one that was last pressed or firmly pushed. Menus, and a lone player, follow only that.
    pub in_use: Option<usize>,
}

impl Gamepads {
    /// Takes in a change, and returns the presses and releases that it amounts to.
    pub fn buttons_of(&mut self, gamepad: usize, change: PadChange) -> Vec<PadChange> {
        let down = self.down.entry(gamepad).or_default();
        let changes = match change {
            PadChange::Down(control) if down.contains(&control) => Vec::new(),
            PadChange::Down(_) | PadChange::Up(_) => vec![change],
            PadChange::Moved(analog) => stick_buttons(analog, down),
            PadChange::Unplugged => down.iter().copied().map(PadChange::Up).collect(),
        };
        for change in &changes {
            match *change {
                PadChange::Down(control) => down.push(control),
                PadChange::Up(control) => down.retain(|&other| other != control),
                _ => {}
            }
        }
        changes
    }
}

/// Treats each stick as four buttons, of which those in `down` are pressed already.
fn stick_buttons(analog: Analog, down: &[Control]) -> Vec<PadChange> {
    let mut changes = Vec::new();
    for direction in analog.directions() {
        let strongest_push = direction.stick.abs().max_element();
        let is_strongest = direction.push >= strongest_push - DIAGONAL_TOLERANCE;
        if down.contains(&direction.control) {
            if direction.push < STICK_RELEASE {
                changes.push(PadChange::Up(direction.control));
            }
        } else if direction.push > STICK_PRESS && is_strongest {
            changes.push(PadChange::Down(direction.control));
        }
    }
    changes
}
