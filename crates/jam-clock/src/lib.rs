#![doc = include_str!("../README.md")]

mod clock;
mod device_line;
mod error;
#[doc(hidden)]
pub mod form;
mod metre;
mod route;
mod tempo_map;
mod transport;
mod units;

pub use clock::{Clock, DeviceReport};
pub use error::{JumpError, TempoError};
pub use metre::Metre;
pub use tempo_map::{Bar, Grid, Jump, Landmark, Position, SpeedSpan, TempoMap};
pub use transport::Transport;
pub use units::{Beats, Frames, SAMPLE_RATE, Seconds};
/// The standard library's `Instant`, or a stand-in that works in a browser.
pub use web_time::Instant;

/// A beat that went through seconds and back, or through a sum, can be a tiny bit off. Beats that
/// are closer than this count as the same.
const SAME_BEAT: f64 = 1e-9;
