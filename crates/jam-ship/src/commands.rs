//! The command line: `web`, `dist` and `check`.

use crate::project::Project;
use crate::toolchain::{Toolchain, run};
use crate::{archive, server, web};
use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::ffi::OsString;

/// The targets that `check` covers.
const CHECKED_TARGETS: [&str; 3] = [
    web::TARGET,
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
];

fn command_line() -> Command {
    let game = Arg::new("game")
        .value_name("GAME")
        .help("The game's package, if there is more than one");

    let web = Command::new("web")
        .about("Build the browser version into target/web/GAME")
        .arg(game.clone())
        .arg(flag("serve", "Then serve it on this machine"));
    let dist = Command::new("dist")
        .about("Write a web zip and a native archive into target/dist, for one game or for each")
        .arg(game)
        .arg(flag("web", "Only the web zip"))
        .arg(flag("native", "Only the native archive").conflicts_with("web"));
    let check = Command::new("check")
        .about("Run clippy on the games for the browser, Windows and macOS")
        .arg(flag("web", "Only for the browser"));

    Command::new("cargo xtask")
        .no_binary_name(true)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([web, dist, check])
}

/// The option `--name`, which takes no value.
fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .help(help)
        .action(ArgAction::SetTrue)
}

/// Parses `arguments`, which do not include the program's name, and does what they ask.
pub fn carry_out(arguments: impl IntoIterator<Item = OsString>) -> Result<()> {
    let matches = command_line().try_get_matches_from(arguments)?;
    let project = Project::read()?;
    match matches.subcommand() {
        Some(("web", options)) => build_for_web(&project, options),
        Some(("dist", options)) => dist(&project, options),
        Some(("check", options)) => check(&project, options),
        _ => unreachable!("clap accepts only these subcommands, and requires one"),
    }
}

fn build_for_web(project: &Project, options: &ArgMatches) -> Result<()> {
    let game = project.game(options.get_one("game"))?;
    web::build(project, &[game])?;
    let folder = web::folder(project, game);
    println!("Built {}", folder.display());
    if options.get_flag("serve") {
        server::serve(&folder)?;
    }
    Ok(())
}

fn dist(project: &Project, options: &ArgMatches) -> Result<()> {
    let games = project.games(options.get_one("game"))?;
    if !options.get_flag("native") {
        archive::pack_web(project, &games)?;
    }
    if !options.get_flag("web") {
        archive::pack_native(project, &games)?;
    }
    Ok(())
}

fn check(project: &Project, options: &ArgMatches) -> Result<()> {
    let targets: &[&str] = if options.get_flag("web") {
        &[web::TARGET]
    } else {
        &CHECKED_TARGETS
    };
    let games = project.games(None)?;
    let toolchain = Toolchain::with_targets(targets)?;
    for &target in targets {
        let mut clippy = toolchain.cargo("clippy", project, &games);
        if target == web::TARGET {
            // This checks the code that is shipped, and reuses that build's macros and build scripts.
            clippy.args(web::profile());
        }
        run(clippy.args(["--target", target, "--", "-D", "warnings"]))?;
    }
    Ok(())
}
