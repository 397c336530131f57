//! The page on which the player gives actions other keys and buttons.

use super::Shell;
use super::layout::BODY_TEXT_SIZE;
use super::rows::{Item, Row};
use super::sounds::Blip;
use crate::ui::DOUBLE_PRESS;
use glam::vec2;
use jam_clock::Seconds;
use jam_draw::{Canvas, Rect};
use jam_sim::{Control, Device};

/// What the page shows.
impl Shell {
    pub(super) fn controls_items(&self) -> Vec<Item> {
        let device = match self.controls.device {
            Device::Gamepad => Device::Gamepad,
            _ => Device::Keyboard,
        };
        let mut items = Vec::new();
        for (action, info) in self.info.actions.iter().enumerate() {
            // Such an action is only for a pause item or an on-screen button.
            if info.default_controls.is_empty() {
                continue;
            }
            let binding = if self.menu.rebinding == Some(action) {
                "waiting…".to_owned()
            } else {
                self.describe_binding(action, device)
            };
            items.push(Item::note(Row::Rebind { action }, info.name, binding));
        }
        // A click anywhere else works the page, so it is bound by a row of its own.
        if self.menu.rebinding.is_some() && self.controls.device == Device::Keyboard {
            items.push(Item::button(Row::BindClick, "Use the left mouse button"));
        } else {
            items.push(Item::button(Row::ResetControls, "Reset to defaults"));
        }
        items.push(Item::button(Row::Back, "Back"));
        items
    }

    pub(super) fn draw_controls_advice(&self, canvas: &mut Canvas, area: Rect) {
        canvas
            .text(area.center() - vec2(0.0, 5.0), self.controls_advice())
            .size(self.ui.metrics.text_size(BODY_TEXT_SIZE))
            .wrap(area.size().x)
            .color(self.info.theme.text);
    }

    /// What the player should do now, or what their latest change has done.
    fn controls_advice(&self) -> String {
        let device = self.controls.device;
        if let Some(action) = self.menu.rebinding {
            let name = self.info.actions[action].name;
            return match device {
                Device::Gamepad => format!("Press the new button for “{name}”. Start cancels."),
                Device::Touch => format!("Press the new key for “{name}”. A tap here cancels."),
                _ => format!("Press the new key for “{name}”. Esc cancels."),
            };
        }
        match (&self.menu.rebinding_report, device) {
            (Some(report), _) => report.clone(),
            (None, Device::Touch) => "These are for a keyboard or a gamepad.".to_owned(),
            (None, Device::Gamepad) => "Choose an action to give it another button.".to_owned(),
            (None, _) => "Choose an action to give it another key.".to_owned(),
        }
    }

    /// Lists an action's controls on one device.
    fn describe_binding(&self, action: usize, device: Device) -> String {
        let labels: Vec<&str> = self.controls.bound[action]
            .iter()
            .filter(|control| control.device() == device)
            .map(|&control| self.label(control))
            .collect();
        if labels.is_empty() {
            "none".to_owned()
        } else {
            labels.join(", ")
        }
    }
}

/// What the page does.
impl Shell {
    pub(super) fn wait_for_control(&mut self, action: usize) {
        self.menu.rebinding = Some(action);
    }

    pub(super) fn cancel_rebinding(&mut self) {
        if self.menu.rebinding.take().is_some() {
            self.menu.rebinding_report = Some("Nothing was changed.".to_owned());
        }
    }

    /// Says that a key cannot be bound, if an action waits for one.
    pub fn refuse_unknown_key(&mut self) {
        if self.menu.rebinding.is_some() {
            self.answer("That key cannot be used. Please press another.".to_owned());
        }
    }

    /// Takes a key or a button that was pressed at stream time `at`, while an action waits for one.
    pub(super) fn offer_control(&mut self, at: Seconds, control: Control) {
        let last_confirm = self.menu.last_confirm;
        let is_double =
            last_confirm.is_some_and(|(last, then)| last == control && at - then < DOUBLE_PRESS);
        // The controls that pause cannot be bound, so they cancel.
        if matches!(control, Control::Escape | Control::PadStart) {
            self.cancel_rebinding();
        } else if !is_double {
            self.rebind(control);
        }
    }

    /// Gives `control` to the action that waits, and says what that has done to any other.
    pub(super) fn rebind(&mut self, control: Control) {
        let Some(action) = self.menu.rebinding.take() else {
            return;
        };
        let others = self.controls.rebind(action, control);
        self.store_bindings();
        self.blip(Blip::Rebound);
        // "Reset to defaults" comes back under the mouse, if that has just bound its button.
        self.ui.pointers.turn_page();

        let name = self.info.actions[action].name;
        let mut report = format!("“{name}” is now {}.", self.label(control));
        for other in others {
            let name = self.info.actions[other].name;
            let rest = self.describe_binding(other, control.device());
            report += &format!(" “{name}” had that, and now has {rest}.");
        }
        self.menu.rebinding_report = Some(report);
    }

    pub(super) fn reset_controls(&mut self) {
        self.reset_bindings();
        self.menu.rebinding_report = Some("Every action has its first controls again.".to_owned());
    }
}
