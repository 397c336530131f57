//! Loading a song from a manifest or from a bare audio file, with progress on the terminal.

use crate::detect;
use crate::mixing::{Mixing, MixingFlags};
use crate::progress::Progress;
use anyhow::{Result, ensure};
use jam_mixer::{AudioFile, Manifest, Song, SongLoader, SoundLoader};
use std::path::{Path, PathBuf};

pub struct LoadedSong {
    pub song: Song,
    pub mixing: Mixing,
    /// For each of the song's stems, its file as the manifest names it.
    pub stem_files: Vec<Option<String>>,
    /// Every file that was read: the manifest, the buses and the audio.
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

/// Loads a `.toml` file as a manifest. Any other file is audio, whose tempo is detected.
pub fn load(path: &Path, flags: &MixingFlags, audio: Audio) -> Result<LoadedSong> {
    let extension = path.extension().unwrap_or_default();
    let manifest = if extension.eq_ignore_ascii_case("toml") {
        Manifest::load(path)?
    } else {
        Manifest::parse(&path.display().to_string(), &detect::manifest_for(path)?)?
    };

    let folder = path.parent().unwrap_or(Path::new(""));
    let mixing = Mixing::load(path, flags)?;
    let mut files = vec![path.to_owned()];
    files.extend(mixing.file.clone());
    files.extend(manifest.files().map(|file| folder.join(file)));
    let stem_files = manifest.stem_files().map(|file| file.map(str::to_owned));
    let stem_files = stem_files.collect();

    let mut loader = match audio {
        Audio::Decoded => SongLoader::new(manifest, |file| SoundLoader::open(folder.join(file)))?,
        Audio::Streamed => {
            SongLoader::streaming(manifest, |file| AudioFile::open(folder.join(file)))?
        }
    };
    let progress = Progress::start("Loading");
    while !loader.step()? {
        progress.set(loader.progress());
    }
    let song = loader.finish()?;
    Ok(LoadedSong {
        song,
        mixing,
        stem_files,
        files,
    })
}
