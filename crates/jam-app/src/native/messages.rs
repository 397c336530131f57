//! What the window's thread and the game's thread say to each other.

use crate::Outcome;
use crate::input::{Event, Stamped};
use crate::session::HostRequest;
use glam::UVec2;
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

/// A surface on the window, and the wgpu instance that it belongs to.
pub(super) struct NewSurface {
    pub instance: wgpu::Instance,
    pub surface: wgpu::Surface<'static>,
}

/// A message for the window's thread.
pub(super) enum ToWindow {
    Request(HostRequest),
    /// The surface has been lost, and the game needs another.
    MakeSurface,
    /// The game has ended in this way, and has stored everything.
    Exit(Outcome),
}
