//! The cards, buttons and numbers that the screens are made of.

use super::{CREAM, INK};
use crate::actions::Act;
use jam_engine::prelude::*;

pub fn card(canvas: &mut Canvas, area: Rect, color: Color) {
    canvas
        .rect(Rect::centered(
            area.center() + vec2(0.0, 5.0),
            area.size() + 3.0,
        ))
        .rounded(21.0)
        .color(INK);
    canvas
        .rect(area)
        .rounded(19.0)
        .gradient(color, color * Color::hex(0xffebc9))
        .outline(3.5, INK);
}

/// A button that names the key for `act`, and can be clicked or touched.
pub fn button(canvas: &mut Canvas, view: &View, area: Rect, act: Act, label: &str, color: Color) {
    view.button(area, act);
    card(canvas, area, color);
    let (size, ink) = (
        area.size().y * 0.42,
        if color.g < 0.5 { CREAM } else { INK },
    );
    let Some(key) = view.prompt(act).filter(|_| view.device() != Device::Touch) else {
        canvas
            .text(area.center(), label)
            .font("black")
            .size(size)
            .fit(area.size().x - 24.0)
            .color(ink);
        return;
    };
    let [key_width, label_width] = [(key, size * 0.72), (label, size)].map(|(text, size)| {
        canvas
            .text(Vec2::ZERO, text)
            .font("black")
            .size(size)
            .measure()
            .size()
            .x
    });
    let left = area.center() - vec2((key_width + label_width + size * 0.6) / 2.0, 0.0);
    canvas
        .text(left, key)
        .font("black")
        .size(size * 0.72)
        .align(Anchor::Left)
        .color(color)
        .backdrop(ink);
    canvas
        .text(left + vec2(key_width + size * 0.9, 0.0), label)
        .font("black")
        .size(size)
        .align(Anchor::Left)
        .color(ink);
}

/// Displays with commas between the thousands.
pub struct Grouped(pub u32);

impl std::fmt::Display for Grouped {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.0 {
            ..1000 => write!(formatter, "{}", self.0),
            _ => write!(formatter, "{},{:03}", Self(self.0 / 1000), self.0 % 1000),
        }
    }
}

/// A large number with a small word after it, the two centred on `at`, which is on their baseline.
pub fn figure(
    canvas: &mut Canvas,
    at: Vec2,
    number: impl std::fmt::Display + Copy,
    size: f32,
    color: Color,
    word: &str,
) {
    let small = (size * 0.36).max(24.0);
    let widths = [
        canvas.text(at, number).font("black").size(size).measure(),
        canvas.text(at, word).size(small).measure(),
    ]
    .map(|area| area.size().x);
    let left = at - vec2((widths[0] + widths[1] + 10.0) / 2.0, 0.0);
    canvas
        .text(left, number)
        .font("black")
        .size(size)
        .align(Anchor::BottomLeft)
        .color(color);
    canvas
        .text(left + vec2(widths[0] + 10.0, 0.0), word)
        .size(small)
        .align(Anchor::BottomLeft)
        .color(super::WOOD);
}
