//! The one idea of a button that the engine's menus and every game share.
//!
//! Drawing a widget also declares a *target*: an area that a pointer can press. A press is looked
//! up among the targets that the player sees, and is filtered before it becomes a game's action. So
//! the rules and their recordings know nothing of this module.
//!
//! | File | Part |
//! |---|---|
//! | `target` | What can be pressed in one frame |
//! | `pointers` | Which target each finger or click belongs to, and when that acts |
//! | `gate` | Ignoring presses that were meant for the screen before |
//! | `metrics` | The safe area, and the least sizes of targets and text |
//! | `contrast`, `style` | Legible colours, and the shapes that widgets are made of |
//! | `widgets`, `button`, `card`, `card_part` | What a game calls |
//! | `state` | What all of them remember |

mod button;
mod card;
mod card_part;
pub(crate) mod contrast;
mod gate;
mod metrics;
mod pointers;
mod state;
mod style;
mod target;
mod widgets;

pub use button::Button;
pub use card::{Card, CardParts};
pub use widgets::Ui;

pub(crate) use button::Face;
pub(crate) use gate::Gate;
pub(crate) use metrics::{Display, Metrics};
pub(crate) use pointers::{DOUBLE_PRESS, Effect, Pointer, PointerEvent, Repeat};
pub(crate) use state::{Story, UiState};
pub(crate) use style::Style;
pub(crate) use target::{Command, Notches, Role, Target};
