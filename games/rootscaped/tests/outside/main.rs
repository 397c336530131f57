//! The game as a program.

#[cfg(target_os = "linux")]
mod everywhere;
mod headless;
mod poster;
mod released;
#[cfg(target_os = "linux")]
mod window;

const GAME: &str = env!("CARGO_BIN_EXE_rootscaped");
/// The poster's width and height.
const POSTER_SIZE: [usize; 2] = [1400, 2000];
/// After a run, presses are ignored until its card has been shown and the hands have rested. After
/// this long they are sure to be taken.
#[cfg(target_os = "linux")]
const SETTLE_SECONDS: f64 = 2.5;
