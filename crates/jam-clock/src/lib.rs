#![doc = include_str!("../README.md")]

mod clock;
mod device_line;
mod tempo_map;
mod transport;
mod units;

pub use clock::{Clock, DeviceReport};
pub use tempo_map::{SpeedSpan, TempoError, TempoMap};
pub use transport::Transport;
pub use units::{Beats, Frames, SAMPLE_RATE, Seconds};
/// The standard library's `Instant`, or a stand-in that works in a browser.
pub use web_time::Instant;
