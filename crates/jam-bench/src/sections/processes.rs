//! Running cargo, and running copies of this program.

use jam_desk::Desk;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The environment variable that gives a copy of this program its *role*: one job, such as playing
/// test sounds.
///
/// A process's screen and audio device are chosen by its environment. So whatever needs those of a
/// [`Desk`] runs in a process of its own.
pub const ROLE_VARIABLE: &str = "JAM_BENCH_ROLE";

pub fn workspace_root() -> &'static Path {
    let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
    this_crate.ancestors().nth(2).unwrap()
}

pub fn this_program() -> PathBuf {
    std::env::current_exe().unwrap()
}

/// A cargo command in the workspace. `arguments` are split at spaces.
pub fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new("cargo");
    cargo
        .args(arguments.split(' '))
        .current_dir(workspace_root())
        // Standard output is kept for the tables.
        .stdout(std::io::stderr());
    cargo
}

/// Runs `command`, and panics if it fails.
pub fn run_or_panic(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} failed");
}

/// Makes the release build of a game, and returns its path.
pub fn build_game(name: &str) -> PathBuf {
    // Naming this package too keeps the features of the shared dependencies the same, so that they
    // are not built again.
    let arguments = format!("build --quiet --release --package jam-bench --package {name}");
    run_or_panic(&mut cargo(&arguments));
    this_program().with_file_name(name)
}

/// The command for a copy of this program that plays `role` on `desk`.
pub fn role_command(desk: &Desk, role: &str) -> Command {
    let mut command = desk.command(this_program().to_str().unwrap());
    command.env(ROLE_VARIABLE, role);
    command
}

/// What a copy of this program prints when it plays `role` on `desk`.
pub fn output_of_role(desk: &Desk, role: &str) -> String {
    let output = role_command(desk, role).output().unwrap();
    assert!(output.status.success(), "{role} failed");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
