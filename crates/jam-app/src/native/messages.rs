//! What the window's thread and the game's thread say to each other.

use super::pacing::Pacing;
use super::surface::{Api, NewSurface};
use super::watched::Order;
use crate::Outcome;
use crate::input::{Event, Stamped};
use crate::session::HostRequest;
use glam::{IVec2, UVec2};
use std::path::PathBuf;
use std::time::Instant;

/// A message for the game's thread.
pub(super) enum ToGame {
    /// From the window, a gamepad or the file chooser.
    Event(Stamped<Instant>),
    /// Sent when the window opens, and in answer to [`ToWindow::MakeSurface`].
    Surface(Outcome<Box<NewSurface>>),
    /// The window has this size in pixels, and needs a new frame.
    Resized(UVec2),
    /// Whether the window is now minimised or fully covered.
    Hidden(bool),
    /// Sent once, on Wayland.
    Pace(Pacing),
    /// A Wayland compositor is ready for another frame.
    FrameWanted,
    /// The window's top left corner is now at these pixels of the desktop.
    Moved(IVec2),
    /// From `cargo xtask watch`.
    Watch(Order),
    /// The player has closed the window.
    Close,
}

impl ToGame {
    /// The message for an event that is happening now.
    pub fn event_now(event: Event) -> Self {
        let at = Instant::now();
        Self::Event(Stamped { at, event })
    }
}

/// A message for the window's thread.
pub(super) enum ToWindow {
    Request(HostRequest),
    /// The surface has been lost or is of no use, and the game needs another.
    MakeSurface(Api),
    /// Ends the event loop with no warning, as Cmd+Q does on a Mac. Only tests ask for that.
    QuitAtOnce,
    /// The game has ended in this way, and has stored everything.
    Exit(Outcome<Ending>),
}

/// What is to happen once the window has closed.
pub(super) enum Ending {
    Quit,
    /// The program starts again, with any handover that is in this file.
    Relaunch(Option<PathBuf>),
}
