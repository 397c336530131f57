//! The bindings from controls to actions, and which of both are held.
//!
//! A *control* is a key, a button or a gesture. An *action* is what the game calls it, such as
//! "jump". Here an action is its index in the game's list of bindings.

use super::Event;
use glam::Vec2;
use jam_sim::{Control, Device};

/// A stick that is pushed further than this presses that direction.
const STICK_PRESS: f32 = 0.55;
/// It releases the direction within this. The gap keeps a trembling stick from pressing again.
const STICK_RELEASE: f32 = 0.35;
/// How much weaker than the other axis a push may be and still press, so that diagonals press both.
const DIAGONAL_TOLERANCE: f32 = 0.05;

const STICK_DIRECTIONS: [(Control, Vec2); 4] = [
    (Control::StickUp, Vec2::NEG_Y),
    (Control::StickDown, Vec2::Y),
    (Control::StickLeft, Vec2::NEG_X),
    (Control::StickRight, Vec2::X),
];

/// What keeps an action held. Several can hold one action, and it ends when the last lets go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Control(Control),
    Finger(u64),
}

#[derive(Clone, Copy, Debug)]
struct Hold {
    holder: Holder,
    action: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Controls {
    /// The controls that are bound to each action.
    pub bound: Vec<Vec<Control>>,
    /// The device that the player used last.
    pub device: Device,
    /// The controls that are physically down, whether the game or a menu took the press.
    down: Vec<Control>,
    /// The actions that the game has been told are held.
    holds: Vec<Hold>,
    /// The controls that have been used in the game, the latest last. Prompts prefer them.
    recently_used: Vec<Control>,
}

impl Controls {
    pub fn is_down(&self, control: Control) -> bool {
        self.down.contains(&control)
    }

    /// Notes that a control has gone down, which makes its device the one in use.
    pub fn note_down(&mut self, control: Control) {
        self.down.push(control);
        self.device = control.device();
    }

    pub fn note_up(&mut self, control: Control) {
        self.down.retain(|&other| other != control);
    }

    /// Notes all of a device's controls as up. For when their releases will not be reported.
    pub fn forget(&mut self, device: Device) {
        self.down.retain(|control| control.device() != device);
    }

    /// Treats the stick as four buttons, and returns their presses and releases as it moves.
    pub fn stick_button_events(&self, stick: Vec2) -> Vec<Event> {
        let strongest_push = stick.abs().max_element();
        let mut events = Vec::new();
        for (control, direction) in STICK_DIRECTIONS {
            let push = stick.dot(direction);
            let is_strongest = push >= strongest_push - DIAGONAL_TOLERANCE;
            if self.is_down(control) {
                if push < STICK_RELEASE {
                    events.push(Event::Up(control));
                }
            } else if push > STICK_PRESS && is_strongest {
                events.push(Event::down(control));
            }
        }
        events
    }

    /// Whether any action is bound to a swipe.
    pub fn has_swipes(&self) -> bool {
        let mut controls = self.bound.iter().flatten();
        controls.any(|&control| control.device() == Device::Touch && control != Control::Tap)
    }

    /// Makes `holder` hold the actions that `control` is bound to, and returns them.
    pub fn press(&mut self, holder: Holder, control: Control) -> Vec<usize> {
        // One click should not turn a keyboard player's prompts into prompts to click.
        if control != Control::MouseLeft {
            self.recently_used.retain(|&other| other != control);
            self.recently_used.push(control);
        }
        let mut actions = Vec::new();
        for (action, controls) in self.bound.iter().enumerate() {
            if controls.contains(&control) {
                self.holds.push(Hold { holder, action });
                actions.push(action);
            }
        }
        actions
    }

    /// Makes `holder` hold `action`, whatever the bindings are. On-screen buttons work this way.
    pub fn hold(&mut self, holder: Holder, action: usize) {
        self.holds.push(Hold { holder, action });
    }

    pub fn is_holding(&self, holder: Holder, action: usize) -> bool {
        let mut holds = self.holds.iter();
        holds.any(|hold| hold.holder == holder && hold.action == action)
    }

    /// Makes `holder` let go, and returns those of its actions that nothing else holds.
    pub fn release(&mut self, holder: Holder) -> Vec<usize> {
        let mut actions: Vec<usize> = self
            .holds
            .extract_if(.., |hold| hold.holder == holder)
            .map(|hold| hold.action)
            .collect();
        actions.retain(|&action| !self.is_held(action));
        actions
    }

    /// Makes every holder let go, and returns the actions that they held.
    pub fn release_all(&mut self) -> Vec<usize> {
        self.holds.drain(..).map(|hold| hold.action).collect()
    }

    /// The control to name in a prompt for `action`. Of the action's controls on the device in use,
    /// it is the one that was used last, or else the first.
    pub fn prompt(&self, action: usize) -> Option<Control> {
        let bound = &self.bound[action];
        let is_usable =
            |control: &Control| control.device() == self.device && bound.contains(control);
        let used_last = self.recently_used.iter().copied().rfind(is_usable);
        used_last.or_else(|| bound.iter().copied().find(is_usable))
    }

    /// Makes `control` the only one that `action` has on that device, and takes it from any other
    /// action. If that leaves the other action with no control on the device, the two swap.
    ///
    /// Returns the other actions that have changed.
    pub fn rebind(&mut self, action: usize, control: Control) -> Vec<usize> {
        let is_on_same_device = |other: &Control| other.device() == control.device();
        let replaced: Vec<Control> = self.bound[action]
            .extract_if(.., |other| is_on_same_device(other))
            .collect();
        let spare = replaced.into_iter().find(|&old| old != control);

        let mut changed = Vec::new();
        for (other_action, controls) in self.bound.iter_mut().enumerate() {
            if !controls.contains(&control) {
                continue;
            }
            changed.push(other_action);
            controls.retain(|&other| other != control);
            let has_another = controls.iter().any(is_on_same_device);
            if !has_another && let Some(spare) = spare {
                controls.push(spare);
            }
        }
        self.bound[action].insert(0, control);
        changed
    }

    fn is_held(&self, action: usize) -> bool {
        self.holds.iter().any(|hold| hold.action == action)
    }
}
