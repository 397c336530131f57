//! Finding a Rust that can build for other systems: the active one, with rustup's help if need be, or conda-forge's.

use crate::project::{Package, Project};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The release to take from conda-forge.
const CONDA_RUST: &str = "1.96.0";

pub struct Toolchain {
    /// Where conda-forge's is installed. `None` is the active one.
    prefix: Option<PathBuf>,
}

pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command
        .status()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}

/// One of the things that the active rustc can `--print`.
pub fn ask_rustc(what: &str) -> Result<String> {
    let output = Command::new("rustc")
        .args(["--print", what])
        .output()
        .context("cannot run rustc")?;
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

fn lacking<'a>(sysroot: &Path, targets: &[&'a str]) -> Vec<&'a str> {
    targets
        .iter()
        .copied()
        .filter(|target| {
            !sysroot
                .join("lib/rustlib")
                .join(target)
                .join("lib")
                .is_dir()
        })
        .collect()
}

fn exists(program: &str) -> bool {
    Command::new(program)
        .arg("--version")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .is_ok()
}

impl Toolchain {
    pub const ACTIVE: Self = Self { prefix: None };

    pub fn with_targets(targets: &[&str]) -> Result<Self> {
        let wanted = lacking(Path::new(&ask_rustc("sysroot")?), targets);
        if wanted.is_empty() {
            return Ok(Self::ACTIVE);
        }
        let folders = directories::ProjectDirs::from("", "", "jam-engine")
            .context("there is no home folder")?;
        let prefix = folders.cache_dir().join(format!("rust-{CONDA_RUST}"));
        let missing = lacking(&prefix, targets);
        if missing.is_empty() {
            return Ok(Self {
                prefix: Some(prefix),
            });
        }
        if exists("rustup") {
            println!("Adding Rust's {} with rustup", wanted.join(", "));
            if run(Command::new("rustup").args(["target", "add"]).args(&wanted)).is_ok() {
                return Ok(Self::ACTIVE);
            }
        }
        if !exists("micromamba") {
            bail!(
                "this Rust lacks {0}. Run `rustup target add {0}`, or install micromamba.",
                wanted.join(" ")
            );
        }
        println!(
            "Installing Rust {CONDA_RUST} from conda-forge into {}",
            prefix.display()
        );
        let packages = missing
            .iter()
            .map(|target| format!("rust-std-{target}"))
            .chain(["rust".to_owned()]);
        run(Command::new("micromamba")
            .arg(if prefix.join("conda-meta").is_dir() {
                "install"
            } else {
                "create"
            })
            .args([
                "--yes",
                "--quiet",
                "--override-channels",
                "--channel",
                "conda-forge",
                "--prefix",
            ])
            .arg(&prefix)
            .args(packages.map(|package| format!("{package}={CONDA_RUST}"))))?;
        Ok(Self {
            prefix: Some(prefix),
        })
    }

    /// Where it builds. Two compilers that shared a folder would undo each other's work.
    pub fn output(&self, project: &Project) -> PathBuf {
        project
            .target_directory
            .join(if self.prefix.is_some() { "conda" } else { "" })
    }

    /// A cargo command on `games`.
    pub fn cargo(&self, command: &str, project: &Project, games: &[&Package]) -> Command {
        let mut cargo = Command::new("cargo");
        if let Some(bin) = self.prefix.as_ref().map(|prefix| prefix.join("bin")) {
            let path = std::env::var_os("PATH").unwrap_or_default();
            let folders = [bin.clone()]
                .into_iter()
                .chain(std::env::split_paths(&path));
            cargo = Command::new(bin.join("cargo"));
            cargo
                .env("PATH", std::env::join_paths(folders).unwrap_or_default())
                .env("RUSTC", bin.join("rustc"));
            // cargo looks for its subcommands in its home first, where rustup's are.
            if command == "clippy" {
                let mut clippy = Command::new(bin.join("cargo-clippy"));
                clippy
                    .envs(
                        cargo
                            .get_envs()
                            .filter_map(|(name, value)| Some((name, value?))),
                    )
                    .env("CARGO", bin.join("cargo"));
                cargo = clippy;
            }
        }
        cargo
            .arg(command)
            .arg("--target-dir")
            .arg(self.output(project));
        cargo.args(games.iter().flat_map(|game| ["--package", &game.name]));
        cargo
    }
}
