//! What the shell draws over a game, and the loading screen that it draws before there is one.

use super::Shell;
use glam::{Vec2, vec2};
use jam_draw::{Anchor, Canvas, Color, Rect};
use jam_sim::{Context, Device};

/// The side of the square in which a finger pauses the game. It is larger than the drawn button.
const PAUSE_BUTTON_SIZE: f32 = 96.0;

const PROGRESS_BAR_WIDTH: f32 = 400.0;
const PROGRESS_BAR_THICKNESS: f32 = 12.0;

impl Shell {
    /// Draws all that lies over the game, from back to front.
    pub fn draw(&self, canvas: &mut Canvas, context: &Context) {
        // A touch screen has no Esc key.
        if self.controls.device == Device::Touch && !self.is_open() {
            self.draw_pause_button(canvas);
        }
        self.draw_count_in(canvas);
        self.draw_menu(canvas);
        self.draw_stats(canvas, context);
        self.draw_messages(canvas);
    }

    /// Draws the game's title over a progress bar. `progress` runs from 0 to 1.
    pub fn draw_loading(&self, canvas: &mut Canvas, progress: f32) {
        let theme = self.info.theme;
        canvas.set_background(theme.ink);
        canvas
            .text(vec2(0.0, -36.0), &self.info.title)
            .font(theme.font)
            .size(56.0)
            .fit(660.0);
        self.draw_progress_bar(canvas, vec2(0.0, 40.0), progress, Color::WHITE);
    }

    /// Where a finger pauses the game, in screen space.
    pub fn pause_button(&self) -> Rect {
        let corner = Anchor::TopRight.of(self.screen);
        Anchor::TopRight.rect(corner, Vec2::splat(PAUSE_BUTTON_SIZE))
    }

    /// Draws a disc with the two bars of a pause symbol.
    fn draw_pause_button(&self, canvas: &mut Canvas) {
        let theme = self.info.theme;
        let center = self.pause_button().center();
        canvas
            .circle(center, 30.0)
            .color(theme.panel.alpha(0.85))
            .outline(3.0, theme.ink);
        for x in [-7.0, 7.0] {
            canvas
                .line(center + vec2(x, -9.0), center + vec2(x, 9.0))
                .width(7.0)
                .color(theme.text);
        }
    }

    /// Draws a faint track, filled with the accent colour up to `progress`, from 0 to 1.
    pub(super) fn draw_progress_bar(
        &self,
        canvas: &mut Canvas,
        center: Vec2,
        progress: f32,
        track_color: Color,
    ) {
        let left = center - vec2(PROGRESS_BAR_WIDTH / 2.0, 0.0);
        let right = center + vec2(PROGRESS_BAR_WIDTH / 2.0, 0.0);
        canvas
            .line(left, right)
            .width(PROGRESS_BAR_THICKNESS)
            .color(track_color.alpha(0.2));
        canvas
            .line(left, left.lerp(right, progress))
            .width(PROGRESS_BAR_THICKNESS)
            .color(self.info.theme.accent);
    }
}
