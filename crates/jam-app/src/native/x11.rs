//! A connection to the X server for the picture alone.
//!
//! A driver that presents on winit's connection also reads from it, and so can move a key's event from the socket, where
//! winit's thread is waiting, to a queue, where it lies unstamped until the next event comes.

use std::ffi::c_int;
use std::ptr::NonNull;
use std::sync::Arc;
use wgpu::rwh::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, RawWindowHandle, WindowHandle,
    XcbDisplayHandle, XcbWindowHandle,
};
use winit::window::Window;
use x11rb::xcb_ffi::XCBConnection;

/// A window, as another connection sees it.
pub(super) struct Reconnected {
    connection: XCBConnection,
    screen: c_int,
    handle: XcbWindowHandle,
    _window: Arc<Window>,
}

impl Reconnected {
    /// `None` on Wayland, whose events have a queue for each reader.
    pub fn new(window: &Arc<Window>) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else {
            return None;
        };
        let handle = XcbWindowHandle::new(u32::try_from(handle.window).ok()?.try_into().ok()?);
        let (connection, screen) = XCBConnection::connect(None).ok()?;
        Some(Self {
            connection,
            screen: screen.try_into().ok()?,
            handle,
            _window: window.clone(),
        })
    }
}

#[allow(unsafe_code)]
impl HasDisplayHandle for Reconnected {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let handle = XcbDisplayHandle::new(
            NonNull::new(self.connection.get_raw_xcb_connection()),
            self.screen,
        );
        // SAFETY: the connection is open for as long as `self` lives.
        Ok(unsafe { DisplayHandle::borrow_raw(handle.into()) })
    }
}

#[allow(unsafe_code)]
impl HasWindowHandle for Reconnected {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: it holds no pointer, and `self` keeps the window open.
        Ok(unsafe { WindowHandle::borrow_raw(self.handle.into()) })
    }
}
