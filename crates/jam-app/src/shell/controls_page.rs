//! The page on which the player gives actions other keys and buttons. With several players, its
//! first row chooses whose.

use super::Shell;
use super::layout::BODY_TEXT_SIZE;
use super::rows::{Item, Row};
use super::sounds::Blip;
use crate::input::{Layout, Slot, Source};
use crate::ui::DOUBLE_PRESS;
use glam::vec2;
use jam_clock::Seconds;
use jam_draw::{Canvas, Rect};
use jam_sim::{Control, Device};

/// What the page shows.
impl Shell {
    pub(super) fn controls_items(&self) -> Vec<Item> {
        let layout = self.shown_layout();
        let device = self.device_of(layout);
        let mut items = Vec::new();
        if layout != Layout::Main {
            items.push(Item::choice(Row::Layout, "For", self.name_of(layout)));
        }
        for (action, info) in self.info.actions.iter().enumerate() {
            let slot = self.controls.bindings.slot(layout, action);
            // Such an action is only for a pause item or an on-screen button.
            let is_in_part = matches!(slot.layout, Layout::Keys(_));
            if info.default_controls.is_empty() && !is_in_part {
                continue;
            }
            let binding = if self.menu.rebinding == Some(action) {
                "waiting…".to_owned()
            } else {
                self.describe_binding(slot, device)
            };
            items.push(Item::note(Row::Rebind { action }, info.name, binding));
        }
        // A click anywhere else works the page, so it is bound by a row of its own.
        let has_mouse = self.controls.device == Device::Keyboard && device == Device::Keyboard;
        if self.menu.rebinding.is_some() && has_mouse {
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
        let thing = self.word_for_control();
        if let Some(action) = self.menu.rebinding {
            let name = self.info.actions[action].name;
            let way_out = match device {
                Device::Gamepad => "Start",
                Device::Touch => "A tap here",
                _ => "Esc",
            };
            return format!("Press the new {thing} for “{name}”. {way_out} cancels.");
        }
        match (&self.menu.rebinding_report, device) {
            (Some(report), _) => report.clone(),
            (None, Device::Touch) => "These are for a keyboard or a gamepad.".to_owned(),
            (None, _) => format!("Choose an action to give it another {thing}."),
        }
    }

    /// What the controls that the page shows are called.
    fn word_for_control(&self) -> &'static str {
        match self.device_of(self.shown_layout()) {
            Device::Gamepad => "button",
            _ => "key",
        }
    }

    /// The layouts that are in use. Those of the keyboard come first.
    fn layouts(&self) -> Vec<Layout> {
        let seats = &self.controls.seats;
        if seats.is_for_one() {
            return vec![Layout::Main];
        }
        let parts = (0..self.info.keyboard_parts.len().max(1)).map(Layout::Keys);
        parts
            .chain((0..seats.count()).map(Layout::Gamepad))
            .collect()
    }

    /// The layout that has been chosen on the page, or else that of the player who pressed last.
    fn shown_layout(&self) -> Layout {
        let seats = &self.controls.seats;
        let player = seats.latest_player();
        let of_player = player.and_then(|player| Some(seats.source_of(player)?.layout(player)));
        let layouts = self.layouts();
        let wanted = self.menu.layout.or(of_player);
        wanted
            .filter(|layout| layouts.contains(layout))
            .unwrap_or(layouts[0])
    }

    /// The device whose controls the page shows of `layout`.
    fn device_of(&self, layout: Layout) -> Device {
        match layout {
            Layout::Gamepad(_) => Device::Gamepad,
            Layout::Main if self.controls.device == Device::Gamepad => Device::Gamepad,
            Layout::Main | Layout::Keys(_) => Device::Keyboard,
        }
    }

    fn name_of(&self, layout: Layout) -> String {
        match layout {
            Layout::Main => "All players".to_owned(),
            Layout::Gamepad(player) => format!("Player {}’s pad", player + 1),
            Layout::Keys(part) => {
                let name = self
                    .info
                    .keyboard_parts
                    .get(part)
                    .map_or("Keyboard", |part| part.name);
                match self.controls.seats.player_on(Source::Keys(part)) {
                    Some(player) => format!("{name} (P{})", player + 1),
                    None => name.to_owned(),
                }
            }
        }
    }

    /// Lists an action's controls on one device.
    fn describe_binding(&self, slot: Slot, device: Device) -> String {
        let controls = self.controls.bindings.on_device(slot, device);
        let labels: Vec<&str> = controls
            .iter()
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
    /// Shows the next or the previous layout. It wraps round at the ends.
    pub(super) fn step_layout(&mut self, step: i32) {
        let layouts = self.layouts();
        let shown = self.shown_layout();
        let index = layouts
            .iter()
            .position(|&layout| layout == shown)
            .unwrap_or(0);
        let next = (index as i32 + step).rem_euclid(layouts.len() as i32);
        self.menu.layout = Some(layouts[next as usize]);
        self.menu.rebinding_report = None;
        self.blip(Blip::Changed);
    }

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
        } else if control.device() != self.device_of(self.shown_layout()) {
            self.answer(format!("Please press a {}.", self.word_for_control()));
        } else if !is_double {
            self.rebind(control);
        }
    }

    /// Gives `control` to the action that waits, and says what that has done to any other.
    pub(super) fn rebind(&mut self, control: Control) {
        let Some(action) = self.menu.rebinding.take() else {
            return;
        };
        let layout = self.shown_layout();
        let bindings = &mut self.controls.bindings;
        let slot = bindings.slot(layout, action);
        let others = bindings.rebind(slot, control);
        for &changed in others.iter().chain([&slot]) {
            bindings.store(changed, &self.info, &mut self.saves.settings);
        }
        // The players' gamepads follow the main bindings.
        self.apply_bindings();
        self.blip(Blip::Rebound);
        // "Reset to defaults" comes back under the mouse, if that has just bound its button.
        self.ui.pointers.turn_page();

        let name = self.info.actions[action].name;
        let mut report = format!("“{name}” is now {}.", self.label(control));
        for other in others {
            let mut name = format!("“{}”", self.info.actions[other.action].name);
            if other.layout != slot.layout {
                name += &format!(" of {}", self.name_of(other.layout));
            }
            let rest = self.describe_binding(other, control.device());
            report += &format!(" {name} had that, and now has {rest}.");
        }
        self.menu.rebinding_report = Some(report);
    }

    pub(super) fn reset_controls(&mut self) {
        self.reset_bindings();
        self.menu.rebinding_report = Some("Every action has its first controls again.".to_owned());
    }
}
