//! What every part needs in order to draw one frame of the world.

use super::country::Country;
use super::layout::{CAMERA_SIZE, CELL, row_y};
use crate::rules::cells::MIDDLE_COLUMN;
use crate::rules::lane::{Kind, Lane};
use crate::rules::run::Run;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use std::ops::RangeInclusive;

/// The most of the world that is drawn, as a multiple of what the camera must show. That fills three
/// wide monitors side by side. A window one pixel high would show 100,000 columns.
const MAX_VIEWS: f32 = 10.0;

/// 1 on each beat, dying away before the next. Always 0 for a player who asked for less motion.
pub fn beat_pulse(view: &View) -> f32 {
    if view.reduced_motion() {
        0.0
    } else {
        view.beat().pulse()
    }
}

/// The world at the moment shown.
pub struct Scene<'a> {
    /// Gives the lane of each row.
    lanes: &'a dyn Fn(i32) -> &'a Lane,
    /// `None` at the title, which has lanes but no run.
    pub run: Option<&'a Run>,
    pub numbers: &'a Numbers,
    pub view: &'a View<'a>,
    /// The part of the world that is on screen.
    pub area: Rect,
    /// The beat being shown, with its fraction.
    pub beat: f64,
    /// How strongly things bounce just now, from 0 to 1.
    pub bounce: f32,
}

impl<'a> Scene<'a> {
    pub fn new(
        lanes: &'a dyn Fn(i32) -> &'a Lane,
        run: Option<&'a Run>,
        numbers: &'a Numbers,
        view: &'a View,
        area: Rect,
    ) -> Self {
        let has_music_stopped = run.is_some_and(Run::is_over);
        Self {
            lanes,
            run,
            numbers,
            view,
            area: Rect::centered(area.center(), area.size().min(MAX_VIEWS * CAMERA_SIZE)),
            beat: view.beat().0,
            bounce: if has_music_stopped {
                0.0
            } else {
                beat_pulse(view)
            },
        }
    }

    pub fn lane(&self, row: i32) -> &'a Lane {
        (self.lanes)(row)
    }

    pub fn kind(&self, row: i32) -> Kind {
        self.lane(row).kind()
    }

    pub fn country(&self, row: i32) -> &'static Country {
        Country::at(row, self.numbers)
    }

    /// The rows that can show. Far ones come first, so that near ones are drawn over them.
    pub fn rows(&self) -> impl Iterator<Item = i32> + use<> {
        // One row more at the bottom, since what stands in it reaches up into view.
        let nearest = (-self.area.max.y / CELL).floor() as i32 - 1;
        let furthest = (-self.area.min.y / CELL).ceil() as i32;
        (nearest..=furthest).rev()
    }

    /// The columns that can show, including those beside the board.
    pub fn columns(&self) -> RangeInclusive<i32> {
        let left = (self.area.min.x / CELL).floor() as i32 + MIDDLE_COLUMN;
        let right = (self.area.max.x / CELL).ceil() as i32 + MIDDLE_COLUMN;
        left..=right
    }

    /// A strip as wide as the screen. `top` and `bottom` are measured from the middle of `row`.
    pub fn strip(&self, row: i32, top: f32, bottom: f32) -> Rect {
        let y = row_y(row);
        Rect::new(
            vec2(self.area.min.x, y + top),
            vec2(self.area.max.x, y + bottom),
        )
    }

    /// The beats from `time` to the moment shown.
    pub fn beats_since(&self, time: Seconds) -> f32 {
        (self.beat - self.view.tempo().beat_at(time).0) as f32
    }

    /// The beats from `beat` to the moment shown. This is negative if `beat` is still to come.
    pub fn beats_past(&self, beat: i64) -> f32 {
        (self.beat - beat as f64) as f32
    }
}
