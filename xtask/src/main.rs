//! The workspace's chores. It builds with no system library, since it is what installs them.

mod assets;
mod checks;
mod new;
mod play;
mod system;
mod workspace;

use anyhow::Result;
use checks::Scope;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::path::PathBuf;
use std::process::ExitCode;
use system::Need;
use workspace::{cargo, root, run, target};

/// The id of the arguments that are handed on to another program.
const REST: &str = "rest";

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .help(help)
        .action(ArgAction::SetTrue)
}

fn option(name: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value_name).help(help)
}

/// Takes all that is left of the command line, flags included.
fn rest(value_name: &'static str) -> Arg {
    Arg::new(REST)
        .value_name(value_name)
        .num_args(0..)
        .trailing_var_arg(true)
        .allow_hyphen_values(true)
}

/// A command that another program carries out, `--help` included.
fn handed_on(name: &'static str, about: &'static str) -> Command {
    Command::new(name)
        .about(about)
        .disable_help_flag(true)
        .arg(rest("ARGUMENTS"))
}

fn command_line() -> Command {
    let play = Command::new("play")
        .about("Install what is missing, then build and start a game")
        .arg(switch(
            "release",
            "Build with every optimisation; before GAME",
        ))
        .arg(rest("GAME [FLAGS]").required(true));
    let test = Command::new("test")
        .about("Install what is missing, then run rustfmt, clippy and every test")
        .arg(switch("web", "Add the browser tests"))
        .arg(switch("quick", "Only the lints and the fast tests").conflicts_with("web"))
        .arg(
            switch(
                "everywhere",
                "Only the shipped games, in other browsers, under Wayland and Wine, and more",
            )
            .conflicts_with_all(["web", "quick"]),
        );
    let path =
        option("path", "DIR", "Make it a project of its own").value_parser(value_parser!(PathBuf));
    let new = Command::new("new")
        .about("Start a game in games/NAME")
        .arg(Arg::new("name").value_name("NAME").required(true))
        .arg(option(
            "example",
            "NAME",
            "Start from this example, and not from the template",
        ))
        .arg(path)
        .arg(
            option(
                "git",
                "URL",
                "Where that project fetches this commit of the engine",
            )
            .requires("path"),
        );
    Command::new("xtask")
        .bin_name("cargo xtask")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            play,
            test,
            Command::new("assets")
                .about("Render music and sounds from their sources")
                .arg(Arg::new("score").help("Only the scores of this name, such as parade")),
            handed_on(
                "watch",
                "Play a game, and go on from the same bar with each change to its code",
            ),
            handed_on("bench", "Print the table of figures beside the peers"),
            handed_on(
                "web",
                "Build a game's browser version; --serve also serves it",
            ),
            handed_on("dist", "Write a web zip and native archives for each game"),
            handed_on(
                "check",
                "Run clippy on the games for the browser, Windows and macOS",
            ),
            new,
        ])
}

/// The arguments that [`rest`] took.
fn rest_of(matches: &ArgMatches) -> Vec<&str> {
    let arguments = matches.get_many::<String>(REST).unwrap_or_default();
    arguments.map(String::as_str).collect()
}

fn carry_out(name: &str, matches: &ArgMatches) -> Result<()> {
    match name {
        "play" => {
            let arguments = rest_of(matches);
            play::play(arguments[0], &arguments[1..], matches.get_flag("release"))
        }
        "test" if matches.get_flag("quick") => checks::run(Scope::Quick),
        "test" if matches.get_flag("web") => checks::run(Scope::NativeAndWeb),
        "test" if matches.get_flag("everywhere") => checks::everywhere(),
        "test" => checks::run(Scope::Native),
        "assets" => {
            system::install(&[Need::Rendering])?;
            let only = matches.get_one::<String>("score");
            assets::render(root(), only.map(String::as_str))?;
            checks::songs()
        }
        "bench" => bench(&rest_of(matches)),
        "watch" => {
            system::install(&[Need::Building, Need::Drawing, Need::Windows])?;
            ship(name, &rest_of(matches))
        }
        "new" => new_game(matches),
        _ => ship(name, &rest_of(matches)),
    }
}

fn bench(sections: &[&str]) -> Result<()> {
    system::install(&[
        Need::Building,
        Need::Drawing,
        Need::Windows,
        Need::Desk,
        Need::Browser,
        Need::Peers,
    ])?;
    if sections.contains(&"everywhere") {
        system::install(&[Need::ForWindows, Need::Everywhere])?;
    }
    run(cargo("run --release --package jam-bench --").args(sections))
}

fn new_game(matches: &ArgMatches) -> Result<()> {
    let name: &String = matches.get_one("name").expect("clap requires it");
    let example = matches.get_one::<String>("example").map(String::as_str);
    let mut project = None;
    if let Some(folder) = matches.get_one::<PathBuf>("path") {
        let engine = match matches.get_one::<String>("git") {
            Some(url) => new::Engine::at(url)?,
            None => new::Engine::for_teammates(),
        };
        project = Some(new::Project { folder, engine });
    }
    new::start(name, example, project.as_ref())?;
    // A project of its own is played by `cargo run`, which installs nothing.
    if project.is_some() {
        system::install(&[Need::Building, Need::Drawing, Need::Windows])?;
    }
    Ok(())
}

/// Hands `web`, `dist` or `check` on to jam-ship.
fn ship(command: &str, arguments: &[&str]) -> Result<()> {
    let has = |flag| arguments.contains(&flag);
    let wants_all = !(has("--web") || has("--native") || has("--windows") || has("--help"));
    if command == "dist" && (wants_all || has("--native")) {
        system::install(&[Need::Building])?;
    }
    if command == "dist" && (wants_all || has("--windows")) {
        system::install(&[Need::ForWindows])?;
    }
    run(cargo("run --package jam-ship --")
        .arg(command)
        .args(arguments))
}

fn main() -> ExitCode {
    let matches = command_line().get_matches();
    let (name, matches) = matches.subcommand().expect("clap requires one");
    match carry_out(name, matches) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
