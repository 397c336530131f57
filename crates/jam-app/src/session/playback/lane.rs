//! The rehearsal bar's picture of the music. Time runs to the right. From the top it has the bars'
//! numbers with the sections and markers, the notes, and the presses with their errors.

use super::sheet::{Page, Sheet};
use crate::session::time_after;
use crate::setup::ActionInfo;
use crate::ui::Style;
use glam::{Vec2, vec2};
use jam_clock::{Beats, Seconds};
use jam_draw::{Anchor, Canvas, Color, Rect};
use std::ops::Range;

pub(super) const LANE_HEIGHT: f32 = 112.0;
const RULER_HEIGHT: f32 = 22.0;
const PRESSES_HEIGHT: f32 = 46.0;
const UNITS_PER_SECOND: f32 = 170.0;
/// The share of the lane that shows the past.
const PAST_SHARE: f32 = 0.6;
const TEXT_SIZE: f32 = 15.0;
/// No more bars and beats are drawn, however fast a song is.
const MAX_LINES: usize = 200;

pub(super) struct Lane<'a> {
    pub sheet: &'a Sheet,
    pub style: Style,
    pub actions: &'a [ActionInfo],
    /// The game time of the playhead.
    pub time: Seconds,
    /// The ticks that loop.
    pub repeat: Option<Range<u64>>,
}

/// Where times lie on a strip of the screen.
#[derive(Clone)]
struct Scale {
    area: Rect,
    times: Range<Seconds>,
}

impl Scale {
    /// It is kept within the strip.
    fn x_of(&self, time: Seconds) -> f32 {
        let share = (time - self.times.start).0 / (self.times.end - self.times.start).0;
        self.area.min.x + share.clamp(0.0, 1.0) as f32 * self.area.size().x
    }

    /// The part of the strip that shows some ticks.
    fn area_of(&self, ticks: &Range<u64>) -> Rect {
        let [left, right] = [ticks.start, ticks.end].map(|it| self.x_of(time_after(it)));
        Rect::new(vec2(left, self.area.min.y), vec2(right, self.area.max.y))
    }
}

