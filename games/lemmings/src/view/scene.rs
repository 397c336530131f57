//! What every part needs in order to draw one frame of the world.

use super::country::Country;
use super::layout::{CAMERA_SIZE, CELL, row_y};
use crate::rules::cells::MIDDLE_COLUMN;
use crate::rules::cells::is_on_board;
use crate::rules::lane::{Kind, Lane};
use crate::rules::run::{Player, Run};
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use std::ops::RangeInclusive;

/// The most of the world that is drawn, as a multiple of what the camera must show. That fills three
/// wide monitors side by side. A window one pixel high would show 100,000 columns.
const MAX_VIEWS: f32 = 10.0;
/// A step takes a third of a beat. With this lead, its middle falls on the off-beat.
const OFF_BEAT_LEAD: f64 = 0.33;
/// Night falls over this many rows.
const DUSK_ROWS: f32 = 8.0;

/// 1 on each beat, dying away before the next. Always 0 for a player who asked for less motion.
pub fn beat_pulse(view: &View) -> f32 {
    if view.reduced_motion() {
        0.0
    } else {
        view.beat().pulse()
    }
}

/// The world at the moment shown.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// Gives the lane of each row.
    lanes: &'a dyn Fn(i32) -> &'a Lane,
    /// `None` at the title, which has lanes but no run.
    pub run: Option<&'a Run>,
    pub numbers: &'a Numbers,
    pub view: &'a View<'a>,
    /// The part of the world that is on screen.
    pub area: Rect,
    /// The song's beat being shown, with its fraction.
    pub beat: f64,
    /// The same in the run's beats, by which the lanes move.
    pub run_beat: f64,
    /// How many beats the lane that is being drawn moves ahead of the others.
    lead: f64,
    /// The player for whom that lane may have to wait.
    pub player: Option<&'a Player>,
    /// From 0 by day to 1 at night.
    pub darkness: f32,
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
        let mut scene = Self {
            lanes,
            run,
            numbers,
            view,
            area: Rect::centered(area.center(), area.size().min(MAX_VIEWS * CAMERA_SIZE)),
            beat: view.beat().0,
            run_beat: run_beat_at(run, view.beat()),
            lead: 0.0,
            darkness: 0.0,
            player: run.map(Run::player),
            bounce: if has_music_stopped {
                0.0
            } else {
                beat_pulse(view)
            },
        };
        scene.darkness = scene.measure_darkness();
        scene
    }

    /// The scene as the things that move in `row` see it.
    pub fn for_lane(&self, row: i32) -> Self {
        let is_off_beat = match self.lane(row) {
            Lane::Road { stream, .. } | Lane::Logs(stream) => {
                stream.notes.is_some_and(|notes| notes.is_off_beat)
            }
            _ => false,
        };
        let lead = if is_off_beat { OFF_BEAT_LEAD } else { 0.0 };
        let is_in_row = |player: &&Player| {
            let parades = [&player.parade, &player.settled.parade_before];
            (parades.iter()).any(|it| it.leader().y == row || it.tail_cells(row) != 0)
        };
        Self {
            run_beat: self.run_beat + lead,
            lead,
            player: self.players().iter().find(is_in_row).or(self.player),
            ..*self
        }
    }

    /// There are none at the title.
    pub fn players(&self) -> &'a [Player] {
        self.run.map_or(&[], |run| &run.players)
    }

    pub fn lane(&self, row: i32) -> &'a Lane {
        (self.lanes)(row)
    }

    pub fn kind(&self, row: i32) -> Kind {
        self.lane(row).kind()
    }

    pub fn country(&self, row: i32) -> &'static Country {
        Country::at(row, self.run, self.numbers)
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

    /// The tint of a meadow's grass and props in a column. With no GPU it stands in for the shade
    /// beside the board, which would fill those pixels twice.
    pub fn tint_in(&self, column: i32) -> Color {
        if self.run.is_none() || self.has_details_in(column) {
            Color::WHITE
        } else {
            Color::hex(0xb0b8c0)
        }
    }

    /// Whether a column gets its shadows, flowers and all its trees. With no GPU, those beside the
    /// board are left out.
    pub fn has_details_in(&self, column: i32) -> bool {
        is_on_board(column) || !self.view.is_software_rendered()
    }

    /// The size in the world of text that has `size` on the screen, or more if that cannot be read.
    pub fn world_text_size(&self, size: f32, canvas: &Canvas) -> f32 {
        let world_per_screen = canvas.visible().size().y / self.view.screen().size().y;
        self.view.text_size(size) * world_per_screen
    }

    /// The beats from `time` to the moment shown.
    pub fn beats_since(&self, time: Seconds) -> f32 {
        (self.beat - self.view.tempo().beat_at(time).0) as f32
    }

    /// The run's beats from `beat` to the moment shown. This is negative if `beat` is still to come.
    pub fn beats_past(&self, beat: i64) -> f32 {
        (self.run_beat - beat as f64) as f32
    }

    /// What [`run_beat`](Self::run_beat) was at `time`.
    pub fn run_beat_at(&self, time: Seconds) -> f64 {
        run_beat_at(self.run, self.view.tempo().beat_at(time)) + self.lead
    }

    /// The share of the rows around the middle of the screen that lie in a dark country.
    fn measure_darkness(&self) -> f32 {
        let middle_row = -self.area.center().y / CELL;
        let first = middle_row - DUSK_ROWS / 2.0;
        let rows = first.floor() as i32..=(first + DUSK_ROWS) as i32 + 1;
        // Each dark row counts for as much of it as lies in the span.
        let share_of = |row: i32| {
            let row = row as f32;
            ((row + 1.0).min(first + DUSK_ROWS) - row.max(first)).max(0.0) / DUSK_ROWS
        };
        let dark_rows = rows.filter(|&row| self.country(row).night.is_some());
        dark_rows.map(share_of).sum()
    }
}

fn run_beat_at(run: Option<&Run>, song_beat: Beats) -> f64 {
    run.map_or(song_beat.0, |run| run.world.pulse.beat_at(song_beat))
}
