//! The jobs of listing a player's folder, and of loading one of a library's songs.

use super::assets::Assets;
use super::catalogue::{layer_path, read_manifest, song_loader};
use super::downloads::{DOWNLOAD_SHARE, Downloads, after_downloads};
use super::listing::{list_songs, title_from_path, title_of};
use super::own_song::{LoadSong, OwnSong, detect_beats};
use super::task::{Job, Step};
use crate::Outcome;
use jam_mixer::{Manifest, is_audio};
use jam_sim::{LibrarySong, OWN_SONG};

/// A folder that the player has chosen.
#[derive(Clone, Debug)]
pub(crate) struct SongFolder {
    pub files: Assets,
    /// Where it is, for recordings. In a browser this is only its name.
    pub path: String,
}

impl SongFolder {
    pub fn on_disk(path: &std::path::Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self {
            path: path.to_string_lossy().into_owned(),
            files: Assets::of_player(path),
        }
    }

    /// The job of listing its songs.
    pub fn list(&self) -> Box<dyn Job<Vec<LibrarySong>>> {
        Box::new(ListFolder(self.clone()))
    }

    /// The path in such a folder of the song called `name`, if it is one of the player's.
    pub fn path_of(name: &str) -> Option<&str> {
        name.strip_prefix(OWN_SONG)?.strip_prefix('/')
    }
}

struct ListFolder(SongFolder);

impl Job<Vec<LibrarySong>> for ListFolder {
    fn step(&mut self) -> Outcome<Step> {
        Ok(Step::Done)
    }

    fn finish(self: Box<Self>) -> Outcome<Vec<LibrarySong>> {
        let files = &self.0.files;
        let listed = list_songs(files, &files.stamps()?, "");
        let mut songs: Vec<_> = listed.into_iter().map(|(song, _)| song).collect();
        if songs.is_empty() {
            let folder = &self.0.path;
            return Err(format!(
                "{folder} has no audio files. Choose another folder."
            ));
        }
        for song in &mut songs {
            song.name = format!("{OWN_SONG}/{}", song.name);
        }
        Ok(songs)
    }
}

/// The job of loading the manifest or the chart at `path`, or of finding the beats of the audio file there.
pub(crate) fn open_library_song(assets: &Assets, path: &str) -> Outcome<Box<dyn Job<OwnSong>>> {
    let mut downloads = Downloads::default();
    let mut manifest = None;
    if is_audio(path) {
        downloads.add(assets, path);
    } else {
        for file in manifest.insert(read_manifest(assets, path)?).files() {
            downloads.add(assets, &layer_path(path, file));
        }
    }
    Ok(Box::new(FetchSong {
        path: path.to_owned(),
        manifest,
        downloads,
        loading: None,
    }))
}

/// Waits for a song's files, and then loads it.
struct FetchSong {
    path: String,
    /// `None` for a bare audio file.
    manifest: Option<Manifest>,
    downloads: Downloads,
    loading: Option<Box<dyn Job<OwnSong>>>,
}

impl FetchSong {
    fn start_loading(&self) -> Result<Box<dyn Job<OwnSong>>, jam_mixer::LoadError> {
        let path = &self.path;
        let Some(manifest) = &self.manifest else {
            return detect_beats(
                &self.downloads.file(path)?,
                title_from_path(path).to_owned(),
            );
        };
        Ok(Box::new(LoadSong {
            title: title_of(path, manifest),
            identity: Some(path.clone()),
            loader: song_loader(path, manifest, &self.downloads)?,
        }))
    }
}

impl Job<OwnSong> for FetchSong {
    fn step(&mut self) -> Outcome<Step> {
        if let Some(share) = self.downloads.progress()? {
            let progress = DOWNLOAD_SHARE * share;
            return Ok(Step::Waiting { progress });
        }
        let loading = match &mut self.loading {
            Some(loading) => loading,
            None => {
                let loading = self.start_loading().map_err(|error| error.to_string())?;
                self.loading.insert(loading)
            }
        };
        Ok(match loading.step()? {
            Step::Busy { progress } => Step::Busy {
                progress: after_downloads(progress),
            },
            step => step,
        })
    }

    fn finish(self: Box<Self>) -> Outcome<OwnSong> {
        self.loading.expect("its steps are done").finish()
    }
}
