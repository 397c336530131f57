#![doc = include_str!("../README.md")]

mod action;
mod adjusting;
mod charts;
mod context;
mod control;
mod cue;
mod data;
mod day;
mod hands;
mod input;
mod library;
mod log;
mod music;
mod players;
mod playing;
mod recording;
mod runner;
mod save;
mod scenes;
mod scheduled;
mod senses;
mod sharing;
mod state_hash;
mod text_field;
mod tick;
mod tuning;

pub use action::{Action, Binding, KeyboardPart, Pad};
pub use adjusting::Adjusting;
pub use context::Context;
pub use control::{Control, Device};
pub use cue::{Cue, Logging, Request};
pub use data::{Data, DataError, DataSource, FromFile};
pub use day::{Daily, Day};
pub use hands::Hands;
pub use input::{Input, OWN_SONG, SongInfo, Start};
pub use jam_mixer::{AudioCue, Jukebox, Voice};
pub use library::{LibrarySong, SongState};
pub use log::LogEvent;
pub use music::{Music, MusicStatus, Upcoming};
pub use players::{MAX_PLAYERS, PlayerInput};
pub use playing::Playing;
pub use recording::{Recorder, Recording};
#[doc(hidden)]
pub use runner::{Checkpoint, RunStart};
pub use runner::{Runner, TICKS_PER_SECOND};
pub use save::{SaveData, SaveType, StoredSave};
pub use scenes::Scenes;
#[doc(hidden)]
pub use sharing::SharedResult;
pub use sharing::Sharing;
pub use state_hash::StateHash;
pub use text_field::{TextEnd, TextField, TextFocus};
pub use tick::{Press, Tick};
pub use tuning::{Tuning, TuningError, TuningFile};
pub use {glam, hecs, jam_clock, jam_mixer, jam_rhythm, rand, serde};

/// The rules' random number generator, which gives the same numbers on every platform.
///
/// Draw `u32` or `i32` ranges, never `usize`, whose width differs in a browser.
#[doc(alias = "Rng")]
pub type Dice = rand::rngs::Xoshiro256PlusPlus;
