//! Giving the keyboard to the text field that the rules are editing.

use super::{HostRequest, Session};
use crate::input::{Edit, Selection};
use crate::shell::{KeyEffect, Typing};
use glam::Vec2;
use jam_clock::Seconds;
use jam_sim::{Control, Device, Input, TextEnd};
use serde::Serialize;

/// What a host needs to know while the player types. `web/typing.js` reads it as JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct TypingState {
    /// It is new each time that editing begins.
    pub id: u64,
    pub selection: Selection,
    /// It rises with each edit, even one that has changed nothing because the field is full.
    pub edits: u64,
    /// The field's corners, in fractions of the window. An input method shows its choices there.
    pub top_left: Vec2,
    pub bottom_right: Vec2,
}

impl Session {
    /// Begins or ends typing as the rules have, and takes any change that they have made to the text.
    pub(super) fn follow_text_focus(&mut self) {
        let focus = self.game.context().text_focus();
        let Some(focus) = focus.filter(|_| self.is_played()) else {
            self.shell.typing = None;
            return;
        };
        match &mut self.shell.typing {
            Some(typing) if typing.id == focus.id => typing.follow(focus),
            _ => {
                self.shell.typing = Some(Typing::new(focus));
                // From now on, the keys' releases are all that the game would get of them.
                self.release_players(|_| true);
                // An input method may swallow even those.
                self.shell.controls.forget(Device::Keyboard);
            }
        }
    }

    /// Tells the host when typing begins or ends, and of each change meanwhile.
    pub(super) fn tell_host_of_typing(&mut self) {
        let state = self.typing_state();
        if state != self.told_typing {
            self.told_typing.clone_from(&state);
            self.host_requests.push(HostRequest::Typing(state));
        }
    }

    fn typing_state(&self) -> Option<TypingState> {
        let typing = self
            .shell
            .typing
            .as_ref()
            .filter(|_| !self.shell.is_open())?;
        let screen = self.shell.ui.metrics.screen;
        // A game that draws the text itself has not said where.
        let area = self.shell.ui.frame.borrow().text_field.unwrap_or(screen);
        Some(TypingState {
            id: typing.id,
            selection: typing.editor.selection(),
            edits: typing.edits,
            top_left: (area.min - screen.min) / screen.size(),
            bottom_right: (area.max - screen.min) / screen.size(),
        })
    }

    pub(super) fn on_edit(&mut self, at: Seconds, edit: &Edit, is_repeat: bool) {
        let is_menu_open = self.shell.is_open();
        let Some(typing) = &mut self.shell.typing else {
            return;
        };
        // A key that has been held since the game or the menu had it is not typing.
        typing.takes_repeats = !is_menu_open && (typing.takes_repeats || !is_repeat);
        // A page's own field has taken the edit already, so the host is told even of one that is refused.
        typing.edits += 1;
        // Until the gate opens, the player may still be steering for the screen before.
        if !typing.takes_repeats || typing.has_ended || !self.shell.ui.gate.is_open() {
            return;
        }

        let selected = typing.editor.selection().selected;
        match edit {
            Edit::Paste => self.host_requests.push(HostRequest::Paste),
            Edit::Copy | Edit::Cut if !selected.is_empty() => {
                self.host_requests.push(HostRequest::Copy(selected));
            }
            _ => {}
        }
        let before = typing.editor.text().to_owned();
        let has_fitted = typing.editor.apply(edit);
        typing.edited_at = at;
        let max_length = typing.editor.max_length();
        if typing.editor.text() != before {
            let input = Input::text(typing.editor.text());
            self.send(self.transport.time_at(at), input);
        }
        if !has_fitted {
            self.shell
                .answer(format!("There is room for only {max_length} characters."));
        }
    }

    /// Takes a key or a button. Keys type through [`on_edit`](Self::on_edit), and only end it here.
    pub(super) fn press_while_typing(&mut self, at: Seconds, control: Control) {
        let Some(typing) = &mut self.shell.typing else {
            return;
        };
        let effect = match control {
            // These two belong to an input method while it composes.
            _ if !typing.editor.composing.is_empty() => None,
            Control::Enter | Control::NumpadEnter => Some(KeyEffect::End(TextEnd::Confirmed)),
            Control::Escape => Some(KeyEffect::End(TextEnd::Cancelled)),
            _ => typing.keyboard.press(at, control),
        };
        // A player who is still pressing for the screen before has not seen the field.
        if let Some(effect) = effect
            && self.shell.ui.gate.admit(at)
        {
            self.follow_key(at, effect);
        }
    }

    /// Takes a finger's tap on the on-screen key with this index.
    pub(super) fn tap_key(&mut self, at: Seconds, index: usize) {
        let typing = self.shell.typing.as_mut();
        if let Some(effect) = typing.and_then(|typing| typing.keyboard.tap(index)) {
            self.follow_key(at, effect);
        }
    }

    /// Repeats a gamepad's control that is held on the on-screen keyboard.
    pub(super) fn repeat_held_key(&mut self, now: Seconds) {
        let controls = &self.shell.controls;
        let typing = self.shell.typing.as_mut();
        let repeated = typing.and_then(|typing| typing.keyboard.repeat(now, controls));
        if let Some(effect) = repeated {
            self.follow_key(now, effect);
        }
    }

    fn follow_key(&mut self, at: Seconds, effect: KeyEffect) {
        match (effect, &mut self.shell.typing) {
            (KeyEffect::Edit(edit), _) => self.on_edit(at, &edit, false),
            (KeyEffect::End(end), Some(typing)) if !typing.has_ended => {
                typing.has_ended = true;
                self.send(self.transport.time_at(at), Input::end_text(end));
            }
            (KeyEffect::End(_), _) => {}
        }
    }
}
