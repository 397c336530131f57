//! From files to sounds and songs, in short steps that can be spread over a game's frames.

mod attacks;
mod decoder;
mod downmix;
mod error;
mod manifest;
mod pins;
mod song_loader;
mod sound_loader;
mod toml_file;

pub use error::LoadError;
pub use manifest::Manifest;
pub use song_loader::SongLoader;
pub use sound_loader::SoundLoader;
pub(crate) use toml_file::TomlFile;
