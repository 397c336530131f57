//! Builds a game for Linux, Windows or macOS: one program with its assets inside, and its licences.

mod dlltool;
mod linux;
mod mac;
mod windows;

use crate::archive::Build;
use crate::project::{Package, Project};
use crate::toolchain::Toolchain;
use anyhow::{Result, bail};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

pub use windows::{build as build_for_windows, find_obstacle as find_obstacle_to_windows};

/// Builds each game for the system that this runs on.
pub fn build_for_host(project: &Project, games: &[&Package]) -> Result<Vec<Build>> {
    match std::env::consts::OS {
        "windows" => windows::build(project, games),
        "macos" => mac::build(project, games),
        "linux" => linux::build(project, games),
        other => bail!("only a web zip can be made on {other}. Add --web."),
    }
}

/// The command `cargo SUBCOMMAND --release` for `games`.
fn cargo_release(
    toolchain: &Toolchain,
    subcommand: &str,
    project: &Project,
    games: &[&Package],
) -> Command {
    let mut cargo = toolchain.cargo(subcommand, project, games);
    // A new value makes cargo embed the assets again, with any that have been added.
    cargo.env("JAM_EMBEDDED_AT", format!("{:?}", SystemTime::now()));
    cargo.arg("--release");
    cargo
}

/// A [`Build`] whose folder is empty but for one folder, which is named after the game and returned
/// too. `archive_ending` follows the game's name.
fn stage(
    project: &Project,
    game: &Package,
    channel: &'static str,
    archive_ending: &str,
) -> Result<(Build, PathBuf)> {
    let staging = project.target_directory.join("dist-staging");
    let folder = staging.join(format!("{}-{channel}", game.name));
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let inner = folder.join(&game.name);
    fs::create_dir_all(&inner)?;
    let build = Build {
        folder,
        archive: format!("{}-{archive_ending}", game.name),
        channel,
    };
    Ok((build, inner))
}
