//! Guarding the release: its own games, examples and template are taken from git, built against
//! today's crates and run. Each must end in the state that it did with the release's crates.

use super::examples::{OF_CORE_CRATES, run_core_example};
use super::outside::{WORKSPACE_FEATURES, cargo_in};
use crate::workspace::{built, command, names_in, profiles, root, run, target};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use toml::{Table, Value};

const RELEASE: &str = "94141c15115714caf38bc1014a017c568919d703";
/// Each line has a program, the score and the state that it ended in at the release, and its flags.
const EXPECTED: &str = include_str!("../../../fixtures/released-programs.txt");
/// Keeps the released programs apart from today's in the target folder.
const PREFIX: &str = "released-";

/// The crates that the release's examples use.
const EXAMPLES_USE: [&str; 13] = [
    "glam",
    "hecs",
    "libm",
    "hound",
    "jam-clock",
    "jam-mixer",
    "jam-rhythm",
    "jam-trail",
    "jam-engine",
    "png",
    "pollster",
    "serde",
    "wgpu",
];

pub fn check() -> Result<()> {
    if !has_release_in_history() {
        println!(
            "Skipped: the release ({}) is not in this copy's git history, as in a shallow clone or \
             an archive. `git fetch --unshallow` brings it.",
            &RELEASE[..7]
        );
        return Ok(());
    }
    let folder = target()?.join("released");
    check_out(&folder)?;
    write_manifests(&folder)?;
    hash_as_released(&folder)?;
    run(&mut cargo_in(&folder, "build --workspace --bins")?)?;

    let scratch = tempfile::tempdir()?;
    for line in EXPECTED.lines().filter(|line| !line.starts_with('#')) {
        run_and_compare(line, scratch.path())?;
    }
    for name in OF_CORE_CRATES {
        let mut example = released(name)?;
        example.current_dir(&scratch);
        run_core_example(example)?;
    }
    Ok(())
}

fn has_release_in_history() -> bool {
    let status = command("git")
        .args(["cat-file", "-e", RELEASE])
        .stderr(Stdio::null())
        .status();
    status.is_ok_and(|status| status.success())
}

/// Writes the release's files into `folder`. They get the time of their commit, so cargo does not
/// compile them again in each run.
fn check_out(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let archive = folder.join("release.tar");
    run(command("git")
        .args(["archive", RELEASE, "--output"])
        .arg(&archive))?;
    run(command("tar")
        .args(["-xf", "release.tar"])
        .current_dir(folder))?;
    Ok(fs::remove_file(archive)?)
}

/// A game with no `hash_state` of its own now has its score and its cues in its state too. So that
/// the states can still be compared, each such game is given the release's default, which was empty.
fn hash_as_released(folder: &Path) -> Result<()> {
    const SETUP: &str = "    fn setup() -> Setup<Self> {";
    const EMPTY_HASH: &str = "    fn hash_state(&self, _: &mut StateHash) {}\n";
    let mut files = vec![folder.join("xtask/template/main.rs")];
    for example in fs::read_dir(folder.join("crates/jam-engine/examples"))? {
        files.extend(Some(example?.path()).filter(|path| path.is_file()));
    }
    for file in files {
        let source = fs::read_to_string(&file)?;
        if !source.contains("fn hash_state") {
            let committed = fs::metadata(&file)?.modified()?;
            fs::write(
                &file,
                source.replace(SETUP, &format!("{EMPTY_HASH}{SETUP}")),
            )?;
            fs::File::options()
                .append(true)
                .open(file)?
                .set_modified(committed)?;
        }
    }
    Ok(())
}

