//! What happens. Nothing here draws.
//!
//! The player moves the *leader*, one hop a beat, up a board of *lanes*. The leader and the
//! *followers* are the *parade*, and the followers that trail behind are its *tail*. A *stray* is
//! a lemming that waits to join. A cell is an `IVec2` of column and row, and rows count up from 0
//! at the start.
//!
//! Begin at [`Lemmings`], which holds the menus and the current [`run::Run`].
//!
//! Recordings end in a hash of the state. So the order of the RNG's draws is part of the rules, and
//! so is the order of the fields and variants of every type that derives `Hash`.

pub mod board;
pub mod cells;
pub mod event;
pub mod flow;
pub mod lane;
mod lane_moves;
mod menus;
mod mode;
pub mod movement;
pub mod owl;
pub mod parade;
pub mod pattern;
mod playing;
mod progress;
mod proof;
pub mod pulse;
pub mod run;
mod run_start;
mod session;
mod sound_effects;
pub mod soundtrack;
pub mod strays;
pub mod stream;
mod stretch;
#[cfg(test)]
mod tests;
pub mod tour;

pub use menus::{PRACTICE_TENTHS, STAGES_PER_ROW};
pub use mode::Mode;
pub use playing::{Playing, best_name};
pub use progress::{Progress, Stars};
pub use run_start::RunStart;
pub use session::{INPUT_PAUSE_AFTER_RUN, Lemmings, Screen};
pub use soundtrack::SONG;
