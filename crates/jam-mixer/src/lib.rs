#![doc = include_str!("../README.md")]

mod arrangement;
mod bounds;
mod command;
mod dsp;
mod effect;
mod file_format;
mod glide;
mod jukebox;
mod layer;
mod load;
mod meters;
mod mix;
mod mixer;
mod panning;
mod pick;
mod playback;
mod rate_converter;
mod render;
mod resample;
mod score;
mod song;
mod song_chart;
mod song_layout;
mod sound;
#[cfg(all(feature = "cpal", not(target_arch = "wasm32")))]
mod speaker;
mod stored;
mod stream;
#[doc(hidden)]
pub mod timeline;
mod voice;
mod volume;

pub use arrangement::Arrangement;
pub use dsp::{Block, Processor};
pub use effect::{Effect, EffectSettings, Play};
pub use file_format::FileFormat;
pub use glide::Glide;
pub use jam_chart;
pub use jam_clock;
pub use jukebox::{AudioCue, Jukebox};
pub use layer::Layer;
#[doc(hidden)]
pub use load::{
    AUDIO_EXTENSIONS, DiskFolder, FileBytes, ManifestFolder, PageDecoder, StreamLoader,
    StreamedSound, is_audio,
};
pub use load::{AudioFile, EffectTable, LoadError, Manifest, SongLoader, SoundLoader};
#[doc(hidden)]
pub use meters::Reading;
pub use meters::{Meters, Spectrum};
pub use mix::{Mix, Parameter};
pub use mixer::{Mixer, MixerError};
pub use pick::Pick;
pub use playback::{Playback, Stretch};
pub use rand;
pub use rate_converter::RateConverter;
pub use render::Renderer;
#[doc(hidden)]
pub use song::SectionAudio;
pub use song::{Song, SongPlan};
pub use song_layout::SongLayout;
pub use sound::{Frame, Sound};
#[cfg(all(feature = "cpal", not(target_arch = "wasm32")))]
pub use speaker::{Speaker, SpeakerStatus};
#[doc(hidden)]
pub use stream::{Page, PageKey};
pub use timeline::Timeline;
pub use voice::{Adjustment, Voice};
pub use volume::Volume;
