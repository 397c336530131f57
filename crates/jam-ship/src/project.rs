//! The workspace and its games, as cargo describes them.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What we need from the output of `cargo metadata`. The fields have cargo's names.
#[derive(Deserialize)]
pub struct Project {
    pub packages: Vec<Package>,
    pub target_directory: PathBuf,
    pub workspace_root: PathBuf,
    workspace_default_members: Vec<String>,
}

/// A crate. It is a game if its `Cargo.toml` has a `[package.metadata.jam]` table.
#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub license: Option<String>,
    pub repository: Option<String>,
    manifest_path: PathBuf,
    metadata: Option<serde_json::Value>,
    id: String,
    targets: Vec<Target>,
}

/// A library, a program or a test of a package.
#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

/// A package's `[package.metadata.jam]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Details {
    /// The title of the game's web page, and its name on a Mac.
    pub title: String,
    /// A square PNG, relative to its `Cargo.toml`.
    pub icon: Option<PathBuf>,
    /// Files to ship with the game, relative to its `Cargo.toml`.
    #[serde(default)]
    pub licenses: Vec<PathBuf>,
}

/// Runs a cargo command that only reads, and returns what it printed.
pub fn ask_cargo(arguments: &[&str]) -> Result<String> {
    let output = Command::new("cargo")
        .args(arguments)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo {} failed", arguments[0]);
    Ok(String::from_utf8(output.stdout)?)
}

impl Package {
    /// The folder that holds its `Cargo.toml`.
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(Path::new(""))
    }

    fn jam_table(&self) -> Option<&serde_json::Value> {
        self.metadata.as_ref()?.get("jam")
    }

    /// Reads the game's `[package.metadata.jam]`.
    pub fn details(&self) -> Result<Details> {
        let table = self.jam_table().unwrap_or(&serde_json::Value::Null);
        Details::deserialize(table)
            .with_context(|| format!("{}: [package.metadata.jam]", self.manifest_path.display()))
    }
}

impl Project {
    /// The workspace's own packages.
    pub fn read() -> Result<Self> {
        let json = ask_cargo(&["metadata", "--format-version=1", "--no-deps"])?;
        Ok(serde_json::from_str(&json)?)
    }

    /// The flags with which cargo builds a game's program. Where they can, they leave the packages to
    /// cargo, so that the features, and with them the cache, are those of `cargo run`.
    pub fn selection_of<'a>(&self, game: &'a Package) -> Result<Vec<&'a str>> {
        let programs = game.targets.iter().filter(|target| target.kind == ["bin"]);
        let program = programs.min_by_key(|program| program.name != game.name);
        let program = program.with_context(|| format!("{} has no program", game.name))?;
        let mut flags = vec!["--bin", &program.name];
        if !self.workspace_default_members.contains(&game.id) {
            flags.extend(["--package", &game.name]);
        }
        Ok(flags)
    }

    /// The workspace's packages, and all that they may depend on when built for `target`.
    pub fn read_with_dependencies(target: &str) -> Result<Self> {
        let json = ask_cargo(&[
            "metadata",
            "--format-version=1",
            "--filter-platform",
            target,
        ])?;
        Ok(serde_json::from_str(&json)?)
    }

    /// The game of that name, or every game if no name is given.
    pub fn games(&self, name: Option<&String>) -> Result<Vec<&Package>> {
        let games: Vec<&Package> = self
            .packages
            .iter()
            .filter(|package| package.jam_table().is_some())
            .collect();
        let Some(name) = name else {
            ensure!(
                !games.is_empty(),
                "there is no game here. A game's Cargo.toml has [package.metadata.jam]."
            );
            return Ok(games);
        };
        match games.iter().find(|game| game.name == *name) {
            Some(game) => Ok(vec![game]),
            None => bail!(
                "no game is named {name:?}. The games are: {}.",
                list_names(&games)
            ),
        }
    }

    /// The game of that name, or the only game if no name is given.
    pub fn game(&self, name: Option<&String>) -> Result<&Package> {
        let games = self.games(name)?;
        ensure!(games.len() == 1, "name a game: {}.", list_names(&games));
        Ok(games[0])
    }
}

fn list_names(games: &[&Package]) -> String {
    let names: Vec<&str> = games.iter().map(|game| game.name.as_str()).collect();
    names.join(", ")
}
