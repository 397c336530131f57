//! Routing the mouse and fingers to the open menu, to a game's widgets, or to its bindings.
//!
//! Positions are in screen space.

use super::Session;
use crate::input::{FingerPhase, Holder};
use crate::shell::Page;
use crate::ui::{Command, Effect, Pointer, PointerEvent, Target};
use glam::Vec2;
use jam_clock::Seconds;
use jam_sim::{Control, Device};

fn holder_of(pointer: Pointer) -> Holder {
    match pointer {
        Pointer::Mouse => Holder::Control(Control::MouseLeft),
        Pointer::Finger(finger) => Holder::Finger(finger),
    }
}

impl Session {
    pub(super) fn on_mouse(&mut self, at: Seconds, position: Vec2) {
        if self.shell.ui.mouse.replace(position).is_some() {
            self.show_bar();
        }
        if !self.shell.is_open() {
            self.send_pointer(at, position);
        }
        if self.shell.controls.is_down(Control::MouseLeft) {
            self.point(at, Pointer::Mouse, FingerPhase::Moved, position);
        } else {
            self.shell.hover(position);
        }
    }

    pub(super) fn on_click(&mut self, at: Seconds) {
        let position = self.shell.ui.mouse.unwrap_or_default();
        self.point(at, Pointer::Mouse, FingerPhase::Down, position);
    }

    pub(super) fn on_click_end(&mut self, at: Seconds) {
        let position = self.shell.ui.mouse.unwrap_or_default();
        self.point(at, Pointer::Mouse, FingerPhase::Up, position);
    }

    pub(super) fn on_touch(
        &mut self,
        at: Seconds,
        finger: u64,
        phase: FingerPhase,
        position: Vec2,
    ) {
        self.shell.controls.device = Device::Touch;
        if !self.shell.is_open() {
            self.send_pointer(at, position);
        }
        self.point(at, Pointer::Finger(finger), phase, position);
        if phase == FingerPhase::Down {
            return;
        }

        // Only a finger that landed on no target is being followed as a gesture.
        let holder = Holder::Finger(finger);
        if let Some(gesture) = self.gestures.touch(finger, phase, position, at) {
            self.press_control(gesture.landed_at, holder, gesture.control);
        }
        if phase != FingerPhase::Moved {
            self.release(at, holder);
        }
    }

    /// Finds what a pointer's event does to the targets on screen, and carries that out.
    fn point(&mut self, at: Seconds, pointer: Pointer, phase: FingerPhase, position: Vec2) {
        let targets = self.shell.targets();
        let event = PointerEvent {
            pointer,
            position,
            at,
            targets: &targets,
            point: self.shell.ui.metrics.point,
        };
        if phase == FingerPhase::Down && !self.admit_pointer(&event) {
            return;
        }
        let pointers = &mut self.shell.ui.pointers;
        let effect = match phase {
            FingerPhase::Down => pointers.press(&event),
            FingerPhase::Moved => pointers.move_to(&event),
            FingerPhase::Up => pointers.release(&event),
            FingerPhase::Cancelled => {
                pointers.cancel(pointer);
                None
            }
        };
        match effect {
            None => {}
            Some(Effect::Missed) if self.shell.is_open() => self.shell.press_beside_rows(at),
            Some(effect) if self.shell.is_open() => self.shell.follow_effect(effect),
            Some(effect) if self.playback.is_some() => self.follow_effect_on_bar(at, effect),
            Some(effect) => self.follow_effect_in_game(&event, effect),
        }
    }

    /// Whether the screen takes a press yet. The way into the menu is never shut.
    fn admit_pointer(&mut self, event: &PointerEvent) -> bool {
        if self.shell.is_open() {
            return self.shell.admit_to_menu(event.at);
        }
        let command = event.target_under().and_then(Target::command);
        command == Some(Command::OpenMenu) || self.shell.ui.gate.admit(event.at)
    }

    fn follow_effect_in_game(&mut self, event: &PointerEvent, effect: Effect) {
        let at = event.at;
        let holder = holder_of(event.pointer);
        match (effect, event.pointer) {
            (Effect::Missed, Pointer::Mouse) => self.press_control(at, holder, Control::MouseLeft),
            (Effect::Missed, Pointer::Finger(finger)) => {
                self.gestures
                    .touch(finger, FingerPhase::Down, event.position, at);
            }
            (Effect::Held(action), _) => {
                self.release(at, holder);
                self.press_button(at, holder, action);
            }
            (
                Effect::Fired {
                    command: Command::Action(action),
                    ..
                },
                _,
            ) => {
                self.tap_action(at, holder, action);
            }
            (
                Effect::Fired {
                    command: Command::OpenMenu,
                    ..
                },
                _,
            ) => self.open_menu_by_button(at),
            (
                Effect::Fired {
                    command: Command::Bar(button),
                    ..
                },
                _,
            ) => self.press_bar(button),
            (
                Effect::Fired {
                    command: Command::Key(index),
                    ..
                },
                _,
            ) => self.tap_key(at, index),
            (
                Effect::Slid {
                    command: Command::Nudge { less, more },
                    from,
                    to,
                },
                _,
            ) => {
                let action = if to < from { less } else { more };
                for _ in 0..from.abs_diff(to) {
                    self.tap_action(at, holder, action);
                }
            }
            _ => {}
        }
    }

    fn tap_action(&mut self, at: Seconds, holder: Holder, action: usize) {
        self.press_button(at, holder, action);
        self.release(at, holder);
    }

    /// Between runs a touch screen's button says "Options", and leads straight there.
    fn open_menu_by_button(&mut self, at: Seconds) {
        if self.shell.is_between_runs() && self.shell.controls.device == Device::Touch {
            self.open_page(at, Page::Options);
        } else {
            self.open_page(at, Page::Pause);
            self.guard_pause_menu();
        }
    }
}
