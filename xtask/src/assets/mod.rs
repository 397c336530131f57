//! Renders music and sounds from their sources.
//!
//! Each folder of assets may hold a `source/` folder with three kinds of recipe:
//!
//! - `music.toml` lists the scores beside it, which are in ABC notation. Each layer of a score
//!   becomes `music/SCORE/LAYER.ogg`, and its notes can go into `notes.mid` there. [`Piece`] explains the keys.
//! - `suites.toml` lists the scores that hold a tune for each section of a song. [`Suite`] explains
//!   the keys.
//! - `effects.toml` describes each sound as a mix of synthesised parts and of voices from
//!   `effects.abc`. Each becomes `sounds/NAME.ogg`. [`Effect`] and [`part::Part`] explain the keys.
//!
//! Rendering again on the same system gives the same bytes.

mod clip;
mod curve;
mod effect;
mod filter;
mod music;
mod notes;
mod part;
mod programs;
mod room;
mod score;
mod suite;
mod wave;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

use clip::Clip;
use effect::Effect;
use music::Piece;
use programs::Programs;
use score::voices_named;
use suite::Suite;

/// The sample rate of every file.
const SAMPLE_RATE: u32 = 48_000;

/// Renders the audio of every game, and of the engine's examples, in the workspace at `root`.
/// With `only`, it renders just the scores of that name.
///
/// Needs the Debian packages abcmidi, fluidsynth, fluid-soundfont-gm, vorbis-tools and opus-tools.
pub fn render(root: &Path, only: Option<&str>) -> Result<()> {
    let programs = Programs::new()?;
    let is_wanted = |name: &str| only.is_none_or(|only| only == name);
    let folders = asset_folders(root)?;
    if let Some(name) = only {
        let has_score = |folder: &PathBuf| folder.join(format!("source/{name}.abc")).exists();
        ensure!(
            folders.iter().any(has_score),
            "no `source` folder has a score {name}.abc."
        );
    }
    for folder in folders {
        render_music(&folder, is_wanted, &programs)?;
        render_suites(&folder, is_wanted, &programs)?;
        if is_wanted("effects") {
            render_effects(&folder, &programs)?;
        }
    }
    Ok(())
}

fn render_suites(
    folder: &Path,
    is_wanted: impl Fn(&str) -> bool,
    programs: &Programs,
) -> Result<()> {
    let suites = recipes::<Suite>(&folder.join("source/suites.toml"))?;
    for (name, suite) in suites.iter().filter(|(name, _)| is_wanted(name)) {
        let path = folder.join(format!("source/{name}.abc"));
        println!("Rendering {}", path.display());
        suite
            .render(&read(&path)?, &folder.join("music").join(name), programs)
            .with_context(|| path.display().to_string())?;
    }
    Ok(())
}

fn render_music(
    folder: &Path,
    is_wanted: impl Fn(&str) -> bool,
    programs: &Programs,
) -> Result<()> {
    let pieces = recipes::<Piece>(&folder.join("source/music.toml"))?;
    for (name, piece) in pieces.iter().filter(|(name, _)| is_wanted(name)) {
        let path = folder.join(format!("source/{name}.abc"));
        println!("Rendering {}", path.display());
        let score = read(&path)?;
        for layer in piece.layers() {
            let clip = piece
                .render(&score, layer, programs)
                .with_context(|| format!("{}: layer \"{layer}\"", path.display()))?;
            let file = folder.join(format!("music/{name}/{layer}.ogg"));
            programs.encode(&clip, piece.quality, &file)?;
        }
        if let Some(midi) = piece.midi_file(&score, programs)? {
            fs::write(folder.join(format!("music/{name}/notes.mid")), midi)?;
        }
    }
    Ok(())
}

fn render_effects(folder: &Path, programs: &Programs) -> Result<()> {
    let path = folder.join("source/effects.toml");
    let effects = recipes::<Effect>(&path)?;
    if !effects.is_empty() {
        println!("Rendering {}", path.display());
    }
    let score_path = path.with_extension("abc");
    for (name, effect) in effects {
        let clip = effect
            .render(|| play_voices(&score_path, &name, programs))
            .with_context(|| format!("{}: effect \"{name}\"", path.display()))?;
        let file = folder.join(format!("sounds/{name}.ogg"));
        programs.encode(&clip, effect::QUALITY, &file)?;
    }
    Ok(())
}

/// Plays the voices called `name` in the score at `path`.
fn play_voices(path: &Path, name: &str, programs: &Programs) -> Result<Clip> {
    let context = || path.display().to_string();
    let voices = voices_named(&read(path)?, name).with_context(context)?;
    programs.play(&voices).with_context(context)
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
