//! Following the tutorial as a teammate would. A new project is made, which takes the engine from a
//! git repository. A fresh clone of it is changed as the tutorial says, tested and run.

use super::outside::{WORKSPACE_FEATURES, cargo_in};
use crate::new::{self, Engine, Project};
use crate::workspace::{command, names_in, output_of, root, run, target};
use anyhow::{Result, bail, ensure};
use std::fs;
use std::path::{Path, PathBuf};

/// The one crate that an example says it needs besides.
const TILED: &str = "[dependencies]\ntiled = { version = \"*\", default-features = false }\n";

pub fn check() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let original = Project {
        folder: &folder.path().join("original"),
        engine: publish_engine()?,
    };
    new::start("fresh-game", None, Some(&original))?;
    commit_all(original.folder)?;
    // With spaces, as in many people's home folders.
    let project = folder.path().join("a new game");
    run(command("git")
        .args(["clone", "--quiet"])
        .arg(original.folder)
        .arg(&project))?;

    let tutorial = fs::read_to_string(root().join("docs/tutorial.md"))?;
    let edited = ["src/main.rs", "assets/song.toml"].map(|file| project.join(file));
    for from_block in tutorial.split("```diff").skip(1) {
        apply_diff(from_block, &edited)?;
    }

    let manifest = project.join("Cargo.toml");
    let with_tiled = fs::read_to_string(&manifest)?.replace("[dependencies]\n", TILED);
    fs::write(&manifest, with_tiled + WORKSPACE_FEATURES)?;
    paste_examples(&project)?;

    run(&mut cargo_in(&project, "test")?)?;
    let play = "run -- --headless --seconds 3 --screenshot shot.png";
    run(&mut cargo_in(&project, play)?)?;
    ensure!(
        project.join("shot.png").exists(),
        "the new game saved no screenshot"
    );
    Ok(())
}

/// Makes a git repository of the engine as it is now, with any changes that are not committed.
fn publish_engine() -> Result<Engine> {
    let folder = target()?.join("published-engine");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    new::copy_engine(&folder)?;
    let revision = commit_all(&folder)?;
    let path = folder.to_string_lossy().replace('\\', "/");
    let url = format!("file:///{}", path.trim_start_matches('/'));
    Ok(Engine::Git { url, revision })
}

/// Makes `folder` a repository with one commit, and returns its hash. The same files give the same
/// hash, so cargo need not compile them again.
fn commit_all(folder: &Path) -> Result<String> {
    let git = |arguments: &str| {
        let mut git = command("git");
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "xtask");
            git.env(format!("GIT_{role}_EMAIL"), "xtask@example.org");
            git.env(format!("GIT_{role}_DATE"), "2000-01-01T00:00:00Z");
        }
        output_of(git.current_dir(folder).args(arguments.split(' ')))
    };
    git("init --quiet --initial-branch=main")?;
    git("add --all")?;
    git("commit --quiet --no-gpg-sign --no-verify --message=Start")?;
    Ok(git("rev-parse HEAD")?.trim().to_owned())
}

/// Makes the project's `cargo test` compile every example, with only a new game's dependencies.
/// They are the modules of one program, since linking each would take longer than all the rest.
fn paste_examples(project: &Path) -> Result<()> {
    let examples = root().join("crates/jam-engine/examples");
    let mut program = "#![allow(dead_code)]\nfn main() {}\n".to_owned();
    for name in names_in(&examples)? {
        let mut file = examples.join(&name).join("main.rs");
        if !file.exists() {
            file = examples.join(format!("{name}.rs"));
        }
        program += &format!("#[path = {file:?}]\nmod {name};\n");
    }
    fs::create_dir(project.join("examples"))?;
    Ok(fs::write(project.join("examples/pasted.rs"), program)?)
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
