//! From files to sounds and songs, in short steps that can be spread over a game's frames.

mod attacks;
mod audio_file;
mod converter;
mod decoder;
mod error;
mod manifest;
mod mix;
mod page_decoder;
mod pins;
mod song_loader;
mod sound_loader;
mod sounds;
mod streamed_sound;
mod toml_file;

pub use audio_file::{AudioFile, FileBytes};
pub use error::LoadError;
pub use manifest::{AUDIO_EXTENSIONS, DiskFolder, Manifest, ManifestFolder, is_audio};
pub use page_decoder::PageDecoder;
pub use song_loader::SongLoader;
pub use sound_loader::SoundLoader;
pub use sounds::EffectTable;
pub use streamed_sound::{StreamLoader, StreamedSound};
pub(crate) use toml_file::TomlFile;
