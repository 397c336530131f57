//! The body of the credits page.

use super::Shell;
use glam::vec2;
use jam_draw::{Anchor, Canvas, Rect};

/// These follow the game's own credits.
const ENGINE_CREDITS: &str = "Made with jam-engine (MIT or Apache-2.0).\n\
    Nunito © The Nunito Project Authors (SIL Open Font License 1.1).";

/// The text takes the first of these sizes at which it fits, and the smallest size if none does.
const TEXT_SIZES: [f32; 4] = [22.0, 19.0, 16.0, 13.0];
const SMALLEST_TEXT_SIZE: f32 = 10.0;
/// The part of the body's height that is kept for the game's title and the gaps.
const RESERVED_HEIGHT: f32 = 80.0;

impl Shell {
    pub(super) fn draw_credits(&self, canvas: &mut Canvas, area: Rect) {
        let credits = format!("{}\n\n{ENGINE_CREDITS}", self.info.credits.trim());
        // A game with no credits of its own leaves blank lines at the start.
        let credits = credits.trim();
        let fitting_size = size_that_fits(canvas, credits, area);
        let text_size = self.ui.metrics.text_size(fitting_size);
        let width = area.size().x;
        let color = self.info.theme.text;

        canvas
            .text(Anchor::Top.of(area), &self.info.title)
            .align(Anchor::Top)
            .size(30.0)
            .fit(width)
            .color(color);
        canvas
            .text(area.center() + vec2(0.0, 14.0), credits)
            .size(text_size)
            .wrap(width)
            .color(color);
    }
}

fn size_that_fits(canvas: &mut Canvas, text: &str, area: Rect) -> f32 {
    for size in TEXT_SIZES {
        let needed = canvas
            .text(area.center(), text)
            .size(size)
            .wrap(area.size().x)
            .measure();
        if needed.size().y < area.size().y - RESERVED_HEIGHT {
            return size;
        }
    }
    SMALLEST_TEXT_SIZE
}
