#![doc = include_str!("../README.md")]

mod check;
mod cli;
mod detect;
mod length;
mod load;
mod performance;
mod play;
mod progress;
mod render;

use anyhow::{Result, ensure};
use cli::Task;
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    match run(cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Detect { file } => {
            let manifest = detect::manifest_for(&file)?;
            std::io::stdout().write_all(manifest.as_bytes())?;
        }
        Task::Check { song, strict } => {
            let report = check::check(&load::load(&song)?.song)?;
            writeln!(std::io::stdout(), "{}", report.text())?;
            let has_failed = strict && report.has_warnings();
            ensure!(!has_failed, "{} has warnings", song.display());
        }
        Task::Play { song, settings } => play::play(&load::load(&song)?.song, &settings)?,
        Task::Render {
            song,
            settings,
            output,
        } => {
            let loaded = load::load(&song)?;
            ensure!(
                !loaded.is_made_from(&output.path),
                "{} is part of the song. Choose another name for -o.",
                output.path.display()
            );
            render::render(&loaded.song, &settings, &output)?;
        }
    }
    Ok(())
}
