//! Renders music and sounds from their sources.
//!
//! Each folder of assets may hold a `source/`, whose `music.toml` lists the scores beside it. The same sources and
//! the same versions of abc2midi, FluidSynth and oggenc give the same bytes.

mod clip;
mod filter;
mod music;
mod programs;
mod score;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use music::Piece;
use programs::Programs;

/// Frames a second, in every file.
const RATE: u32 = 48_000;

/// Renders the audio of every game, and of the engine's examples, in the workspace at `root`.
///
/// Needs the Debian packages abcmidi, fluidsynth, fluid-soundfont-gm and vorbis-tools.
pub fn render(root: &Path) -> Result<()> {
    let programs = Programs::new()?;
    for folder in asset_folders(root)? {
        let source = folder.join("source");
        for (name, piece) in recipes::<Piece>(&source.join("music.toml"))? {
            let path = source.join(format!("{name}.abc"));
            let score = read(&path)?;
            for layer in piece.layers() {
                let clip = piece
                    .render(&score, layer, &programs)
                    .with_context(|| format!("{}: layer \"{layer}\"", path.display()))?;
                let file = folder.join("music").join(&name).join(format!("{layer}.ogg"));
                programs.encode(&clip, piece.quality, &file)?;
                println!("{}", file.strip_prefix(root).unwrap_or(&file).display());
            }
        }
    }
    Ok(())
}

/// Every folder that may hold a `source/`, in a fixed order.
fn asset_folders(root: &Path) -> Result<Vec<PathBuf>> {
    let games = root.join("assets");
    let mut folders = vec![root.join("crates/jam-engine/examples/assets")];
    for entry in fs::read_dir(&games).with_context(|| format!("cannot list {}", games.display()))? {
        folders.push(entry?.path());
    }
    folders.sort();
    Ok(folders)
}

/// The recipes in a file, by name. A file that does not exist has none.
fn recipes<T: DeserializeOwned>(path: &Path) -> Result<BTreeMap<String, T>> {
    if !path.exists() {
        return Ok(BTreeMap::new());
    }
    toml::from_str(&read(path)?).with_context(|| path.display().to_string())
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
