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
    /// After a run: copy the result, with a link to its board.
    Share,
    /// A click or tap on one of the title's cards. It has the number of that card's mode.
    Card(u8),
    /// The same on one of the tour's stages.
    Stage(u8),
    /// Starts a duel in which both players use the touch screen.
    ShareScreen,
    /// In such a duel, a player's number and the index of one of [`Act::ONWARD_MOVES`].
    Touch(u8, u8),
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

    /// The player and the move that a press stands for, if it stands for one.
    pub fn move_of(press: Press<Self>) -> Option<(usize, Self)> {
        match press.action {
            Self::Touch(player, index) => {
                Some((player.into(), Self::ONWARD_MOVES[usize::from(index)]))
            }
            act => act.step().map(|_| (press.player, act)),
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
            Binding::new(Self::Share, "Copy result", &[KeyL, BumperRight]),
            // These have no key. The pause menu and buttons send them.
            Binding::new(Self::Restart, "Restart", &[]),
            Binding::new(Self::GiveUp, "Give up", &[]),
            Binding::new(Self::Card(0), "Parade", &[]),
            Binding::new(Self::Card(1), "Practice", &[]),
            Binding::new(Self::Card(2), "Own song", &[]),
            Binding::new(Self::Card(3), "Tour", &[]),
            Binding::new(Self::Card(4), "Daily", &[]),
            Binding::new(Self::Card(5), "Duel", &[]),
            Binding::new(Self::Stage(0), "Stage 1", &[]),
            Binding::new(Self::Stage(1), "Stage 2", &[]),
            Binding::new(Self::Stage(2), "Stage 3", &[]),
            Binding::new(Self::Stage(3), "Stage 4", &[]),
            Binding::new(Self::Stage(4), "Stage 5", &[]),
            Binding::new(Self::Stage(5), "Stage 6", &[]),
            Binding::new(Self::Stage(6), "Stage 7", &[]),
            Binding::new(Self::Stage(7), "Stage 8", &[]),
            Binding::new(Self::ShareScreen, "Share screen", &[]),
            Binding::new(Self::Touch(0, 0), "1: ahead", &[]),
            Binding::new(Self::Touch(0, 1), "1: flourish", &[]),
            Binding::new(Self::Touch(0, 2), "1: left", &[]),
            Binding::new(Self::Touch(0, 3), "1: right", &[]),
            Binding::new(Self::Touch(1, 0), "2: ahead", &[]),
            Binding::new(Self::Touch(1, 1), "2: flourish", &[]),
            Binding::new(Self::Touch(1, 2), "2: left", &[]),
            Binding::new(Self::Touch(1, 3), "2: right", &[]),
        ]
    };

    const KEYBOARD_PARTS: &'static [KeyboardPart<Self>] = {
        use Control::*;
        &[
            KeyboardPart::new(
                "WASD",
                &[
                    (Self::Up, KeyW),
                    (Self::Down, KeyS),
                    (Self::Left, KeyA),
                    (Self::Right, KeyD),
                    (Self::Flourish, Space),
                ],
            ),
            KeyboardPart::new(
                "Arrows",
                &[
                    (Self::Up, ArrowUp),
                    (Self::Down, ArrowDown),
                    (Self::Left, ArrowLeft),
                    (Self::Right, ArrowRight),
                    (Self::Flourish, Enter),
                ],
            ),
        ]
    };
}
