//! A button, and how it looks.

use super::contrast::{as_plate, legible_on, ratio};
use super::style::{Line, SHADOW_DROP, Style};
use super::target::{Command, Target};
use super::widgets::is_visible;
use crate::shell::Shell;
use glam::{Vec2, vec2};
use jam_draw::{Anchor, Canvas, Color, Rect};
use jam_sim::Device;

/// A label is this share of its button's height, up to the largest size.
const LABEL_SHARE: f32 = 0.42;
const LARGEST_LABEL: f32 = 31.0;
const CAPTION_SIZE: f32 = 18.0;
/// A key's name, and the gap after its cap, as shares of the label's size.
const KEY_SHARE: f32 = 0.72;
const KEY_GAP_SHARE: f32 = 0.45;
/// The space at each side of a button's text.
const SIDE_PADDING: f32 = 14.0;
/// The height that an icon is given.
const ICON_HEIGHT: f32 = 46.0;
/// The opacity of a button that does not take presses yet.
const WAITING_OPACITY: f32 = 0.55;

/// What a button shows.
#[derive(Clone, Copy)]
pub(crate) struct Face<'a> {
    pub label: &'a str,
    /// The name of the key or gamepad button that presses it too.
    pub key: Option<&'a str>,
    pub caption: Option<&'a str>,
    pub icon: Option<&'a str>,
    pub fill: Color,
}

impl<'a> Face<'a> {
    /// The face of a plain button.
    pub fn new(style: &Style, label: &'a str, key: Option<&'a str>) -> Self {
        let theme = style.theme;
        // A little of the text's colour sets it off from a panel that it lies on.
        let fill = theme.panel.mix(theme.text, 0.06);
        Self {
            label,
            key,
            caption: None,
            icon: None,
            fill: as_plate(fill),
        }
    }

    /// The width that its label and its key need, on a button of `height`.
    pub fn width(&self, style: &Style, canvas: &mut Canvas, height: f32) -> f32 {
        let label = self.label_line(style, height);
        label.width(canvas) + self.key_width(style, canvas, label) + 2.0 * SIDE_PADDING
    }

    /// Draws the plate, and on it from the top the icon, the key and the label, and the caption.
    pub fn draw(&self, style: &Style, canvas: &mut Canvas, area: Rect, is_down: bool) {
        let sunk = if is_down { SHADOW_DROP } else { 0.0 };
        style.draw_plate(canvas, area, self.fill, sunk);

        let label = self.label_line(style, area.size().y);
        let caption = self
            .caption
            .map(|text| style.line(text, CAPTION_SIZE, label.color));
        let icon_height = self.icon.map_or(0.0, |_| ICON_HEIGHT);
        let label_height = 1.2 * label.size;
        let caption_height = caption.map_or(0.0, |caption| 1.4 * caption.size);

        let width = area.size().x - 2.0 * SIDE_PADDING;
        let half_height = (icon_height + label_height + caption_height) / 2.0;
        let mut top = area.center() + vec2(0.0, sunk - half_height);
        if let Some(icon) = self.icon {
            canvas.sprite(icon, top + vec2(0.0, icon_height / 2.0));
            top.y += icon_height;
        }
        let label_area = Anchor::Top.rect(top, vec2(width, label_height));
        self.draw_key_and_label(style, canvas, label, label_area);
        if let Some(caption) = caption {
            let top = Anchor::Bottom.of(label_area);
            let area = Anchor::Top.rect(top, vec2(width, caption_height));
            style.draw_line(canvas, caption, area, Anchor::Center);
        }
    }

    /// The two are centred together.
    fn draw_key_and_label(&self, style: &Style, canvas: &mut Canvas, label: Line, area: Rect) {
        let key_width = self.key_width(style, canvas, label);
        let width = (key_width + label.width(canvas)).min(area.size().x);
        let mut area = Rect::centered(area.center(), vec2(width, area.size().y));
        if let Some(key) = self.key_line(style, label) {
            style.draw_key_cap(canvas, key, Anchor::Left.of(area), label.color);
            area.min.x += key_width;
        }
        style.draw_line(canvas, label, area, Anchor::Center);
    }

    /// The label has whichever of the theme's colours stands out more.
    fn label_line(&self, style: &Style, height: f32) -> Line<'a> {
        let theme = style.theme;
        let is_text_better = ratio(theme.text, self.fill) > ratio(theme.panel, self.fill);
        let color = if is_text_better {
            theme.text
        } else {
            theme.panel
        };
        let size = (LABEL_SHARE * height).min(LARGEST_LABEL);
        style.heavy_line(self.label, size, legible_on(self.fill, color))
    }

    fn key_line(&self, style: &Style, label: Line) -> Option<Line<'a>> {
        Some(style.heavy_line(self.key?, KEY_SHARE * label.size, self.fill))
    }

    /// The width of the key's cap and the gap after it, or 0.
    fn key_width(&self, style: &Style, canvas: &mut Canvas, label: Line) -> f32 {
        match self.key_line(style, label) {
            Some(key) => style.key_cap_size(canvas, key).x + KEY_GAP_SHARE * label.size,
            None => 0.0,
        }
    }
}

