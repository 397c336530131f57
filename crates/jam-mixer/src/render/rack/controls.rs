//! The parameters and the tempo, as a rack reads them.

use crate::dsp::{STEP, Slope};
use crate::mix::{PAUSED, Parameter, Value};
use crate::render::envelope::Envelope;
use crate::score::Score;
use crate::stream::Pages;
use jam_clock::Seconds;
use std::ops::Range;

/// The time of a run of frames in which game time either runs or stands still.
#[derive(Clone, Copy)]
pub(in crate::render) struct Timing<'a> {
    /// The first frame, in stream time and in game time.
    pub stream_start: i64,
    pub game_start: i64,
    pub length: usize,
    pub is_running: bool,
    pub score: &'a Score,
    pub pages: &'a Pages,
    /// The parameter `paused`, in stream time.
    pub paused: &'a Envelope,
}

impl Timing<'_> {
    fn game_frame(&self, stream_frame: i64) -> i64 {
        if self.is_running {
            self.game_start + (stream_frame - self.stream_start)
        } else {
            self.game_start
        }
    }

    /// The frames' indices, cut wherever a step begins.
    pub fn steps(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let length = self.length;
        let offset = self.stream_start.rem_euclid(STEP as i64) as usize;
        let starts = (0..offset + length).step_by(STEP);
        starts.map(move |start| start.saturating_sub(offset)..length.min(start + STEP - offset))
    }
}

/// Where one of a rack's parameters gets its value.
pub(super) struct Control {
    parameter: Parameter,
    is_paused: bool,
    /// Its index in the score, once the game has set it.
    in_score: Option<usize>,
}

impl Control {
    pub fn new(parameter: &Parameter) -> Self {
        Self {
            parameter: parameter.clone(),
            is_paused: parameter.name == PAUSED,
            in_score: None,
        }
    }

    pub fn follow(&mut self, score: &Score) {
        self.in_score = score.parameter_index(&self.parameter.name);
    }
}

/// What a rack's processors can read during one run of frames. Its frames are stream frames.
pub(crate) struct Controls<'a> {
    pub(super) timing: Timing<'a>,
    pub(super) parameters: &'a [Control],
    /// The song whose tempo counts. `None` is whichever is heard.
    pub(super) song: Option<u64>,
}

impl Controls<'_> {
    pub fn named(&self, name: &str, frame: i64) -> Option<f32> {
        let mut controls = self.parameters.iter();
        let index = controls.position(|control| control.parameter.name == name)?;
        Some(self.parameter(index, frame))
    }

    pub fn beat_length(&self, frame: i64) -> Seconds {
        let frame = self.timing.game_frame(frame);
        self.timing.score.beat_length(frame, self.song)
    }

    fn parameter(&self, index: usize, frame: i64) -> f32 {
        let control = &self.parameters[index];
        if control.is_paused {
            return self.timing.paused.at(frame);
        }
        match control.in_score {
            Some(index) => {
                let (_, curve) = &self.timing.score.parameters[index];
                curve.at(self.timing.game_frame(frame))
            }
            None => control.parameter.default,
        }
    }

    fn value(&self, value: &Value, frame: i64) -> f32 {
        match value {
            Value::Constant(value) => *value,
            Value::Follows(curve) => curve.at(self.parameter(curve.parameter, frame)),
        }
    }
}

/// A value, and how it moves during the latest step.
pub(super) struct Setting {
    value: Value,
    step: Option<i64>,
    slope: Slope,
}

impl Setting {
    pub fn new(value: &Value) -> Self {
        Self {
            value: value.clone(),
            step: None,
            slope: Slope::default(),
        }
    }

    pub fn constant(&self) -> Option<f32> {
        match self.value {
            Value::Constant(value) => Some(value),
            Value::Follows(_) => None,
        }
    }

    /// How it moves during the step that holds `frame`.
    ///
    /// A step starts where the one before ended, even if the parameter's past has been edited.
    pub fn slope_at(&mut self, frame: i64, controls: &Controls) -> Slope {
        if let Some(value) = self.constant() {
            return Slope::level(value);
        }
        let step = frame.div_euclid(STEP as i64);
        if self.step != Some(step) {
            let start = step * STEP as i64;
            self.slope.from = if self.step == Some(step - 1) {
                self.slope.to
            } else {
                controls.value(&self.value, start)
            };
            self.slope.to = controls.value(&self.value, start + STEP as i64);
            self.step = Some(step);
        }
        self.slope
    }
}
