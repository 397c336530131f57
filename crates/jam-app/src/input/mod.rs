//! From keys, buttons and fingers to a game's actions.

mod controls;
mod gestures;

pub(crate) use controls::{Controls, Edge, Holder};
pub(crate) use gestures::Gestures;

use crate::load::SongFile;
use glam::Vec2;
use jam_sim::Control;

/// What a platform reports. Places are shares of the window, from its top left.
#[derive(Clone, Debug, serde::Deserialize)]
pub(crate) enum Event {
    /// With what the key is marked with on the player's layout, if that is known.
    Down(Control, Option<String>),
    Up(Control),
    Stick(Vec2),
    Mouse(Vec2),
    /// Rows down.
    Wheel(i32),
    Touch(u64, Finger, Vec2),
    FocusLost,
    GamepadLost,
    /// The window has entered or left full screen by some means of its own.
    FullScreen(bool),
    /// Something to tell the player.
    Notice(String),
    #[serde(skip)]
    File(SongFile),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub(crate) enum Finger {
    Down,
    Moved,
    Up,
}
