//! Build times of a new game, beside an empty one on macroquad and kira. Downloads are not counted.

use super::measure::{median, row, timed};
use super::processes::{cargo, run_or_panic};
use std::fs;
use std::path::Path;

const PEER_MANIFEST: &str = "\
[package]
name = 'peer'
edition = '2024'
[dependencies]
macroquad = '0.4'
kira = '0.12'
";

const PEER_MAIN: &str = r#"
#[macroquad::main("")]
async fn main() {
    let _kira = kira::AudioManager::<kira::DefaultBackend>::new(Default::default());
    loop {
        macroquad::shapes::draw_circle(200.0, 9., 9., macroquad::color::RED);
        macroquad::window::next_frame().await
    }
}
"#;

/// A number that stands in both games' `main.rs`. The one-line change replaces it.
const EDITED_NUMBER: &str = "200.0";

/// One project's cells of the table.
struct BuildTimes {
    cold_debug: String,
    one_line_change: String,
    cold_release: String,
}

pub fn run() {
    let folder = jam_desk::TempDir::new().unwrap();
    let our_project = folder.path().join("ours");
    run_or_panic(cargo("xtask new timed-game --path").arg(&our_project));

    let peer_project = folder.path().join("peer");
    fs::create_dir_all(peer_project.join("src")).unwrap();
    fs::write(peer_project.join("Cargo.toml"), PEER_MANIFEST).unwrap();
    fs::write(peer_project.join("src/main.rs"), PEER_MAIN).unwrap();

    let ours = measure(&our_project);
    let peer = measure(&peer_project);
    let compare = |what, ours, peer| row(what, ours, format!("macroquad with kira {peer}"));
    compare("A cold debug build", ours.cold_debug, peer.cold_debug);
    compare(
        "A one-line change",
        ours.one_line_change,
        peer.one_line_change,
    );
    compare("A cold release build", ours.cold_release, peer.cold_release);
}

fn measure(project: &Path) -> BuildTimes {
    run_cargo_in(project, "fetch --quiet");
    BuildTimes {
        cold_debug: time_cold_build(project, "build --quiet"),
        one_line_change: time_one_line_change(project),
        cold_release: time_cold_build(project, "build --quiet --release"),
    }
}

fn time_cold_build(project: &Path, arguments: &str) -> String {
    let cpu_before = children_cpu_seconds();
    let seconds = timed(|| run_cargo_in(project, arguments)).seconds;
    let cpu = children_cpu_seconds() - cpu_before;
    format!("{cpu:.0} s of CPU, {seconds:.0} s")
}

/// The median of five debug builds, each after a change to one number.
fn time_one_line_change(project: &Path) -> String {
    let main = project.join("src/main.rs");
    let source = fs::read_to_string(&main).unwrap();
    assert!(source.contains(EDITED_NUMBER));

    let mut seconds = Vec::new();
    for number in ["201.0", "202.0", "203.0", "204.0", "205.0"] {
        fs::write(&main, source.replace(EDITED_NUMBER, number)).unwrap();
        seconds.push(timed(|| run_cargo_in(project, "build --quiet")).seconds);
    }
    format!("{:.1} s", median(seconds))
}

/// Runs cargo with a target folder of the project's own, so that nothing is built already.
fn run_cargo_in(project: &Path, arguments: &str) {
    let mut cargo = cargo(arguments);
    cargo.current_dir(project);
    cargo.env("CARGO_TARGET_DIR", project.join("target"));
    run_or_panic(&mut cargo);
}

/// The CPU time that this program's finished child processes have used.
fn children_cpu_seconds() -> f64 {
    // The places of `cutime` and `cstime` among the fields after the program's name. See proc(5).
    const USER_FIELD: usize = 13;
    const SYSTEM_FIELD: usize = 14;
    const TICKS_PER_SECOND: f64 = 100.0;

    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    // The name is in brackets, and may itself contain spaces.
    let (_, after_name) = stat.rsplit_once(") ").unwrap();
    let fields: Vec<&str> = after_name.split(' ').collect();
    let seconds = |field: usize| fields[field].parse::<f64>().unwrap() / TICKS_PER_SECOND;
    seconds(USER_FIELD) + seconds(SYSTEM_FIELD)
}
