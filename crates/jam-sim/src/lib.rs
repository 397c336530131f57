#![doc = include_str!("../README.md")]

mod action;
mod conductor;
mod control;
mod cue;
mod hands;
mod input;
mod recording;
mod runner;
mod state_hash;
mod tick;
mod tuning;

pub use action::{Action, Binding, Pad};
pub use conductor::Music;
pub use control::{Control, Device};
pub use cue::{Cue, LogEvent, Logging, Playing, Request};
pub use hands::Hands;
pub use input::{Input, OWN_SONG, SongInfo, Start};
pub use jam_mixer::{AudioCue, Jukebox};
pub use recording::{Recorder, Recording};
pub use runner::{Context, Runner, TICKS_PER_SECOND};
pub use state_hash::StateHash;
pub use tick::{Press, Tick};
pub use tuning::{Tuning, TuningError, TuningFile};
pub use {glam, hecs, jam_clock, jam_mixer, jam_rhythm, rand, serde};

/// The rules' random generator, which gives the same numbers on every platform.
///
/// Draw `u32` or `i32` ranges, never `usize`, whose width differs in a browser.
pub type Dice = rand::rngs::Xoshiro256PlusPlus;
