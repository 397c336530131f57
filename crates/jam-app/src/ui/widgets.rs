//! What a game calls to draw its screens.

use super::button::Button;
use super::card::Card;
use super::style::HINT_SIZE;
use super::target::{Command, Notches, Role, Target};
use crate::View;
use crate::input::Selection;
use crate::shell::FieldContent;
use glam::{Vec2, vec2};
use jam_draw::{Anchor, Camera, Canvas, Color, Rect, ease};
use jam_sim::{Action, TextField};
use std::fmt::Display;
use std::ops::RangeInclusive;

/// A widget that is fainter than this cannot be pressed.
const LEAST_VISIBLE_OPACITY: f32 = 0.5;
/// The seconds in which [`Ui::fade_in`] goes from nothing to all.
pub(super) const FADE_SECONDS: f32 = 0.3;

const SLIDER_LABEL_SIZE: f32 = 25.0;
/// The share of a slider's width that its label takes.
const SLIDER_LABEL_SHARE: f32 = 0.42;
/// The space inside a slider's plate, at each end.
const SLIDER_PADDING: f32 = 28.0;

/// Whether a widget that is drawn now can be seen.
pub(super) fn is_visible(canvas: &Canvas) -> bool {
    canvas.opacity() >= LEAST_VISIBLE_OPACITY
}

/// The methods of a view that screens are made with.
impl View<'_> {
    /// Draws buttons, sliders, hints and whole screens: `view.ui(canvas).button(..)`. It sets the
    /// camera to [`Camera::SCREEN`], and [ends any pixel art](Canvas::end_pixel_art).
    #[doc(alias("gui", "menu", "widgets"))]
    pub fn ui<'a>(&'a self, canvas: &'a mut Canvas) -> Ui<'a> {
        canvas.end_pixel_art();
        canvas.set_camera(&Camera::SCREEN);
        Ui { canvas, view: self }
    }

    /// The part of [the screen](Self::screen) that no notch, rounded corner or home bar hides.
    pub fn safe_area(&self) -> Rect {
        self.shell.ui.metrics.safe_area
    }

    /// The least width and height of something that a thumb can hit: 44 CSS pixels, in screen space.
    /// No button is smaller, so leave this much room for each.
    pub fn target_size(&self) -> f32 {
        self.shell.ui.metrics.target_size()
    }

    /// `size`, or 12 CSS pixels in screen space if that is more: for text that must be read on a
    /// phone too.
    pub fn text_size(&self, size: f32) -> f32 {
        self.shell.ui.metrics.text_size(size)
    }

    /// Seconds since the current one of the game's [`Scenes`](jam_sim::Scenes) began, or else since
    /// launch.
    pub fn scene_age(&self) -> f32 {
        let began = self.shell.ui.scene.map(|scene| scene.began);
        self.since(began.unwrap_or_default())
    }

    /// What [`best`](Self::best) was before the latest run began.
    pub fn best_before_run(&self, name: &str) -> f64 {
        match self.shell.ui.run_bests.get(name) {
            Some(run) if self.is_new_best(name) => run.before,
            _ => self.best(name),
        }
    }

    /// Whether the latest run has set [the best](Self::best) of this name.
    pub fn is_new_best(&self, name: &str) -> bool {
        let run = self.shell.ui.run_bests.get(name);
        // Another window of the game may have stored a higher one meanwhile.
        run.is_some_and(|run| run.reached > run.before && run.reached >= self.best(name))
    }

    /// Declares one of the controls of play: an area of screen space that holds `action` down from
    /// the moment that it is clicked or touched. A finger can slide from one such area to the next.
    ///
    /// This draws nothing. Call it in every frame in which you draw the control. Where areas
    /// overlap, the later one counts. For a menu, use [`Ui::button`].
    pub fn button(&self, area: Rect, action: impl Action) {
        let role = Role::Play {
            action: action.index(),
            slides: true,
            takes_mouse: true,
        };
        self.add_target(Target::new(area, "", role));
    }

    pub(super) fn add_target(&self, target: Target) {
        self.shell.ui.frame.borrow_mut().targets.push(target);
    }
}

/// Draws widgets in screen space, in the game's [`Theme`](crate::Theme). See [`View::ui`].
///
/// A widget presses one of the game's actions, so the rules see no difference between it and a key.
/// Draw it in every frame in which it should be there. It fades with the canvas's
/// [opacity](Canvas::set_opacity), and cannot be pressed below one half.
#[derive(Debug)]
pub struct Ui<'a> {
    canvas: &'a mut Canvas,
    view: &'a View<'a>,
}

