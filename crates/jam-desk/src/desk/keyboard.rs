//! A desk's keyboard. Its keys go through the X server, as a real keyboard's do.

use super::Desk;
use crate::wait::sleep;
use std::time::Instant;
use x11rb::protocol::xproto::{KEY_PRESS_EVENT, KEY_RELEASE_EVENT};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::wrapper::ConnectionExt as _;

/// How long a tap holds its key down.
const TAP_SECONDS: f64 = 0.03;

/// Keys, by their X11 key codes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Key {
    Escape = 9,
    Tab = 23,
    P = 33,
    Enter = 36,
    S = 39,
    L = 46,
    Ctrl = 37,
    Alt = 64,
    Space = 65,
    F4 = 70,
    F11 = 95,
    F12 = 96,
    Up = 111,
    Left = 113,
    Right = 114,
    Down = 116,
}

impl Desk {
    /// Presses a key and keeps it down. Returns when it went down.
    pub fn hold(&self, key: Key) -> Instant {
        self.send_key_event(KEY_PRESS_EVENT, key)
    }

    /// Releases a key.
    pub fn release(&self, key: Key) {
        self.send_key_event(KEY_RELEASE_EVENT, key);
    }

    /// Presses and releases a key. Returns when it went down.
    pub fn tap(&self, key: Key) -> Instant {
        let pressed_at = self.hold(key);
        sleep(TAP_SECONDS);
        self.release(key);
        pressed_at
    }

    /// Taps a key while Alt is held. With F4 that closes the window.
    pub fn tap_with_alt(&self, key: Key) {
        self.hold(Key::Alt);
        self.tap(key);
        self.release(Key::Alt);
    }

    /// Sends an event through the XTEST extension, and returns when it was sent.
    fn send_key_event(&self, kind: u8, key: Key) -> Instant {
        // The zeros are a delay, a pointer position and a device, none of which a key needs.
        self.x11
            .xtest_fake_input(kind, key as u8, 0, x11rb::NONE, 0, 0, 0)
            .unwrap();
        // The request waits in a buffer until `sync` sends it.
        let sent_at = Instant::now();
        self.x11.sync().unwrap();
        sent_at
    }
}
