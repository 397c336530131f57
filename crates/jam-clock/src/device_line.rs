//! Fits a straight line through a device's reports: its offset from the wall clock, and how that drifts.
//!
//! A callback can be late but never early, so the noise is one-sided and the line follows the upper edge.

use std::collections::VecDeque;

/// Reports are boiled down to one point for each stretch of this many seconds.
const BIN: f64 = 0.25;
/// Points kept: long enough to see drift through the noise, short enough to follow a crystal as it warms.
const POINTS: usize = 128;
/// No crystal is further off than this.
const MAX_DRIFT: f64 = 0.002;
/// Reports that all miss the line by more than this, on one side, mean that the stream jumped.
const JUMP: f64 = 0.002;
/// A jump must last this many reports and this many seconds, or it is only a burst of late callbacks.
const JUMP_REPORTS: usize = 6;
const JUMP_SECONDS: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
struct Point {
    at: f64,
    offset: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DeviceLine {
    points: VecDeque<Point>,
    bin: Vec<Point>,
    /// The latest run of reports on one side of the line.
    strays: Vec<Point>,
    intercept: f64,
    drift: f64,
}

impl DeviceLine {
    /// Stream time less wall time, at wall time `at`.
    pub fn offset_at(&self, at: f64) -> f64 {
        self.intercept + self.drift * at
    }

    pub fn drift(&self) -> f64 {
        self.drift
    }

    /// Takes one report. Returns whether the stream has just been found to have jumped back.
    pub fn observe(&mut self, at: f64, offset: f64) -> bool {
        let point = Point { at, offset };
        let miss = self.miss(point);
        if self
            .strays
            .last()
            .is_some_and(|&last| miss.abs() < JUMP || self.miss(last) * miss < 0.0)
        {
            self.strays.clear();
        }
        if miss.abs() >= JUMP {
            self.strays.push(point);
            if self.strays.len() >= JUMP_REPORTS && at - self.strays[0].at >= JUMP_SECONDS {
                let settled = !self.points.is_empty();
                self.bin = self.strays.split_off(self.strays.len() / 2);
                self.strays.clear();
                self.points.clear();
                self.close_bin();
                return settled && miss < 0.0;
            }
        }
        self.bin.push(point);
        if at - self.bin[0].at >= BIN && self.strays.is_empty() {
            self.close_bin();
        }
        false
    }

    fn miss(&self, point: Point) -> f64 {
        point.offset - self.offset_at(point.at)
    }

    fn close_bin(&mut self) {
        let drift = self.drift;
        self.bin
            .sort_by(|a, b| (a.offset - drift * a.at).total_cmp(&(b.offset - drift * b.at)));
        if self.points.len() == POINTS {
            self.points.pop_front();
        }
        self.points
            .push_back(self.bin[(self.bin.len() - 1) * 4 / 5]);
        self.bin.clear();

        // Medians, so that a spoilt second moves nothing. Until two seconds are in, the old drift is the better guess.
        let half = self.points.len() / 2;
        if half >= 4 {
            let pairs = self.points.iter().zip(self.points.iter().skip(half));
            let slopes = pairs.map(|(a, b)| (b.offset - a.offset) / (b.at - a.at).max(BIN));
            self.drift = median(slopes).clamp(-MAX_DRIFT, MAX_DRIFT);
        }
        self.intercept = median(
            self.points
                .iter()
                .map(|point| point.offset - self.drift * point.at),
        );
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
