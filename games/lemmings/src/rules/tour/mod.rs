//! The tour: eight composed stages, each with its own music.
//!
//! A [`Stage`] is a file in `tour/`, which draws its lanes and names the notes that each follows.
//! With its song's score, that makes a [`Course`].

mod course;
mod stage;

pub use course::Course;
pub use stage::Stage;

use jam_engine::prelude::*;
use std::sync::Arc;

/// The stages' names in files and in saves, in order.
pub const STAGES: [&str; 8] = [
    "first-steps",
    "waltz",
    "stop-time",
    "off-beat",
    "echo",
    "marsh",
    "seven-eight",
    "express",
];
/// Their songs are a library, so that each is fetched only when it is played.
pub const SONG_FOLDER: &str = "music/tour";

/// The manifest of a stage's song.
pub fn song_of(index: usize) -> String {
    format!("{SONG_FOLDER}/{}.toml", STAGES[index])
}

/// Reads a stage's file.
pub fn stage(index: usize, data: Data) -> Result<Arc<Stage>, String> {
    let path = format!("tour/{}.toml", STAGES[index]);
    data.toml(path).map_err(|error| error.to_string())
}
