//! From a folder of files to sprites, sounds, songs and tuning.

mod assets;
mod catalogue;
mod own_song;
mod task;

pub use assets::Assets;
pub(crate) use assets::Stamps;
pub(crate) use catalogue::{Catalogue, Loaded, read_art};
pub(crate) use own_song::{Draft, OwnSong, SongFile, open_song};
pub(crate) use task::{Step, Task};
