//! `cargo xtask play`: building and starting a game or an example.

use crate::system::{self, Need};
use crate::workspace::{cargo, names_in, output_of, root, run, target};
use anyhow::{Result, bail};
use std::path::PathBuf;
use std::process::Command;

/// Starts `game` with its own `flags`. With no display it runs headless.
pub fn play(game: &str, flags: &[&str], is_release: bool) -> Result<()> {
    let mut command = cargo_run(game, is_release)?;
    if has_display() {
        system::install(&[Need::Building, Need::Drawing, Need::Windows])?;
        return run(command.args(flags));
    }
    system::install(&[Need::Building, Need::Drawing])?;
    let needs_no_window = |flag: &&str| ["--headless", "--help", "-h"].contains(flag);
    if flags.iter().any(needs_no_window) {
        return run(command.args(flags));
    }

    println!("There is no display, so the game will run unseen, played by its bot if it has one.");
    let help = output_of(cargo_run(game, is_release)?.arg("--help"))?;
    let is_replay = flags.iter().any(|flag| flag.starts_with("--replay"));
    if help.contains("--autoplay") && !is_replay {
        command.arg("--autoplay");
    }
    let screenshot = output_path(flags, "--screenshot", &format!("{game}.png"))?;
    let sound = output_path(flags, "--wav", &format!("{game}.wav"))?;
    command.args(["--headless", "--seconds", "30"]);
    command.arg("--screenshot").arg(&screenshot);
    command.arg("--wav").arg(&sound);
    // The user's flags come last, and so override these.
    run(command.args(flags))?;
    println!(
        "The last frame is in {}, and the sound in {}.",
        screenshot.display(),
        sound.display()
    );
    Ok(())
}

/// `cargo run` for a game or an example, ready for the game's own flags.
fn cargo_run(game: &str, is_release: bool) -> Result<Command> {
    let games = names_in(&root().join("games"))?;
    let examples = names_in(&root().join("crates/jam-engine/examples"))?;
    let kind = if games.iter().any(|name| name == game) {
        "--bin"
    } else if examples.iter().any(|name| name == game) {
        "--example"
    } else {
        bail!(
            "no game is named {game:?}. The games are {}, and the examples {}.",
            games.join(", "),
            examples.join(", ")
        );
    };
    let mut command = cargo(if is_release { "run --release" } else { "run" });
    command.args([kind, game]);
    // It runs in the caller's folder, since paths among the flags are the caller's.
    command.current_dir(".");
    command
        .arg("--manifest-path")
        .arg(root().join("Cargo.toml"));
    command.arg("--");
    Ok(command)
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// The path that the user gave for `flag`, or else `default_name` in `target/play`.
fn output_path(flags: &[&str], flag: &str, default_name: &str) -> Result<PathBuf> {
    let mut from_flag = flags.iter().skip_while(|&&other| other != flag);
    Ok(match from_flag.nth(1) {
        Some(given) => PathBuf::from(given),
        None => target()?.join("play").join(default_name),
    })
}
