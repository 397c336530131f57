//! What a key does to a text, by the conventions of each desktop.

use crate::input::{Edit, Motion};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

/// A key as it is pressed.
pub(super) struct KeyPress<'a> {
    pub key: &'a Key,
    pub position: PhysicalKey,
    /// What it types. After a dead key, winit has put the accent on it.
    pub text: Option<&'a str>,
    pub modifiers: ModifiersState,
}

impl KeyPress<'_> {
    /// `None` if it does nothing to a text.
    pub fn edit(&self, is_mac: bool) -> Option<Edit> {
        let modifiers = self.modifiers;
        // Windows may report AltGr, with which people type letters, as Ctrl and Alt together.
        let has_ctrl = modifiers.control_key() && !modifiers.alt_key();
        let is_shortcut = if is_mac {
            modifiers.super_key()
        } else {
            has_ctrl
        };
        let by_word = if is_mac {
            modifiers.alt_key()
        } else {
            has_ctrl
        };
        let [left, right] = if is_mac && is_shortcut {
            [Motion::Start, Motion::End]
        } else if by_word {
            [Motion::WordLeft, Motion::WordRight]
        } else {
            [Motion::Left, Motion::Right]
        };
        let go = if modifiers.shift_key() {
            Edit::Select
        } else {
            Edit::Move
        };

        Some(match self.key {
            Key::Named(NamedKey::ArrowLeft) => go(left),
            Key::Named(NamedKey::ArrowRight) => go(right),
            Key::Named(NamedKey::Home) => go(Motion::Start),
            Key::Named(NamedKey::End) => go(Motion::End),
            Key::Named(NamedKey::Backspace) => Edit::Delete(left),
            Key::Named(NamedKey::Delete) => Edit::Delete(right),
            Key::Named(NamedKey::Insert) if modifiers.shift_key() => Edit::Paste,
            Key::Named(NamedKey::Paste) => Edit::Paste,
            _ if is_shortcut => return self.shortcut(),
            _ => {
                // Enter, Tab and Esc have a control character for their text.
                let text = self.text.filter(|text| !text.contains(char::is_control))?;
                Edit::Insert(text.to_owned())
            }
        })
    }

    /// Shortcuts go by the key's letter. On a layout with no Latin letters they go by its position.
    fn shortcut(&self) -> Option<Edit> {
        let letter = match (self.key, self.position) {
            (Key::Character(letter), _) if letter.is_ascii() => &letter.to_ascii_lowercase(),
            (_, PhysicalKey::Code(KeyCode::KeyA)) => "a",
            (_, PhysicalKey::Code(KeyCode::KeyC)) => "c",
            (_, PhysicalKey::Code(KeyCode::KeyV)) => "v",
            (_, PhysicalKey::Code(KeyCode::KeyX)) => "x",
            _ => return None,
        };
        match letter {
            "a" => Some(Edit::SelectAll),
            "c" => Some(Edit::Copy),
            "v" => Some(Edit::Paste),
            "x" => Some(Edit::Cut),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CTRL: ModifiersState = ModifiersState::CONTROL;

    /// What the key at the place of V does, if it is marked `letter`.
    fn edit_of(letter: &str, modifiers: ModifiersState, is_mac: bool) -> Option<Edit> {
        let press = KeyPress {
            key: &Key::Character(letter.into()),
            position: PhysicalKey::Code(KeyCode::KeyV),
            text: Some(letter),
            modifiers,
        };
        press.edit(is_mac)
    }

    #[test]
    fn pasting_has_each_systems_shortcut_on_any_layout() {
        assert_eq!(edit_of("v", CTRL, false), Some(Edit::Paste));
        assert_eq!(edit_of("V", CTRL, false), Some(Edit::Paste));
        assert_eq!(edit_of("v", ModifiersState::SUPER, true), Some(Edit::Paste));
        // Russian, and Dvorak.
        assert_eq!(edit_of("м", CTRL, false), Some(Edit::Paste));
        assert_eq!(edit_of("k", CTRL, false), None);
    }

    #[test]
    fn alt_gr_types() {
        let typed = edit_of("@", CTRL | ModifiersState::ALT, false);
        assert_eq!(typed, Some(Edit::Insert("@".into())));
    }
}
