//! Estimates the audio device's position from its noisy reports.
//!
//! Each report gives an *offset*: stream time minus wall time. A device has its own crystal, which
//! runs slightly fast or slow, so the true offset follows a straight line:
//!
//! ```text
//! offset = intercept + drift * wall time
//! ```
//!
//! The line is fitted in three steps:
//!
//! 1. Reports are collected in bins, and one report stands for each bin. A callback can be late
//!    but never early, and a late one has too low an offset. So a report near the top is chosen.
//! 2. The drift is the median slope between pairs of those points (Theil's incomplete method), and
//!    the intercept is a median too. Unlike least squares, medians ignore a few bad bins.
//! 3. When the reports stay far from the line, the stream has jumped, as after an underrun or a
//!    change of device. The old points are then dropped, and the fit starts again.

use std::collections::VecDeque;

/// How long reports are collected for one point.
const BIN_SECONDS: f64 = 0.25;
/// Points kept, about 32 seconds of them: long enough to see drift through the noise, and short
/// enough to follow a crystal as it warms up.
const MAX_POINTS: usize = 128;
/// Points needed to measure drift, about two seconds of them. With fewer, the old drift is the
/// better guess.
const MIN_POINTS_FOR_DRIFT: usize = 8;
/// The largest drift that is believed: 2,000 ppm. No real crystal is further off.
const MAX_DRIFT: f64 = 0.002;
/// A report that is at least this many seconds from the line is an outlier.
const OUTLIER_DISTANCE: f64 = 0.002;
/// A run of outliers is a jump once it has this many reports and lasts [`JUMP_SECONDS`]. A shorter
/// run is only a burst of late callbacks.
const JUMP_REPORTS: usize = 6;
const JUMP_SECONDS: f64 = 0.15;

/// One report, in seconds.
#[derive(Clone, Copy, Debug)]
struct Point {
    wall: f64,
    /// Stream time minus wall time.
    offset: f64,
}

impl Point {
    /// The offset at wall time 0 of the line through this point whose slope is `drift`.
    fn intercept(self, drift: f64) -> f64 {
        self.offset - drift * self.wall
    }
}

/// The line through a device's reports. Before any report, stream time equals wall time.
#[derive(Clone, Debug, Default)]
pub(crate) struct DeviceLine {
    /// One report from each closed bin, oldest first.
    points: VecDeque<Point>,
    /// The reports of the bin that is still open.
    bin: Vec<Point>,
    /// The current run of outliers, all on the same side of the line.
    outliers: Vec<Point>,
    /// The offset at wall time 0.
    intercept: f64,
    drift: f64,
}

impl DeviceLine {
    /// The estimated stream time at wall time `wall`.
    pub fn stream_time_at(&self, wall: f64) -> f64 {
        wall + self.offset_at(wall)
    }

    /// How many seconds the device gains on the wall clock in each second.
    pub fn drift(&self) -> f64 {
        self.drift
    }

    /// Takes one report. Returns true if it confirms an underrun: the stream has jumped back.
    pub fn observe(&mut self, wall: f64, offset: f64) -> bool {
        let point = Point { wall, offset };
        let residual = self.residual(point);
        self.track_outliers(point, residual);

        if self.has_jumped(wall) {
            // A device's first reports nearly always look like a jump, but they are no underrun.
            let had_line = !self.points.is_empty();
            self.restart_from_outliers();
            return had_line && residual < 0.0;
        }

        self.bin.push(point);
        // The bin stays open during a run of outliers, which may yet turn out to be a jump.
        if wall - self.bin[0].wall >= BIN_SECONDS && self.outliers.is_empty() {
            self.close_bin();
        }
        false
    }

    fn offset_at(&self, wall: f64) -> f64 {
        self.intercept + self.drift * wall
    }

    /// How far `point` lies above the line. Negative if it lies below.
    fn residual(&self, point: Point) -> f64 {
        point.offset - self.offset_at(point.wall)
    }

    /// Lets `point` extend the run of outliers, start a new run, or end the run.
    fn track_outliers(&mut self, point: Point, residual: f64) {
        let is_outlier = residual.abs() >= OUTLIER_DISTANCE;
        if let Some(&last) = self.outliers.last() {
            let changed_side = self.residual(last) * residual < 0.0;
            if !is_outlier || changed_side {
                self.outliers.clear();
            }
        }
        if is_outlier {
            self.outliers.push(point);
        }
    }

    /// Whether the run of outliers is long enough, at wall time `wall`, to be a jump.
    fn has_jumped(&self, wall: f64) -> bool {
        self.outliers.len() >= JUMP_REPORTS && wall - self.outliers[0].wall >= JUMP_SECONDS
    }

    /// Starts a new line through the later half of the outliers. In the earlier half, the stream
    /// may not have settled yet. The drift is kept.
    fn restart_from_outliers(&mut self) {
        self.bin = self.outliers.split_off(self.outliers.len() / 2);
        self.outliers.clear();
        self.points.clear();
        self.close_bin();
    }

    /// Turns the open bin into one point, and fits the line again.
    fn close_bin(&mut self) {
        // Sorting by intercept compares the offsets with the drift taken out.
        let drift = self.drift;
        self.bin
            .sort_by(|a, b| a.intercept(drift).total_cmp(&b.intercept(drift)));
        // The 80th percentile is a punctual callback, but not the one extreme report.
        let chosen = self.bin[(self.bin.len() - 1) * 4 / 5];
        self.bin.clear();

        if self.points.len() == MAX_POINTS {
            self.points.pop_front();
        }
        self.points.push_back(chosen);

        if self.points.len() >= MIN_POINTS_FOR_DRIFT {
            self.drift = self.median_slope().clamp(-MAX_DRIFT, MAX_DRIFT);
        }
        let intercepts = self.points.iter().map(|point| point.intercept(self.drift));
        self.intercept = median(intercepts.collect());
    }

    /// The median slope from each point to the one that is half the history later. Pairs so far
    /// apart keep the noise small beside the drift.
    fn median_slope(&self) -> f64 {
        let later_points = self.points.iter().skip(self.points.len() / 2);
        let mut slopes = Vec::new();
        for (earlier, later) in self.points.iter().zip(later_points) {
            let elapsed = (later.wall - earlier.wall).max(BIN_SECONDS);
            slopes.push((later.offset - earlier.offset) / elapsed);
        }
        median(slopes)
    }
}

/// The middle value, or the higher of the two middle ones. `values` must not be empty.
fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
