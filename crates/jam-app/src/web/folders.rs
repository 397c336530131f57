//! The calls into `folders.js`, and the audio files that it holds.

use crate::Outcome;
use jam_mixer::FileBytes;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/web/folders.js")]
extern "C" {
    /// Starts to fetch the index of the assets called `key`, and all of them that are not audio.
    /// Returns a promise.
    pub fn open_assets(key: &str, audio_extensions: Vec<String>) -> JsValue;

    /// Opens the browser's folder chooser. The folder comes through [`take_chosen_folder`].
    pub fn choose_folder();

    /// Takes the key and the name of a folder that the player has chosen, if there is a new one.
    pub fn take_chosen_folder() -> Option<Vec<String>>;

    /// The paths in a folder that start with `prefix`.
    pub fn list_folder(key: &str, prefix: &str) -> Vec<String>;

    /// The content of a file that is not audio.
    pub fn read_file(key: &str, path: &str) -> Option<Vec<u8>>;

    fn size_of_file(key: &str, path: &str) -> Option<f64>;

    /// Starts to fetch a file that exists, and returns a number for the calls below.
    fn start_download(key: &str, path: &str) -> u32;

    /// `None` once it is whole. The error is a string.
    #[wasm_bindgen(catch)]
    fn bytes_so_far(number: u32) -> Result<Option<f64>, JsValue>;

    fn read_download(number: u32, start: f64, buffer: &mut [u8]);

    fn end_download(number: u32);
}

thread_local! {
    /// The files that are in use, by folder and path. Songs that name the same file share it.
    static IN_USE: RefCell<BTreeMap<(String, String), Weak<Download>>> = RefCell::default();
}

/// An audio file in the page's memory, or on its way there.
pub(crate) struct Download {
    number: u32,
    path: String,
    size: f64,
}

impl Download {
    /// `None` if there is no such file.
    pub fn start(key: &str, path: &str) -> Option<Arc<Self>> {
        let size = size_of_file(key, path)?;
        IN_USE.with_borrow_mut(|in_use| {
            let known = in_use.entry((key.to_owned(), path.to_owned())).or_default();
            let download = known.upgrade().unwrap_or_else(|| {
                let number = start_download(key, path);
                let path = path.to_owned();
                Arc::new(Self { number, path, size })
            });
            *known = Arc::downgrade(&download);
            Some(download)
        })
    }

    /// The share of their bytes that has come, or `None` once all have.
    pub fn progress_of(downloads: &[Arc<Self>]) -> Outcome<Option<f32>> {
        let mut received = 0.0;
        let mut total = 1.0;
        let mut is_done = true;
        for download in downloads {
            let so_far = bytes_so_far(download.number).map_err(|cause| {
                let path = &download.path;
                let cause = cause.as_string().unwrap_or_default();
                format!(
                    "{path} could not be fetched: {cause}. Check your connection, and try again."
                )
            })?;
            is_done &= so_far.is_none();
            received += so_far.unwrap_or(download.size);
            total += download.size;
        }
        Ok((!is_done).then_some((received / total) as f32))
    }
}

impl FileBytes for Download {
    fn size(&self) -> u64 {
        self.size as u64
    }

    fn read_at(&self, start: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        read_download(self.number, start as f64, buffer);
        Ok(())
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        end_download(self.number);
    }
}
