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
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod images;
mod lifecycle;
#[cfg(target_os = "linux")]
mod lost_display;
mod messages;
mod pacing;
mod relaunch;
mod signals;
mod surface;
mod text_keys;
mod video;
mod watched;
mod window;
mod window_events;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(test)]
pub(crate) use disk::Disk;

use crate::flags::Flags;
use crate::session::Launcher;
use glam::UVec2;
use messages::Ending;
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
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::share_between_threads();
    let has_terminal = dialog::attach_terminal();
    let title = launcher.info.title.clone();
    // The flags may be what is wrong, so this one is looked for by itself.
    let handover = relaunch::take_handover();
    let is_verifying = handover.as_ref().is_some_and(|it| it.is_verification());
    let is_headless_flag = |argument| argument == "--headless" || argument == "--video";
    let is_headless = is_verifying || std::env::args_os().any(is_headless_flag);
    let show_in_dialog = |message: &str| {
        if !has_terminal && !is_headless {
            dialog::show_error(&title, message);
        }
    };

    let flags = match Flags::parse(&launcher.info, std::env::args_os()) {
        Ok(flags) if is_verifying => flags.for_second_run(),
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

    signals::catch();
    let ending = if flags.headless {
        headless::run(launcher, flags, handover).map(|()| Ending::Quit)
    } else {
        // winit panics if a library that it needs is missing.
        let play = AssertUnwindSafe(|| window::run(launcher, flags, handover, launched_at));
        catch_unwind(play).unwrap_or_else(|panic| Err(crash_message(&*panic)))
    };
    signals::obey();
    let outcome = ending.and_then(|ending| match ending {
        Ending::Quit => Ok(ExitCode::SUCCESS),
        Ending::Relaunch(handover) => relaunch::relaunch(handover.as_deref()),
    });
    let message = match outcome {
        Ok(code) => return code,
        Err(message) => message,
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
