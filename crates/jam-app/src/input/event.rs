//! What a platform reports, in a form that is the same on all of them.

use super::{Edit, PadChange};
use crate::load::{SongFile, SongFolder};
use crate::ui::Display;
use glam::Vec2;
use jam_clock::Seconds;
use jam_sim::Control;
use serde::Deserialize;

/// An event and the moment at which it happened, so that its timing does not depend on frames.
///
/// A session takes stream times. A host may stamp with a clock of its own, and convert later.
#[derive(Clone, Debug)]
pub(crate) struct Stamped<Time = Seconds> {
    pub at: Time,
    pub event: Event,
}

/// Something that the player or the platform has done.
///
/// Positions are fractions of the window: (0, 0) is its top left, and (1, 1) its bottom right.
/// `web/page.js` writes events as JSON, so a name that changes here must change there too.
#[derive(Clone, Debug, Deserialize)]
pub(crate) enum Event {
    /// A key or a button is pressed.
    Down {
        control: Control,
        /// What is printed on the key in the player's layout, if that is known.
        label: Option<String>,
    },
    /// A key or a button is released.
    Up(Control),
    /// Something happens on the gamepad that the host knows by this number.
    Gamepad(usize, PadChange),
    /// A key, an input method or the clipboard would change a text. It comes before the key's `Down`.
    Edit {
        edit: Edit,
        /// Whether it comes from a key that is being held.
        #[serde(default)]
        is_repeat: bool,
    },
    /// The mouse moves to this position.
    Mouse(Vec2),
    /// The mouse wheel turns this many rows down.
    Wheel(i32),
    Touch {
        /// Tells this finger from the others that are down.
        finger: u64,
        phase: FingerPhase,
        position: Vec2,
    },
    /// The player holds the device of this control, though no press of it has reached the game.
    /// So the very first frame can name the right device.
    InUse(Control),
    /// The screen's density or safe area is first known, or has changed.
    Display(Display),
    /// The window no longer gets the keyboard's events.
    FocusLost,
    /// The window is now in full screen, or is not. The game need not have asked for that.
    FullScreen(bool),
    /// A key is pressed that is no [`Control`], and so cannot be bound.
    UnknownKey,
    /// Something to tell the player.
    Notice(String),
    /// The page's address has become this link to a replay.
    Link(String),
    /// The player has chosen a file, or dropped one on the window.
    #[serde(skip)]
    File(SongFile),
    /// The player has chosen a folder of songs.
    #[serde(skip)]
    Folder(SongFolder),
}

impl Event {
    /// The press of a control that has no label of its own, such as a button.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn down(control: Control) -> Self {
        Self::Down {
            control,
            label: None,
        }
    }

    /// An edit that no held key repeats.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn edit(edit: Edit) -> Self {
        let is_repeat = false;
        Self::Edit { edit, is_repeat }
    }

    /// Whether a key, a button or a finger goes down.
    pub fn is_press(&self) -> bool {
        match self {
            Self::Down { .. } | Self::Gamepad(_, PadChange::Down(_)) => true,
            Self::Touch { phase, .. } => *phase == FingerPhase::Down,
            _ => false,
        }
    }
}

/// What a finger does on a touch screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum FingerPhase {
    Down,
    Moved,
    Up,
    /// The system has taken the finger for a gesture of its own. It presses no button.
    Cancelled,
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec2;
    use serde_json::json;

    #[test]
    fn events_are_read_as_the_page_writes_them() {
        let key = Event::Down {
            control: Control::KeyW,
            label: Some("z".into()),
        };
        let touch = Event::Touch {
            finger: 2,
            phase: FingerPhase::Moved,
            position: vec2(0.5, 1.0),
        };
        let cases = [
            (json!({"Down": {"control": "KeyW", "label": "z"}}), key),
            (
                json!({"Down": {"control": "PadUp", "label": null}}),
                Event::down(Control::PadUp),
            ),
            (json!({"Up": "KeyW"}), Event::Up(Control::KeyW)),
            (
                json!({"Gamepad": [1, {"Down": "PadUp"}]}),
                Event::Gamepad(1, PadChange::Down(Control::PadUp)),
            ),
            (json!({"Mouse": [0.5, 0]}), Event::Mouse(vec2(0.5, 0.0))),
            (json!({"Wheel": -1}), Event::Wheel(-1)),
            (
                json!({"Touch": {"finger": 2, "phase": "Moved", "position": [0.5, 1]}}),
                touch,
            ),
            (json!({"InUse": "Tap"}), Event::InUse(Control::Tap)),
            (
                json!({"Display": {"density": 2, "top_left_inset": [0, 0], "bottom_right_inset": [0, 0]}}),
                Event::Display(Display::with_density(2.0)),
            ),
            (json!("FocusLost"), Event::FocusLost),
            (
                json!({"Gamepad": [0, "Unplugged"]}),
                Event::Gamepad(0, PadChange::Unplugged),
            ),
            (json!({"FullScreen": true}), Event::FullScreen(true)),
            (json!({"Notice": "Hi"}), Event::Notice("Hi".into())),
        ];

        for (written, expected) in cases {
            let read = Event::deserialize(written).unwrap();
            // A file has no `PartialEq`, so neither has an event.
            assert_eq!(format!("{read:?}"), format!("{expected:?}"));
        }
    }
}
