//! The shipped game on every platform. `cargo xtask test --everywhere` runs these tests, which leave
//! screenshots in `target/tmp`.

mod chromium;

use crate::GAME;
use jam_desk::{Desk, Key, Visit};

jam_desk::test_everywhere!(GAME, drink_once_and_dry_out);

/// Straight down to the first pool, and then in circles.
fn drink_once_and_dry_out(desk: &Desk, game: &mut Visit) {
    desk.tap(Key::Space);
    desk.play_until_event(game, "split", 1);
    desk.hold(Key::Left);
    desk.play_until_event(game, "over", 1);
    desk.release(Key::Left);
}
