//! The rules' side of the music.
//!
//! - [`Music`] is how the rules ask for something. It works out *when*, in the same way for every
//!   verb.
//! - The [`Conductor`] owns the timeline, and knows whose beats are being counted.
//! - [`MusicStatus`] answers questions about it.

mod conductor;
mod cued_song;
mod request;
mod status;
mod stored;

pub(crate) use conductor::Conductor;
pub use request::Music;
pub use status::{MusicStatus, Upcoming};
pub(crate) use stored::StoredMusic;
