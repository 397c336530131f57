//! What the shell draws over a game, and the loading screen that it draws before there is one.

use super::Shell;
use crate::ui::{Command, Face, Target};
use glam::{Vec2, vec2};
use jam_draw::{Anchor, Canvas, Color};
use jam_sim::{Context, Control, Device};

/// The side of the square in which a finger pauses the game, if a thumb needs no more. It is larger
/// than the drawn button.
const PAUSE_BUTTON_SIZE: f32 = 96.0;
/// The button that takes its place between runs, and its distance from the corner.
const MENU_BUTTON_HEIGHT: f32 = 46.0;
const MENU_BUTTON_MARGIN: f32 = 14.0;

const PROGRESS_BAR_WIDTH: f32 = 400.0;
const PROGRESS_BAR_THICKNESS: f32 = 12.0;

impl Shell {
    /// Draws all that lies over the game, from back to front.
    pub fn draw(&self, canvas: &mut Canvas, context: &Context, has_menu_button: bool) {
        if !self.is_open() {
            if has_menu_button {
                self.draw_corner_button(canvas);
            }
            self.draw_keyboard(canvas);
            self.draw_advice_to_rest(canvas);
        }
        self.draw_count_in(canvas);
        self.draw_menu(canvas);
        self.draw_stats(canvas, context);
        self.draw_messages(canvas);
        self.draw_build_news(canvas);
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

    /// Whether the game is at its title, or at another scene that is no run nor a run's results.
    pub fn is_between_runs(&self) -> bool {
        let scene = self.ui.scene;
        scene.is_some_and(|scene| !scene.is_run && !scene.follows_run)
    }

    /// Draws the way into the menu: a labelled button between runs, and otherwise a small one for a
    /// touch screen, which has no Esc key.
    fn draw_corner_button(&self, canvas: &mut Canvas) {
        let target = if self.is_between_runs() {
            self.draw_menu_button(canvas)
        } else if self.controls.device == Device::Touch {
            self.draw_pause_button(canvas)
        } else {
            return;
        };
        self.ui.frame.borrow_mut().targets.push(target);
    }

    fn draw_menu_button(&self, canvas: &mut Canvas) -> Target {
        let style = self.style();
        let face = match self.controls.device {
            Device::Touch => Face::new(&style, "Options", None),
            Device::Gamepad => Face::new(&style, "Menu", Some(Control::PadStart.label())),
            _ => Face::new(&style, "Menu", Some(Control::Escape.label())),
        };
        let height = MENU_BUTTON_HEIGHT.max(style.metrics.target_size());
        let size = vec2(face.width(&style, canvas, height), height);
        let corner = Anchor::TopRight.of(style.metrics.safe_area.grown(-MENU_BUTTON_MARGIN));
        let area = Anchor::TopRight.rect(corner, size);

        let target = Target::button(area, face.label, Command::OpenMenu);
        face.draw(&style, canvas, area, self.ui.pointers.is_pressing(&target));
        target
    }

    /// Tells a player who presses on and on why the screen does not answer.
    fn draw_advice_to_rest(&self, canvas: &mut Canvas) {
        if self.ui.gate.is_held_shut(self.now) {
            let top = Anchor::Top.of(self.ui.metrics.safe_area);
            let ink = self.info.theme.ink;
            self.style()
                .draw_hint(canvas, top, "Let go for a moment", ink);
        }
    }

    /// Draws a disc with the two bars of a pause symbol.
    fn draw_pause_button(&self, canvas: &mut Canvas) -> Target {
        let theme = self.info.theme;
        let metrics = self.ui.metrics;
        let size = Vec2::splat(PAUSE_BUTTON_SIZE.max(metrics.target_size()));
        let area = Anchor::TopRight.rect(Anchor::TopRight.of(metrics.safe_area), size);
        let center = area.center();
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
        Target::button(area, "Pause", Command::OpenMenu)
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
