//! From files to sounds and songs, in short steps that can be spread over a game's frames.

mod attacks;
mod decoder;
mod error;
mod manifest;
mod mix;
mod pins;
mod song_loader;
mod sound_loader;
mod sounds;
mod toml_file;

pub use error::LoadError;
pub use manifest::Manifest;
pub use song_loader::SongLoader;
pub use sound_loader::SoundLoader;
pub use sounds::EffectTable;
pub(crate) use toml_file::TomlFile;
