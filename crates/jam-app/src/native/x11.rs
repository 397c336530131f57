//! A second connection to the X server, used only to show frames.
//!
//! A GPU driver that presents on winit's connection also reads from it. It can so move a key's
//! event from the socket, where winit's thread is waiting, to a queue. There the event lies,
//! unstamped, until the next event wakes winit. With a connection of its own, the driver cannot.

use std::ffi::c_int;
use std::num::NonZeroU32;
use std::ptr::NonNull;
use std::sync::Arc;
use wgpu::rwh::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, RawWindowHandle, WindowHandle,
    XcbDisplayHandle, XcbWindowHandle,
};
use winit::window::Window;
use x11rb::xcb_ffi::XCBConnection;

/// A window, as the second connection sees it. wgpu can make a surface of it.
#[derive(Debug)]
pub(super) struct WindowOnOwnConnection {
    connection: XCBConnection,
    /// The number of the X screen.
    screen: c_int,
    handle: XcbWindowHandle,
    /// Keeps the window open for as long as `handle` names it.
    _window: Arc<Window>,
}

impl WindowOnOwnConnection {
    /// `None` if no connection can be made, and on Wayland, where each reader has its own queue.
    pub fn new(window: &Arc<Window>) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else {
            return None;
        };
        // Xlib and XCB know a window by the same number.
        let window_id = u32::try_from(handle.window).ok()?;
        let handle = XcbWindowHandle::new(NonZeroU32::new(window_id)?);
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
impl HasDisplayHandle for WindowOnOwnConnection {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let connection = NonNull::new(self.connection.get_raw_xcb_connection());
        let handle = XcbDisplayHandle::new(connection, self.screen);
        // SAFETY: the connection is open for as long as `self` lives.
        Ok(unsafe { DisplayHandle::borrow_raw(handle.into()) })
    }
}

#[allow(unsafe_code)]
impl HasWindowHandle for WindowOnOwnConnection {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: it holds no pointer, and `self` keeps the window open.
        Ok(unsafe { WindowHandle::borrow_raw(self.handle.into()) })
    }
}
