//! All that `cargo xtask test` runs.

use crate::system::{self, Need};
use crate::{cargo, names_in, root, run, target};
use anyhow::{Result, ensure};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;
use std::time::Instant;

/// The crates that also work with their device left out.
const CORES: &str = "--package jam-mixer --package jam-trail --no-default-features";

fn stage(name: &str, work: impl FnOnce() -> Result<()>) -> Result<()> {
    println!("\n==== {name}");
    let began = Instant::now();
    work()?;
    println!("==== {name}: passed in {} s", began.elapsed().as_secs());
    Ok(())
}

pub fn run_all(with_web: bool) -> Result<()> {
    system::install(&[Need::Building, Need::Drawing, Need::Windows, Need::Desk])?;
    system::install(if with_web { &[Need::Browser] } else { &[] })?;
    system::install_linters()?;
    stage("Format", || run(&mut cargo("fmt --all --check")))?;
    stage("Clippy", || {
        run(&mut cargo(
            "clippy --locked --workspace --all-targets -- -D warnings",
        ))?;
        run(&mut cargo(&format!("clippy {CORES} -- -D warnings")))
    })?;
    stage("Docs", || {
        run(cargo("doc --workspace --no-deps --lib").env("RUSTDOCFLAGS", "-D warnings"))
    })?;
    stage("Tests", || {
        run(&mut cargo("test --no-fail-fast"))?;
        // Apart, so that each is built with the features that it is run with.
        run(&mut cargo("test --package xtask"))?;
        run(&mut cargo("test --package jam-ship"))
    })?;
    stage("Examples", examples)?;
    stage("A new game", new_game)?;
    if with_web {
        stage("Browser", || {
            run(&mut cargo("run --package jam-ship -- check --web"))?;
            run(&mut cargo("run --package jam-ship -- dist --web"))?;
            run(&mut cargo(
                "test --no-fail-fast --tests -- --ignored browser::",
            ))
        })?;
    }
    println!("\nAll passed.");
    Ok(())
}

/// Their pictures stay in `target/examples`.
fn examples() -> Result<()> {
    run(&mut cargo("build --examples"))?;
    let (programs, folder) = (target()?.join("debug/examples"), target()?.join("examples"));
    fs::create_dir_all(&folder)?;
    let example = |name: &str| {
        let mut command = Command::new(programs.join(format!("{name}{EXE_SUFFIX}")));
        command.current_dir(&folder);
        command
    };
    for name in names_in("crates/jam-engine/examples")? {
        let has_bot = String::from_utf8(example(&name).arg("--help").output()?.stdout)?
            .contains("--autoplay");
        let flags =
            format!("--headless --seed 1 --seconds 6.1 --size 640x360 --screenshot {name}.png");
        run(example(&name)
            .args(flags.split(' '))
            .args(has_bot.then_some("--autoplay")))?;
    }
    // jam-mixer's `speaker` would be heard.
    ["heard_time", "bus_and_judge", "offline", "bare_wgpu"]
        .into_iter()
        .try_for_each(|name| run(&mut example(name)))
}

/// Makes a project outside the checkout, makes the tutorial's changes to it, and tests and runs it there.
fn new_game() -> Result<()> {
    let (folder, target) = (tempfile::tempdir()?, target()?);
    let project = folder.path().join("a new game");
    crate::new::start("fresh-game", Some(&project))?;
    let there = |arguments| {
        run(cargo(arguments)
            .current_dir(&project)
            .env("CARGO_TARGET_DIR", &target))
    };
    let main = project.join("src/main.rs");
    fs::write(
        &main,
        follow(
            &fs::read_to_string(root().join("docs/tutorial.md"))?,
            fs::read_to_string(&main)?,
        )?,
    )?;
    there("test")?;
    there("run -- --headless --seconds 3 --screenshot shot.png")?;
    ensure!(
        project.join("shot.png").exists(),
        "the new game saved no screenshot"
    );
    Ok(())
}

/// `source`, after each of the tutorial's diffs.
fn follow(tutorial: &str, source: String) -> Result<String> {
    tutorial
        .split("```diff")
        .skip(1)
        .try_fold(source, |source, rest| {
            let lines = || rest.lines().take_while(|&line| line != "```");
            let [old, new] = ['-', '+'].map(|sign| {
                Vec::from_iter(lines().filter_map(|line| line.strip_prefix(sign))).join("\n")
            });
            ensure!(
                source.matches(&old).count() == 1,
                "the tutorial changes a line that the template lacks: {old}"
            );
            Ok(source.replace(&old, &new))
        })
}
