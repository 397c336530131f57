//! What the player can do.

use jam_engine::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Left,
    Right,
    Boost,
    /// Starts a run, ends one in Zen, and moves on from each scene.
    Continue,
    Poster,
    SameSeed,
    Title,
    /// From the pause menu.
    Finish,
}

impl Action for Act {
    const BINDINGS: &'static [Binding<Self>] = {
        use Control::*;
        &[
            Binding::new(
                Self::Left,
                "Turn left",
                &[ArrowLeft, KeyA, StickLeft, PadLeft, BumperLeft],
            ),
            Binding::new(
                Self::Right,
                "Turn right",
                &[ArrowRight, KeyD, StickRight, PadRight, BumperRight],
            ),
            Binding::new(
                Self::Boost,
                "Speed up",
                &[ArrowUp, KeyW, TriggerRight, PadUp],
            ),
            Binding::new(Self::Continue, "Continue", &[Space, Enter, PadSouth]),
            Binding::new(Self::Poster, "Save poster", &[KeyP, PadNorth]),
            Binding::new(Self::SameSeed, "Same seed", &[KeyR, PadWest]),
            Binding::new(Self::Title, "Title", &[KeyT, PadEast]),
            Binding::new(Self::Finish, "Finish", &[]),
        ]
    };
}
