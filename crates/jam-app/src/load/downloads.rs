//! Getting at the audio files among some assets. Only in a browser does that take time.

use super::Assets;
use crate::Outcome;
use jam_mixer::{AudioFile, LoadError};
use std::collections::BTreeMap;

#[cfg(target_arch = "wasm32")]
use crate::web::folders::Download;

/// Audio files that are being fetched, all at once.
#[derive(Default)]
pub(super) struct Downloads {
    /// By path.
    files: BTreeMap<String, Outcome<AudioFile>>,
    #[cfg(target_arch = "wasm32")]
    pending: Vec<std::sync::Arc<Download>>,
}

impl Downloads {
    /// Starts to fetch the file at `path`. If there is none, [`file`](Self::file) tells.
    pub fn add(&mut self, assets: &Assets, path: &str) {
        #[cfg(target_arch = "wasm32")]
        if let Some(download) = assets.download(path) {
            let file = AudioFile::new(path, download.clone());
            self.files.insert(path.to_owned(), Ok(file));
            return self.pending.push(download);
        }
        self.files.insert(path.to_owned(), assets.audio_file(path));
    }

    /// The share of their bytes that has come, or `None` once all have.
    pub fn progress(&self) -> Outcome<Option<f32>> {
        #[cfg(target_arch = "wasm32")]
        return Download::progress_of(&self.pending);
        #[cfg(not(target_arch = "wasm32"))]
        Ok(None)
    }

    /// One of the files that were added, once all have come.
    pub fn file(&self, path: &str) -> Result<AudioFile, LoadError> {
        self.files[path].clone().map_err(LoadError::new)
    }
}

/// The share of a job's progress that is its downloads.
pub(super) const DOWNLOAD_SHARE: f32 = if cfg!(target_arch = "wasm32") {
    0.7
} else {
    0.0
};

/// The progress of a job whose downloads are done, and `share` of whose other work is.
pub(super) fn after_downloads(share: f32) -> f32 {
    DOWNLOAD_SHARE + (1.0 - DOWNLOAD_SHARE) * share
}
