//! What the player can do.

use jam_engine::prelude::*;

/// An action of the player's. At the title, the four directions work the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Up,
    Down,
    Left,
    Right,
    /// Stays put, keeps the beat and pulls the tail in. It also starts a run.
    Flourish,
    /// After a run: play the same board again.
    SameSeed,
    /// After a run: go back to the title.
    Title,
    /// Opens the engine's screen for measuring latency.
    Calibrate,
    /// From the pause menu: start a new run.
    Restart,
    /// From the pause menu: end this run.
    GiveUp,
    /// A click or tap on one of the title's cards, counted from the left.
    Card(u8),
}

impl Act {
    /// The five things that a leader can do with a beat.
    pub const MOVES: [Self; 5] = [
        Self::Up,
        Self::Flourish,
        Self::Left,
        Self::Right,
        Self::Down,
    ];

    /// The same, without the hop back.
    pub const ONWARD_MOVES: [Self; 4] = [Self::Up, Self::Flourish, Self::Left, Self::Right];

    /// The step of a move, in columns and rows. `None` if this action is not a move.
    pub fn step(self) -> Option<IVec2> {
        match self {
            Self::Up => Some(IVec2::Y),
            Self::Down => Some(IVec2::NEG_Y),
            Self::Left => Some(IVec2::NEG_X),
            Self::Right => Some(IVec2::X),
            Self::Flourish => Some(IVec2::ZERO),
            _ => None,
        }
    }
}

impl Action for Act {
    const BINDINGS: &'static [Binding<Self>] = {
        use Control::*;
        &[
            Binding::new(
                Self::Up,
                "Hop ahead",
                &[ArrowUp, KeyW, PadUp, StickUp, Tap, SwipeUp],
            ),
            Binding::new(
                Self::Down,
                "Hop back",
                &[ArrowDown, KeyS, PadDown, StickDown, SwipeDown],
            ),
            Binding::new(
                Self::Left,
                "Hop left",
                &[ArrowLeft, KeyA, PadLeft, StickLeft, SwipeLeft],
            ),
            Binding::new(
                Self::Right,
                "Hop right",
                &[ArrowRight, KeyD, PadRight, StickRight, SwipeRight],
            ),
            Binding::new(Self::Flourish, "Flourish", &[Space, Enter, PadSouth]),
            Binding::new(Self::SameSeed, "Same seed", &[KeyR, PadWest]),
            Binding::new(Self::Title, "Title", &[KeyT, PadEast]),
            Binding::new(Self::Calibrate, "Calibrate", &[KeyC, PadNorth]),
            // These have no key. The pause menu and the title's cards send them.
            Binding::new(Self::Restart, "Restart", &[]),
            Binding::new(Self::GiveUp, "Give up", &[]),
            Binding::new(Self::Card(0), "Parade", &[]),
            Binding::new(Self::Card(1), "Practice", &[]),
            Binding::new(Self::Card(2), "Own song", &[]),
        ]
    };
}
