//! The cost of plain mixing, beside that of the first release, which is taken from git.

use super::measure::{median, row};
use super::processes::{cargo, run_or_panic, this_program, workspace_root};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const RELEASE: &str = "94141c1";
/// The two programs take turns, so that both meet the same changes in the machine's speed.
const ROUNDS: usize = 15;
/// What each line that `plain_mixing.rs` prints stands for.
const FIGURES: [&str; 2] = [
    "64 voices, for each frame",
    "A song of eight layers, for each frame",
];

pub fn run() {
    let folder = jam_desk::TempDir::new().unwrap();
    let release = folder.path().join("release");
    let mut clone = Command::new("git");
    clone.args(["clone", "--quiet", "--no-checkout"]);
    run_or_panic(clone.arg(workspace_root()).arg(&release));
    let mut checkout = Command::new("git");
    run_or_panic(
        checkout
            .args(["checkout", "--quiet", RELEASE])
            .current_dir(&release),
    );

    let programs = [
        build(&folder.path().join("mixing-today"), workspace_root()),
        build(&folder.path().join("mixing-released"), &release),
    ];
    let rounds: Vec<[Vec<f64>; 2]> = (0..ROUNDS)
        .map(|_| programs.each_ref().map(costs))
        .collect();
    for (figure, what) in FIGURES.into_iter().enumerate() {
        let today = median(rounds.iter().map(|[today, _]| today[figure]));
        let released = median(rounds.iter().map(|[_, released]| released[figure]));
        let change = 100.0 * (today / released - 1.0);
        row(
            what,
            format!("{today:.1} ns ({change:+.0}%)"),
            format!("the first release {released:.1} ns"),
        );
    }
}

/// Makes `project` a program of `plain_mixing.rs`, with the jam-mixer of the workspace `engine`.
fn build(project: &Path, engine: &Path) -> PathBuf {
    let name = project.file_name().unwrap().to_str().unwrap();
    let mixer = engine.join("crates/jam-mixer");
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n\
         [dependencies]\njam-mixer = {{ path = {mixer:?}, default-features = false }}"
    );
    let main = "use ::jam_mixer;\nmod plain_mixing;\nfn main() { plain_mixing::main() }";
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::write(project.join("src/main.rs"), main).unwrap();
    let source = include_str!("plain_mixing.rs");
    fs::write(project.join("src/plain_mixing.rs"), source).unwrap();
    fs::copy(
        workspace_root().join("Cargo.lock"),
        project.join("Cargo.lock"),
    )
    .unwrap();

    let target = this_program().ancestors().nth(2).unwrap().to_owned();
    let mut build = cargo("build --quiet --release");
    run_or_panic(build.current_dir(project).env("CARGO_TARGET_DIR", &target));
    target.join("release").join(name)
}

fn costs(program: &PathBuf) -> Vec<f64> {
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success());
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().map(|line| line.parse().unwrap()).collect()
}
