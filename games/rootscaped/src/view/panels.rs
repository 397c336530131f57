//! The counters of a run, and the badges of two players.

use super::palette::{CREAM, INK, PLAYER_COLORS};
use crate::rules::run::Run;
use jam_engine::prelude::*;

const NUMBER_SIZE: f32 = 31.0;
/// It keeps the text legible over roots and rocks.
const OUTLINE: f32 = 3.0;

/// A row of three numbers, each with an icon and a label.
pub struct Counters {
    pub depth: u32,
    pub water: u32,
    pub roots: u32,
    pub label_size: f32,
}

impl Counters {
    /// For a run in progress: it counts the roots that still grow.
    pub fn current(run: &Run) -> Self {
        Self {
            depth: run.harvest.depth as u32,
            water: run.harvest.water,
            roots: run.tips.len(),
            label_size: 16.0,
        }
    }

    /// For a run that has ended: it counts every root that there has been.
    pub fn totals(run: &Run) -> Self {
        Self {
            roots: run.tips_born as u32,
            ..Self::current(run)
        }
    }

    /// Draws the row from `at` to the right.
    pub fn draw(&self, canvas: &mut Canvas, mut at: Vec2) {
        canvas.sprite("icon-depth", at).scale(0.95);
        at.x += self.draw_count(canvas, at, self.depth, "depth");
        canvas.sprite("droplet", at).scale(0.8);
        at.x += self.draw_count(canvas, at, self.water, "water");
        canvas.sprite("icon-roots", at).scale(0.95);
        self.draw_count(canvas, at, self.roots, self.roots_label());
    }

    pub fn roots_label(&self) -> &'static str {
        if self.roots == 1 { "root" } else { "roots" }
    }

    /// Draws a number and its label beside the icon at `icon`. Returns the distance to the next icon.
    fn draw_count(&self, canvas: &mut Canvas, icon: Vec2, count: u32, label: &str) -> f32 {
        let number = canvas
            .text(icon + vec2(17.0, 0.0), count)
            .align(Anchor::Left)
            .size(NUMBER_SIZE)
            .color(CREAM)
            .outline(OUTLINE, INK)
            .draw();
        let label = canvas
            .text(icon + vec2(18.0, 19.0), label)
            .align(Anchor::TopLeft)
            .size(self.label_size)
            .color(CREAM)
            .outline(OUTLINE, INK)
            .draw();
        number.size().x.max(label.size().x).max(48.0) + 50.0
    }
}

/// Draws a player's number, in text of `size`. The first player has a circle, and the second a square.
pub fn player_badge(canvas: &mut Canvas, seat: usize, at: Vec2, size: f32) {
    let side = 1.35 * size;
    canvas
        .rect(Rect::centered(at, Vec2::splat(side)))
        .rounded(if seat == 0 { side / 2.0 } else { side / 8.0 })
        .color(PLAYER_COLORS[seat]);
    canvas
        .text(at, seat + 1)
        .font("black")
        .size(size)
        .color(INK);
}
