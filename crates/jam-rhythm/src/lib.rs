#![doc = include_str!("../README.md")]

mod bus;
mod calibration;
mod chart_judge;
mod detect;
mod judge;
mod playhead;
mod rhythm;

pub use bus::{Bus, BusEvent, Subscription};
pub use calibration::{Calibration, CalibrationError};
#[doc(hidden)]
pub use chart_judge::LaneInput;
pub use chart_judge::{ChartJudge, NoteState, Outcome, Tally, Verdict};
pub use detect::{DetectError, DetectedTempo, TempoDetector, TrackedBeats};
pub use jam_chart;
pub use jam_clock;
pub use judge::{Grade, Judge, Timing, Windows};
#[doc(hidden)]
pub use playhead::{Followed, Reading};
pub use playhead::{Mark, Marks, Notes, Playhead};
pub use rhythm::{Rhythm, Step, Steps};
