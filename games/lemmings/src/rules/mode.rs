//! What can be chosen at the title.

use crate::actions::Act;
use crate::tuning::Numbers;
use serde::{Deserialize, Serialize};

/// A way to play. Recordings hold these by name, and hash them by their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Parade,
    /// Nothing ends the run, and the speed is held.
    Practice,
    /// The parade marches to an audio file of the player's.
    OwnSong,
    /// Composed stages.
    Tour,
    /// A parade on the board that everyone has today.
    Daily,
    /// Two players.
    Duel,
}

impl Mode {
    /// In the order of the title's cards.
    pub const ALL: [Self; 6] = [
        Self::Tour,
        Self::Daily,
        Self::Parade,
        Self::Practice,
        Self::OwnSong,
        Self::Duel,
    ];
    const OF_FIRST_EDITION: [Self; 3] = [Self::Parade, Self::Practice, Self::OwnSong];

    /// The action that a click on this mode's card sends.
    pub fn card(self) -> Act {
        Act::Card(self as u8)
    }

    /// The mode that is `cards` further on at the title. After the last comes the first.
    pub fn neighbour(self, cards: isize, numbers: &Numbers) -> Self {
        let modes: &[Self] = if numbers.is_first_edition() {
            &Self::OF_FIRST_EDITION
        } else {
            &Self::ALL
        };
        let place = modes.iter().position(|&mode| mode == self).unwrap_or(0);
        modes[(place as isize + cards).rem_euclid(modes.len() as isize) as usize]
    }
}
