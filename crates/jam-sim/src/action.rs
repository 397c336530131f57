//! What a player can do, in a game's own words.

use crate::Control;

/// One action, its name, and the controls that it has until the player changes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding<A> {
    /// The action.
    pub action: A,
    /// Shown in the options, and stored in settings and recordings: keep it once the game is out.
    pub name: &'static str,
    /// The first of each device is the one that prompts name at first.
    pub controls: &'static [Control],
}

impl<A> Binding<A> {
    /// A binding with the given fields. An action with no control is left out of the options.
    pub const fn new(action: A, name: &'static str, controls: &'static [Control]) -> Self {
        Self {
            action,
            name,
            controls,
        }
    }
}

/// The keys of one player, for when several share a keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyboardPart<A: 'static> {
    /// Shown in the options, and stored in settings: keep it once the game is out.
    pub name: &'static str,
    /// Each key with its action. An action may have several.
    pub keys: &'static [(A, Control)],
}

impl<A> KeyboardPart<A> {
    /// A part with the given fields.
    pub const fn new(name: &'static str, keys: &'static [(A, Control)]) -> Self {
        Self { name, keys }
    }
}

/// A game's actions, usually an enum. [`Pad`] is a ready-made one.
pub trait Action: Copy + Eq + Send + 'static {
    /// One binding for each action.
    const BINDINGS: &'static [Binding<Self>];

    /// How [several players](crate::Tick::seat_players) share the keyboard. With no parts, the
    /// whole keyboard is one player. An action that is in no part keeps the keys of its binding,
    /// which anyone may press.
    const KEYBOARD_PARTS: &'static [KeyboardPart<Self>] = &[];

    /// The action's place in `BINDINGS`.
    ///
    /// # Panics
    /// If it has none.
    fn index(self) -> usize {
        Self::BINDINGS
            .iter()
            .position(|binding| binding.action == self)
            .expect("every action must be listed in BINDINGS")
    }
}

/// Four directions and two buttons, on the keyboard, a gamepad and a touch screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Pad {
    Up,
    Down,
    Left,
    Right,
    /// Space, Z, a click, a tap or the gamepad's bottom button.
    A,
    /// X, Shift, a right click or the gamepad's right button.
    B,
}

impl Action for Pad {
    const BINDINGS: &'static [Binding<Self>] = {
        use Control::*;
        &[
            Binding::new(Self::Up, "Up", &[ArrowUp, KeyW, PadUp, StickUp, SwipeUp]),
            Binding::new(
                Self::Down,
                "Down",
                &[ArrowDown, KeyS, PadDown, StickDown, SwipeDown],
            ),
            Binding::new(
                Self::Left,
                "Left",
                &[ArrowLeft, KeyA, PadLeft, StickLeft, SwipeLeft],
            ),
            Binding::new(
                Self::Right,
                "Right",
                &[ArrowRight, KeyD, PadRight, StickRight, SwipeRight],
            ),
            Binding::new(Self::A, "A", &[Space, KeyZ, MouseLeft, PadSouth, Tap]),
            Binding::new(Self::B, "B", &[KeyX, ShiftLeft, MouseRight, PadEast]),
        ]
    };

    const KEYBOARD_PARTS: &'static [KeyboardPart<Self>] = {
        use Control::*;
        const LEFT: &[(Pad, Control)] = &[
            (Pad::Up, KeyW),
            (Pad::Down, KeyS),
            (Pad::Left, KeyA),
            (Pad::Right, KeyD),
            (Pad::A, Space),
            (Pad::B, ShiftLeft),
        ];
        const RIGHT: &[(Pad, Control)] = &[
            (Pad::Up, ArrowUp),
            (Pad::Down, ArrowDown),
            (Pad::Left, ArrowLeft),
            (Pad::Right, ArrowRight),
            (Pad::A, Enter),
            (Pad::B, ShiftRight),
        ];
        &[
            KeyboardPart::new("Left keys", LEFT),
            KeyboardPart::new("Right keys", RIGHT),
        ]
    };
}
