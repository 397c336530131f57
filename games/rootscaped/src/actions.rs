//! What the player can do.

use jam_engine::prelude::*;

/// An action of the player's. The bindings below give each one its keys and buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    /// Turns every tip. Between runs, it goes to the next mode, seed or tree.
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
    /// After a run: copies the result, with a link to its world.
    Share,
    /// At the title: shows the seeds to choose from.
    Seeds,
    /// At the title: shows the grove.
    Grove,
    /// A click or tap on the mode, or the seed, with this index.
    Pick(u8),
    /// Starts a run in which two players use the touch screen.
    ShareScreen,
    /// In such a run, a player's number and the index of one of [`Act::STEERING`].
    Touch(u8, u8),
}

impl Act {
    /// What a player can do in a run, in the order of the touch controls.
    pub const STEERING: [Self; 3] = [Self::Left, Self::Boost, Self::Right];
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
            Binding::new(Self::Share, "Copy result", &[KeyL, PadSelect]),
            Binding::new(Self::Seeds, "Seeds", &[KeyS, ArrowDown, PadDown]),
            Binding::new(Self::Grove, "Grove", &[KeyG, TriggerLeft]),
            // These have no key. The pause menu and buttons send them.
            Binding::new(Self::Finish, "Finish", &[]),
            Binding::new(Self::ShareScreen, "Share screen", &[]),
            Binding::new(Self::Pick(0), "Pick 1", &[]),
            Binding::new(Self::Pick(1), "Pick 2", &[]),
            Binding::new(Self::Pick(2), "Pick 3", &[]),
            Binding::new(Self::Pick(3), "Pick 4", &[]),
            Binding::new(Self::Pick(4), "Pick 5", &[]),
            Binding::new(Self::Pick(5), "Pick 6", &[]),
            Binding::new(Self::Pick(6), "Pick 7", &[]),
            Binding::new(Self::Touch(0, 0), "1: left", &[]),
            Binding::new(Self::Touch(0, 1), "1: speed up", &[]),
            Binding::new(Self::Touch(0, 2), "1: right", &[]),
            Binding::new(Self::Touch(1, 0), "2: left", &[]),
            Binding::new(Self::Touch(1, 1), "2: speed up", &[]),
            Binding::new(Self::Touch(1, 2), "2: right", &[]),
        ]
    };

    const KEYBOARD_PARTS: &'static [KeyboardPart<Self>] = {
        use Control::*;
        &[
            KeyboardPart::new(
                "WASD",
                &[
                    (Self::Left, KeyA),
                    (Self::Right, KeyD),
                    (Self::Boost, KeyW),
                    (Self::Continue, Space),
                ],
            ),
            KeyboardPart::new(
                "Arrows",
                &[
                    (Self::Left, ArrowLeft),
                    (Self::Right, ArrowRight),
                    (Self::Boost, ArrowUp),
                    (Self::Continue, Enter),
                ],
            ),
        ]
    };
}
