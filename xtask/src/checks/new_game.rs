//! Following the tutorial: a new project is made, changed as the tutorial says, tested and run.

use super::outside::cargo_in;
use crate::workspace::{root, run};
use anyhow::{Result, ensure};
use std::fs;

pub fn check() -> Result<()> {
    let folder = tempfile::tempdir()?;
    // With spaces, as in many people's home folders.
    let project = folder.path().join("a new game");
    crate::new::start("fresh-game", Some(&project))?;

    let main = project.join("src/main.rs");
    let tutorial = fs::read_to_string(root().join("docs/tutorial.md"))?;
    let source = fs::read_to_string(&main)?;
    fs::write(&main, apply_diffs(&tutorial, source)?)?;

    run(&mut cargo_in(&project, "test")?)?;
    let play = "run -- --headless --seconds 3 --screenshot shot.png";
    run(&mut cargo_in(&project, play)?)?;
    ensure!(
        project.join("shot.png").exists(),
        "the new game saved no screenshot"
    );
    Ok(())
}

/// `source`, after each `diff` block of the tutorial.
fn apply_diffs(tutorial: &str, mut source: String) -> Result<String> {
    for from_block in tutorial.split("```diff").skip(1) {
        let old = lines_marked('-', from_block);
        let new = lines_marked('+', from_block);
        ensure!(
            source.matches(&old).count() == 1,
            "the tutorial changes a line that the template lacks: {old}"
        );
        source = source.replace(&old, &new);
    }
    Ok(source)
}

/// The lines of a diff block that start with `mark`, without it.
fn lines_marked(mark: char, from_block: &str) -> String {
    let block = from_block.lines().take_while(|&line| line != "```");
    let marked: Vec<&str> = block.filter_map(|line| line.strip_prefix(mark)).collect();
    marked.join("\n")
}
