//! The licences that travel with a game: its own, and those of everything built into it.

use crate::project::{Package, Project, ask_cargo};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

const INTRODUCTION: &str = "This program contains the Rust crates below. The source of each is at its address, or on crates.io.\n";

fn is_licence(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_uppercase();
    path.is_file()
        && ["LICENSE", "LICENCE", "COPYING", "NOTICE", "OFL"]
            .iter()
            .any(|start| name.starts_with(start))
}

/// Writes `folder/licenses`.
pub fn write(game: &Package, target: &str, folder: &Path) -> Result<()> {
    let folder = folder.join("licenses");
    fs::create_dir_all(&folder)?;
    for file in game.details()?.licenses {
        let path = game.folder().join(&file);
        let copied = fs::copy(&path, folder.join(file.file_name().unwrap_or_default()));
        copied.with_context(|| format!("cannot copy the licence {}", path.display()))?;
    }

    let options = [
        "tree",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        "--target",
        target,
        "--package",
        &game.name,
    ];
    let tree = ask_cargo(&options)?;
    let is_used = |package: &&Package| {
        let id = [package.name.clone(), format!("v{}", package.version)];
        package.name != game.name && tree.lines().any(|line| line.split(' ').take(2).eq(&id))
    };
    let (project, mut notices) = (
        Project::read_with_dependencies(target)?,
        INTRODUCTION.to_owned(),
    );
    let mut users: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for package in project.packages.iter().filter(is_used) {
        let [license, address] =
            [&package.license, &package.repository].map(|text| text.as_deref().unwrap_or(""));
        write!(
            notices,
            "\n{} {}: {license} {address}",
            package.name, package.version
        )?;
        // Two levels, for a font's licence.
        for entry in walkdir::WalkDir::new(package.folder())
            .max_depth(2)
            .sort_by_file_name()
        {
            if let Some(path) = Some(entry?.into_path()).filter(|path| is_licence(path)) {
                users
                    .entry(String::from_utf8_lossy(&fs::read(path)?).trim().to_owned())
                    .or_default()
                    .push(&package.name);
            }
        }
    }
    for (text, users) in users {
        write!(notices, "\n\n\n======== {}\n\n{text}", users.join(", "))?;
    }
    Ok(fs::write(folder.join("THIRD-PARTY.txt"), notices + "\n")?)
}
