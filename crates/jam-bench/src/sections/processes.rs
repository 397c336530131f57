//! Running cargo and copies of this program, and reading what a process uses.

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

/// Makes `folder` a clone of the workspace, as it was at the first release.
pub fn check_out_release(folder: &Path) {
    const RELEASE: &str = "94141c1";
    let mut clone = Command::new("git");
    clone.args(["clone", "--quiet", "--no-checkout"]);
    run_or_panic(clone.arg(workspace_root()).arg(folder));
    let mut checkout = Command::new("git");
    checkout.args(["checkout", "--quiet", RELEASE]);
    run_or_panic(checkout.current_dir(folder));
}

/// The workspace's target folder.
pub fn target_folder() -> PathBuf {
    this_program().ancestors().nth(2).unwrap().to_owned()
}

/// Makes the release build of a game, and returns its path.
pub fn build_game(name: &str) -> PathBuf {
    // Naming this package too keeps the features of the shared dependencies the same, so that they
    // are not built again.
    let arguments = format!("build --quiet --release --package jam-bench --package {name}");
    run_or_panic(&mut cargo(&arguments));
    this_program().with_file_name(name)
}

/// The same, as it was at the first release.
pub fn build_released_game(name: &str) -> PathBuf {
    let folder = target_folder().join("first-release");
    if !folder.exists() {
        check_out_release(&folder);
    }
    let mut build = cargo("build --quiet --release --package lemmings --package rootscaped");
    build.env("CARGO_TARGET_DIR", folder.join("target"));
    run_or_panic(build.current_dir(&folder));
    folder.join("target/release").join(name)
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

/// What a process uses, by Linux's `/proc`. All is 0 once it has ended.
#[derive(Default)]
pub struct Usage {
    pub memory_mb: f64,
    /// The most memory that it has held.
    pub peak_mb: f64,
    /// Of all its threads, so far.
    pub cpu_seconds: f64,
}

impl Usage {
    pub fn of(process_id: u32) -> Self {
        Self::read(process_id).unwrap_or_default()
    }

    fn read(process_id: u32) -> Option<Self> {
        const CLOCK_TICKS_PER_SECOND: f64 = 100.0;
        let read = |file: &str| std::fs::read_to_string(format!("/proc/{process_id}/{file}")).ok();
        let status = read("status")?;
        let megabytes = |label: &str| {
            let value = status.lines().find_map(|line| line.strip_prefix(label))?;
            let kibibytes: f64 = value.trim().strip_suffix(" kB")?.parse().ok()?;
            Some(kibibytes * 1024.0 / 1e6)
        };
        // After the name come eleven other fields, and then the user's and the system's time.
        let stat = read("stat")?;
        let times = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
        let ticks: f64 = times.filter_map(|time| time.parse::<f64>().ok()).sum();
        Some(Self {
            memory_mb: megabytes("VmRSS:")?,
            peak_mb: megabytes("VmHWM:")?,
            cpu_seconds: ticks / CLOCK_TICKS_PER_SECOND,
        })
    }
}
