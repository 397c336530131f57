//! Following the tutorial: a new project is made, changed as the tutorial says, tested and run.

use super::outside::{WORKSPACE_FEATURES, cargo_in};
use crate::workspace::{root, run};
use anyhow::{Result, bail, ensure};
use std::fs;
use std::path::PathBuf;

pub fn check() -> Result<()> {
    let folder = tempfile::tempdir()?;
    // With spaces, as in many people's home folders.
    let project = folder.path().join("a new game");
    crate::new::start("fresh-game", Some(&project))?;

    let tutorial = fs::read_to_string(root().join("docs/tutorial.md"))?;
    let edited = ["src/main.rs", "assets/song.toml"].map(|file| project.join(file));
    for from_block in tutorial.split("```diff").skip(1) {
        apply_diff(from_block, &edited)?;
    }

    let manifest = project.join("Cargo.toml");
    fs::write(
        &manifest,
        fs::read_to_string(&manifest)? + WORKSPACE_FEATURES,
    )?;

    run(&mut cargo_in(&project, "test")?)?;
    let play = "run -- --headless --seconds 3 --screenshot shot.png";
    run(&mut cargo_in(&project, play)?)?;
    ensure!(
        project.join("shot.png").exists(),
        "the new game saved no screenshot"
    );
    Ok(())
}

/// Applies the `diff` block at the start of `from_block` to the one of `files` that it fits.
fn apply_diff(from_block: &str, files: &[PathBuf]) -> Result<()> {
    let old = lines_marked('-', from_block);
    let new = lines_marked('+', from_block);
    for file in files {
        let text = fs::read_to_string(file)?;
        if text.matches(&old).count() == 1 {
            return Ok(fs::write(file, text.replace(&old, &new))?);
        }
    }
    bail!("the tutorial changes a line that the template lacks: {old}")
}

/// The lines of a diff block that start with `mark`, without it.
fn lines_marked(mark: char, from_block: &str) -> String {
    let block = from_block.lines().take_while(|&line| line != "```");
    let marked: Vec<&str> = block.filter_map(|line| line.strip_prefix(mark)).collect();
    marked.join("\n")
}
