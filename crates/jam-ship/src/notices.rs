//! The licences that ship with a game: its own, and those of every crate that is built into it.

use crate::project::{Package, Project, ask_cargo};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use walkdir::WalkDir;

const INTRODUCTION: &str = "This program contains the Rust crates below. \
    The source of each is at its address, or on crates.io.\n";

/// How the name of a licence file starts, in upper case. OFL is the Open Font License.
const LICENCE_PREFIXES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "NOTICE", "OFL"];
/// Licences are looked for in a crate's subfolders too, since a font's lies beside the font.
const SEARCH_DEPTH: usize = 2;

/// Writes `folder/licenses`, for a build of `game` for `target`.
pub fn write(game: &Package, target: &str, folder: &Path) -> Result<()> {
    let folder = folder.join("licenses");
    fs::create_dir_all(&folder)?;
    for file in game.details()?.licenses {
        let source = game.folder().join(&file);
        let copy = folder.join(file.file_name().unwrap_or_default());
        fs::copy(&source, copy)
            .with_context(|| format!("cannot copy the licence {}", source.display()))?;
    }

    let notices = third_party_notices(&linked_crates(game, target)?)?;
    fs::write(folder.join("THIRD-PARTY.txt"), notices)?;
    Ok(())
}

/// The crates whose code ends up in the game's program, without the game itself.
fn linked_crates(game: &Package, target: &str) -> Result<Vec<Package>> {
    // `cargo metadata` has each crate's licence and folder, but lists too many crates. `cargo tree`
    // knows which of them this one game links.
    let tree = ask_cargo(&[
        "tree",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        "--target",
        target,
        "--package",
        &game.name,
    ])?;
    let mut packages = Project::read_with_dependencies(target)?.packages;
    packages.retain(|package| package.name != game.name && is_in_tree(package, &tree));
    Ok(packages)
}

/// Whether `cargo tree` printed `package`. Its lines start like `serde v1.0.200`.
fn is_in_tree(package: &Package, tree: &str) -> bool {
    let version = format!("v{}", package.version);
    tree.lines().any(|line| {
        let mut words = line.split(' ');
        words.next() == Some(&package.name) && words.next() == Some(&version)
    })
}

/// The text of `THIRD-PARTY.txt`: a list of the crates, and then their licences in full.
fn third_party_notices(packages: &[Package]) -> Result<String> {
    let mut notices = INTRODUCTION.to_owned();
    // Many crates have the very same licence text, which is then printed only once.
    let mut crates_by_text: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for package in packages {
        let Package { name, version, .. } = package;
        let license = package.license.as_deref().unwrap_or("");
        let address = package.repository.as_deref().unwrap_or("");
        write!(notices, "\n{name} {version}: {license} {address}")?;
        for text in licence_texts(package)? {
            crates_by_text.entry(text).or_default().push(name);
        }
    }
    for (text, crates) in crates_by_text {
        write!(notices, "\n\n\n======== {}\n\n{text}", crates.join(", "))?;
    }
    notices.push('\n');
    Ok(notices)
}

/// The contents of each licence file in a crate's folder.
fn licence_texts(package: &Package) -> Result<Vec<String>> {
    let entries = WalkDir::new(package.folder())
        .max_depth(SEARCH_DEPTH)
        .sort_by_file_name();
    let mut texts = Vec::new();
    for entry in entries {
        let path = entry?.into_path();
        if is_licence(&path) {
            let bytes = fs::read(path)?;
            texts.push(String::from_utf8_lossy(&bytes).trim().to_owned());
        }
    }
    Ok(texts)
}

fn is_licence(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let name = name.to_string_lossy().to_uppercase();
    let has_prefix = LICENCE_PREFIXES
        .iter()
        .any(|prefix| name.starts_with(prefix));
    has_prefix && path.is_file()
}
