//! Finds a Rust toolchain that can build for other targets, such as the browser.
//!
//! It is the first of these that works:
//!
//! 1. the active toolchain, as it is;
//! 2. a conda-forge toolchain that an earlier run installed;
//! 3. the active toolchain, after rustup has added the targets;
//! 4. a conda-forge toolchain, which micromamba installs into the user's cache folder.

use crate::project::{Package, Project};
use anyhow::{Context, Result, bail, ensure};
use directories::ProjectDirs;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The version of Rust to take from conda-forge.
const CONDA_RUST: &str = "1.96.0";

pub struct Toolchain {
    /// Where conda-forge's toolchain is installed. `None` is the active toolchain.
    conda_prefix: Option<PathBuf>,
}

impl Toolchain {
    /// The toolchain that plain `cargo` uses.
    pub const ACTIVE: Self = Self { conda_prefix: None };

    fn conda(prefix: PathBuf) -> Self {
        Self {
            conda_prefix: Some(prefix),
        }
    }

    /// A toolchain that has all of `targets`. Installs what is missing.
    pub fn with_targets(targets: &[&str]) -> Result<Self> {
        let sysroot = PathBuf::from(ask_rustc("sysroot")?);
        let missing = missing_targets(&sysroot, targets);
        if missing.is_empty() {
            return Ok(Self::ACTIVE);
        }

        let prefix = cache_folder(&format!("rust-{CONDA_RUST}"))?;
        let missing_in_conda = missing_targets(&prefix, targets);
        if missing_in_conda.is_empty() {
            return Ok(Self::conda(prefix));
        }

        if is_installed("rustup") && add_with_rustup(&missing).is_ok() {
            return Ok(Self::ACTIVE);
        }

        if !is_installed("micromamba") {
            bail!(
                "this Rust lacks {0}. Run `rustup target add {0}`, or install micromamba.",
                missing.join(" ")
            );
        }
        install_from_conda(&prefix, &missing_in_conda)?;
        Ok(Self::conda(prefix))
    }

    /// The folder that it builds into. Two compilers that shared one would undo each other's work.
    pub fn target_dir(&self, project: &Project) -> PathBuf {
        let subfolder = match self.conda_prefix {
            Some(_) => "conda",
            None => "",
        };
        project.target_directory.join(subfolder)
    }

    /// The command `cargo SUBCOMMAND` for `games`, ready for more arguments.
    pub fn cargo(&self, subcommand: &str, project: &Project, games: &[&Package]) -> Command {
        let mut cargo = match &self.conda_prefix {
            Some(prefix) => conda_cargo(prefix, subcommand),
            None => Command::new("cargo"),
        };
        cargo.arg(subcommand);
        cargo.arg("--target-dir").arg(self.target_dir(project));
        for game in games {
            cargo.args(["--package", &game.name]);
        }
        cargo
    }
}

/// Runs `command`, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command
        .status()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}

/// The answer to `rustc --print WHAT`, from the active toolchain.
pub fn ask_rustc(what: &str) -> Result<String> {
    let output = Command::new("rustc")
        .args(["--print", what])
        .output()
        .context("cannot run rustc")?;
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

/// Those of `targets` for which the toolchain at `sysroot` has no standard library.
fn missing_targets<'a>(sysroot: &Path, targets: &[&'a str]) -> Vec<&'a str> {
    let mut missing = Vec::new();
    for &target in targets {
        let standard_library = sysroot.join("lib/rustlib").join(target).join("lib");
        if !standard_library.is_dir() {
            missing.push(target);
        }
    }
    missing
}

pub fn is_installed(program: &str) -> bool {
    succeeds(Command::new(program).arg("--version"))
}

/// Runs `command` silently, and tells whether it worked.
pub fn succeeds(command: &mut Command) -> bool {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command.status().is_ok_and(|status| status.success())
}

fn add_with_rustup(targets: &[&str]) -> Result<()> {
    println!("Adding Rust's {} with rustup", targets.join(", "));
    run(Command::new("rustup").args(["target", "add"]).args(targets))
}

/// Where a tool of this name is installed, or will be. All of the user's projects share it.
pub fn cache_folder(name: &str) -> Result<PathBuf> {
    let folders = ProjectDirs::from("", "", "jam-engine").context("there is no home folder")?;
    Ok(folders.cache_dir().join(name))
}

fn install_from_conda(prefix: &Path, targets: &[&str]) -> Result<()> {
    println!(
        "Installing Rust {CONDA_RUST} from conda-forge into {}",
        prefix.display()
    );
    let has_environment = prefix.join("conda-meta").is_dir();
    let mut micromamba = Command::new("micromamba");
    micromamba
        .arg(if has_environment { "install" } else { "create" })
        .args(["--yes", "--quiet"])
        .args(["--override-channels", "--channel", "conda-forge"])
        .arg("--prefix")
        .arg(prefix);
    for target in targets {
        micromamba.arg(format!("rust-std-{target}={CONDA_RUST}"));
    }
    micromamba.arg(format!("rust={CONDA_RUST}"));
    run(&mut micromamba)
}

/// The program that runs `subcommand` with the toolchain at `prefix`, with no arguments yet.
fn conda_cargo(prefix: &Path, subcommand: &str) -> Command {
    let bin = prefix.join("bin");
    let mut command = if subcommand == "clippy" {
        // `cargo clippy` would look in cargo's home folder first, and find rustup's clippy there.
        let mut clippy = Command::new(bin.join("cargo-clippy"));
        clippy.env("CARGO", bin.join("cargo"));
        clippy
    } else {
        Command::new(bin.join("cargo"))
    };
    command.env("RUSTC", bin.join("rustc"));
    put_first_on_path(&mut command, bin);
    command
}

/// The `PATH` that `command` will run with.
pub fn search_path_of(command: &Command) -> OsString {
    let own = command.get_envs().find(|(name, _)| *name == "PATH");
    match own {
        Some((_, path)) => path.unwrap_or_default().to_owned(),
        None => env::var_os("PATH").unwrap_or_default(),
    }
}

/// Has `command` look for programs in `folder` before any other.
pub fn put_first_on_path(command: &mut Command, folder: PathBuf) {
    let mut folders = vec![folder];
    folders.extend(env::split_paths(&search_path_of(command)));
    command.env("PATH", env::join_paths(folders).unwrap_or_default());
}

/// Writes a shell script that can be run as a program, and makes its folder.
pub fn write_script(path: &Path, script: &str) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    // Another process writes it, since a file that any thread's child has open for writing cannot
    // be run.
    let install = r#"printf %s "$0" > "$1" && chmod +x "$1""#;
    run(Command::new("sh").args(["-c", install, script]).arg(path))
}
