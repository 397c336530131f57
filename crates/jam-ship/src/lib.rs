#![doc = include_str!("../README.md")]

mod archive;
mod notices;
mod project;
mod toolchain;
mod web;

use anyhow::Result;
use clap::{Arg, ArgAction, Command};
use project::Project;
use std::ffi::OsString;
use std::process::ExitCode;
use toolchain::Toolchain;

/// The systems that `check` covers besides this one.
const OTHER_TARGETS: [&str; 3] = [
    web::TARGET,
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
];

fn command() -> Command {
    let game = Arg::new("game")
        .value_name("GAME")
        .help("The game's package, if there is more than one");
    let switch = |name, help| {
        Arg::new(name)
            .long(name)
            .help(help)
            .action(ArgAction::SetTrue)
    };
    Command::new("cargo xtask").no_binary_name(true).subcommand_required(true).arg_required_else_help(true).subcommands(
        [
            Command::new("web")
                .about("Build the browser version into target/web/GAME")
                .args([game.clone(), switch("serve", "Then serve it on this machine")]),
            Command::new("dist")
                .about("Write a web zip and a native archive into target/dist, for one game or for each")
                .args([game, switch("web", "Only the web zip")]),
            Command::new("check")
                .about("Run clippy on the games for the browser, Windows and macOS")
                .arg(switch("web", "Only for the browser")),
        ],
    )
}

fn carry_out(arguments: impl IntoIterator<Item = OsString>) -> Result<()> {
    let matches = command().try_get_matches_from(arguments)?;
    let project = Project::read()?;
    match matches.subcommand() {
        Some(("web", matches)) => {
            let game = project.game(matches.get_one("game"))?;
            let folder = web::build(&project, &[game])?.remove(0);
            println!("Built {}", folder.display());
            if matches.get_flag("serve") {
                web::serve(&folder)
            } else {
                Ok(())
            }
        }
        Some(("dist", matches)) => {
            let games = project.games(matches.get_one("game"))?;
            archive::pack_web(&project, &games)?;
            if matches.get_flag("web") {
                Ok(())
            } else {
                archive::pack_native(&project, &games)
            }
        }
        check => {
            let is_web_only = check.is_some_and(|(_, matches)| matches.get_flag("web"));
            let targets = if is_web_only {
                &[web::TARGET][..]
            } else {
                &OTHER_TARGETS
            };
            let (games, toolchain) = (project.games(None)?, Toolchain::with_targets(targets)?);
            targets.iter().try_for_each(|target| {
                let mut cargo = toolchain.cargo("clippy", &project, &games);
                toolchain::run(cargo.args(["--target", target, "--", "-D", "warnings"]))
            })
        }
    }
}

/// Carries out a command, such as `["dist", "--web"]`, on the workspace of the current folder.
pub fn run(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
) -> Result<(), Box<dyn std::error::Error>> {
    Ok(carry_out(arguments.into_iter().map(Into::into))?)
}

/// Carries out the command on the program's command line, and reports any failure.
pub fn main() -> ExitCode {
    match carry_out(std::env::args_os().skip(1)).map_err(anyhow::Error::downcast::<clap::Error>) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Ok(usage)) => usage.exit(),
        Err(Err(error)) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
