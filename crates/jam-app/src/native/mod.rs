//! A game on a desktop: in a window, or headless.

mod disk;
mod faults;
mod game_thread;
mod gamepads;
mod headless;
mod outputs;
mod sound;
mod window;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(test)]
pub(crate) use disk::Disk;

use crate::Outcome;
use crate::flags::Flags;
use crate::session::Launcher;
use std::io::Write;
use std::process::ExitCode;

pub(crate) const CAN_QUIT: bool = true;

/// Tells the terminal, if there is one.
pub(crate) fn say(message: &str) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

pub(crate) fn run(game: Launcher) -> ExitCode {
    let (launched, has_terminal, title) = (
        std::time::Instant::now(),
        attach_terminal(),
        game.info.title.clone(),
    );
    let flags = match Flags::parse(&game.info, std::env::args_os()) {
        Ok(flags) => flags,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    let is_unseen = !has_terminal && !flags.headless;
    let outcome: Outcome = if flags.headless {
        headless::run(game, flags)
    } else {
        window::run(game, &title, flags, launched)
    };
    let Err(message) = outcome else {
        return ExitCode::SUCCESS;
    };
    say(&format!("error: {message}"));
    if is_unseen {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title(&title)
            .set_description(message)
            .show();
    }
    ExitCode::FAILURE
}

/// A Windows program that opens no console of its own has to ask for the one that it was started from.
#[cfg(windows)]
#[allow(unsafe_code)]
fn attach_terminal() -> bool {
    use std::os::windows::io::AsRawHandle;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        // SAFETY: it takes a plain number, and only fails if there is no such console.
        safe fn AttachConsole(process: u32) -> i32;
    }
    const PARENT: u32 = u32::MAX;
    AttachConsole(PARENT) != 0 || !std::io::stderr().as_raw_handle().is_null()
}

#[cfg(not(windows))]
fn attach_terminal() -> bool {
    true
}
