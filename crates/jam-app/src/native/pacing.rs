//! Drawing no faster than a Wayland compositor takes frames.
//!
//! A compositor tells a program when it wants the next frame, and says nothing while the window is
//! hidden. A driver that is given a frame before then waits for that word, on the thread that also
//! runs the rules. So we ask for the same word, and draw only once it has come. Its absence is also
//! the only sign that the window is hidden.

use std::sync::Arc;
use std::time::{Duration, Instant};
use wgpu::rwh::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

/// A window is taken to be hidden if the compositor has wanted no frame for this long.
const HIDDEN_AFTER: Duration = Duration::from_millis(500);

/// The default lets every frame through, as on all other platforms.
#[derive(Default)]
pub(super) struct Pacing {
    /// Only on Wayland, where any thread may use a window.
    window: Option<Arc<Window>>,
    /// When the latest frame was shown, until the compositor wants another.
    waiting_since: Option<Instant>,
}

pub(super) fn is_wayland(window: &Window) -> bool {
    let handle = window.window_handle();
    handle.is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Wayland(_)))
}

impl Pacing {
    /// For a `window` that [`is_wayland`].
    pub fn of(window: Arc<Window>) -> Self {
        Self {
            window: Some(window),
            waiting_since: None,
        }
    }

    /// Calls `show`, which must present one frame, and then waits for [`stop_waiting`](Self::stop_waiting).
    pub fn show_frame(&mut self, show: impl FnOnce()) {
        let Some(window) = &self.window else {
            return show();
        };
        // winit holds the `RedrawRequested` back until the compositor has answered.
        window.pre_present_notify();
        show();
        window.request_redraw();
        self.waiting_since = Some(Instant::now());
    }

    pub fn stop_waiting(&mut self) {
        self.waiting_since = None;
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting_since.is_some()
    }

    pub fn is_hidden(&self) -> bool {
        self.waiting_since
            .is_some_and(|since| since.elapsed() > HIDDEN_AFTER)
    }
}
