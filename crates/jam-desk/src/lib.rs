//! Runs games from outside, for the workspace's tests and benchmarks.
//!
//! [`Launch`] starts a program and reads its log. On Linux, `Desk` gives it a screen, a window manager and a speaker
//! of its own (Xvfb, Openbox and PulseAudio), so that nothing of the developer's desktop is seen or heard, and
//! `Browser` drives Chromium there. Every failure is a panic that says what was being waited for.
//!
//! ```
//! let mut tries = 0..;
//! jam_desk::wait_for("the third try", || tries.next() == Some(2));
//! ```

#[cfg(target_os = "linux")]
mod browser;
#[cfg(target_os = "linux")]
mod desk;
#[cfg(target_os = "linux")]
mod ear;
pub mod every_game;
mod launch;
#[cfg(target_os = "linux")]
mod site;

pub use launch::{Launch, Running};
pub use serde_json::{Value, json};
pub use tempfile::TempDir;
#[cfg(target_os = "linux")]
pub use {
    browser::Browser,
    desk::{Desk, Key, Picture},
    ear::{Ear, Heard},
    site::Site,
};

use std::time::{Duration, Instant};

/// Waits until `is_done`, for long enough that a busy machine does not fail a test.
#[track_caller]
pub fn wait_for(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        sleep(0.02);
    }
}

/// Sleeps for `seconds`.
pub fn sleep(seconds: f64) {
    std::thread::sleep(Duration::from_secs_f64(seconds));
}
