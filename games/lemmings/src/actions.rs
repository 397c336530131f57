//! What the player can do.

use jam_engine::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Up,
    Down,
    Left,
    Right,
    /// Also starts a run.
    Flourish,
    SameSeed,
    Title,
    Calibrate,
    /// From the pause menu.
    Restart,
    GiveUp,
    /// The title's cards, by mouse or finger.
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

    /// The step of a move, in columns and rows.
    pub fn step(self) -> Option<IVec2> {
        let steps = [IVec2::Y, IVec2::ZERO, IVec2::NEG_X, IVec2::X, IVec2::NEG_Y];
        Self::MOVES
            .iter()
            .position(|&other| other == self)
            .map(|index| steps[index])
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
            Binding::new(Self::Restart, "Restart", &[]),
            Binding::new(Self::GiveUp, "Give up", &[]),
            Binding::new(Self::Card(0), "Parade", &[]),
            Binding::new(Self::Card(1), "Practice", &[]),
            Binding::new(Self::Card(2), "Own song", &[]),
        ]
    };
}
