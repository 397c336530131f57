//! `jam-song detect`: writing a manifest for an audio file, by finding its tempo.

use crate::progress::Progress;
use anyhow::{Context, Result};
use jam_mixer::SoundLoader;
use jam_rhythm::TempoDetector;
use std::path::Path;

const UNSURE: &str =
    "Unsure: the beat is faint or unsteady. Check it with `jam-song play --click`.";

/// The text of a manifest that belongs in the same folder as the audio file at `path`.
pub fn manifest_for(path: &Path) -> Result<String> {
    let tempo = analyse(path)?
        .finish()
        .with_context(|| format!("{} has no tempo", path.display()))?;

    let mut text = String::from("# Save this beside the audio file.\n");
    if !tempo.sure {
        eprintln!("warning: {UNSURE}");
        text += &format!("# {UNSURE}\n");
    }
    text += &format!("bpm = {:.4}\n", tempo.bpm);
    text += &format!("offset_ms = {:.1}\n", tempo.offset.to_millis());

    // As a TOML value, the name is quoted correctly whatever characters it has.
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let file = toml::Value::from(file_name.as_ref());
    text += &format!("\n[[layer]]\nname = \"song\"\nfile = {file}\n");
    Ok(text)
}

/// A detector that has been fed the whole file.
fn analyse(path: &Path) -> Result<TempoDetector> {
    let mut loader = SoundLoader::open(path)?;
    let progress = Progress::start("Listening");
    while !loader.step()? {
        progress.set(loader.progress());
    }
    let mut detector = TempoDetector::new();
    detector.feed(loader.finish()?.frames());
    Ok(detector)
}
