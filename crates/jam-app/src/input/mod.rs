//! From keys, buttons and fingers to a game's actions.
//!
//! A host turns whatever its platform reports into a [`Stamped`] [`Event`]. The session looks the
//! event's control up in the [`Controls`], and sends the rules a [`jam_sim::Input`] for each action
//! that is bound to it. A finger first passes through [`Gestures`], to become a tap or a swipe.
//!
//! A *control* is a key, a button or a gesture. An *action* is what the game calls it, such as
//! "jump". Here an action is its index in the game's list of bindings.
//!
//! | File | Part |
//! |---|---|
//! | `bindings` | Which controls each action has, for one player or for several |
//! | `controls` | Which controls are down, and which actions they hold |
//! | `seats` | Which gamepad or part of the keyboard is which player |
//! | `gamepads` | Sticks and triggers, as buttons and as strengths |
//! | `editor` | What keys do to a line of text |

mod bindings;
mod controls;
mod editor;
mod event;
mod gamepads;
mod gestures;
mod seats;

pub(crate) use bindings::{Bindings, Layout, Slot};
pub(crate) use controls::{Controls, Holder, PlayerAction};
pub(crate) use editor::{Edit, Editor, Motion, Selection};
pub(crate) use event::{Event, FingerPhase, Stamped};
pub(crate) use gamepads::{Analog, Gamepads, PadChange};
pub(crate) use gestures::Gestures;
pub(crate) use seats::{Seats, Source};