/// A button about to be drawn. See [`Ui::button`](super::Ui::button).
pub struct Button<'a> {
    canvas: &'a mut Canvas,
    shell: &'a Shell,
    area: Rect,
    action: usize,
    face: Face<'a>,
    /// Whether it is the chosen one of several, so that a press has nothing to do.
    is_chosen: bool,
    /// False if the game draws it.
    draws_on_drop: bool,
}

impl<'a> Button<'a> {
    pub(super) fn new(
        canvas: &'a mut Canvas,
        shell: &'a Shell,
        area: Rect,
        label: &'a str,
        action: usize,
    ) -> Self {
        Self {
            canvas,
            shell,
            area: shell.ui.metrics.target_area(area),
            action,
            face: Face::new(&shell.style(), label, shell.key_for(action)),
            is_chosen: false,
            draws_on_drop: true,
        }
    }

    /// Gives it the theme's accent colour, as what the player most likely wants.
    pub fn primary(mut self) -> Self {
        self.face.fill = self.shell.info.theme.accent;
        self
    }

    /// Gives it a colour of its own. Its text takes one that is legible on that.
    pub fn color(mut self, color: Color) -> Self {
        self.face.fill = as_plate(color);
        self
    }

    /// Makes it one of several to choose from, which name no key. The one that `is_chosen` has the
    /// accent colour and a tick, and pressing it again does nothing.
    #[doc(alias("radio", "tab"))]
    pub fn chosen(mut self, is_chosen: bool) -> Self {
        self.face.key = None;
        self.is_chosen = is_chosen;
        if is_chosen { self.primary() } else { self }
    }

    /// Puts a line of small text under the label.
    pub fn caption(mut self, caption: &'a str) -> Self {
        self.face.caption = Some(caption);
        self
    }

    /// Puts a sprite of about 46 units above the label.
    pub fn icon(mut self, sprite: &'a str) -> Self {
        self.face.icon = Some(sprite);
        self
    }

    /// Draws nothing, so that you can draw it in your own way. Returns whether it is held down.
    pub fn undrawn(mut self) -> bool {
        self.draws_on_drop = false;
        self.shell.ui.pointers.is_pressing(&self.target())
    }

    fn target(&self) -> Target {
        if self.is_chosen {
            return Target::cover(self.area);
        }
        Target::button(self.area, self.face.label, Command::Action(self.action))
    }

    fn draw(&mut self, target: &Target) {
        let ui = &self.shell.ui;
        let opacity = self.canvas.opacity();
        if !ui.gate.is_open() {
            self.canvas.set_opacity(WAITING_OPACITY * opacity);
        }
        // The button under the mouse rises a little.
        let has_mouse = self.shell.controls.device == Device::Keyboard;
        let is_hovered = has_mouse && ui.mouse.is_some_and(|mouse| self.area.contains(mouse));
        let growth = if is_hovered && !self.is_chosen {
            4.0
        } else {
            0.0
        };
        let area = Rect::centered(self.area.center(), self.area.size() + Vec2::splat(growth));

        let is_down = ui.pointers.is_pressing(target) && !self.is_chosen;
        self.face
            .draw(&self.shell.style(), self.canvas, area, is_down);
        if self.is_chosen {
            self.draw_tick();
        }
        self.canvas.set_opacity(opacity);
    }

    /// Marks the top left corner, so that a choice is not taken for a button that acts.
    fn draw_tick(&mut self) {
        const RADIUS: f32 = 17.0;
        let center = self.area.min + vec2(RADIUS, 0.6 * RADIUS);
        let ink = self.shell.info.theme.ink;
        self.canvas.circle(center, RADIUS).color(ink);
        let tick = [vec2(-8.0, 0.0), vec2(-2.0, 6.0), vec2(8.0, -6.0)];
        self.canvas
            .polyline(tick.map(|corner| center + corner))
            .width(4.5)
            .color(Color::WHITE);
    }
}

impl Drop for Button<'_> {
    fn drop(&mut self) {
        let target = self.target();
        if self.draws_on_drop {
            self.draw(&target);
        }
        let mut frame = self.shell.ui.frame.borrow_mut();
        frame.add_widget(target, is_visible(self.canvas));
    }
}

impl std::fmt::Debug for Button<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.target().fmt(formatter)
    }
}
