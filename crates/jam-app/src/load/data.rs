//! The assets as the rules see them: tuning, and any other data.

use super::assets::Assets;
use super::catalogue::Catalogue;
use jam_mixer::is_audio;
use jam_sim::{DataSource, Start};
use std::sync::Arc;

/// A file of tuning that has passed its check.
#[derive(Clone, PartialEq)]
pub(crate) struct TuningText {
    pub file: String,
    pub text: String,
}

struct AssetData {
    /// `None` if the game has none.
    assets: Option<Assets>,
    paths: Vec<String>,
}

impl DataSource for AssetData {
    fn paths(&self) -> Vec<String> {
        self.paths.clone()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        match &self.assets {
            // A page has no audio at hand, and a game must work alike everywhere.
            Some(assets) if !is_audio(path) => Ok(assets.read(path)?.into_owned()),
            _ => Err(format!("{path} is audio, which can only be played.")),
        }
    }
}

impl Catalogue {
    /// The files that the rules can read.
    pub fn data(&self) -> Arc<dyn DataSource> {
        Arc::new(AssetData {
            assets: self.assets.clone(),
            paths: self.stamps.keys().cloned().collect(),
        })
    }

    /// Puts the texts of the tuning files in `start`.
    pub fn give_tunings(&self, start: &mut Start) {
        let Some((first, others)) = self.tunings.split_first() else {
            return;
        };
        start.tuning = first.text.clone();
        for TuningText { file, text } in others.iter().cloned() {
            start.more_tunings.insert(file, text);
        }
    }
}
