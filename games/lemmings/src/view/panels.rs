//! The cards and numbers that the HUD is made of.

use super::palette::{CREAM, INK, LEMON, TEAM_COLORS, WOOD};
use crate::rules::Stars;
use jam_engine::prelude::*;
use std::f32::consts::PI;
use std::fmt::{self, Display};

/// The space between a large number and its unit.
const UNIT_GAP: f32 = 10.0;
/// The least size of a unit, which can be read on any phone.
const SMALLEST_UNIT: f32 = 27.0;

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

/// Draws a player's number, in text of `size`. The first player has a circle, and the second a square.
pub fn team_badge(canvas: &mut Canvas, seat: usize, at: Vec2, size: f32) {
    let side = 1.45 * size;
    canvas
        .rect(Rect::centered(at, Vec2::splat(side)))
        .rounded(if seat == 0 { side / 2.0 } else { side / 8.0 })
        .color(TEAM_COLORS[seat])
        .outline(2.5, Color::WHITE);
    canvas
        .text(at, seat + 1)
        .font("black")
        .size(size)
        .color(CREAM);
}

/// Draws a star that has been won, or the empty outline of one that has not.
pub fn star(canvas: &mut Canvas, at: Vec2, radius: f32, is_won: bool) {
    let corners = (0..10).map(|corner| {
        let reach = if corner % 2 == 0 { 1.0 } else { 0.5 };
        at + Vec2::from_angle(PI * (corner as f32 / 5.0 - 0.5)) * radius * reach
    });
    let star = canvas.polygon(corners);
    if is_won {
        star.gradient(LEMON, Color::hex(0xffa81f))
            .outline(0.14 * radius, INK);
    } else {
        star.color(WOOD.alpha(0.08))
            .outline(0.08 * radius, WOOD.alpha(0.6));
    }
}

/// Draws a stage's three stars in a row around `center`.
pub fn stars(canvas: &mut Canvas, center: Vec2, radius: f32, stars: Stars) {
    for (place, is_won) in [-1.0, 0.0, 1.0].into_iter().zip(stars.0) {
        star(
            canvas,
            center + vec2(2.3 * radius * place, 0.0),
            radius,
            is_won,
        );
    }
}

/// The width that `text` has in the heavy font.
pub fn heavy_text_width(canvas: &mut Canvas, text: impl Display, size: f32) -> f32 {
    let text = canvas.text(Vec2::ZERO, text).font("black").size(size);
    text.measure().size().x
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
    let unit_size = (size * 0.36).max(SMALLEST_UNIT);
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
