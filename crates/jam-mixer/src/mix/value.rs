//! A volume or a processor's number: a constant, or a curve over a parameter.

use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Value {
    Constant(f32),
    Follows(Curve),
}

impl Value {
    pub fn curve(&self) -> Option<&Curve> {
        match self {
            Self::Constant(_) => None,
            Self::Follows(curve) => Some(curve),
        }
    }
}

/// Maps a parameter to a value. It is straight between its points, and level outside them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Curve {
    /// An index into the parameters of the same file.
    pub parameter: usize,
    /// At least two, with rising inputs.
    pub points: Vec<Point>,
    /// Whether it is straight in octaves, as a frequency is heard.
    pub in_octaves: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub input: f32,
    pub output: f32,
}

impl Curve {
    pub fn new(parameter: usize, points: &[[f32; 2]], in_octaves: bool) -> Self {
        let point = |&[input, output]: &[f32; 2]| Point { input, output };
        Self {
            parameter,
            points: points.iter().map(point).collect(),
            in_octaves,
        }
    }

    pub fn at(&self, input: f32) -> f32 {
        let passed = self.points.partition_point(|point| point.input <= input);
        let before = self.points[passed.saturating_sub(1)];
        let after = self.points[passed.min(self.points.len() - 1)];
        if before.output == after.output {
            return before.output;
        }
        let share = (input - before.input) / (after.input - before.input);
        if self.in_octaves {
            before.output * libm::powf(after.output / before.output, share)
        } else {
            before.output + (after.output - before.output) * share
        }
    }

    /// The value, if it is the same for all of `inputs`.
    pub fn level_over(&self, inputs: RangeInclusive<f32>) -> Option<f32> {
        let value = self.at(*inputs.start());
        let mut corners = self.points.iter().filter(|at| inputs.contains(&at.input));
        let is_level = self.at(*inputs.end()) == value && corners.all(|at| at.output == value);
        is_level.then_some(value)
    }
}
