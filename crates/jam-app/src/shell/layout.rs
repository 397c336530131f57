//! Where a page's panel, body and rows lie. Every length is in screen space.

use super::rows::Page;
use glam::{Vec2, vec2};
use jam_draw::Rect;
use std::ops::Range;

const PANEL_WIDTH: f32 = 660.0;
/// The height of the strip at the top of the panel that holds the title.
pub(super) const TITLE_HEIGHT: f32 = 96.0;
/// The gap inside the panel, at its sides and its bottom.
const PADDING: f32 = 28.0;
/// The least gap outside the panel, above and below it together.
const SCREEN_MARGINS: f32 = 36.0;

/// Rows shrink from the greatest height to the least to fit the screen. Beyond that they scroll.
const MAX_ROW_HEIGHT: f32 = 62.0;
const MIN_ROW_HEIGHT: f32 = 40.0;
/// A share of a row, which keeps a rounding error from hiding a row that fits exactly.
const ROUNDING_SLACK: f32 = 0.01;

/// The geometry of one page, centred on the screen.
pub(super) struct Layout {
    pub panel: Rect,
    /// The area between the title and the rows.
    pub body: Rect,
    pub row_height: f32,
    /// The indices of the rows that are in view.
    pub shown: Range<usize>,
}

impl Layout {
    /// Lays out a page of `row_count` rows. If they do not all fit, it is scrolled down to the row
    /// `first_shown`, or as far as it goes.
    pub fn new(page: Page, row_count: usize, first_shown: usize, screen: Rect) -> Self {
        let height_without_rows = TITLE_HEIGHT + page.body_height() + PADDING;
        let room_for_rows = screen.size().y - SCREEN_MARGINS - height_without_rows;
        let row_height =
            (room_for_rows / row_count.max(1) as f32).clamp(MIN_ROW_HEIGHT, MAX_ROW_HEIGHT);

        let rows_that_fit = (room_for_rows / row_height + ROUNDING_SLACK) as usize;
        let shown_count = row_count.min(rows_that_fit);
        let first_shown = first_shown.min(row_count - shown_count);

        let panel_height = height_without_rows + shown_count as f32 * row_height;
        let panel = Rect::centered(Vec2::ZERO, vec2(PANEL_WIDTH, panel_height));
        let body_corner = panel.min + vec2(PADDING, TITLE_HEIGHT);
        let body_size = vec2(PANEL_WIDTH - 2.0 * PADDING, page.body_height());
        Self {
            panel,
            body: Rect::new(body_corner, body_corner + body_size),
            row_height,
            shown: first_shown..first_shown + shown_count,
        }
    }

    /// Where a row that is in view lies.
    pub fn row(&self, index: usize) -> Rect {
        let rows_above = index - self.shown.start;
        let top = self.body.max.y + rows_above as f32 * self.row_height;
        Rect::new(
            vec2(self.body.min.x, top),
            vec2(self.body.max.x, top + self.row_height),
        )
    }

    /// Where a row's widget lies: in its right half, with a gap at each end.
    pub fn widget(&self, index: usize) -> Rect {
        let row = self.row(index);
        Rect::new(
            vec2(row.center().x + 24.0, row.min.y),
            row.max - vec2(28.0, 0.0),
        )
    }

    /// The index of the row at `point`, if there is one.
    pub fn row_at(&self, point: Vec2) -> Option<usize> {
        let mut shown = self.shown.clone();
        shown.find(|&index| self.row(index).contains(point))
    }
}
