//! A file that the player has chosen, and the files that came with it.

use jam_mixer::jam_chart::is_chart;
use jam_mixer::{AudioFile, DiskFolder, LoadError, Manifest, ManifestFolder, is_audio};
use jam_names::fold_path;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The endings of the files that a player can bring as a song.
pub(crate) fn song_extensions() -> Vec<&'static str> {
    [
        &jam_mixer::AUDIO_EXTENSIONS[..],
        &["toml", "sm", "ssc", "osu"],
    ]
    .concat()
}

#[derive(Clone, Debug)]
pub(crate) struct SongFile {
    /// In a browser this is only the file's name.
    pub path: PathBuf,
    /// In a browser, which cannot open a path: this file, and any that were chosen with it.
    brought: Option<Brought>,
}

#[derive(Clone, Debug)]
struct Brought(Vec<AudioFile>);

impl SongFile {
    pub fn on_disk(path: PathBuf) -> Self {
        Self {
            path,
            brought: None,
        }
    }

    /// The song among some files in memory: a manifest, or else audio, or else the first.
    #[cfg(any(target_arch = "wasm32", test))]
    pub fn among(files: Vec<AudioFile>) -> Option<Self> {
        let names = || files.iter().map(AudioFile::name);
        let main = names()
            .find(|name| is_toml(name))
            .or(names().find(|name| is_audio(name)));
        Some(Self {
            path: main.or(names().next())?.into(),
            brought: Some(Brought(files)),
        })
    }

    /// The file's name, without its folders.
    pub fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    /// The path that a recording stores. It is absolute, so that a replay finds the file from any
    /// working folder.
    pub fn lasting_path(&self) -> Option<String> {
        let absolute = std::path::absolute(&self.path);
        let path = absolute.as_ref().unwrap_or(&self.path);
        Some(path.to_string_lossy().into_owned())
    }

    /// Whether it is named as a recording is.
    pub fn is_replay(&self) -> bool {
        self.name().to_ascii_lowercase().ends_with(".json")
    }

    /// All of it, unless it has over `limit` bytes. An error is a clause.
    pub fn read_at_most(&self, limit: u64) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        match &self.brought {
            Some(brought) => bytes = brought.read(&self.name()).map_err(|it| it.to_string())?,
            None => {
                // A pipe or a device has no length to ask for, so the reading is limited too.
                let read = File::open(&self.path).and_then(|file| {
                    if file.metadata()?.len() > limit {
                        return Ok(None);
                    }
                    file.take(limit + 1).read_to_end(&mut bytes).map(Some)
                });
                if read.map_err(|error| error.to_string())?.is_none() {
                    return Err(over(limit));
                }
            }
        }
        if bytes.len() as u64 > limit {
            return Err(over(limit));
        }
        Ok(bytes)
    }

    /// The song's title: the file's name without its extension.
    pub(super) fn title(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default();
        stem.to_string_lossy().into_owned()
    }

    /// The song that it describes, unless it is audio. One from a chart repeats, as bare audio does.
    pub(super) fn manifest(&self) -> Result<Option<Manifest>, LoadError> {
        let name = self.name();
        if !is_toml(&name) && !is_chart(&name) && !self.path.is_dir() {
            return Ok(None);
        }
        let manifest = match &self.brought {
            Some(brought) => Manifest::read(&name, brought)?,
            None => Manifest::load(&self.path)?,
        };
        Ok(Some(if is_toml(&name) {
            manifest
        } else {
            manifest.looping()
        }))
    }

    /// The song of the chart that belongs to this audio file, if one lies beside it.
    pub(super) fn chart_beside(&self) -> Result<Option<Manifest>, LoadError> {
        let on_disk = DiskFolder(self.folder());
        let folder: &dyn ManifestFolder = match &self.brought {
            Some(brought) => brought,
            None => &on_disk,
        };
        let is_named_as_audio = is_audio(&self.name());
        let manifest = is_named_as_audio.then(|| Manifest::beside_audio(&self.name(), folder));
        Ok(manifest.transpose()?.flatten().map(Manifest::looping))
    }

    /// The file itself.
    pub(super) fn audio(&self) -> Result<AudioFile, LoadError> {
        match &self.brought {
            Some(brought) => brought.file(&self.name()),
            None => AudioFile::open(&self.path),
        }
    }

    /// A `file` by its path from this one's folder.
    pub(super) fn audio_beside(&self, file: &str) -> Result<AudioFile, LoadError> {
        match &self.brought {
            Some(brought) => brought.file(file),
            None => AudioFile::open(DiskFolder(self.folder()).locate(file)),
        }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

impl Brought {
    /// A page is told no folders, so only the last part of `path` counts.
    fn file(&self, path: &str) -> Result<AudioFile, LoadError> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let is_alike = |file: &&AudioFile| fold_path(file.name()) == fold_path(name);
        self.0.iter().find(is_alike).cloned().ok_or_else(|| {
            LoadError::new(format!(
                "{name} is missing. Choose all the song's files together."
            ))
        })
    }
}

impl ManifestFolder for Brought {
    fn read(&self, file: &str) -> Result<Vec<u8>, LoadError> {
        self.file(file)?.content()
    }

    fn list(&self, _folder: &str) -> Vec<String> {
        self.0.iter().map(|file| file.name().to_owned()).collect()
    }
}

fn over(limit: u64) -> String {
    format!("it is over {} MB", limit >> 20)
}

pub(super) fn is_toml(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".toml")
}
