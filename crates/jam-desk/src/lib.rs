//! Runs games from outside, for the workspace's tests and benchmarks.
//!
//! [`Launch`] starts a program and reads its log. [`Picture`] and [`Sound`] read what it saves.
//! On Linux, `Desk` gives it a private screen, window manager and audio device (Xvfb, Openbox and
//! PulseAudio), so nothing shows or sounds on the developer's desktop. `Browser` drives Chromium
//! there, and a `Venue` runs a shipped game on any other `Platform`. Every failure is a panic that says what was being waited for.
//!
//! ```no_run
//! let flags = "--headless --autoplay --seconds 20";
//! let mut game = jam_desk::Launch::new("target/debug/lemmings", flags).start();
//! assert_eq!(game.wait_for("row", 3)["row"], 3);
//! ```
//!
//! # Tests that pass on a busy machine
//!
//! Wait for an event, never for a time. This is what load does, and how a test allows for it:
//!
//! | Under load | In a test |
//! |---|---|
//! | Everything takes longer. | [`wait_for`] an event. |
//! | A frame stalls, and the engine pauses a player's run. | Wait with `Desk::play_until`, which resumes it. |
//! | The game ignores a key while it is paused or counts in. | Repeat the key until the log shows its effect. |
//! | An underrun leaves a gap in the sound. | Compare with [`Sound::seconds_found_in`], which skips gaps. |
//! | Game time stands still during an underrun. | Use `Desk::play_for`, not [`sleep`]. |
//!
//! Put a test in a module named `window`, `speaker` or `browser` if it needs a `Desk`. The quick
//! tests skip those modules by name. One that needs a `Venue` goes in `everywhere`, and is ignored.

#[cfg(target_os = "linux")]
mod browser;
#[cfg(target_os = "linux")]
mod desk;
pub mod every_game;
mod launch;
mod log;
mod picture;
#[cfg(target_os = "linux")]
mod platform;
mod process;
mod recording;
mod released;
mod sound;
mod wait;

#[cfg(target_os = "linux")]
pub use browser::{Browser, Site};
#[cfg(target_os = "linux")]
pub use desk::{Desk, Heard, Key, Recorder};
pub use launch::{Launch, Running};
pub use log::GameLog;
pub use picture::{Picture, Rgb};
#[cfg(target_os = "linux")]
pub use platform::{Platform, Venue, Visit};
pub use process::Process;
pub use recording::StoredRun;
pub use released::Released;
pub use serde_json::{Value, json};
pub use sound::{Piece, SAMPLE_RATE, Sound};
pub use tempfile::TempDir;
pub use wait::{sleep, wait_for, wait_for_some};
