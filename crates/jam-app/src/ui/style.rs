//! The shapes that the engine's menus and a game's widgets are both made of, in screen space.

use super::contrast::{as_plate, legible_on, ratio};
use super::metrics::Metrics;
use crate::Theme;
use glam::{Vec2, vec2};
use jam_draw::{Anchor, Canvas, Color, Rect};
use std::fmt::Display;

/// How far a plate's shadow falls. A pressed button sinks into it.
pub(super) const SHADOW_DROP: f32 = 5.0;
const LARGEST_CORNER: f32 = 24.0;
pub(super) const HINT_SIZE: f32 = 23.0;
/// The space that a hint leaves at each side of the safe area, with its own padding.
const HINT_MARGIN: f32 = 36.0;
const SLIDER_THICKNESS: f32 = 8.0;
/// A key cap's margins around its name, as shares of the name's size.
const KEY_CAP_PADDING: Vec2 = vec2(0.9, 1.55);
/// The font of everything but headings and buttons.
const PLAIN_FONT: &str = "bold";

/// The colour at the foot of a plate's gradient.
pub(super) fn foot_color(fill: Color, theme: Theme) -> Color {
    fill.mix(theme.accent, 0.06)
}

/// One line of text, and how it is to be drawn.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub text: &'a str,
    pub font: &'a str,
    pub size: f32,
    pub color: Color,
}

impl Line<'_> {
    pub fn width(&self, canvas: &mut Canvas) -> f32 {
        let text = canvas.text(Vec2::ZERO, self.text);
        text.font(self.font).size(self.size).measure().size().x
    }
}

/// A game's theme, on one screen.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub theme: Theme,
    pub metrics: Metrics,
}

impl Style {
    /// A line in the plain font, of `size` or of the least size that can be read.
    pub fn line<'a>(&self, text: &'a str, size: f32, color: Color) -> Line<'a> {
        Line {
            text,
            font: PLAIN_FONT,
            size: self.metrics.text_size(size),
            color,
        }
    }

    /// The same in the theme's font.
    pub fn heavy_line<'a>(&self, text: &'a str, size: f32, color: Color) -> Line<'a> {
        Line {
            font: self.theme.font,
            ..self.line(text, size, color)
        }
    }

    /// The colour of labels and other quiet text on a panel.
    pub fn quiet_color(&self) -> Color {
        legible_on(self.theme.panel, self.theme.text.mix(self.theme.panel, 0.3))
    }

    /// Draws a line at the point `align` of `area`. One that is too wide shrinks while it can still
    /// be read, and then loses its end.
    pub fn draw_line(&self, canvas: &mut Canvas, line: Line, area: Rect, align: Anchor) {
        // Half a unit keeps a rounding error from shortening a line that fits exactly.
        let room = area.size().x + 0.5;
        let fitting_size = line.size * (room / line.width(canvas)).min(1.0);
        let size = self.metrics.text_size(fitting_size);

        let mut text = line.text.to_owned();
        let mut kept = line.text.chars();
        while size > fitting_size
            && (Line {
                text: &text,
                size,
                ..line
            })
            .width(canvas)
                > room
            && kept.next_back().is_some()
        {
            text = format!("{}…", kept.as_str().trim_end());
        }
        canvas
            .text(align.of(area), text)
            .align(align)
            .font(line.font)
            .size(size)
            .color(line.color);
    }

    /// Draws a rounded plate over its shadow: a panel, or a button. It is `sunk` that far into it.
    pub fn draw_plate(&self, canvas: &mut Canvas, area: Rect, fill: Color, sunk: f32) {
        let ink = self.theme.ink;
        let corner = (0.3 * area.size().min_element()).min(LARGEST_CORNER);
        let mut shadow = Rect::centered(area.center() + vec2(0.0, SHADOW_DROP), area.size() + 3.0);
        // Only its foot shows from under an opaque plate. With no GPU, the rest is worth leaving out.
        if canvas.opacity() * fill.a >= 1.0 {
            let foot = SHADOW_DROP + 2.0 * (corner + 4.0);
            shadow.min.y = shadow.min.y.max(shadow.max.y - foot);
        }
        canvas.rect(shadow).rounded(corner + 2.0).color(ink);
        canvas
            .rect(Rect::centered(area.center() + vec2(0.0, sunk), area.size()))
            .rounded(corner)
            .gradient(fill, foot_color(fill, self.theme))
            .outline(3.5, ink);
    }

    /// Draws wrapped text on a plate, in the safe area. Its last line is at `bottom`.
    pub fn draw_hint(&self, canvas: &mut Canvas, bottom: Vec2, text: impl Display, plate: Color) {
        let plate = as_plate(plate);
        let ink = self.theme.ink;
        let is_light = ratio(ink, plate) > ratio(Color::WHITE, plate);
        let color = legible_on(plate, if is_light { ink } else { Color::WHITE });

        let size = self.metrics.text_size(HINT_SIZE);
        let width = self.metrics.safe_area.size().x - 2.0 * HINT_MARGIN;
        let letters = canvas.text(bottom, &text).align(Anchor::Bottom);
        let area = letters.size(size).wrap(width).measure().grown(size);
        canvas
            .text(self.metrics.moved_inside(area).center(), &text)
            .size(size)
            .wrap(width)
            .color(color)
            .backdrop(plate);
    }

    /// The size of the cap for a key's `name`.
    pub fn key_cap_size(&self, canvas: &mut Canvas, name: Line) -> Vec2 {
        vec2(name.width(canvas), 0.0) + KEY_CAP_PADDING * name.size
    }

    /// Draws a key's `name` on a cap whose left edge is at `left`. Returns the cap's width.
    pub fn draw_key_cap(&self, canvas: &mut Canvas, name: Line, left: Vec2, fill: Color) -> f32 {
        let cap = Anchor::Left.rect(left, self.key_cap_size(canvas, name));
        canvas.rect(cap).rounded(0.35 * name.size).color(fill);
        self.draw_line(canvas, name, cap, Anchor::Center);
        cap.size().x
    }

    /// Draws a slider along the middle of `track`, with its knob `share` of the way from the left.
    pub fn draw_slider(&self, canvas: &mut Canvas, track: Rect, share: f32, color: Color) {
        let left = Anchor::Left.of(track);
        let right = Anchor::Right.of(track);
        let knob = left.lerp(right, share);
        canvas
            .line(left, right)
            .width(SLIDER_THICKNESS)
            .color(color.alpha(0.3));
        canvas.line(left, knob).width(SLIDER_THICKNESS).color(color);
        let knob_radius = (0.2 * self.metrics.target_size()).max(11.0);
        canvas.circle(knob, knob_radius).color(color);
    }

    /// Draws a small triangle that points in `direction`, which is a unit vector.
    pub fn draw_arrow(&self, canvas: &mut Canvas, at: Vec2, direction: Vec2, color: Color) {
        let scale = self.metrics.point.clamp(1.0, 1.5);
        let pointing_right = [vec2(7.0, 0.0), vec2(-5.0, 9.0), vec2(-5.0, -9.0)];
        let corners = pointing_right.map(|corner| at + direction.rotate(corner * scale));
        canvas.polygon(corners).color(color);
    }
}
