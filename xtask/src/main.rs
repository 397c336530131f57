//! The workspace's chores. It builds with no system library, since it is what installs them.

mod assets;
mod checks;
mod new;
mod system;

use anyhow::{Context, Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command as Cli, value_parser};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use system::Need;

fn command_line() -> Cli {
    let switch = |name, help| {
        Arg::new(name)
            .long(name)
            .help(help)
            .action(ArgAction::SetTrue)
    };
    let rest = |name| {
        Arg::new("rest")
            .value_name(name)
            .num_args(0..)
            .trailing_var_arg(true)
            .allow_hyphen_values(true)
    };
    let passed_on = |name, about| {
        Cli::new(name)
            .about(about)
            .disable_help_flag(true)
            .arg(rest("ARGUMENTS"))
    };
    Cli::new("xtask")
        .bin_name("cargo xtask")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            Cli::new("play")
                .about("Install what is missing, then build and start a game")
                .args([
                    switch("release", "Build with every optimisation; before GAME"),
                    rest("GAME [FLAGS]").required(true),
                ]),
            Cli::new("test")
                .about("Install what is missing, then run rustfmt, clippy and every test")
                .arg(switch("web", "Add the browser tests")),
            Cli::new("assets").about("Render music and sounds from their sources"),
            passed_on("bench", "Print the table of figures beside the peers"),
            passed_on(
                "web",
                "Build a game's browser version; --serve also serves it",
            ),
            passed_on("dist", "Write a web zip and a native archive for each game"),
            passed_on(
                "check",
                "Run clippy on the games for the browser, Windows and macOS",
            ),
            Cli::new("new").about("Start a game in games/NAME").args([
                Arg::new("name").value_name("NAME").required(true),
                Arg::new("path")
                    .long("path")
                    .value_name("DIR")
                    .value_parser(value_parser!(PathBuf))
                    .help("Make it a project of its own"),
            ]),
        ])
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask lies in the workspace")
}

/// A cargo command in the workspace. `arguments` are split at spaces.
fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new("cargo");
    // What cargo has told this program about itself would make build scripts that watch it run again.
    let is_own = |name: &OsString| {
        name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        })
    };
    std::env::vars_os()
        .map(|(name, _)| name)
        .filter(is_own)
        .for_each(|name| _ = cargo.env_remove(name));
    cargo.args(arguments.split(' ')).current_dir(root());
    cargo
}

fn run(command: &mut Command) -> Result<()> {
    let words: Vec<_> = [command.get_program()]
        .into_iter()
        .chain(command.get_args())
        .map(|word| word.to_string_lossy())
        .collect();
    let line = words.join(" ");
    let status = command
        .status()
        .with_context(|| format!("cannot run `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// The folder that cargo builds into.
fn target() -> Result<PathBuf> {
    Ok(std::env::current_exe()?
        .ancestors()
        .nth(2)
        .context("xtask lies in no target folder")?
        .to_owned())
}

/// The names in a folder of the workspace, without their endings.
fn names_in(folder: &str) -> Result<Vec<String>> {
    let paths = std::fs::read_dir(root().join(folder))?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    let is_code = |path: &&PathBuf| {
        path.join("Cargo.toml").exists() || path.extension().is_some_and(|ending| ending == "rs")
    };
    let mut names: Vec<String> = paths
        .iter()
        .filter(is_code)
        .filter_map(|path| path.file_stem()?.to_str().map(str::to_owned))
        .collect();
    names.sort();
    Ok(names)
}

fn play(game: &str, flags: &[&str], is_release: bool) -> Result<()> {
    let (games, examples) = (names_in("games")?, names_in("crates/jam-engine/examples")?);
    let mut cargo = cargo(if is_release { "run --release" } else { "run" });
    match game.to_owned() {
        game if games.contains(&game) => cargo.args(["--bin", &game]),
        game if examples.contains(&game) => cargo.args(["--example", &game]),
        _ => bail!(
            "no game is named {game:?}. The games are {}, and the examples {}.",
            games.join(", "),
            examples.join(", ")
        ),
    };
    // Paths among the flags are the caller's.
    cargo
        .arg("--manifest-path")
        .arg(root().join("Cargo.toml"))
        .current_dir(".")
        .arg("--");
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    system::install(if has_display {
        &[Need::Building, Need::Drawing, Need::Windows]
    } else {
        &[Need::Building, Need::Drawing]
    })?;
    if has_display
        || flags
            .iter()
            .any(|flag| ["--headless", "--help", "-h"].contains(flag))
    {
        return run(cargo.args(flags));
    }

    println!("There is no display, so the game will run unseen, played by its bot if it has one.");
    let help = Command::new("cargo")
        .args(cargo.get_args())
        .arg("--help")
        .stderr(std::process::Stdio::inherit())
        .output()?;
    ensure!(help.status.success(), "{game} could not be built");
    let has_bot = String::from_utf8_lossy(&help.stdout).contains("--autoplay")
        && !flags.iter().any(|flag| flag.starts_with("--replay"));
    let output = |flag: &str, ending: &str| {
        let given = flags.iter().skip_while(|&&other| other != flag).nth(1);
        anyhow::Ok(given.map_or(
            target()?.join(format!("play/{game}.{ending}")),
            PathBuf::from,
        ))
    };
    let (picture, sound) = (output("--screenshot", "png")?, output("--wav", "wav")?);
    cargo
        .args(["--headless", "--seconds", "30"])
        .args(has_bot.then_some("--autoplay"));
    run(cargo
        .arg("--screenshot")
        .arg(&picture)
        .arg("--wav")
        .arg(&sound)
        .args(flags))?;
    println!(
        "The last frame is in {}, and the sound in {}.",
        picture.display(),
        sound.display()
    );
    Ok(())
}

fn carry_out(name: &str, matches: &ArgMatches) -> Result<()> {
    let rest: Vec<&str> = matches
        .try_get_many::<String>("rest")
        .ok()
        .flatten()
        .into_iter()
        .flatten()
        .map(String::as_str)
        .collect();
    match name {
        "play" => play(rest[0], &rest[1..], matches.get_flag("release")),
        "test" => checks::run_all(matches.get_flag("web")),
        "assets" => system::install(&[Need::Rendering]).and_then(|()| assets::render(root())),
        "bench" => {
            system::install(&[
                Need::Building,
                Need::Drawing,
                Need::Windows,
                Need::Desk,
                Need::Browser,
                Need::Peers,
            ])?;
            run(cargo("run --release --package jam-bench --").args(rest))
        }
        "new" => {
            let name: &String = matches.get_one("name").expect("clap requires it");
            let path = matches.get_one::<PathBuf>("path").map(PathBuf::as_path);
            new::start(name, path)?;
            // A project of its own is played by `cargo run`, which installs nothing.
            system::install(if path.is_some() {
                &[Need::Building, Need::Drawing, Need::Windows]
            } else {
                &[]
            })
        }
        _ => {
            system::install(if name == "dist" && !rest.contains(&"--web") {
                &[Need::Building]
            } else {
                &[]
            })?;
            run(cargo("run --package jam-ship --").arg(name).args(rest))
        }
    }
}

fn main() -> ExitCode {
    let matches = command_line().get_matches();
    let (name, matches) = matches.subcommand().expect("clap requires one");
    let Err(error) = carry_out(name, matches) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
