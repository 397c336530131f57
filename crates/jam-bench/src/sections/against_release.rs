//! The cost of plain mixing and drawing, beside that of the first release, which is taken from git.

use super::measure::{median, row};
use super::processes::{cargo, check_out_release, run_or_panic, target_folder, workspace_root};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A program that is built with both versions of one crate.
struct Probe {
    krate: &'static str,
    /// Further lines of its `[dependencies]`.
    dependencies: &'static str,
    source: &'static str,
    /// What each line that it prints stands for.
    figures: &'static [&'static str],
    unit: &'static str,
    /// The two programs take turns, so that both meet the same changes in the machine's speed.
    rounds: usize,
}

pub fn mixing() {
    compare(&Probe {
        krate: "jam-mixer",
        dependencies: "",
        source: include_str!("plain_mixing.rs"),
        figures: &[
            "64 voices, for each frame",
            "A song of eight layers, for each frame",
        ],
        unit: "ns",
        rounds: 15,
    });
}

pub fn drawing() {
    compare(&Probe {
        krate: "jam-draw",
        // With the same features, wgpu is built only once.
        dependencies: "wgpu = { version = '*', default-features = false, features = ['gles'] }",
        source: include_str!("plain_drawing.rs"),
        figures: &[
            "A frame of 10,000 sprites",
            "The calls that draw it",
            "A frame of 500 shapes and 50 lines of text",
            "The calls that draw it",
        ],
        unit: "ms",
        rounds: 7,
    });
}

fn compare(probe: &Probe) {
    let folder = jam_desk::TempDir::new().unwrap();
    let release = folder.path().join("release");
    check_out_release(&release);

    let programs = [
        build(probe, &folder.path().join("probe-today"), workspace_root()),
        build(probe, &folder.path().join("probe-released"), &release),
    ];
    let rounds: Vec<[Vec<f64>; 2]> = (0..probe.rounds)
        .map(|_| programs.each_ref().map(costs))
        .collect();
    let unit = probe.unit;
    for (figure, what) in probe.figures.iter().enumerate() {
        let today = median(rounds.iter().map(|[today, _]| today[figure]));
        let released = median(rounds.iter().map(|[_, released]| released[figure]));
        let change = 100.0 * (today / released - 1.0);
        row(
            what,
            format!("{today:.2} {unit} ({change:+.0}%)"),
            format!("the first release {released:.2} {unit}"),
        );
    }
}

/// Makes `project` a program of `probe`, with the crate of the workspace `engine`.
fn build(probe: &Probe, project: &Path, engine: &Path) -> PathBuf {
    let name = project.file_name().unwrap().to_str().unwrap();
    let Probe {
        krate,
        dependencies,
        ..
    } = probe;
    let path = engine.join("crates").join(krate);
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n\
         [dependencies]\n{krate} = {{ path = {path:?}, default-features = false }}\n{dependencies}"
    );
    let library = krate.replace('-', "_");
    let main = format!("use ::{library};\nmod probe;\nfn main() {{ probe::main() }}");
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::write(project.join("src/main.rs"), main).unwrap();
    fs::write(project.join("src/probe.rs"), probe.source).unwrap();
    let lock = workspace_root().join("Cargo.lock");
    fs::copy(lock, project.join("Cargo.lock")).unwrap();

    let mut build = cargo("build --quiet --release");
    build.env("CARGO_TARGET_DIR", target_folder());
    run_or_panic(build.current_dir(project));
    target_folder().join("release").join(name)
}

fn costs(program: &PathBuf) -> Vec<f64> {
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success());
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().map(|line| line.parse().unwrap()).collect()
}
