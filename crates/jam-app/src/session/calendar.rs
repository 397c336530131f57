//! Telling the rules the date.

use super::Session;
use jam_sim::{Day, Input};
use web_time::{SystemTime, UNIX_EPOCH};

/// The date in UTC, by the system's clock.
pub(super) fn today() -> Day {
    let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH);
    Day::of_unix_time(since_1970.unwrap_or_default().as_secs())
}

impl Session {
    /// Gives the next tick the date, if that has changed. A replay keeps the dates that it had.
    pub(super) fn tell_date(&mut self) {
        let today = (self.calendar)();
        let context = self.game.context();
        if self.is_played() && today != context.today() {
            self.game.send(context.time(), Input::today(today));
        }
    }
}
