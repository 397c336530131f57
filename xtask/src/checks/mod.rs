//! All that `cargo xtask test` runs.
//!
//! Tests with a window or a browser mostly wait for game time to pass, and compiling has moments
//! with one busy core. So the order below always keeps two things going.

mod background;
mod examples;
mod new_game;
mod outside;
mod release;

use crate::system::{self, Need};
use crate::workspace::{self, cargo, root};
use anyhow::{Result, ensure};
use background::Background;
use std::process::Command;
use std::time::Instant;

/// How much to check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The lints, and the tests that take no more than a moment.
    Quick,
    Native,
    NativeAndWeb,
}

/// The crates that also work with their device left out.
const CORES: &str = "--package jam-mixer --package jam-trail --no-default-features";
/// The modules of tests that the quick run leaves out: they play in real time, or many games.
const SLOW_MODULES: [&str; 3] = ["window::", "speaker::", "sweeps::"];

pub fn run(scope: Scope) -> Result<()> {
    system::install_linters()?;
    // The zip needs no system package, so it can start while those are being installed.
    let web_zip = match scope {
        Scope::NativeAndWeb => Some(Background::when_idle(&mut jam_ship("dist lemmings --web"))?),
        _ => None,
    };
    let mut needs = vec![Need::Building, Need::Drawing];
    if scope != Scope::Quick {
        needs.extend([Need::Windows, Need::Desk]);
    }
    if scope == Scope::NativeAndWeb {
        needs.push(Need::Browser);
    }
    stage("Set-up", || system::install(&needs))?;
    stage("Format", || run_cargo("fmt --all --check"))?;
    if scope == Scope::Quick {
        quick()?;
    } else {
        native_tests()?;
        match web_zip {
            Some(zip) => lints_beside_browser_tests(zip)?,
            None => builds_and_lints()?,
        }
    }
    println!("\nAll passed.");
    Ok(())
}

/// Plays both games, as they are shipped, on every platform that Debian can offer.
pub fn everywhere() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "--everywhere needs Linux.");
    let needs = [
        Need::Building,
        Need::Drawing,
        Need::Windows,
        Need::Desk,
        Need::Browser,
        Need::ForWindows,
        Need::Everywhere,
    ];
    stage("Set-up", || system::install(&needs))?;
    stage("The archives", || workspace::run(&mut jam_ship("dist")))?;
    stage("Everywhere", || {
        run_cargo("test --no-fail-fast --tests -- --ignored everywhere::")
    })?;
    println!("\nAll passed.");
    Ok(())
}

/// Runs `jam-song check` on each of our songs: seams, clipping, lengths and the beat grid.
pub fn songs() -> Result<()> {
    system::install(&[Need::Building])?;
    stage("The songs", || {
        run_cargo("test --test song -- --include-ignored songs_have_no_warning")
    })
}

fn quick() -> Result<()> {
    stage("Clippy", || {
        run_cargo("clippy --locked --all-targets -- -D warnings")
    })?;
    stage("Quick tests", || {
        let mut tests = cargo("test --no-fail-fast --tests --");
        for module in SLOW_MODULES {
            tests.args(["--skip", module]);
        }
        workspace::run(&mut tests)
    })
}

fn lints_beside_browser_tests(zip: Background) -> Result<()> {
    stage("The web zip", || zip.finish())?;

    let browser = "test --no-fail-fast --tests -- --ignored browser::";
    let browser_tests = Background::cargo_test(&mut cargo(browser))?;
    // From here on the tests matter more: a page that gets no processor pauses its game.
    background::lower_own_priority();
    // Cargo would not start jam-ship while the other lints hold the target folder.
    let mut check_web = Command::new(workspace::built("jam-ship")?);
    let web_lints = Background::when_idle(check_web.args(["check", "--web"]).current_dir(root()))?;
    builds_and_lints()?;
    stage("Clippy for the browser", || web_lints.finish())?;
    stage("Browser tests", || browser_tests.finish())
}

fn native_tests() -> Result<()> {
    stage("Tests", || {
        run_cargo("test --no-fail-fast")?;
        // Apart, so that each is built with the features that it is run with.
        run_cargo("test --package xtask")?;
        run_cargo("test --package jam-ship")
    })?;
    stage("Examples", examples::run_all)
}

fn builds_and_lints() -> Result<()> {
    stage("Clippy", || {
        run_cargo("clippy --locked --workspace --all-targets -- -D warnings")?;
        run_cargo(&format!("clippy {CORES} -- -D warnings"))
    })?;
    stage("Docs", || {
        let mut rustdoc = cargo("doc --workspace --no-deps --lib");
        workspace::run(rustdoc.env("RUSTDOCFLAGS", "-D warnings"))
    })?;
    stage("A new game", new_game::check)?;
    stage("The release's programs", release::check)
}

fn jam_ship(arguments: &str) -> Command {
    cargo(&format!("run --package jam-ship -- {arguments}"))
}

fn run_cargo(arguments: &str) -> Result<()> {
    workspace::run(&mut cargo(arguments))
}

/// Does `work` under a heading, and says how long it took.
fn stage(name: &str, work: impl FnOnce() -> Result<()>) -> Result<()> {
    println!("\n==== {name}");
    let began = Instant::now();
    work()?;
    println!("==== {name}: done in {} s", began.elapsed().as_secs());
    Ok(())
}
