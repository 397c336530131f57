//! Loading a manifest or a bare audio file, with progress on the terminal.

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jam_mixer::{Manifest, Song, SongLoader, SoundLoader};
use jam_rhythm::TempoDetector;
use std::path::{Path, PathBuf};

/// Returns a function that shows how much of the work is done, from 0 to 1.
pub fn progress(work: &'static str) -> impl Fn(f32) {
    let style =
        ProgressStyle::with_template("{msg} {bar:40} {percent}%").expect("the template is valid");
    let bar = ProgressBar::new(1000)
        .with_style(style)
        .with_message(work)
        .with_finish(ProgressFinish::AndClear);
    move |share| bar.set_position((share * 1000.0) as u64)
}

/// The text of a manifest to lie beside the audio file at `path`.
pub fn detect(path: &Path) -> Result<String> {
    let (mut loader, mut detector, show) = (
        SoundLoader::open(path)?,
        TempoDetector::new(),
        progress("Listening"),
    );
    while !loader.step()? {
        show(loader.progress());
    }
    detector.feed(loader.finish()?.frames());
    drop(show);
    let tempo = detector
        .finish()
        .with_context(|| format!("{} has no tempo", path.display()))?;
    let mut text = "# Save this beside the audio file.\n".to_owned();
    if !tempo.sure {
        let doubt = "Unsure: the beat is faint or unsteady. Check it with `jam-song play --click`.";
        eprintln!("warning: {doubt}");
        text += &format!("# {doubt}\n");
    }
    let file = toml::Value::from(&*path.file_name().unwrap_or_default().to_string_lossy());
    let (bpm, offset) = (tempo.bpm, tempo.offset.to_millis());
    Ok(text
        + &format!(
            "bpm = {bpm:.4}\noffset_ms = {offset:.1}\n\n[[layer]]\nname = \"song\"\nfile = {file}\n"
        ))
}

/// The song at `path`, and every file that it is made from.
pub fn song(path: &Path) -> Result<(Song, Vec<PathBuf>)> {
    let (folder, mut files) = (
        path.parent().unwrap_or(Path::new("")),
        vec![path.to_owned()],
    );
    let manifest = match path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    {
        true => Manifest::load(path)?,
        false => Manifest::parse(&path.display().to_string(), &detect(path)?)?,
    };
    let mut loader = SongLoader::new(manifest, |file| {
        SoundLoader::open(files.push_mut(folder.join(file)))
    })?;
    let show = progress("Loading");
    while !loader.step()? {
        show(loader.progress());
    }
    Ok((loader.finish()?, files))
}
