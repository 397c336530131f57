//! The code and the assets that a new game starts with.

use super::{copy_folder, write};
use crate::workspace::{files_below, names_in, root};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "crates/jam-engine/examples";

/// The template's assets: the name of each in a new game, and its path among the examples' assets.
const ASSETS: [(&str, &str); 7] = [
    ("song.toml", "music/pulse.toml"),
    ("pulse/drums.ogg", "music/pulse/drums.ogg"),
    ("pulse/bass.ogg", "music/pulse/bass.ogg"),
    ("pulse/pad.ogg", "music/pulse/pad.ogg"),
    ("pulse/lead.ogg", "music/pulse/lead.ogg"),
    ("rock.svg", "art/rock.svg"),
    ("hit.ogg", "sounds/hit.ogg"),
];

pub struct Sources {
    /// The text of each file, by its path in `src`.
    files: BTreeMap<PathBuf, String>,
    is_example: bool,
}

impl Sources {
    /// Those of `example`, or else of the template.
    pub fn of(example: Option<&str>) -> Result<Self> {
        let mut files = BTreeMap::new();
        match example {
            Some(name) => files = read_example(name)?,
            None => {
                _ = files.insert(
                    "main.rs".into(),
                    include_str!("../../template/main.rs").into(),
                )
            }
        }
        Ok(Self {
            files,
            is_example: example.is_some(),
        })
    }

    /// Writes them into the folder `game`, with the game's `title` and a new id.
    pub fn write(&self, title: &str, game: &Path) -> Result<()> {
        for (path, text) in &self.files {
            let text = with_identity(text, title).replace("\"examples/assets\"", "\"assets\"");
            write(&game.join("src").join(path), text)?;
        }
        let examples_assets = root().join(EXAMPLES).join("assets");
        if self.is_example {
            copy_folder(&examples_assets, &game.join("assets"))
        } else {
            copy_assets(&examples_assets, game)
        }
    }

    /// The manifest's lines for the crates that they use, and that only examples have.
    pub fn other_dependencies(&self) -> Result<String> {
        let manifest = fs::read_to_string(root().join("crates/jam-engine/Cargo.toml"))?;
        let manifest: toml::Table = manifest.parse()?;
        let crates = manifest["dev-dependencies"].as_table();
        let mut lines = String::new();
        for (name, dependency) in crates.context("jam-engine has no dev-dependencies")? {
            let import = format!("use {name}::");
            if self.files.values().any(|text| text.contains(&import)) {
                lines += &format!("{name} = {dependency}\n");
            }
        }
        Ok(lines)
    }
}

/// An example is one file, or a folder with a `main.rs`.
fn read_example(name: &str) -> Result<BTreeMap<PathBuf, String>> {
    let examples = root().join(EXAMPLES);
    let names = names_in(&examples)?;
    ensure!(
        names.iter().any(|other| other == name),
        "no example is named {name:?}. The examples are {}.",
        names.join(", ")
    );
    let folder = examples.join(name);
    let mut files = BTreeMap::new();
    if folder.is_dir() {
        for path in files_below(&folder)? {
            files.insert(path.clone(), fs::read_to_string(folder.join(path))?);
        }
    } else {
        files.insert(
            "main.rs".into(),
            fs::read_to_string(folder.with_extension("rs"))?,
        );
    }
    Ok(files)
}

/// `source` with `title` in its call of `Setup::new`, if it has one, and a random id after that.
fn with_identity(source: &str, title: &str) -> String {
    let Some((before, from_title)) = source.split_once("Setup::new(\"") else {
        return source.to_owned();
    };
    let after = from_title.split_once("\")").map_or("", |(_, after)| after);
    // The standard library seeds its hashers from the system's RNG.
    let id = RandomState::new().hash_one(title) as u32;
    format!(
        "{before}Setup::new({title:?})
            // It keeps players' saves apart from those of other games of this name. Never change it.
            .id(\"{id:08x}\"){after}"
    )
}

/// Gives the game in the folder `game` the template's assets.
pub fn copy_assets(examples_assets: &Path, game: &Path) -> Result<()> {
    for (name, source) in ASSETS {
        let content = fs::read(examples_assets.join(source))?;
        write(&game.join("assets").join(name), content)?;
    }
    Ok(())
}
