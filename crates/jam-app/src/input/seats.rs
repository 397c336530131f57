//! Which gamepad or part of the keyboard is which player.

use super::Layout;
use jam_sim::Device;

/// What one of several players plays on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// A part of the keyboard, by its index. In a game with no parts, 0 is all of it.
    Keys(usize),
    /// A gamepad, by the host's number for it.
    Gamepad(usize),
    Touch,
}

impl Source {
    pub fn device(self) -> Device {
        match self {
            Self::Keys(_) => Device::Keyboard,
            Self::Gamepad(_) => Device::Gamepad,
            Self::Touch => Device::Touch,
        }
    }

    /// The bindings that it has for `player`.
    pub fn layout(self, player: usize) -> Layout {
        match self {
            Self::Keys(part) => Layout::Keys(part),
            Self::Gamepad(_) => Layout::Gamepad(player),
            Self::Touch => Layout::Main,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Seat {
    Free,
    Taken(Source),
    /// It is kept for the player, whose gamepad has gone.
    Unplugged(Source),
}

#[derive(Debug, Default)]
pub(crate) struct Seats {
    /// By the player's number. It is empty in a game for one, whose player has every device.
    seats: Vec<Seat>,
    /// The player who pressed something last.
    latest: usize,
}

impl Seats {
    pub fn is_for_one(&self) -> bool {
        self.seats.is_empty()
    }

    /// How many players may join, or 0 in a game for one.
    pub fn count(&self) -> usize {
        self.seats.len()
    }

    /// Follows [`Cue::SeatPlayers`](jam_sim::Cue::SeatPlayers).
    pub fn set_count(&mut self, count: usize) {
        let seats = if count > 1 { count } else { 0 };
        self.seats.resize(seats, Seat::Free);
    }

    pub fn dismiss(&mut self, player: usize) {
        if let Some(seat) = self.seats.get_mut(player) {
            *seat = Seat::Free;
        }
    }

    pub fn player_on(&self, source: Source) -> Option<usize> {
        self.first(|seat| seat == Seat::Taken(source))
    }

    pub fn source_of(&self, player: usize) -> Option<Source> {
        match *self.seats.get(player)? {
            Seat::Taken(source) | Seat::Unplugged(source) => Some(source),
            Seat::Free => None,
        }
    }

    pub fn first_free(&self) -> Option<usize> {
        self.first(|seat| seat == Seat::Free)
    }

    /// The seat that is kept for a player whose gamepad has gone, and that `source` would take.
    ///
    /// A gamepad may come back under another number, so any gamepad takes such a seat before a free
    /// one. Keys take it only if none is free.
    pub fn kept_seat_for(&self, source: Source) -> Option<usize> {
        let may_take = source.device() == Device::Gamepad || self.first_free().is_none();
        let own = self.first(|seat| seat == Seat::Unplugged(source));
        let any = self.first(|seat| matches!(seat, Seat::Unplugged(_)));
        own.or(any).filter(|_| may_take)
    }

    /// Gives `source` a seat, if there is one for it. Returns the player's number.
    pub fn join(&mut self, source: Source) -> Option<usize> {
        let player = self.kept_seat_for(source).or(self.first_free())?;
        self.seats[player] = Seat::Taken(source);
        self.latest = player;
        Some(player)
    }

    /// Notes that a gamepad has gone. Returns the player who had it.
    pub fn unplug(&mut self, gamepad: usize) -> Option<usize> {
        let source = Source::Gamepad(gamepad);
        let player = self.player_on(source)?;
        self.seats[player] = Seat::Unplugged(source);
        Some(player)
    }

    pub fn note_press(&mut self, player: usize) {
        self.latest = player;
    }

    /// The player who pressed something last, or else any who has joined.
    pub fn latest_player(&self) -> Option<usize> {
        let latest = self.source_of(self.latest).map(|_| self.latest);
        latest.or(self.first(|seat| seat != Seat::Free))
    }

    fn first(&self, is_wanted: impl Fn(Seat) -> bool) -> Option<usize> {
        self.seats.iter().position(|&seat| is_wanted(seat))
    }
}
