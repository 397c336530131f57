#![doc = include_str!("../README.md")]

mod chart;
mod error;
mod folder;
mod note;
mod note_list;
mod read;
mod stored;
mod track;

pub use chart::Chart;
pub use error::ChartError;
#[doc(hidden)]
pub use folder::{charts_among, is_chart, is_midi};
pub use jam_clock;
pub use note::{Note, NoteKind};
pub use track::Track;