/// Makes the release's programs a workspace that depends on today's crates.
fn write_manifests(folder: &Path) -> Result<()> {
    let members = [
        "games/lemmings",
        "games/rootscaped",
        "crates/jam-engine",
        "xtask/template",
    ];
    let released: Table = fs::read_to_string(folder.join("Cargo.toml"))?.parse()?;
    let mut workspace = released["workspace"].clone();
    workspace["members"] = Value::from(members.to_vec());
    workspace["default-members"] = Value::from(members.to_vec());
    let dependencies = workspace["dependencies"].as_table_mut();
    for (_, dependency) in dependencies.context("the release has no dependencies")? {
        if let Some(Value::String(path)) = dependency.get_mut("path") {
            *path = root().join(&path).to_string_lossy().into_owned();
        }
    }
    let manifest = Table::from_iter([("workspace".to_owned(), workspace)]);
    fs::write(
        folder.join("Cargo.toml"),
        format!("{manifest}\n{}", profiles()?),
    )?;
    fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;

    for game in ["lemmings", "rootscaped"] {
        let manifest = package(game, &["jam-engine", "serde"]) + &program(game, "src/main.rs");
        fs::write(folder.join("games").join(game).join("Cargo.toml"), manifest)?;
    }
    let template = package("template", &["jam-engine"]) + &program("template", "main.rs");
    fs::write(folder.join("xtask/template/Cargo.toml"), template)?;
    let examples_assets = folder.join("crates/jam-engine/examples/assets");
    crate::new::copy_assets(&examples_assets, &folder.join("xtask/template"))?;
    write_examples_manifest(folder)
}

/// One package has all the examples as its programs. It lies where jam-engine did, because its
/// examples name their assets from there.
fn write_examples_manifest(folder: &Path) -> Result<()> {
    let mut manifest = package("examples", &EXAMPLES_USE).replace(
        "jam-mixer.workspace = true",
        "jam-mixer = { workspace = true, features = [\"cpal\"] }",
    );
    for library in names_in(&folder.join("crates"))? {
        let examples = folder.join("crates").join(&library).join("examples");
        if examples.exists() {
            for name in names_in(&examples)? {
                manifest += &program(&name, &format!("../{library}/examples/{name}.rs"));
            }
        }
    }
    Ok(fs::write(
        folder.join("crates/jam-engine/Cargo.toml"),
        manifest,
    )?)
}

/// The start of a manifest. Only the programs that are added to it get built.
fn package(name: &str, dependencies: &[&str]) -> String {
    let mut manifest = format!(
        "[package]\nname = \"{PREFIX}{name}\"\nedition = \"2024\"\n\
         autolib = false\nautobins = false\nautoexamples = false\nautotests = false\n\
         [dependencies]\n"
    );
    for dependency in dependencies {
        manifest += &format!("{dependency}.workspace = true\n");
    }
    manifest + WORKSPACE_FEATURES
}

fn program(name: &str, path: &str) -> String {
    format!("[[bin]]\nname = \"{PREFIX}{name}\"\npath = \"{path}\"\n")
}

fn released(name: &str) -> Result<Command> {
    Ok(Command::new(built(&format!("{PREFIX}{name}"))?))
}

/// Runs one line of [`EXPECTED`], with its outputs in `scratch`.
fn run_and_compare(line: &str, scratch: &Path) -> Result<()> {
    let mut words = line.split_whitespace();
    let name = words.next().context("a line has no program")?;
    let score = words.next().context("a line has no score")?;
    let state = words.next().context("a line has no state")?;
    let log = scratch.join("log.jsonl");

    let mut game = released(name)?;
    game.current_dir(root().join("fixtures")).args(words);
    game.args(["--headless", "--fps", "10", "--size", "320x180"]);
    game.arg("--log").arg(&log);
    game.arg("--screenshot").arg(scratch.join("last.png"));
    run(&mut game)?;

    let log = fs::read_to_string(log)?;
    let last_event = log.lines().last().unwrap_or_default();
    ensure!(
        last_event.contains(&format!(r#""score":{score},"state":"{state}""#)),
        "`{line}` no longer plays as it did at the release. It ended with {last_event}"
    );
    println!("As released: {line}");
    Ok(())
}
