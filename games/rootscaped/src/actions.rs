//! What the player can do.

use jam_engine::prelude::*;

/// An action of the player's. The bindings below give each one its keys and buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    /// Turns every tip. At the title, it switches between the normal mode and Zen.
    Left,
    /// Like `Left`, but turns the other way.
    Right,
    /// Speeds up every tip.
    Boost,
    /// Starts a run, ends one in Zen, and moves on from each scene.
    Continue,
    /// After a run: saves a poster of the tree and its roots.
    Poster,
    /// After a run: plays the same world again.
    SameSeed,
    /// After a run: goes back to the title.
    Title,
    /// Ends the run. It has no key, and is chosen in the pause menu.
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
