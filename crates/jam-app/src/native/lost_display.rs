//! Ending properly when the X server dies, or throws the game out.
//!
//! Whichever library notices first decides what happens: Xlib ends the process, and winit panics.
//! Either way the game must first store the run so far. Wayland needs none of this, because there
//! winit's event loop simply ends.

use super::window::{DISPLAY_GONE, GameLink};
use std::ffi::c_int;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use wgpu::rwh::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11_dl::xlib::{Display, Xlib};
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::xcb_ffi::XCBConnection;

/// Xlib's handler is given nothing of ours, so it finds the game here.
static GAME: OnceLock<GameLink> = OnceLock::new();
static IS_CLOSING: AtomicBool = AtomicBool::new(false);

/// The window is about to be closed on purpose, so a later panic is not caused by its loss.
pub(super) fn expect_closing() {
    IS_CLOSING.store(true, Ordering::Relaxed);
}

/// From now on, the loss of `window` closes the `game` and ends the process with a plain error.
/// Call it on the window's thread.
pub(super) fn prepare_for(window: &Window, game: GameLink) {
    let Ok(RawWindowHandle::Xlib(handle)) = window.window_handle().map(|it| it.as_raw()) else {
        return;
    };
    let _ = GAME.set(game);
    replace_xlib_handler();
    replace_panic_hook(handle.window as u32);
}

#[allow(unsafe_code)]
fn replace_xlib_handler() {
    extern "C" fn on_io_error(_: *mut Display) -> c_int {
        end_process()
    }
    if let Ok(xlib) = Xlib::open() {
        // SAFETY: the handler has the type that Xlib asks for, and never returns.
        unsafe { (xlib.XSetIOErrorHandler)(Some(on_io_error)) };
    }
}

/// Any panic that comes once the window has gone is taken to be caused by that.
fn replace_panic_hook(window_id: u32) {
    let window_thread = std::thread::current().id();
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if IS_CLOSING.load(Ordering::Relaxed) || exists(window_id) {
            usual_hook(panic);
        } else if std::thread::current().id() == window_thread {
            end_process();
        }
        // The game's thread stores the run as it unwinds. The window's thread notices by itself.
    }));
}

/// Asks the server, on a new connection, whether it still has this window.
fn exists(window_id: u32) -> bool {
    let Ok((connection, _)) = XCBConnection::connect(None) else {
        return false;
    };
    let request = connection.get_geometry(window_id);
    request.is_ok_and(|request| request.reply().is_ok())
}

fn end_process() -> ! {
    if let Some(game) = GAME.get() {
        game.close_and_wait();
    }
    super::say(&format!("error: {DISPLAY_GONE}"));
    // `exit` would run the graphics driver's clean-up, which may wait for the display for ever.
    signal_hook::low_level::exit(1)
}
