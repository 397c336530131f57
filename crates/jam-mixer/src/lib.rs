#![doc = include_str!("../README.md")]

mod arrangement;
mod command;
mod effect;
mod jukebox;
mod layer;
mod load;
mod mixer;
mod render;
mod resample;
mod song;
mod sound;
#[cfg(all(feature = "cpal", not(target_arch = "wasm32")))]
mod speaker;

pub use arrangement::Arrangement;
pub use effect::{Effect, EffectSettings, Play};
pub use jam_clock;
pub use jukebox::{AudioCue, Jukebox};
pub use layer::Layer;
pub use load::{FileFormat, LoadError, Manifest, SongLoader, SoundLoader};
pub use mixer::{Mixer, MixerError, Playback, Stretch, Volume};
pub use rand;
pub use render::Renderer;
pub use resample::RateConverter;
pub use song::{Song, SongLayout, SongPlan};
pub use sound::{Frame, Sound};
#[cfg(all(feature = "cpal", not(target_arch = "wasm32")))]
pub use speaker::{Speaker, SpeakerStatus};
