//! A game on a desktop: in a window, or headless.
//!
//! In a window, two threads do the main work. [`window`] has winit's event loop, and
//! [`game_thread`] runs the rules and draws. They share nothing but [`messages`].

mod audio;
mod clipboard;
mod disk;
mod faults;
mod files;
mod game_thread;
mod gamepads;
mod headless;
mod images;
mod lifecycle;
mod messages;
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
    let has_terminal = attach_terminal();
    let flags = match Flags::parse(&launcher.info, std::env::args_os()) {
        Ok(flags) => flags,
        // `--help` also ends here.
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(error.exit_code() as u8);
        }
    };

    let title = launcher.info.title.clone();
    let is_headless = flags.headless;
    let outcome = if is_headless {
        headless::run(launcher, flags)
    } else {
        window::run(launcher, flags, launched_at)
    };
    let Err(message) = outcome else {
        return ExitCode::SUCCESS;
    };
    say(&format!("error: {message}"));
    if !has_terminal && !is_headless {
        show_error_dialog(&title, &message);
    }
    ExitCode::FAILURE
}

fn show_error_dialog(title: &str, message: &str) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title(title)
        .set_description(message)
        .show();
}

/// Returns whether anyone can read stderr.
///
/// A Windows program that opens no console of its own has to ask for the one that started it.
#[cfg(windows)]
#[allow(unsafe_code)]
fn attach_terminal() -> bool {
    use std::os::windows::io::AsRawHandle;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        // SAFETY: it takes a plain number, and only fails if there is no such console.
        safe fn AttachConsole(process: u32) -> i32;
    }
    const ATTACH_PARENT_PROCESS: u32 = u32::MAX;

    let is_attached = AttachConsole(ATTACH_PARENT_PROCESS) != 0;
    // With no console, stderr may still go to a file or a pipe.
    is_attached || !std::io::stderr().as_raw_handle().is_null()
}

#[cfg(not(windows))]
fn attach_terminal() -> bool {
    true
}
