//! The game as a program. What the engine gives every game is tested here too.

#[cfg(target_os = "linux")]
mod browser;
mod headless;
#[cfg(target_os = "linux")]
mod window;

const GAME: &str = env!("CARGO_BIN_EXE_lemmings");
const DRUMS: &str = "../../assets/lemmings/music/parade/drums.ogg";
