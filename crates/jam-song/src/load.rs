//! Loading a song from a manifest or from a bare audio file, with progress on the terminal.

use crate::detect;
use crate::mixing::{Mixing, MixingFlags};
use crate::progress::Progress;
use anyhow::{Result, ensure};
use jam_mixer::{AudioFile, DiskFolder, Manifest, Song, SongLoader, SoundLoader};
use std::path::{Path, PathBuf};

pub struct LoadedSong {
    pub song: Song,
    pub mixing: Mixing,
    /// For each of the song's stems, its file as the manifest names it.
    pub stem_files: Vec<Option<String>>,
    /// What its charts hold besides notes and timing.
    pub left_out: Vec<String>,
    /// Whether a chart's author has allowed for any delay in its audio.
    pub is_timed_by_ear: bool,
    /// Every file that was read: the manifest, the buses, the charts and the audio.
    files: Vec<PathBuf>,
}

impl LoadedSong {
    /// Fails if `path`, which was given for `flag`, is one of the song's own files.
    pub fn refuse_to_overwrite(&self, path: &Path, flag: &str) -> Result<()> {
        ensure!(
            !self.is_made_from(path),
            "{} is part of the song. Choose another name for {flag}.",
            path.display()
        );
        Ok(())
    }

    /// Whether `path` leads to one of the song's own files, however it is spelt.
    fn is_made_from(&self, path: &Path) -> bool {
        // This fails for a file that does not exist, and such a file is not part of the song.
        let Ok(path) = path.canonicalize() else {
            return false;
        };
        self.files
            .iter()
            .any(|file| file.canonicalize().is_ok_and(|file| file == path))
    }
}

/// How a song's audio is held.
#[derive(Clone, Copy)]
pub enum Audio {
    /// In memory, to be measured.
    Decoded,
    /// As a game holds it. It can be of any length.
    Streamed,
}

/// Whether `path` is a chart, or a folder, which should have one.
pub fn is_charted(path: &Path) -> bool {
    path.is_dir() || jam_chart::is_chart(&path.to_string_lossy())
}

pub fn is_manifest(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// Loads a manifest, a chart or a song's folder. Any other file is audio, whose tempo is detected.
pub fn load(path: &Path, flags: &MixingFlags, audio: Audio) -> Result<LoadedSong> {
    let manifest = if is_manifest(path) || is_charted(path) {
        Manifest::load(path)?
    } else {
        Manifest::parse(&path.display().to_string(), &detect::manifest_for(path)?)?
    };

    let folder = path.parent().unwrap_or(Path::new(""));
    let mixing = Mixing::load(path, flags)?;
    let mut files = vec![path.to_owned()];
    files.extend(mixing.file.clone());
    let own_files = manifest.files().chain(manifest.chart_files());
    files.extend(own_files.map(|file| DiskFolder(folder).locate(file)));
    let stem_files = manifest.stem_files().map(|file| file.map(str::to_owned));
    let stem_files = stem_files.collect();

    let left_out = manifest.left_out().to_vec();
    let is_timed_by_ear = manifest.is_timed_by_ear();

    let mut loader = match audio {
        Audio::Decoded => SongLoader::new(manifest, |file| {
            SoundLoader::open(DiskFolder(folder).locate(file))
        })?,
        Audio::Streamed => SongLoader::streaming(manifest, |file| {
            AudioFile::open(DiskFolder(folder).locate(file))
        })?,
    };
    let progress = Progress::start("Loading");
    while !loader.step()? {
        progress.set(loader.progress());
    }
    let song = loader.finish()?;
    drop(progress);
    // `check` has them in its report.
    if matches!(audio, Audio::Streamed) {
        for warning in song.warnings() {
            eprintln!("warning: {warning}");
        }
    }
    Ok(LoadedSong {
        song,
        mixing,
        stem_files,
        left_out,
        is_timed_by_ear,
        files,
    })
}
