#![doc = include_str!("../README.md")]

#[cfg(any(test, target_arch = "wasm32"))]
mod address;
mod audio;
mod flags;
mod game;
mod game_flags;
mod ghost;
mod input;
mod load;
mod makers;
#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(any(test, target_arch = "wasm32"))]
mod page_audio;
mod saves;
mod screen;
mod session;
mod setup;
mod shell;
mod sim;
mod ui;
mod view;
#[cfg(target_arch = "wasm32")]
mod web;

// The host is the platform's side of a game. Each has `run`, `say`, `CAN_QUIT` and
// `HAS_TOUCH_KEYBOARD`.
#[cfg(not(target_arch = "wasm32"))]
use native as host;
#[cfg(target_arch = "wasm32")]
use web as host;

pub use game::{Bot, Game, Look};
pub use game_flags::{Flag, FlagValues};
pub use ghost::Ghost;
pub use load::Assets;
pub use setup::{Setup, Theme};
pub use sim::{Sim, When};
pub use ui::{Button, Card, CardParts, Ui};
pub use view::View;

#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use session::tester as testing;

/// Lets [`assets!`] embed files in a game that does not itself depend on jam-macros.
#[doc(hidden)]
pub use jam_macros::embed_folder as __embed_folder;

/// Runs `game` until the player quits. Return the result from `main`.
///
/// The flags come from the command line or, in a browser, from the page's address.
pub fn run<G: Game>(game: G) -> std::process::ExitCode {
    host::run(session::Launcher::new(game))
}

/// A result whose error is a message for the player. It names the thing, the cause and the way out.
type Outcome<T = ()> = Result<T, String>;
