//! What `cargo xtask watch` tells of a build, over the game that it is to replace.

use super::Shell;
use glam::{Vec2, vec2};
use jam_draw::{Anchor, Canvas, Color, Rect};

const MARGIN: f32 = 16.0;
const TEXT_SIZE: f32 = 19.0;
/// The terminal has the rest.
const MAX_LINES: usize = 14;
const ERROR_COLOR: Color = Color::hex(0x7a0c2b);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    target_arch = "wasm32",
    expect(dead_code, reason = "no page is watched")
)]
pub(crate) enum BuildNews {
    Building,
    /// With the compiler's words.
    Failed(String),
}

impl Shell {
    pub(super) fn draw_build_news(&self, canvas: &mut Canvas) {
        let (text, fill) = match &self.build_news {
            None => return,
            Some(BuildNews::Building) => ("Building…".to_owned(), self.info.theme.ink),
            Some(BuildNews::Failed(error)) => {
                let lines: Vec<&str> = error.lines().take(MAX_LINES).collect();
                let text = format!("The old rules are still running.\n{}", lines.join("\n"));
                (text, ERROR_COLOR)
            }
        };
        let room = self.ui.metrics.safe_area.grown(-2.0 * MARGIN);
        let size = self.ui.metrics.text_size(TEXT_SIZE);
        let width = room.size().x;
        let letters = canvas.text(room.min, &text).align(Anchor::TopLeft);
        let area = letters.size(size).wrap(width).measure();
        let plate = Rect::new(
            area.min - Vec2::splat(MARGIN),
            area.max + vec2(MARGIN, MARGIN),
        );
        canvas.rect(plate).rounded(10.0).color(fill.alpha(0.94));
        let letters = canvas.text(room.min, &text).align(Anchor::TopLeft);
        letters.size(size).wrap(width).color(Color::WHITE);
    }
}
