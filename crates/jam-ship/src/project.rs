//! The workspace and its games, as cargo describes them.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Deserialize)]
pub struct Project {
    pub packages: Vec<Package>,
    pub target_directory: PathBuf,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub license: Option<String>,
    pub repository: Option<String>,
    manifest_path: PathBuf,
    metadata: Option<serde_json::Value>,
}

/// A package's `[package.metadata.jam]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Details {
    pub title: String,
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
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(Path::new(""))
    }

    fn table(&self) -> Option<&serde_json::Value> {
        self.metadata.as_ref()?.get("jam")
    }

    pub fn details(&self) -> Result<Details> {
        let details = Details::deserialize(self.table().unwrap_or(&serde_json::Value::Null));
        details.with_context(|| format!("{}: [package.metadata.jam]", self.manifest_path.display()))
    }
}

impl Project {
    /// The workspace's own packages.
    pub fn read() -> Result<Self> {
        Ok(serde_json::from_str(&ask_cargo(&[
            "metadata",
            "--format-version=1",
            "--no-deps",
        ])?)?)
    }

    /// Those and all that they may depend on.
    pub fn read_with_dependencies(target: &str) -> Result<Self> {
        Ok(serde_json::from_str(&ask_cargo(&[
            "metadata",
            "--format-version=1",
            "--filter-platform",
            target,
        ])?)?)
    }

    /// The game of that name, or else every game.
    pub fn games(&self, name: Option<&String>) -> Result<Vec<&Package>> {
        let games: Vec<&Package> = self
            .packages
            .iter()
            .filter(|package| package.table().is_some())
            .collect();
        match name.map(|name| (name, games.iter().find(|game| game.name == *name))) {
            Some((_, Some(game))) => Ok(vec![game]),
            Some((name, None)) => bail!(
                "no game is named {name:?}. The games are: {}.",
                names(&games)
            ),
            None if games.is_empty() => {
                bail!("there is no game here. A game's Cargo.toml has [package.metadata.jam].")
            }
            None => Ok(games),
        }
    }

    /// The game of that name, or else the only one.
    pub fn game(&self, name: Option<&String>) -> Result<&Package> {
        match self.games(name)?[..] {
            [game] => Ok(game),
            ref games => bail!("name a game: {}.", names(games)),
        }
    }
}

fn names(games: &[&Package]) -> String {
    games
        .iter()
        .map(|game| game.name.as_str())
        .collect::<Vec<_>>()
        .join(", ")
}
