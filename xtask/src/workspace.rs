//! Where the workspace's files are, and running programs in it.

use anyhow::{Context, Result, ensure};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

/// The folder of the workspace's `Cargo.toml`.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask lies in the workspace")
}

/// The folder that cargo builds into. This program is `debug/xtask` in it.
pub fn target() -> Result<PathBuf> {
    let program = std::env::current_exe()?;
    let folder = program.ancestors().nth(2);
    Ok(folder.context("xtask lies in no target folder")?.to_owned())
}

/// The path of a program that a debug build has made, such as `lemmings` or `examples/first`.
pub fn built(name: &str) -> Result<PathBuf> {
    Ok(target()?.join(format!("debug/{name}{EXE_SUFFIX}")))
}

/// The build profiles in the workspace's `Cargo.toml`, which end it. A project that has the same
/// ones shares the workspace's compiled dependencies.
pub fn profiles() -> Result<String> {
    let manifest = fs::read_to_string(root().join("Cargo.toml"))?;
    let start = manifest.find("# Debug builds");
    Ok(manifest[start.context("Cargo.toml has lost its profiles")?..].to_owned())
}

/// The names of the crates, or of the programs, in `folder`.
pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let is_crate = path.join("Cargo.toml").exists();
        let is_source = path.extension().is_some_and(|ending| ending == "rs");
        if (is_crate || is_source || path.join("main.rs").exists())
            && let Some(name) = path.file_stem()
        {
            names.push(name.to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}

/// The files in and below `folder`, by their paths from it.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = PathBuf::from(entry?.file_name());
        if folder.join(&name).is_dir() {
            let inner = files_below(&folder.join(&name))?;
            files.extend(inner.into_iter().map(|file| name.join(file)));
        } else {
            files.push(name);
        }
    }
    Ok(files)
}

/// A command that runs in the workspace's folder.
pub fn command(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(root());
    // Cargo has set these for xtask itself. Build scripts that watch them would run again.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

/// A cargo command in the workspace. `arguments` are split at spaces.
pub fn cargo(arguments: &str) -> Command {
    let mut cargo = command("cargo");
    cargo.args(arguments.split(' '));
    cargo
}

/// The command as it would be typed, for messages.
pub fn describe(command: &Command) -> String {
    let mut words = vec![command.get_program().to_string_lossy()];
    words.extend(command.get_args().map(|word| word.to_string_lossy()));
    words.join(" ")
}

/// Fails, naming the command, unless it has ended well.
pub fn check_status(command: &str, status: ExitStatus) -> Result<()> {
    ensure!(status.success(), "`{command}` failed ({status})");
    Ok(())
}

/// Runs a command to its end, which must be a success.
pub fn run(command: &mut Command) -> Result<()> {
    let line = describe(command);
    let status = command
        .status()
        .with_context(|| format!("cannot run `{line}`"))?;
    check_status(&line, status)
}

/// The same, but returns its standard output.
pub fn output_of(command: &mut Command) -> Result<String> {
    let line = describe(command);
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run `{line}`"))?;
    check_status(&line, output.status)?;
    Ok(String::from_utf8(output.stdout)?)
}
