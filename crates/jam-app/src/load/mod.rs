//! From a folder of files to sprites, sounds, songs and tuning.
//!
//! Loading has a quick part and a slow part. [`Catalogue::read`] lists and checks the files at
//! once. Decoding their audio takes seconds, so it runs as a [`Task`] while frames go on.

mod art;
mod assets;
mod catalogue;
mod data;
mod decoding;
mod downloads;
mod draft;
mod effects;
mod library;
mod listing;
mod own_song;
mod rescan;
mod song_file;
mod stamps;
mod task;

pub(crate) use art::read_art;
pub use assets::Assets;
pub(crate) use catalogue::Catalogue;
pub(crate) use decoding::Loaded;
pub(crate) use draft::Draft;
pub(crate) use library::{SongFolder, open_library_song};
pub(crate) use own_song::{OpenedSong, OwnSong, open_song};
pub(crate) use rescan::{Change, NewAssets, Rescan};
pub(crate) use song_file::{SongFile, song_extensions};
pub(crate) use stamps::Stamps;
pub(crate) use task::Task;
