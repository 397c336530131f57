//! A game on a desktop: in a window, or headless.
//!
//! In a window, two threads do the main work. [`window`] has winit's event loop, and
//! [`game_thread`] runs the rules and draws. They share nothing but [`messages`].

mod audio;
mod clipboard;
mod dialog;
mod disk;
mod faults;
mod files;
mod frame_counter;
mod game_thread;
mod gamepads;
mod headless;
mod images;
mod lifecycle;
mod messages;
mod pacing;
mod surface;
mod text_keys;
mod window;
mod window_events;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(test)]
pub(crate) use disk::Disk;

use crate::flags::Flags;
use crate::session::Launcher;
use glam::UVec2;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::time::Instant;

/// Whether the pause menu offers "Quit".
pub(crate) const CAN_QUIT: bool = true;
/// Whether the platform gives a finger a keyboard. Through winit, no desktop reliably does.
pub(crate) const HAS_TOUCH_KEYBOARD: bool = false;

/// The size of the window, or of a headless run's frames, unless `--size` gives one.
const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

/// Writes a line to the terminal, if there is one.
pub(crate) fn say(message: &str) {
    // A test's output is only captured from the macro, which would panic if stderr is closed.
    if cfg!(test) {
        eprintln!("{message}");
        return;
    }
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Runs a game as the command line asks, and reports its error if it fails.
pub(crate) fn run(launcher: Launcher) -> ExitCode {
    let launched_at = Instant::now();
    let has_terminal = dialog::attach_terminal();
    let title = launcher.info.title.clone();
    // The flags may be what is wrong, so this one is looked for by itself.
    let is_headless = std::env::args_os().any(|argument| argument == "--headless");
    let show_in_dialog = |message: &str| {
        if !has_terminal && !is_headless {
            dialog::show_error(&title, message);
        }
    };

    let flags = match Flags::parse(&launcher.info, std::env::args_os()) {
        Ok(flags) => flags,
        // `--help` also ends here.
        Err(error) => {
            let _ = error.print();
            if error.use_stderr() {
                show_in_dialog(&error.to_string());
            }
            return ExitCode::from(error.exit_code() as u8);
        }
    };

    let outcome = if flags.headless {
        headless::run(launcher, flags)
    } else {
        // winit panics if a library that it needs is missing.
        let play = AssertUnwindSafe(|| window::run(launcher, flags, launched_at));
        catch_unwind(play).unwrap_or_else(|panic| Err(crash_message(&*panic)))
    };
    let Err(message) = outcome else {
        return ExitCode::SUCCESS;
    };
    say(&format!("error: {message}"));
    show_in_dialog(&format!("Error: {message}"));
    ExitCode::FAILURE
}

/// What to tell the player of a panic, whose own message has gone only to stderr.
fn crash_message(panic: &dyn std::any::Any) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    match text.or(panic.downcast_ref::<&str>().copied()) {
        Some(cause) => format!("the game has crashed: {cause}"),
        None => "the game has crashed.".to_owned(),
    }
}
