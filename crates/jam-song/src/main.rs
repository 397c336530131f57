#![doc = include_str!("../README.md")]

mod chart_manifest;
mod check;
mod cli;
mod detect;
mod length;
mod load;
mod log;
mod mixing;
mod notes;
mod part;
mod performance;
mod play;
mod plot;
mod progress;
mod render;

use anyhow::{Result, ensure};
use cli::Task;
use load::Audio;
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
            let manifest = if load::is_charted(&file) {
                chart_manifest::manifest_for(&file)?
            } else {
                detect::manifest_for(&file)?
            };
            std::io::stdout().write_all(manifest.as_bytes())?;
        }
        Task::Notes { file } => notes::print(&file)?,
        Task::Check {
            song,
            mixing,
            strict,
            plot,
        } => {
            let loaded = load::load(&song, &mixing, Audio::Decoded)?;
            if let Some(path) = plot {
                loaded.refuse_to_overwrite(&path, "--plot")?;
                plot::plot(&loaded, &path)?;
            }
            let report = check::check(&loaded)?;
            writeln!(std::io::stdout(), "{}", report.text())?;
            let has_failed = strict && report.has_warnings();
            ensure!(!has_failed, "{} has warnings", song.display());
        }
        Task::Play {
            song,
            mixing,
            settings,
        } => play::play(&load::load(&song, &mixing, Audio::Streamed)?, &settings)?,
        Task::Render {
            song,
            mixing,
            settings,
            output,
        } => {
            let loaded = load::load(&song, &mixing, Audio::Streamed)?;
            loaded.refuse_to_overwrite(&output.path, "-o")?;
            if let Some(log) = &output.log {
                loaded.refuse_to_overwrite(log, "--log")?;
                ensure!(*log != output.path, "-o and --log name the same file");
            }
            render::render(&loaded, &settings, &output)?;
        }
    }
    Ok(())
}
