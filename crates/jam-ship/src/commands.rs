//! The command line: `watch`, `web`, `dist` and `check`.

use crate::archive::Build;
use crate::icon::Icon;
use crate::itch::Itch;
use crate::project::{Package, Project};
use crate::toolchain::{Toolchain, run};
use crate::web::Purpose;
use crate::{archive, desktop, server, watch, web};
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

    let watch = Command::new("watch")
        .about("Play a game, and go on from the same bar with each change to its code")
        .arg(
            Arg::new("rest")
                .value_name("[GAME] [FLAGS]")
                .num_args(0..)
                .trailing_var_arg(true)
                .allow_hyphen_values(true),
        );
    let web = Command::new("web")
        .about("Build the browser version into target/web/GAME")
        .arg(game.clone())
        .arg(flag("serve", "Then serve it on this machine"));
    let dist = Command::new("dist")
        .about("Write a web zip and native archives into target/dist, for one game or for each")
        .arg(game)
        .arg(flag(
            "web",
            "The web zip. With none of these three, all that this system can make",
        ))
        .arg(flag("native", "The archive for this system"))
        .arg(flag("windows", "The zip for Windows"))
        .arg(
            Arg::new("itch")
                .long("itch")
                .value_name("USER/GAME")
                .help("Then upload them to this page of itch.io, through butler"),
        );
    let check = Command::new("check")
        .about("Run clippy on the games for the browser, Windows and macOS")
        .arg(flag("web", "Only for the browser"));

    Command::new("cargo xtask")
        .no_binary_name(true)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([watch, web, dist, check])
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
        Some(("watch", options)) => watch_game(&project, options),
        Some(("web", options)) => build_for_web(&project, options),
        Some(("dist", options)) => dist(&project, options),
        Some(("check", options)) => check(&project, options),
        _ => unreachable!("clap accepts only these subcommands, and requires one"),
    }
}

fn watch_game(project: &Project, options: &ArgMatches) -> Result<()> {
    let mut words = options
        .get_many::<String>("rest")
        .unwrap_or_default()
        .peekable();
    let name = words.next_if(|word| !word.starts_with('-'));
    watch::watch(project, project.game(name)?, &words.collect::<Vec<_>>())
}

fn build_for_web(project: &Project, options: &ArgMatches) -> Result<()> {
    let game = project.game(options.get_one("game"))?;
    web::build(project, &[game], Purpose::Trying)?;
    let folder = web::folder(project, game);
    println!("Built {}", folder.display());
    if options.get_flag("serve") {
        server::serve(&folder)?;
    }
    Ok(())
}

fn dist(project: &Project, options: &ArgMatches) -> Result<()> {
    let page = options.get_one::<String>("itch");
    let name = options.get_one("game");
    // A page has one game.
    let games = match page {
        Some(_) => vec![project.game(name)?],
        None => project.games(name)?,
    };
    let itch = page.map(|page| Itch::new("butler", page)).transpose()?;
    for game in &games {
        Icon::of(game)?;
    }

    let systems = Systems::chosen_by(options);
    let builders = [
        (systems.web, build_web_zips as fn(_, _) -> _),
        (systems.host, desktop::build_for_host),
        (systems.windows, desktop::build_for_windows),
    ];
    let mut builds = Vec::new();
    for (_, builder) in builders.into_iter().filter(|(is_wanted, _)| *is_wanted) {
        for build in builder(project, &games)? {
            archive::pack(project, &build)?;
            builds.push(build);
        }
    }
    if let Some(obstacle) = systems.obstacle_to_windows {
        eprintln!("warning: {obstacle}");
    }
    // Nothing goes up unless all has been built, so that the systems have the same version.
    if let Some(itch) = itch {
        builds.iter().try_for_each(|build| itch.upload(build))?;
    }
    Ok(())
}

fn build_web_zips(project: &Project, games: &[&Package]) -> Result<Vec<Build>> {
    web::build(project, games, Purpose::Shipping)
}

/// What `dist` builds for.
struct Systems {
    web: bool,
    host: bool,
    /// Only on another system.
    windows: bool,
    /// Why Windows is left out, though it would be among them by default.
    obstacle_to_windows: Option<&'static str>,
}

impl Systems {
    fn chosen_by(options: &ArgMatches) -> Self {
        let [web, native, windows] = ["web", "native", "windows"].map(|it| options.get_flag(it));
        let wants_all = !(web || native || windows);
        let includes_windows = wants_all && cfg!(target_os = "linux");
        let obstacle_to_windows = includes_windows
            .then(desktop::find_obstacle_to_windows)
            .flatten();
        Self {
            web: web || wants_all,
            host: native || wants_all || (windows && cfg!(windows)),
            windows: (windows && !cfg!(windows))
                || (includes_windows && obstacle_to_windows.is_none()),
            obstacle_to_windows,
        }
    }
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
            clippy.args(Purpose::Shipping.cargo_arguments());
        }
        run(clippy.args(["--target", target, "--", "-D", "warnings"]))?;
    }
    Ok(())
}