impl Ui<'_> {
    /// Draws a whole screen, such as a title or the results of a run.
    #[doc(alias("dialog", "results", "title"))]
    pub fn card(&mut self, heading: impl Display) -> Card<'_> {
        Card::new(self.canvas, self.view, heading.to_string())
    }

    /// Draws a button that taps `action` when a press that began on it ends on it. It names the
    /// action's key on the device in use.
    ///
    /// `area` is grown to [a thumb's size](View::target_size), and moved into the safe area.
    pub fn button<'a>(&'a mut self, area: Rect, label: &'a str, action: impl Action) -> Button<'a> {
        Button::new(self.canvas, self.view.shell, area, label, action.index())
    }

    /// Draws a slider whose knob is at `value` in `range`. Moving it taps `less` or `more` once for
    /// each step, so the keys of those actions work it too.
    ///
    /// One tick may get several taps, so read them with [`Tick::presses`](jam_sim::Tick::presses).
    pub fn slider<A: Action>(
        &mut self,
        area: Rect,
        label: impl Display,
        value: i32,
        range: RangeInclusive<i32>,
        [less, more]: [A; 2],
    ) {
        let style = self.view.shell.style();
        let theme = style.theme;
        let area = style.metrics.target_area(area);
        let divide = area.min.x + SLIDER_LABEL_SHARE * area.size().x;
        let padding = vec2(SLIDER_PADDING, 0.0);
        let label_area = Rect::new(area.min + padding, vec2(divide, area.max.y));
        let grip_area = Rect::new(vec2(divide, area.min.y), area.max);
        let notches = Notches {
            track: Rect::new(grip_area.min + padding, grip_area.max - padding),
            current: value - range.start(),
            last: (range.end() - range.start()).max(0),
        };

        let label = label.to_string();
        let line = style.line(&label, SLIDER_LABEL_SIZE, theme.text);
        let share = ease::progress(notches.current as f32, 0.0, notches.last.max(1) as f32);
        style.draw_plate(self.canvas, area, theme.panel, 0.0);
        style.draw_line(self.canvas, line, label_area, Anchor::Left);
        style.draw_slider(self.canvas, notches.track, share, theme.accent);

        let command = Command::Nudge {
            less: less.index(),
            more: more.index(),
        };
        let target = Target::new(grip_area, &label, Role::Slider { command, notches });
        let mut frame = self.view.shell.ui.frame.borrow_mut();
        frame.add_widget(Target::cover(area), is_visible(self.canvas));
        frame.add_widget(target, is_visible(self.canvas));
    }

    /// Draws a field that the rules [edit](jam_sim::Tick::edit), with its caret. It shows
    /// `placeholder` while it is empty.
    ///
    /// A gamepad gets an on-screen keyboard, and a tap on the field brings up a phone's. Both cover
    /// the lower half of the screen.
    pub fn text_field(&mut self, area: Rect, field: &TextField, placeholder: &str) {
        let shell = self.view.shell;
        let area = shell.ui.metrics.target_area(area);
        let is_edited = self.view.context.is_editing(field);
        let content = match &shell.typing {
            Some(typing) if is_edited => FieldContent::of(&typing.editor, placeholder),
            // A replay has only the text.
            _ => FieldContent {
                selection: Selection {
                    before: field.text().to_owned(),
                    ..Selection::default()
                },
                composing: "",
                placeholder,
                max_length: is_edited.then_some(field.max_length()),
            },
        };
        shell.draw_text_field(self.canvas, area, &content);
        if is_edited {
            let mut frame = shell.ui.frame.borrow_mut();
            frame.text_field = Some(area);
            frame.targets.push(Target::cover(area));
        }
    }

    /// Declares a control of play for fingers: an area that holds `action` down from the moment that
    /// a finger lands on it, until that finger lifts, wherever it goes. This draws nothing.
    pub fn touch_area(&mut self, area: Rect, action: impl Action) {
        self.add_touch_area(area, action.index(), false);
    }

    /// Like [`touch_area`](Self::touch_area), but a finger can slide between such areas.
    pub fn sliding_touch_area(&mut self, area: Rect, action: impl Action) {
        self.add_touch_area(area, action.index(), true);
    }

    /// Makes a click or a tap on the picture tap `action`. Call it before the widgets that lie on
    /// top. Like them, it does nothing while the canvas's opacity is low.
    pub fn tap_anywhere(&mut self, action: impl Action) {
        let command = Command::Action(action.index());
        let target = Target::button(self.view.screen(), "", command);
        let mut frame = self.view.shell.ui.frame.borrow_mut();
        frame.add_widget(target, is_visible(self.canvas));
    }

    /// Makes presses in `area` do nothing, unless they are on something that is drawn later. Put it
    /// behind a menu, so that a near miss is not taken for a tap, a swipe or a click in the game.
    pub fn cover(&mut self, area: Rect) {
        self.view.add_target(Target::cover(area));
    }

    /// Draws a few words on a dark plate, at a size that can be read. Its last line is at `bottom`.
    pub fn hint(&mut self, bottom: Vec2, text: impl Display) {
        self.colored_hint(bottom, text, self.view.shell.info.theme.ink);
    }

    /// A [hint](Self::hint) on a plate of another colour. Its text takes one that is legible on that.
    pub fn colored_hint(&mut self, bottom: Vec2, text: impl Display, plate: Color) {
        let style = self.view.shell.style();
        style.draw_hint(self.canvas, bottom, text, plate);
    }

    /// Draws each action's key with what it does, in a row around `center`. A key with no words
    /// shares the next one's. A touch screen has no keys, so there this draws nothing.
    pub fn keys<A: Action>(&mut self, center: Vec2, prompts: &[(A, &str)]) {
        let shell = self.view.shell;
        let style = shell.style();
        let mut parts = Vec::new();
        let mut width = 0.0;
        for &(action, words) in prompts {
            let Some(key) = shell.key_for(action.index()) else {
                continue;
            };
            let key = style.heavy_line(key, 0.8 * HINT_SIZE, style.theme.ink);
            let words = style.line(words, HINT_SIZE, Color::WHITE);
            // The gaps are a third of a letter before the words, and a whole one after them.
            let gap_after = if words.text.is_empty() {
                0.0
            } else {
                words.size
            };
            let words_start = style.key_cap_size(self.canvas, key).x + words.size / 3.0;
            let end = words_start + words.width(self.canvas) + gap_after;
            parts.push((width, key, words_start, words));
            width += end;
        }
        if parts.is_empty() {
            return;
        }

        let size = style.metrics.text_size(HINT_SIZE);
        let plate = Rect::centered(center, vec2(width, 2.1 * size));
        let plate = style.metrics.moved_inside(plate);
        self.canvas
            .rect(plate)
            .rounded(0.5 * size)
            .color(style.theme.ink);
        for (start, key, words_start, words) in parts {
            let left = Anchor::Left.of(plate) + vec2(start + size / 2.0, 0.0);
            style.draw_key_cap(self.canvas, key, left, Color::WHITE);
            let area = Anchor::Left.rect(left + vec2(words_start, 0.0), vec2(width, 0.0));
            style.draw_line(self.canvas, words, area, Anchor::Left);
        }
    }

    /// Sets the canvas's opacity, so that what follows fades in `delay` seconds into the scene.
    pub fn fade_in(&mut self, delay: f32) {
        let opacity = ease::progress(self.view.scene_age(), delay, delay + FADE_SECONDS);
        self.canvas.set_opacity(opacity);
    }

    /// Makes the whole scene fade in from the theme's ink, in its first `seconds`. Call it last. It
    /// sets the canvas's opacity to 1.
    #[doc(alias("transition", "fade_from_black"))]
    pub fn fade_from_dark(&mut self, seconds: f32) {
        let light = ease::progress(self.view.scene_age(), 0.0, seconds);
        let ink = self.view.shell.info.theme.ink;
        self.canvas.set_opacity(1.0);
        if light < 1.0 {
            let screen = self.canvas.visible();
            self.canvas.rect(screen).color(ink.alpha(1.0 - light));
        }
        if light < LEAST_VISIBLE_OPACITY {
            self.view.shell.ui.frame.borrow_mut().hide_widgets();
        }
    }

    fn add_touch_area(&mut self, area: Rect, action: usize, slides: bool) {
        let least_size = Vec2::splat(self.view.target_size());
        let area = Rect::centered(area.center(), area.size().max(least_size));
        let role = Role::Play {
            action,
            slides,
            takes_mouse: false,
        };
        self.view.add_target(Target::new(area, "", role));
    }
}
