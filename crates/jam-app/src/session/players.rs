//! Seating several players, and finding whose a press is.

use super::Session;
use crate::input::{Analog, Holder, Layout, Source};
use jam_clock::Seconds;
use jam_sim::{Control, Device, Input, MAX_PLAYERS};

impl Session {
    /// Follows [`Cue::SeatPlayers`](jam_sim::Cue::SeatPlayers).
    pub(super) fn seat_players(&mut self, count: usize) {
        let is_or_was_alone = count == 1 || self.shell.controls.seats.is_for_one();
        self.release_players(|player| is_or_was_alone || player >= count);
        self.shell.controls.seats.set_count(count);
    }

    /// Follows [`Cue::DismissPlayer`](jam_sim::Cue::DismissPlayer).
    pub(super) fn dismiss_player(&mut self, player: usize) {
        self.release_players(|other| other == player);
        self.shell.controls.seats.dismiss(player);
    }

    /// Releases the actions, and centres the sticks, of the players for whom `is_chosen`.
    pub(super) fn release_players(&mut self, is_chosen: impl Fn(usize) -> bool) {
        for released in self.shell.controls.release_players(&is_chosen) {
            self.send_release(self.time, released);
        }
        for player in (0..MAX_PLAYERS).filter(|&player| is_chosen(player)) {
            self.send_analog(self.time, player, Analog::default());
        }
    }

    /// The player whose press this is, and the bindings that they have. `None` if it is nobody's, or
    /// if it has only made someone join.
    pub(super) fn player_of_press(
        &mut self,
        at: Seconds,
        holder: Holder,
        control: Control,
    ) -> Option<(usize, Layout)> {
        if self.shell.controls.seats.is_for_one() {
            return Some((0, Layout::Main));
        }
        let source = match (holder, control.device()) {
            (Holder::OnGamepad(gamepad, _), _) => Source::Gamepad(gamepad),
            // This is the press as the menus get it. The player's own has come already.
            (_, Device::Gamepad) => return None,
            (_, Device::Touch) => Source::Touch,
            _ => match self.keyboard_part_with(control) {
                Some(part) => Source::Keys(part),
                // A key of no part may have an action that all of them share.
                None => return Some((0, Layout::Keys(0))),
            },
        };
        let seats = &mut self.shell.controls.seats;
        if let Some(player) = seats.player_on(source) {
            seats.note_press(player);
            return Some((player, source.layout(player)));
        }
        // A gamepad that lies on its stick has not been picked up.
        if !Analog::is_stick(control) {
            self.join(at, source);
        }
        None
    }

    /// The player who presses an on-screen button. A finger joins by it, but a mouse is nobody's.
    pub(super) fn player_of_button(&mut self, at: Seconds, holder: Holder) -> usize {
        if !matches!(holder, Holder::Finger(_)) {
            return 0;
        }
        let seated = self.shell.controls.seats.player_on(Source::Touch);
        seated.or_else(|| self.join(at, Source::Touch)).unwrap_or(0)
    }

    /// Seats `source`, if there is a seat for it. Returns the player's number.
    pub(super) fn join(&mut self, at: Seconds, source: Source) -> Option<usize> {
        let seats = &mut self.shell.controls.seats;
        let is_back = seats.kept_seat_for(source).is_some();
        let player = seats.join(source)?;
        self.send(self.transport.time_at(at), Input::join(player));
        if is_back {
            self.shell.answer(format!("Player {} is back.", player + 1));
        }
        Some(player)
    }

    /// Keeps the seat of a player whose gamepad has gone, and pauses a run.
    pub(super) fn unplug_player(&mut self, at: Seconds, gamepad: usize) {
        let Some(player) = self.shell.controls.seats.unplug(gamepad) else {
            return;
        };
        self.release_players(|other| other == player);
        self.send(self.transport.time_at(at), Input::unplug(player));
        self.shell.answer(format!(
            "Player {}’s gamepad is unplugged. Press a button on it, or on a spare one, to go on.",
            player + 1
        ));
        if self.is_in_play() {
            self.interrupt(at);
            // The others are still playing.
            self.guard_pause_menu();
        }
    }

    /// The part of the keyboard that `key` is bound in. In a game with no parts, all of it is part 0.
    fn keyboard_part_with(&self, key: Control) -> Option<usize> {
        let has_parts = !self.shell.info.keyboard_parts.is_empty();
        let mut slots = self.shell.controls.bindings.slots_with(key);
        slots.find_map(|slot| match slot.layout {
            Layout::Keys(part) => Some(part),
            Layout::Main if !has_parts => Some(0),
            _ => None,
        })
    }
}
