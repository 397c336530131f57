//! The list of sections, and what they share.

mod builds;
mod clock;
mod games;
mod listening;
mod loading;
mod mixing;
mod signal;
mod sprites;
mod stretch;
mod trails;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

/// Each section's name, whether it runs when none is named, and its work.
const SECTIONS: [(&str, bool, fn()); 10] = [
    ("mixing", true, mixing::run),
    ("stretch", true, stretch::run),
    ("loading", true, loading::run),
    ("clock", true, clock::run),
    ("listening", true, listening::natively),
    ("browser", true, listening::in_a_browser),
    ("trails", true, trails::run),
    ("sprites", true, sprites::run),
    ("games", true, games::run),
    ("builds", false, builds::run),
];

/// Names the part that a copy of this program plays on a desk, whose screen and speaker are set by its environment.
const ROLE: &str = "JAM_BENCH_ROLE";

pub fn main() -> ExitCode {
    match std::env::var(ROLE).as_deref() {
        Ok("our-clock") => clock::read_ours(),
        Ok("kira-clock") => clock::read_kiras(),
        Ok("pips") => clock::play_pips(),
        Ok("our-sprites") => return sprites::draw_ours(10_000),
        Ok("our-nothing") => return sprites::draw_ours(0),
        Ok("macroquad-sprites") => sprites::draw_macroquads(10_000),
        Ok("macroquad-nothing") => sprites::draw_macroquads(0),
        _ => return run_sections(&Vec::from_iter(std::env::args().skip(1))),
    }
    ExitCode::SUCCESS
}

fn run_sections(wanted: &[String]) -> ExitCode {
    let names = SECTIONS.map(|(name, ..)| name);
    if let Some(name) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!(
            "error: no section is named {name:?}. Name any of {}, or none for all but builds.",
            names.join(", ")
        );
        return ExitCode::FAILURE;
    }
    for (name, is_usual, run) in SECTIONS {
        if if wanted.is_empty() {
            is_usual
        } else {
            wanted.iter().any(|wanted| wanted == name)
        } {
            println!("\n## {name}\n\n| | jam-engine | Peers |\n|---|---|---|");
            run();
        }
    }
    ExitCode::SUCCESS
}

fn row(what: impl Display, ours: impl Display, peers: impl Display) {
    println!("| {what} | {ours} | {peers} |");
}

/// The result of `work`, and the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (std::hint::black_box(work()), began.elapsed().as_secs_f64())
}

/// The value that `share` of `values` do not exceed.
fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
}

/// A cargo command in the workspace. `arguments` are split at spaces.
fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new("cargo");
    cargo
        .args(arguments.split(' '))
        .current_dir(root())
        .stdout(std::io::stderr());
    cargo
}

fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} failed");
}

/// The release build of a game. Building this package too keeps the features of their dependencies the same.
fn game(name: &str) -> PathBuf {
    succeed(&mut cargo(&format!(
        "build --quiet --release --package jam-bench --package {name}"
    )));
    std::env::current_exe().unwrap().with_file_name(name)
}

/// What a copy of this program prints when it plays `role` on `desk`.
fn output_of(desk: &jam_desk::Desk, role: &str) -> String {
    let output = desk
        .command(std::env::current_exe().unwrap().to_str().unwrap())
        .env(ROLE, role)
        .output()
        .unwrap();
    assert!(output.status.success(), "{role} failed");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
