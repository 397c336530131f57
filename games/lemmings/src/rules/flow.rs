//! How well the player keeps time: the combo, being in step, and how early or late presses were.

use crate::tuning::TimingNumbers;
use jam_engine::prelude::*;

/// The bars of the histogram of timing errors. The middle one is on the beat.
pub const HISTOGRAM_BARS: usize = 21;
const MIDDLE_BAR: usize = HISTOGRAM_BARS / 2;
/// The width of each bar.
const BAR_MS: f64 = 15.0;

/// A steady error is looked for in the latest presses: at least this many, and at most this many.
const FEWEST_RECENT: usize = 12;
const MOST_RECENT: usize = 40;
/// A median error smaller than this is not worth calibrating for.
const NOTABLE_ERROR_MS: i32 = 35;
/// Presses are steady if the middle half of them lie within this span.
const STEADY_SPREAD_MS: i32 = 90;

/// The timing error in the middle of one of the histogram's bars.
pub fn error_of_bar(bar: usize) -> Seconds {
    Seconds::from_millis((bar as f64 - MIDDLE_BAR as f64) * BAR_MS)
}

/// A change in whether the parade is in step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A first miss. Another one soon will put the parade out of step.
    Warned,
    FellOutOfStep,
    Recovered,
}

/// The player's timing in one run.
#[derive(Clone, Debug, Default, Hash)]
pub struct Flow {
    /// Hits in a row.
    pub combo: u32,
    pub longest_combo: u32,
    pub is_out_of_step: bool,
    /// The beat of the latest miss.
    pub last_miss: Option<i64>,
    /// How many presses fell in each bar, from early to late.
    pub histogram: [u32; HISTOGRAM_BARS],
    /// The latest presses' errors, oldest first. Late is positive.
    recent_errors_ms: Vec<i32>,
}

impl Flow {
    /// Counts a press that was in time.
    pub fn hit(&mut self, numbers: &TimingNumbers) -> Option<Change> {
        self.combo += 1;
        self.longest_combo = self.longest_combo.max(self.combo);
        if self.is_out_of_step && self.combo >= numbers.hits_to_recover.into() {
            self.is_out_of_step = false;
            return Some(Change::Recovered);
        }
        None
    }

    /// Counts a bad press, or a beat with none. One beat counts as one miss at most.
    pub fn miss(&mut self, beat: i64, numbers: &TimingNumbers) -> Option<Change> {
        let is_counted_already = self.last_miss == Some(beat);
        let was_warned = self.is_warned(beat, numbers);
        self.combo = 0;
        self.last_miss = Some(beat);

        if is_counted_already || self.is_out_of_step {
            None
        } else if was_warned {
            self.is_out_of_step = true;
            Some(Change::FellOutOfStep)
        } else {
            Some(Change::Warned)
        }
    }

    /// Whether one more miss on `beat` would put the parade out of step.
    pub fn is_warned(&self, beat: i64, numbers: &TimingNumbers) -> bool {
        let Some(last_miss) = self.last_miss else {
            return false;
        };
        !self.is_out_of_step && beat - last_miss <= numbers.miss_memory.into()
    }

    /// Adds a press's timing error to the statistics.
    pub fn record_error(&mut self, error: Seconds) {
        let bar = (error.to_millis() / BAR_MS).round() + MIDDLE_BAR as f64;
        // The outermost bars take all that lies beyond them. The cast turns a negative into 0.
        self.histogram[(bar as usize).min(HISTOGRAM_BARS - 1)] += 1;

        if self.recent_errors_ms.len() == MOST_RECENT {
            self.recent_errors_ms.remove(0);
        }
        self.recent_errors_ms.push(error.to_millis().round() as i32);
    }

    /// How late the player steadily is, or early if negative. `None` unless the error is large and
    /// steady enough to be the latency of their equipment.
    pub fn steady_error_ms(&self) -> Option<i32> {
        let count = self.recent_errors_ms.len();
        if count < FEWEST_RECENT {
            return None;
        }
        let mut errors = self.recent_errors_ms.clone();
        errors.sort_unstable();
        let lower_quartile = errors[count / 4];
        let median = errors[count / 2];
        let upper_quartile = errors[count * 3 / 4];

        let is_notable = median.abs() >= NOTABLE_ERROR_MS;
        let is_one_sided = lower_quartile.signum() == upper_quartile.signum();
        let is_steady = upper_quartile - lower_quartile <= STEADY_SPREAD_MS;
        (is_notable && is_one_sided && is_steady).then_some(median)
    }
}
