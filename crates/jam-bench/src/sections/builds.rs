//! Build times of a new game, beside the first release's and an empty one on macroquad and kira.
//! Downloads are not counted.

use super::measure::{median, row, timed};
use super::processes::{cargo, check_out_release, run_or_panic, target_folder};
use super::rehearsing::time_watching;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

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

const GAME: &str = "timed-game";
/// A number that stands in both games' `main.rs`. The one-line change replaces it.
const EDITED_NUMBER: &str = "200.0";

pub fn debug() {
    let folder = jam_desk::TempDir::new().unwrap();
    let projects = [our_game, released_game, peers_game].map(|make| make(folder.path()));
    let compare = |what, [ours, released, peer]: [String; 3]| {
        row(
            what,
            ours,
            format!("the first release {released}; macroquad with kira {peer}"),
        );
    };

    let cold = projects
        .each_ref()
        .map(|it| time_cold_build(it, "build --quiet"));
    compare("A cold debug build", cold);
    compare(
        "A one-line change",
        projects.each_ref().map(|it| time_one_line_change(it)),
    );
    let ours = &projects[0];
    let watching = time_watching(ours, GAME, |number| change_one_line(ours, number));
    row("`watch`, from a save to the count-in", watching, "");
}

pub fn optimised() {
    let folder = jam_desk::TempDir::new().unwrap();
    let [ours, peer] = [our_game, peers_game]
        .map(|make| time_cold_build(&make(folder.path()), "build --quiet --release"));
    row(
        "A cold release build",
        ours,
        format!("macroquad with kira {peer}"),
    );
}

// Each of these three makes a project in `folder`, and returns its path.

fn our_game(folder: &Path) -> PathBuf {
    let project = folder.join("ours");
    run_or_panic(cargo(&format!("xtask new {GAME} --path")).arg(&project));
    project
}

fn released_game(folder: &Path) -> PathBuf {
    let [engine, project] = ["release", "released"].map(|name| folder.join(name));
    check_out_release(&engine);
    let mut new = cargo(&format!("xtask new {GAME} --path"));
    new.env("CARGO_TARGET_DIR", target_folder().join("released-xtask"));
    run_or_panic(new.arg(&project).current_dir(engine));
    project
}

fn peers_game(folder: &Path) -> PathBuf {
    let project = folder.join("peer");
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("Cargo.toml"), PEER_MANIFEST).unwrap();
    fs::write(project.join("src/main.rs"), PEER_MAIN).unwrap();
    project
}

fn time_cold_build(project: &Path, arguments: &str) -> String {
    run_cargo_in(project, "fetch --quiet");
    let cpu_before = children_cpu_seconds();
    let seconds = timed(|| run_cargo_in(project, arguments)).seconds;
    let cpu = children_cpu_seconds() - cpu_before;
    format!("{cpu:.0} s of CPU, {seconds:.0} s")
}

/// The median of five debug builds, each after a change to one number.
fn time_one_line_change(project: &Path) -> String {
    let mut seconds = Vec::new();
    for number in 201..206 {
        change_one_line(project, number);
        seconds.push(timed(|| run_cargo_in(project, "build --quiet")).seconds);
    }
    format!("{:.1} s", median(seconds))
}

/// Saves the project's code as it was at first, but with `number` in it.
fn change_one_line(project: &Path, number: u32) {
    let [main, original] = ["src/main.rs", "original"].map(|file| project.join(file));
    if !original.exists() {
        fs::copy(&main, &original).unwrap();
    }
    let source = fs::read_to_string(original).unwrap();
    assert!(source.contains(EDITED_NUMBER));
    fs::write(main, source.replace(EDITED_NUMBER, &format!("{number}.0"))).unwrap();
}

fn run_cargo_in(project: &Path, arguments: &str) {
    let mut cargo = cargo(arguments);
    move_to(&mut cargo, project);
    run_or_panic(&mut cargo);
}

/// Has `command` build in a target folder of the project's own, where nothing is built at first.
pub fn move_to(command: &mut Command, project: &Path) {
    command.current_dir(project);
    command.env("CARGO_TARGET_DIR", project.join("target"));
    // These would replace what the project's own profile says.
    command.env_remove("CARGO_INCREMENTAL");
    command.env_remove("CARGO_PROFILE_DEV_DEBUG");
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
