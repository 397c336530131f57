//! What happens. Nothing here draws.
//!
//! The player moves the *leader*, one hop a beat, up a board of *lanes*. The leader and the
//! *followers* are the *parade*, and the followers that trail behind are its *tail*. A *stray* is
//! a lemming that waits to join. A cell is an `IVec2` of column and row, and rows count up from 0
//! at the start.
//!
//! Begin at [`Lemmings`], which holds the title and the current [`run::Run`].
//!
//! Recordings end in a hash of the state. So the order of the RNG's draws is part of the rules, and
//! so is the order of the fields and variants of every type that derives `Hash`.

pub mod board;
pub mod cells;
pub mod event;
pub mod flow;
pub mod lane;
mod lane_moves;
pub mod movement;
pub mod owl;
pub mod parade;
mod proof;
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

pub use run_start::RunStart;
pub use session::{
    INPUT_PAUSE_AFTER_RUN, Lemmings, Mode, PRACTICE_TENTHS, Playing, Screen, best_name,
};
pub use soundtrack::SONG;
