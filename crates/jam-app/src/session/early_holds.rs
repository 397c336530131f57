//! Keys and fingers that go down during a count-in, and are still down when the game goes on.
//!
//! They may only be tapping along, so the rules get no press, which would be judged. But from the
//! moment that the game runs, their actions are held.

use super::Session;
use crate::input::{Holder, PlayerAction};
use jam_clock::Seconds;

/// An action whose key went down too early to be a press.
pub(super) struct EarlyHold {
    pub holder: Holder,
    pub held: PlayerAction,
}

impl Session {
    /// Notes that `holder` is down on an action, though the game does not run yet.
    pub(super) fn hold_early(&mut self, holder: Holder, held: PlayerAction) {
        self.early_holds.push(EarlyHold { holder, held });
    }

    /// Gives the rules the early holds that are left, once game time runs at stream time `now`.
    pub(super) fn begin_early_holds(&mut self, now: Seconds) {
        let start = self.transport.runs_from();
        let is_running = start.is_some_and(|start| start.to_seconds() <= now);
        if !is_running {
            return;
        }
        for EarlyHold { holder, held } in std::mem::take(&mut self.early_holds) {
            // It may have let go since, or a pause may have made it.
            if self.shell.controls.is_holding(holder, held) {
                self.send(self.time, self.game.hold_input(held.action).by(held.player));
            }
        }
    }
}
