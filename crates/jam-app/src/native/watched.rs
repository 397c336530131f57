//! Being run by `cargo xtask watch`, which writes a line of JSON to stdin for each [`Order`].

use super::messages::ToGame;
use serde::Deserialize;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

/// jam-ship's `watch.rs` writes these.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Order {
    Building,
    /// With the compiler's words.
    Failed(String),
    /// The build has changed nothing.
    GoOn,
    /// Write the handover, and quit.
    HandOver,
}

/// Where to leave the handover for the next build, if the game is being watched.
pub(super) fn handover_file() -> Option<PathBuf> {
    std::env::var_os("JAM_WATCH").map(PathBuf::from)
}

/// Starts a thread that passes the orders on, if the game is being watched.
pub(super) fn listen(to_game: Sender<ToGame>) {
    if handover_file().is_none() {
        return;
    }
    std::thread::spawn(move || {
        let lines = std::io::stdin().lines().map_while(Result::ok);
        for order in lines.filter_map(|line| serde_json::from_str(&line).ok()) {
            // This only fails once the game has ended.
            let _ = to_game.send(ToGame::Watch(order));
        }
    });
}
