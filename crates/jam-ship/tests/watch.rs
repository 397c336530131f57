//! `watch`, with the real cargo and a stand-in for the game.

use std::fs;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

const MANIFEST: &str = "\
[package]
name = 'stand-in'
edition = '2024'
[package.metadata.jam]
title = 'Stand-in'
[workspace]
";

/// It notes in `journal` what it was handed and each order. `START` is run first.
const GAME: &str = r#"
use std::io::Write;

fn note(line: String) {
    let journal = std::fs::File::options().create(true).append(true).open("journal");
    journal.unwrap().write_all((line + "\n").as_bytes()).unwrap();
}

fn main() {
    let handed = std::fs::read_to_string(std::env::var("JAM_HANDOVER").unwrap());
    let flags: Vec<String> = std::env::args().skip(1).collect();
    note(format!("NAME starts with {flags:?} from {}", handed.unwrap_or("nothing".into())));
    START;
    for order in std::io::stdin().lines().map(Result::unwrap) {
        note(format!("NAME hears {order:.40}"));
        if order.contains("hand_over") {
            return std::fs::write(std::env::var("JAM_WATCH").unwrap(), "NAME").unwrap();
        }
    }
}
"#;

/// Ends the watch, even if the test fails.
struct Watch(Child);

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Saves the game's code as an editor does, by renaming.
fn save(project: &Path, name: &str, start: &str) {
    let source = GAME.replace("NAME", name).replace("START", start);
    fs::write(project.join("draft"), source).unwrap();
    fs::rename(project.join("draft"), project.join("src/main.rs")).unwrap();
}

/// Returns the journal, once it has `text`.
fn wait_for(project: &Path, text: &str) -> String {
    let began = Instant::now();
    loop {
        let journal = fs::read_to_string(project.join("journal")).unwrap_or_default();
        if journal.contains(text) {
            return journal;
        }
        assert!(began.elapsed().as_secs() < 300, "no {text} in {journal}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn each_build_takes_over_and_neither_an_error_nor_a_crash_loses_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("a game");
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("Cargo.toml"), MANIFEST).unwrap();
    save(&project, "first", "()");
    let mut command = Command::new(env!("CARGO_BIN_EXE_jam-ship"));
    command.args(["watch", "stand-in", "--seed", "7"]);
    command.current_dir(&project).env_remove("CARGO_TARGET_DIR");
    let mut watch = Watch(command.spawn().unwrap());
    wait_for(
        &project,
        r#"first starts with ["--seed", "7"] from nothing"#,
    );

    save(&project, "broken", "no_such_function()");
    let journal = wait_for(&project, r#"first hears {"failed":"error[E0425]"#);
    assert!(!journal.contains("hand_over"), "{journal}");

    save(&project, "crashing", "std::process::exit(1)");
    wait_for(
        &project,
        r#"crashing starts with ["--seed", "7"] from first"#,
    );

    save(&project, "quitting", "std::process::exit(0)");
    wait_for(
        &project,
        r#"quitting starts with ["--seed", "7"] from first"#,
    );
    assert!(watch.0.wait().unwrap().success());
}