impl Lane<'_> {
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let theme = self.style.theme;
        let length = Seconds((area.size().x / UNITS_PER_SECOND).into());
        let start = self.time - length * f64::from(PAST_SHARE);
        let times = start..start + length;
        let scale = Scale { area, times };

        canvas.rect(area).rounded(6.0).color(theme.text.alpha(0.08));
        if let Some(repeat) = &self.repeat {
            let looped = canvas.rect(scale.area_of(repeat));
            looped
                .color(theme.accent.alpha(0.2))
                .outline(2.0, theme.accent);
        }
        for (page, beats) in self.sheet.pages_in(scale.times.clone()) {
            self.draw_notes(canvas, &scale, page, beats.clone());
            self.draw_grid(canvas, &scale, page, beats.clone());
            self.draw_landmarks(canvas, &scale, page, beats);
        }
        self.draw_presses(canvas, &scale);

        let x = scale.x_of(self.time);
        let playhead = canvas.line(vec2(x, area.min.y), vec2(x, area.max.y));
        playhead.width(3.0).color(theme.accent);
    }

    /// Draws under the slider's `track`, which shows `ticks`: how far the run has been played, the
    /// loop, and where each section begins.
    pub fn draw_overview(&self, canvas: &mut Canvas, track: Rect, ticks: Range<u64>, played: u64) {
        let theme = self.style.theme;
        let area = Rect::centered(track.center(), vec2(track.size().x, 22.0));
        let times = time_after(ticks.start)..time_after(ticks.end.max(ticks.start + 1));
        let scale = Scale { area, times };
        let played = canvas.rect(scale.area_of(&(ticks.start..played)));
        played.rounded(4.0).color(theme.text.alpha(0.18));
        if let Some(repeat) = &self.repeat {
            canvas
                .rect(scale.area_of(repeat))
                .color(theme.accent.alpha(0.5));
        }
        for (page, beats) in self.sheet.pages_in(scale.times.clone()) {
            for section in page.map.sections_in(beats).take(MAX_LINES) {
                let x = scale.x_of(page.map.time_of(section.beat));
                let line = canvas.line(vec2(x, area.min.y), vec2(x, area.max.y));
                line.width(2.0).color(theme.text);
            }
        }
    }

    /// Draws a line for each beat, and a stronger one with its number for each bar.
    fn draw_grid(&self, canvas: &mut Canvas, scale: &Scale, page: &Page, beats: Range<Beats>) {
        let color = self.style.theme.text;
        let mut beat = page.map.next_on_grid(beats.start, Beats(1.0));
        for _ in 0..MAX_LINES {
            if beat >= beats.end {
                break;
            }
            let x = scale.x_of(page.map.time_of(beat));
            let bar = page.map.bar_at(beat);
            let is_bar_line = (bar.start - beat).abs() < Beats(1e-6);
            let top = scale.area.min.y + if is_bar_line { 0.0 } else { RULER_HEIGHT };
            let line = canvas.line(vec2(x, top), vec2(x, scale.area.max.y));
            line.width(1.5)
                .color(color.alpha(if is_bar_line { 0.7 } else { 0.2 }));
            if is_bar_line && bar.number > 0 {
                self.label(
                    canvas,
                    scale,
                    vec2(x + 5.0, top),
                    &bar.number.to_string(),
                    color,
                );
            }
            beat = page.map.next_on_grid(beat + Beats(1e-3), Beats(1.0));
        }
    }

    fn draw_landmarks(&self, canvas: &mut Canvas, scale: &Scale, page: &Page, beats: Range<Beats>) {
        /// What a bar's number takes.
        const NUMBER_ROOM: f32 = 36.0;
        let theme = self.style.theme;
        let top = scale.area.min.y;
        for section in page.map.sections_in(beats.clone()).take(MAX_LINES) {
            let x = scale.x_of(page.map.time_of(section.beat));
            self.label(
                canvas,
                scale,
                vec2(x + NUMBER_ROOM, top),
                section.name,
                theme.text,
            );
        }
        for marker in page.map.markers_in(beats).take(MAX_LINES) {
            let at = vec2(
                scale.x_of(page.map.time_of(marker.beat)),
                top + RULER_HEIGHT,
            );
            self.style
                .draw_arrow(canvas, at + vec2(0.0, 6.0), Vec2::Y, theme.accent);
            self.label(canvas, scale, at + vec2(12.0, 0.0), marker.name, theme.text);
        }
    }

    /// Draws all the tracks as one piano roll, each in a shade of its own.
    fn draw_notes(&self, canvas: &mut Canvas, scale: &Scale, page: &Page, beats: Range<Beats>) {
        let theme = self.style.theme;
        let bottom = scale.area.max.y - PRESSES_HEIGHT;
        let height = bottom - scale.area.min.y - RULER_HEIGHT;
        for (index, track) in page.tracks.iter().enumerate() {
            let color = theme
                .accent
                .mix(theme.text, index as f32 / page.tracks.len() as f32);
            // Without lanes, they are keys. These four octaves hold most of them.
            let (lowest, count) = track
                .lanes()
                .map_or((36.0, 48.0), |lanes| (0.0, lanes.into()));
            for note in track.sounding_in(&page.map, beats.clone()) {
                let share = ((f32::from(note.lane) - lowest + 0.5) / count).clamp(0.0, 1.0);
                let y = bottom - share * height;
                let left = scale.x_of(page.map.time_of(note.beat));
                let right = scale.x_of(page.map.time_of(note.beat + note.length));
                // It ends a little early, so that notes that touch can be told apart.
                let right = (right - 3.0).max(left + 4.0);
                let area = Rect::new(vec2(left, y - 2.0), vec2(right, y + 2.0));
                canvas.rect(area).color(color.alpha(0.8));
            }
        }
    }

    /// Draws each press as a dot, tied to its beat, over its error and its action.
    fn draw_presses(&self, canvas: &mut Canvas, scale: &Scale) {
        let theme = self.style.theme;
        let y = scale.area.max.y - PRESSES_HEIGHT + 7.0;
        let size = self.style.metrics.text_size(TEXT_SIZE);
        let mut free_from = f32::MIN;
        for press in self.sheet.presses_in(scale.times.clone()) {
            let at = vec2(scale.x_of(press.time), y);
            let beat = vec2(scale.x_of(press.time - press.error), y);
            canvas.line(beat, at).width(4.0).color(theme.accent);
            canvas.circle(at, 5.0).color(theme.text);

            let error = format!("{:+.0} ms", press.error.to_millis());
            let action = self.actions[press.action].name;
            let width = self.style.line(action, TEXT_SIZE, theme.text).width(canvas);
            let half_width = width.max(3.5 * size) / 2.0;
            let fits = at.x + half_width < scale.area.max.x;
            // Of presses that crowd each other, only the first gets words.
            if at.x - half_width > free_from.max(scale.area.min.x) && fits {
                free_from = at.x + half_width;
                canvas
                    .text(at + vec2(0.0, 14.0), error)
                    .size(size)
                    .color(theme.text);
                let name = canvas.text(at + vec2(0.0, 14.0 + size), action);
                name.size(size).color(self.style.quiet_color());
            }
        }
    }

    /// Draws `text` to the right of `corner`, unless it would leave the lane.
    fn label(&self, canvas: &mut Canvas, scale: &Scale, corner: Vec2, text: &str, color: Color) {
        let line = self.style.heavy_line(text, TEXT_SIZE, color);
        let area = Anchor::TopLeft.rect(corner, vec2(line.width(canvas), RULER_HEIGHT));
        if area.max.x < scale.area.max.x {
            self.style.draw_line(canvas, line, area, Anchor::Left);
        }
    }
}
