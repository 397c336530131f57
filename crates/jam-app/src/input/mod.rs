//! From keys, buttons and fingers to a game's actions.
//!
//! A host turns whatever its platform reports into a [`Stamped`] [`Event`]. The session looks the
//! event's control up in the [`Controls`], and sends the rules a [`jam_sim::Input`] for each action
//! that is bound to it. A finger first passes through [`Gestures`], to become a tap or a swipe.

mod controls;
mod event;
mod gestures;

pub(crate) use controls::{Controls, Holder};
pub(crate) use event::{Event, FingerPhase, Stamped};
pub(crate) use gestures::Gestures;
