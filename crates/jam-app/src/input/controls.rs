//! Which controls are down, and which actions they hold.

use glam::Vec2;
use jam_draw::Rect;
use jam_sim::{Control, Device};
use std::cell::RefCell;

/// A stick's direction is pressed past the first of these, and released within the second.
const STICK: [f32; 2] = [0.55, 0.35];

/// An action's index, and whether it is pressed or released.
pub(crate) type Edge = (usize, bool);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Control(Control),
    Finger(u64),
}

#[derive(Debug, Default)]
pub(crate) struct Controls {
    /// Each action's controls.
    pub bound: Vec<Vec<Control>>,
    pub device: Device,
    /// The game's on-screen buttons of the latest frame.
    pub buttons: RefCell<Vec<(Rect, usize)>>,
    down: Vec<Control>,
    holding: Vec<(Holder, usize)>,
    /// The controls that have been used, latest last.
    used: Vec<Control>,
}

impl Controls {
    /// Notes that a control is down. Returns false for a key that is only repeating.
    pub fn note_down(&mut self, control: Control) -> bool {
        let is_new = !self.is_down(control);
        if is_new {
            self.down.push(control);
            self.device = control.device();
        }
        is_new
    }

    pub fn note_up(&mut self, control: Control) {
        self.down.retain(|&other| other != control);
    }

    pub fn is_down(&self, control: Control) -> bool {
        self.down.contains(&control)
    }

    /// The stick's directions that go down or up as it moves to `stick`. Only its stronger axis can press one.
    pub fn stick_changes(&self, stick: Vec2) -> Vec<(Control, bool)> {
        let directions = [
            (Control::StickUp, -Vec2::Y),
            (Control::StickDown, Vec2::Y),
            (Control::StickLeft, -Vec2::X),
            (Control::StickRight, Vec2::X),
        ];
        let changes = directions.into_iter().filter_map(|(control, direction)| {
            match (self.is_down(control), stick.dot(direction)) {
                (false, push) if push > STICK[0] && push >= stick.abs().max_element() - 0.05 => {
                    Some((control, true))
                }
                (true, push) if push < STICK[1] => Some((control, false)),
                _ => None,
            }
        });
        changes.collect()
    }

    pub fn button_at(&self, at: Vec2) -> Option<usize> {
        self.buttons
            .borrow()
            .iter()
            .rfind(|(area, _)| area.contains(at))
            .map(|&(_, action)| action)
    }

    /// Presses the actions that `control` is bound to.
    pub fn press(&mut self, holder: Holder, control: Control) -> Vec<Edge> {
        if control != Control::MouseLeft {
            self.used.retain(|&other| other != control);
            self.used.push(control);
        }
        let actions: Vec<usize> = (0..self.bound.len())
            .filter(|&action| self.bound[action].contains(&control))
            .collect();
        actions
            .into_iter()
            .map(|action| self.hold(holder, action))
            .collect()
    }

    pub fn hold(&mut self, holder: Holder, action: usize) -> Edge {
        self.holding.push((holder, action));
        (action, true)
    }

    pub fn held_by(&self, holder: Holder) -> Option<usize> {
        self.holding
            .iter()
            .find(|held| held.0 == holder)
            .map(|held| held.1)
    }

    /// Releases the actions that only `holder` holds.
    pub fn release(&mut self, holder: Holder) -> Vec<Edge> {
        let freed: Vec<_> = self
            .holding
            .extract_if(.., |held| held.0 == holder)
            .collect();
        freed
            .into_iter()
            .filter(|freed| self.holding.iter().all(|held| held.1 != freed.1))
            .map(|(_, action)| (action, false))
            .collect()
    }

    pub fn release_all(&mut self) -> Vec<Edge> {
        self.holding
            .drain(..)
            .map(|(_, action)| (action, false))
            .collect()
    }

    /// Forgets which of a device's controls are down, because their releases will not be reported.
    pub fn forget(&mut self, device: Device) {
        self.down.retain(|control| control.device() != device);
    }

    /// The action's control on the device in use: the one used last, or else the first.
    pub fn prompt(&self, action: usize) -> Option<Control> {
        let mut usable = self.bound[action]
            .iter()
            .copied()
            .filter(|control| control.device() == self.device);
        self.used
            .iter()
            .rev()
            .copied()
            .find(|&used| usable.clone().any(|control| control == used))
            .or_else(|| usable.next())
    }

    /// Makes `control` the action's only one on its device. An action that it leaves with none there gets the one
    /// that it replaces.
    pub fn rebind(&mut self, action: usize, control: Control) {
        let same_device = |other: &Control| other.device() == control.device();
        let replaced: Vec<Control> = self.bound[action]
            .extract_if(.., |other| same_device(other))
            .collect();
        for others in self
            .bound
            .iter_mut()
            .filter(|others| others.contains(&control))
        {
            others.retain(|&other| other != control);
            if !others.iter().any(same_device) {
                others.extend(replaced.iter().find(|&&old| old != control));
            }
        }
        self.bound[action].insert(0, control);
    }
}
