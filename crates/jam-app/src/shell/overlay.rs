//! What the shell draws over a game.

use super::Shell;
use glam::{Vec2, vec2};
use jam_clock::Beats;
use jam_draw::{Anchor, Canvas, Color, Rect};
use jam_sim::{Context, Device};

pub(super) fn progress_bar(
    canvas: &mut Canvas,
    at: Vec2,
    progress: f32,
    track: Color,
    fill: Color,
) {
    let (from, to) = (at - vec2(200.0, 0.0), at + vec2(200.0, 0.0));
    canvas.line(from, to).width(12.0).color(track.alpha(0.2));
    canvas
        .line(from, from.lerp(to, progress))
        .width(12.0)
        .color(fill);
}

impl Shell {
    /// Where a finger pauses the game.
    pub fn pause_button(&self) -> Rect {
        Anchor::TopRight.rect(Anchor::TopRight.of(self.screen), Vec2::splat(96.0))
    }

    pub fn draw_loading(&self, canvas: &mut Canvas, progress: f32) {
        let theme = self.info.theme;
        canvas.set_background(theme.ink);
        canvas
            .text(vec2(0.0, -36.0), &self.info.title)
            .font(theme.font)
            .size(56.0)
            .fit(660.0);
        progress_bar(
            canvas,
            vec2(0.0, 40.0),
            progress,
            Color::WHITE,
            theme.accent,
        );
    }

    pub fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let (theme, screen) = (self.info.theme, canvas.visible());
        if self.controls.device == Device::Touch && !self.is_open() {
            let at = self.pause_button().center();
            canvas
                .circle(at, 30.0)
                .color(theme.panel.alpha(0.85))
                .outline(3.0, theme.ink);
            [-7.0, 7.0].into_iter().for_each(|x| {
                drop(
                    canvas
                        .line(at + vec2(x, -9.0), at + vec2(x, 9.0))
                        .width(7.0)
                        .color(theme.text),
                )
            });
        }
        if let Some((first, length)) = self.count_in {
            let beat = Beats((self.now + self.picture_offset() - first).0 / length.0);
            let pulse = if beat.0 < 0.0 || self.saves.settings.reduced_motion {
                0.0
            } else {
                beat.pulse()
            };
            let number = (3.0 - beat.0.floor()).clamp(1.0, 3.0);
            canvas
                .text(vec2(0.0, -230.0), number)
                .font(theme.font)
                .size(130.0 + 40.0 * pulse)
                .outline(10.0, theme.ink);
        }
        self.draw_menu(canvas);
        self.draw_inside(canvas, context);

        let (mut bottom, width) = (
            Anchor::Bottom.of(screen) - vec2(0.0, 30.0),
            (screen.size().x - 80.0).min(1000.0),
        );
        for (message, _) in self.toasts.iter().rev() {
            bottom.y = canvas
                .text(bottom, message)
                .align(Anchor::Bottom)
                .size(22.0)
                .wrap(width)
                .backdrop(theme.ink.alpha(0.92))
                .draw()
                .min
                .y
                - 30.0;
        }
        if let Some(mistake) = &self.mistake {
            canvas
                .text(Anchor::Top, mistake)
                .size(22.0)
                .wrap(width)
                .backdrop(Color::hex(0xb3123f));
        }
    }
}
