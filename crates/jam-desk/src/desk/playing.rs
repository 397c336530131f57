//! Keeping a game going while a test waits, in a window or in a browser.
//!
//! The engine pauses a player's run when a frame takes over half a second, which a busy machine
//! can cause at any moment. A test that only waited would then wait for ever.

use super::Desk;
use super::keyboard::Key;
use crate::log::{self, GameLog};
use crate::picture::Picture;
use crate::wait::{sleep, wait_for};
use serde_json::Value;

/// A game's scene has more [colours](Picture::colors) than this, and its loading screen fewer.
const MIN_COLORS: usize = 60;
/// The pause between two screen captures, which would otherwise slow the game down.
const CAPTURE_INTERVAL_SECONDS: f64 = 0.1;

impl Desk {
    /// Presses Escape if the game is paused, and waits until that pause has ended.
    #[track_caller]
    pub fn resume_if_paused(&self, game: &mut impl GameLog) {
        let pause = log::index_of_current_pause(&game.all_events());
        if pause.is_none() {
            return;
        }
        self.tap(Key::Escape);
        wait_for("the game to resume", || {
            game.assert_running();
            log::index_of_current_pause(&game.all_events()) != pause
        });
    }

    /// Waits until `is_done` returns true, and resumes the game whenever it pauses.
    ///
    /// `is_done` may also press keys. It is called again until they have had their effect.
    #[track_caller]
    pub fn play_until<G: GameLog>(
        &self,
        game: &mut G,
        what: &str,
        mut is_done: impl FnMut(&mut G) -> bool,
    ) {
        wait_for(what, || {
            game.assert_running();
            self.resume_if_paused(game);
            is_done(game)
        });
    }

    /// Keeps the game going until the log has `count` events of one name. Returns the last of
    /// those.
    #[track_caller]
    pub fn play_until_event(&self, game: &mut impl GameLog, name: &str, count: usize) -> Value {
        let what = format!("{name} number {count}");
        self.play_until(game, &what, |game| game.count(name) >= count);
        log::events_named(game.all_events(), name).swap_remove(count - 1)
    }

    /// Keeps the game going for at least `seconds` of game time. Its music must be playing.
    ///
    /// Game time is the position of the audio, so this records until that much has been played.
    #[track_caller]
    pub fn play_for(&self, game: &mut impl GameLog, seconds: f64) {
        let recorder = self.listen();
        self.play_until(game, "the music to play on", |_| {
            recorder.heard().unbroken_seconds() >= seconds
        });
    }

    /// Keeps the game going until its window has shown two different, colourful frames.
    #[track_caller]
    pub fn play_until_motion(&self, game: &mut impl GameLog) {
        let mut first: Option<Picture> = None;
        self.play_until(game, "a moving picture", |_| {
            sleep(CAPTURE_INTERVAL_SECONDS);
            let picture = self.picture();
            if picture.colors() <= MIN_COLORS {
                return false;
            }
            let first = first.get_or_insert_with(|| picture.clone());
            *first != picture
        });
    }
}
