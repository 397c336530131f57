//! The things that a player can press.

use serde::{Deserialize, Serialize};

/// The kind of thing that a [`Control`] is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// The keyboard and the mouse.
    #[default]
    Keyboard,
    /// A gamepad.
    Gamepad,
    /// A touch screen.
    Touch,
}

/// Declares [`Control`] from a list of names for each device. A name may be followed by its label
/// in prompts, which is otherwise the name without `Key`, `Digit` or `Arrow`.
///
/// Settings store controls by these names, so none may change.
macro_rules! controls {
    ($($device:ident { $($name:ident $($label:literal)?)* })*) => {
        /// A key, a button or a gesture.
        ///
        /// Keys are positions, named as on a US keyboard and as browsers name them: `KeyW` is the key above `KeyS`
        /// on every layout. Gamepad buttons are named by position too.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        #[allow(missing_docs)]
        pub enum Control { $($($name,)*)* }

        impl Control {
            /// The control whose variant has this name.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($(stringify!($name) => Some(Self::$name),)*)* _ => None }
            }

            /// What it is part of.
            pub fn device(self) -> Device {
                match self { $($(Self::$name => Device::$device,)*)* }
            }

            /// What a prompt calls it.
            pub fn label(self) -> &'static str {
                // The first of the array is the label if there is one, and else the name.
                let label = match self { $($(Self::$name => [$($label,)? stringify!($name)][0],)*)* };
                label.trim_start_matches("Key").trim_start_matches("Digit").trim_start_matches("Arrow")
            }
        }
    };
}

controls! {
    Keyboard {
        KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV
        KeyW KeyX KeyY KeyZ Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
        ArrowUp ArrowDown ArrowLeft ArrowRight Space Enter Escape "Esc" Tab Backspace Insert Delete Home End
        PageUp "Page Up" PageDown "Page Down" CapsLock "Caps Lock"
        ShiftLeft "Shift" ShiftRight "Right Shift" ControlLeft "Ctrl" ControlRight "Right Ctrl" AltLeft "Alt" AltRight "Right Alt"
        Backquote "`" Minus "-" Equal "=" BracketLeft "[" BracketRight "]" Backslash "\\" IntlBackslash "<" Semicolon ";"
        Quote "'" Comma "," Period "." Slash "/"
        Numpad0 "Num 0" Numpad1 "Num 1" Numpad2 "Num 2" Numpad3 "Num 3" Numpad4 "Num 4" Numpad5 "Num 5" Numpad6 "Num 6"
        Numpad7 "Num 7" Numpad8 "Num 8" Numpad9 "Num 9" NumpadEnter "Num Enter" NumpadAdd "Num +" NumpadSubtract "Num -"
        NumpadMultiply "Num *" NumpadDivide "Num /" NumpadDecimal "Num ."
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
        MouseLeft "Click" MouseRight "Right click" MouseMiddle "Middle click"
    }
    Gamepad {
        PadSouth "A" PadEast "B" PadWest "X" PadNorth "Y" PadUp "D-pad up" PadDown "D-pad down" PadLeft "D-pad left"
        PadRight "D-pad right" BumperLeft "LB" BumperRight "RB" TriggerLeft "LT" TriggerRight "RT" PadStart "Start"
        PadSelect "Select" StickUp "Stick up" StickDown "Stick down" StickLeft "Stick left" StickRight "Stick right"
    }
    Touch {
        Tap SwipeUp "Swipe up" SwipeDown "Swipe down" SwipeLeft "Swipe left" SwipeRight "Swipe right"
    }
    // A game may rely on the controls' order, so new ones go last.
    Gamepad {
        RightStickUp "Right stick up" RightStickDown "Right stick down" RightStickLeft "Right stick left"
        RightStickRight "Right stick right"
    }
}
