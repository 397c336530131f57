//! The game as a program. What the engine gives every game is tested here too.

#[cfg(target_os = "linux")]
mod browser;
#[cfg(target_os = "linux")]
mod everywhere;
mod film;
mod headless;
mod released;
#[cfg(target_os = "linux")]
mod window;

const GAME: &str = env!("CARGO_BIN_EXE_lemmings");
/// An audio file with a clear beat, to use as a player's own song.
const DRUMS: &str = "../../assets/lemmings/music/parade/tundra/drums.opus";
/// The tempo of the game's song, and so of [`DRUMS`].
const BPM: f64 = 113.0;
