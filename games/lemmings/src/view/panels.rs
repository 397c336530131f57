//! The cards, buttons and numbers that the screens are made of.

use super::palette::{CREAM, INK, WOOD};
use crate::actions::Act;
use jam_engine::prelude::*;
use std::fmt::{self, Display};

/// The space between a large number and its unit.
const UNIT_GAP: f32 = 10.0;

/// Draws a rounded card.
pub fn card(canvas: &mut Canvas, area: Rect, color: Color) {
    let shadow = Rect::centered(area.center() + vec2(0.0, 5.0), area.size() + 3.0);
    canvas.rect(shadow).rounded(21.0).color(INK);
    canvas
        .rect(area)
        .rounded(19.0)
        .gradient(color, color * Color::hex(0xffebc9))
        .outline(3.5, INK);
}

/// The width that `text` has in the heavy font.
pub fn heavy_text_width(canvas: &mut Canvas, text: impl Display, size: f32) -> f32 {
    let text = canvas.text(Vec2::ZERO, text).font("black").size(size);
    text.measure().size().x
}

/// Draws a button that names the key for `act`, and can be clicked or touched.
pub fn button(canvas: &mut Canvas, view: &View, area: Rect, act: Act, label: &str, color: Color) {
    view.button(area, act);
    card(canvas, area, color);
    let size = area.size().y * 0.42;
    let is_dark = color.g < 0.5;
    let text_color = if is_dark { CREAM } else { INK };

    // On a touch screen there is no key to name.
    let key = view.prompt(act).filter(|_| view.device() != Device::Touch);
    let Some(key) = key else {
        canvas
            .text(area.center(), label)
            .font("black")
            .size(size)
            .fit(area.size().x - 24.0)
            .color(text_color);
        return;
    };

    // The key's name on a keycap, and then the label, centred together.
    let key_size = size * 0.72;
    let key_width = heavy_text_width(canvas, key, key_size);
    let label_width = heavy_text_width(canvas, label, size);
    let left = area.center() - vec2((key_width + label_width + size * 0.6) / 2.0, 0.0);
    canvas
        .text(left, key)
        .font("black")
        .size(key_size)
        .align(Anchor::Left)
        .color(color)
        .backdrop(text_color);
    canvas
        .text(left + vec2(key_width + size * 0.9, 0.0), label)
        .font("black")
        .size(size)
        .align(Anchor::Left)
        .color(text_color);
}

/// Draws a large number with its unit after it, such as "42 rows". `at` is the middle of their
/// baseline.
pub fn big_number(
    canvas: &mut Canvas,
    at: Vec2,
    number: impl Display + Copy,
    size: f32,
    color: Color,
    unit: &str,
) {
    let unit_size = (size * 0.36).max(24.0);
    let number_area = canvas.text(at, number).font("black").size(size).measure();
    let unit_area = canvas.text(at, unit).size(unit_size).measure();
    let number_width = number_area.size().x;
    let left = at - vec2((number_width + unit_area.size().x + UNIT_GAP) / 2.0, 0.0);
    canvas
        .text(left, number)
        .font("black")
        .size(size)
        .align(Anchor::BottomLeft)
        .color(color);
    canvas
        .text(left + vec2(number_width + UNIT_GAP, 0.0), unit)
        .size(unit_size)
        .align(Anchor::BottomLeft)
        .color(WOOD);
}

/// A number that displays with commas between the thousands.
pub struct WithCommas(pub u32);

impl Display for WithCommas {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let thousands = self.0 / 1000;
        let rest = self.0 % 1000;
        if thousands == 0 {
            write!(formatter, "{rest}")
        } else {
            write!(formatter, "{},{rest:03}", Self(thousands))
        }
    }
}
