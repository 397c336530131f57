#![doc = include_str!("../README.md")]

mod archive;
mod assets;
mod commands;
mod desktop;
mod icon;
mod itch;
mod listing;
mod notices;
mod project;
mod server;
mod toolchain;
mod watch;
mod web;

use std::ffi::OsString;
use std::process::ExitCode;

/// Carries out a command, such as `["dist", "--web"]`, on the workspace of the current folder.
pub fn run(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
) -> Result<(), Box<dyn std::error::Error>> {
    commands::carry_out(arguments.into_iter().map(Into::into))?;
    Ok(())
}

/// Carries out the command on the program's command line, and reports any failure.
pub fn main() -> ExitCode {
    let Err(error) = commands::carry_out(std::env::args_os().skip(1)) else {
        return ExitCode::SUCCESS;
    };
    // clap prints its own errors and the help, and chooses the exit code for them.
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
