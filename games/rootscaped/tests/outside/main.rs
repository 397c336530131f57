//! The game as a program.

#[cfg(target_os = "linux")]
mod browser;
mod headless;
mod poster;
mod released;
#[cfg(target_os = "linux")]
mod window;

const GAME: &str = env!("CARGO_BIN_EXE_rootscaped");
/// The poster's width and height.
const POSTER_SIZE: [usize; 2] = [1400, 2000];
/// A new scene ignores presses for half a second. After this long it is sure to take them.
#[cfg(target_os = "linux")]
const SETTLE_SECONDS: f64 = 1.0;
