//! Measures the frame rate, for the log's last line.

use crate::session::FrameReport;
use std::time::{Duration, Instant};

#[derive(Default)]
pub(super) struct FrameCounter {
    /// When the first frame was shown. That may be one of the loading screen.
    first_shown_at: Option<Instant>,
    /// The frames shown since loading ended.
    pub count: u64,
    /// The sum of the times from one of those frames to the next, without the breaks.
    total_time: Duration,
    /// When the latest frame began, unless there has been a break since.
    last_began: Option<Instant>,
}

impl FrameCounter {
    /// Notes the time, if the frame that has just been shown is the first.
    pub fn note_first(&mut self) {
        if self.first_shown_at.is_none() {
            self.first_shown_at = Some(Instant::now());
        }
    }

    /// Counts a frame of the game.
    pub fn add(&mut self, began: Instant) {
        self.count += 1;
        if let Some(last_began) = self.last_began {
            self.total_time += began - last_began;
        }
        self.last_began = Some(began);
    }

    /// Notes that no frames are wanted for a while, which says nothing about their speed.
    pub fn note_break(&mut self) {
        self.last_began = None;
    }

    pub fn report(&self, launched_at: Instant) -> FrameReport {
        let intervals = self.count.saturating_sub(1);
        // Never zero, so that a run with no frames reports a rate of 0.
        let seconds = self.total_time.as_secs_f64().max(1e-9);
        let until_first_frame = self.first_shown_at.map(|at| at - launched_at);
        FrameReport {
            fps: intervals as f64 / seconds,
            first_frame_ms: until_first_frame.map(|time| time.as_secs_f64() * 1000.0),
        }
    }
}
