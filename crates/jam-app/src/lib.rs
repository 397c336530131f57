#![doc = include_str!("../README.md")]

mod audio;
mod flags;
mod game;
mod input;
mod load;
#[cfg(not(target_arch = "wasm32"))]
mod native;
mod saves;
mod screen;
mod session;
mod setup;
mod shell;
mod sim;
mod view;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
use native as host;
#[cfg(target_arch = "wasm32")]
use web as host;

pub use game::{Bot, Game, Look};
pub use load::Assets;
pub use setup::{Flag, Setup, Theme};
pub use sim::{Sim, When};
pub use view::View;

/// For [`assets!`].
#[doc(hidden)]
pub use rust_embed as __rust_embed;

/// Plays `game` as its command line or its page's address asks, until the player quits. Return the result from `main`.
pub fn run<G: Game>(game: G) -> std::process::ExitCode {
    host::run(session::Launcher::new(game))
}

/// What went wrong, in words for the player: the thing, the cause and the way out.
type Outcome<T = ()> = Result<T, String>;
