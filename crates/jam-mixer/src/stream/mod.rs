//! Decoding streamed songs ahead of the renderer.
//!
//! ```text
//! score ──► forecast ──► PageDecoder ──► Pages ──► renderer
//!           which pages   a third of a    all that are
//!           come next     second each     decoded
//! ```
//!
//! A [`Streamer`] does that work. It runs on a thread of its own behind a [`Feed`], or inside an
//! offline renderer. In a browser's worklet it only says which pages it wants, and is given them.

mod feed;
mod forecast;
mod pages;
mod streamer;

pub(crate) use feed::Feed;
pub use pages::{Page, PageKey};
pub(crate) use pages::{Pages, Streamed};
pub(crate) use streamer::Streamer;
