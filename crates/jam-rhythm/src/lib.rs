#![doc = include_str!("../README.md")]

mod bus;
mod calibration;
mod detect;
mod judge;
mod playhead;
mod rhythm;

pub use bus::{Bus, BusEvent, Subscription};
pub use calibration::{Calibration, CalibrationError};
pub use detect::{DetectError, DetectedTempo, TempoDetector, TrackedBeats};
pub use jam_clock;
pub use judge::{Grade, Judge, Timing, Windows};
#[doc(hidden)]
pub use playhead::Followed;
pub use playhead::{Mark, Marks, Playhead};
pub use rhythm::{Rhythm, Step, Steps};
